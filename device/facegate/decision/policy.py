"""The decision rule: from the cues' readings to alarms and what a pass still needs. No alarm is never a pass."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from facegate.decision.verdict import Cues, Fault, Limits, Pad, Reason
from facegate_models.bundle import Bundle
from facegate_models.cues import MAX_WITHOUT_ALARM, THRESHOLD, Cue, Reading, logit, sigmoid
from facegate_models.cues.appearance import Appearance
from facegate_models.cues.deformation import Deformation
from facegate_models.cues.pulse import Pulse
from facegate_models.cues.reflectance import Reflectance
from facegate_models.cues.relief import Relief
from facegate_models.errors import InputError

CUES: tuple[type[Cue], ...] = (Relief, Reflectance, Appearance, Deformation, Pulse)
PLACES = {cue.name: place for place, cue in enumerate(CUES)}  # of their reasons in a verdict; any other cue comes last

# What one cue's reading means for another.
ASKED_MORE_BY = {Pulse.name: Appearance.name}  # a face that looks artificial needs a stronger pulse
EXCUSED_BY = {Relief.name: Pulse.name}  # a pulse on the brow and both cheeks shows that noisy depth hides no mask

MAX_DOUBT = 0.9  # under 1, so that missing evidence never adds up to an alarm


@dataclass(frozen=True)
class Policy:
    deadline_s: float = 10.0
    require_pulse: bool = True
    reflectance_threshold: float = THRESHOLD
    """A site's own, on the bundle's scale. The published score is shifted so that its limit stays at 0.5."""
    live_morph_threshold: float = THRESHOLD
    """Likewise, for `morph.live` alone. A site's visitors are live faces, and say nothing about documents."""
    cues: tuple[type[Cue], ...] = CUES
    appearance: bool = True
    """False leaves the appearance cue out, even where its model has been fetched."""
    require_sign_of_life: bool = True
    lane: str | None = None
    """Its name in the gate's config, for the decision."""
    portrait: bool = False
    """A pass comes with the portrait of its face."""
    enrol: bool = False
    """A pass needs frames that are fit for a passport, and earns a portrait and a 3D face."""

    def __post_init__(self) -> None:
        thresholds = self.reflectance_threshold, self.live_morph_threshold
        if not (0 < self.deadline_s < math.inf and all(0 < threshold < 1 for threshold in thresholds)):
            raise InputError(f"the deadline must be positive and each threshold between 0 and 1: {self}")
        if not (self.require_pulse or self.require_sign_of_life):
            raise InputError("a pass needs at least one proof of life: require a pulse, or the sign of life")

    @property
    def limits(self) -> Limits:
        return Limits(
            deadline_s=self.deadline_s, reflectance=self.reflectance_threshold, live_morph=self.live_morph_threshold
        )

    def required_cues(self, bundle: Bundle) -> tuple[str, ...]:
        return tuple(cue.name for cue in self.start_cues(bundle) if self.requires(cue) and cue.active)

    def requires(self, cue: Cue | type[Cue]) -> bool:
        """Whether what it lacks withholds a pass. Any cue's alarm counts."""
        return {Pulse.name: self.require_pulse, Deformation.name: self.require_sign_of_life}.get(cue.name, True)

    def live_morph_score(self, score: float) -> float:
        """From the bundle's scale to the published one, on which every morph score has its limit at 0.5."""
        return sigmoid(logit(score) - logit(self.live_morph_threshold))

    def start_cues(self, bundle: Bundle) -> list[Cue]:
        thresholds = {Reflectance.name: self.reflectance_threshold}
        wanted = [cue for cue in self.cues if self.appearance or cue is not Appearance]
        wanted.sort(key=lambda cue: (PLACES.get(cue.name, len(PLACES)), cue.name))
        return [cue(bundle, thresholds.get(cue.name, THRESHOLD)) for cue in wanted]


@dataclass(frozen=True)
class Assessment:
    pad: Pad
    alarms: tuple[str, ...]
    """Positive signs of an artefact."""
    missing: tuple[str, ...]
    """What a pass still needs."""


def nothing_seen(bundle: Bundle, policy: Policy) -> Assessment:
    return Assessment(Pad(threshold=THRESHOLD, required=policy.required_cues(bundle)), (), (Reason.NO_FACE,))


def finite(score: float | None) -> float | None:
    return score if score is not None and math.isfinite(score) else None


def read_cues(cues: Sequence[Cue], proved: Mapping[Cue, Reading]) -> dict[Cue, Reading]:
    """Those that have been `proved` keep that reading."""
    readings = {cue: proved.get(cue) or cue.read() for cue in cues if cue in proved or cue.name not in ASKED_MORE_BY}
    suspicion = {cue.name: reading.suspicion for cue, reading in readings.items()}
    return {cue: readings.get(cue) or cue.read_under(suspicion.get(ASKED_MORE_BY[cue.name], 0)) for cue in cues}


def pad_score(readings: Mapping[Cue, Reading]) -> float | None:
    """The strongest sign of an artefact. Missing signs of life move it towards the threshold, but never over."""
    signs = [reading.score for cue, reading in readings.items() if cue.alarms and reading.score is not None]
    doubt = min(sum(reading.doubt for reading in readings.values()), MAX_DOUBT)
    return max(signs) + doubt * max(THRESHOLD - max(signs), 0) if signs else None


def _supported(cue: Cue, reading: Reading) -> Reading:
    """What is left of a reading from a poor picture."""
    alarms = tuple(alarm for alarm in reading.alarms if alarm in cue.sturdy)
    return replace(reading, alarms=alarms, score=MAX_WITHOUT_ALARM if reading.alarms and not alarms else reading.score)


def assess(readings: Mapping[Cue, Reading], too_little: list[str], poor: Sequence[str], policy: Policy) -> Assessment:
    """`too_little` is what the track lacks whatever its cues say, and `poor` what hindered its capture."""
    sound = {cue: reading for cue, reading in readings.items() if math.isfinite((reading.score or 0) + reading.doubt)}
    doubted = any(reading.alarms for reading in sound.values())
    if poor:
        sound = {cue: _supported(cue, reading) for cue, reading in sound.items()}
    required = [cue for cue in readings if policy.requires(cue) and cue.active]
    excusing = {cue.name for cue in sound if cue in required or not sound[cue].lacks}
    asked = {
        cue: (*sound[cue].lacks, *(() if EXCUSED_BY.get(cue.name) in excusing else sound[cue].excusable))
        for cue in required
        if cue in sound
    }
    hints = [reason for cue in asked if cue.alarms for reason in asked[cue]]  # no excuse may hide a mask's edge
    causes = [reason for cue in asked for reason in sound[cue].causes]
    lacks = [*hints, *causes, *(reason for cue in asked if not cue.alarms for reason in asked[cue])]
    missing = [*[Fault.INTERNAL] * (len(sound) < len(readings)), *too_little, *lacks]
    scores = Cues.model_validate({cue.name: reading.score for cue, reading in sound.items()})
    return Assessment(
        Pad(score=pad_score(sound), threshold=THRESHOLD, cues=scores, required=tuple(cue.name for cue in required)),
        tuple(reason for reading in sound.values() for reason in reading.alarms),
        (*poor, *missing) if lacks or doubted else tuple(missing),
    )
