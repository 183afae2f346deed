"""The decision rule: from what was measured to an outcome. The absence of an alarm is never a pass."""

import math
from dataclasses import dataclass

from facegate.decision import Cues, Pad, Reason
from facegate_models.errors import InputError
from facegate_models.evidence import Findings
from facegate_models.scores import logit, sigmoid
from facegate_models.top import WINDOW

THRESHOLD = 0.5
DOUBT_WEIGHTS = (0.8, 0.1)  # of a missing sign of life and a missing pulse; under 1 together, so they raise no alarm


@dataclass(frozen=True)
class Policy:
    deadline_s: float = 10.0
    require_pulse: bool = False
    reflectance_threshold: float = THRESHOLD
    """A site's own, on the bundle's scale. The published score is shifted so that its limit stays at 0.5."""
    morph_threshold: float = THRESHOLD

    def __post_init__(self) -> None:
        if not (0 < self.deadline_s < math.inf and 0 < self.reflectance_threshold < 1 and 0 < self.morph_threshold < 1):
            raise InputError(f"the deadline must be positive and each threshold between 0 and 1: {self}")


@dataclass(frozen=True)
class Assessment:
    pad: Pad
    alarms: tuple[Reason, ...]
    """Positive signs of an artefact."""
    missing: tuple[Reason, ...]
    """What a pass still needs."""


def finite(score: float | None) -> float | None:
    return score if score is not None and math.isfinite(score) else None


def fuse(cues: Cues) -> float | None:
    """The strongest sign of an artefact. Missing signs of life move it towards the threshold, but never over."""
    signs = [score for score in (cues.reflectance, cues.relief) if score is not None]
    if not signs:
        return None
    doubts = (1.0 if cues.deformation is None else cues.deformation, cues.pulse or 0.0)
    doubt = sum(weight * value for weight, value in zip(DOUBT_WEIGHTS, doubts, strict=True))
    return max(signs) + doubt * max(THRESHOLD - max(signs), 0)


def assess(found: Findings, policy: Policy) -> Assessment:
    shape = found.shape if found.shape and all(map(math.isfinite, vars(found.shape).values())) else None
    margin = finite(found.reflectance_logit)
    cues = Cues(
        reflectance=None if margin is None else sigmoid(margin - logit(policy.reflectance_threshold)),
        relief=shape.score if shape else None,
        deformation=finite(found.deformation),
        pulse=finite(found.pulse),
    )
    signs = {
        Reason.FLAT_FACE: shape and shape.flat,
        Reason.IMPLAUSIBLE_SIZE: shape and shape.wrong_size,
        Reason.DEPTH_MISMATCH: shape and shape.mismatch,
        Reason.ARTIFICIAL_REFLECTANCE: cues.reflectance,
    }
    alarms = tuple(reason for reason, score in signs.items() if score and score > THRESHOLD)
    measured = (found.reflectance_logit, found.shape, found.deformation, found.pulse)
    sound = (margin, shape, cues.deformation, cues.pulse)
    enough = found.frames >= WINDOW
    lacks = {
        Reason.INTERNAL_FAULT: any(a is not None and b is None for a, b in zip(measured, sound, strict=True))
        or (enough and margin is None),
        Reason.TOO_FEW_FRAMES: not enough,
        Reason.NO_DEPTH: found.depth_frames < (WINDOW if enough else found.frames / 2),
        Reason.UNCLEAR_RELIEF: not shape.clear if shape else found.depth_frames >= WINDOW,
        Reason.MASK_EDGE: shape is not None and shape.edge > 1,
        Reason.NO_SIGN_OF_LIFE: not found.alive,
        Reason.NO_PULSE: policy.require_pulse and (cues.pulse is None or cues.pulse >= THRESHOLD),
    }
    missing = tuple(reason for reason, lacking in lacks.items() if lacking)
    return Assessment(Pad(score=fuse(cues), threshold=THRESHOLD, cues=cues), alarms, missing)
