"""The three morph scores. Each runs from 0 (bona fide) to 1 (morph), with its threshold at 0.5."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from facegate_models.bundle import DIFFERENTIAL, SHAPE, TEXTURE, Bundle
from facegate_models.cues import sigmoid
from facegate_models.frame import Array
from facegate_models.morph import inputs
from facegate_models.morph.comparison import comparison_inputs
from facegate_models.morph.face import Face3D

MIN_OVERLAP = 0.35  # of the places compared; two faces that each meet MIN_COVERAGE share more
MAX_LOGIT = 15.0  # keeps a score from rounding to exactly 0 or 1


@dataclass(frozen=True)
class Comparison:
    differential: float
    """High if the reference is a morph of the live face and another. A stranger's scan also scores high."""
    same_person: bool
    """False if the reference is too unlike the live face to be either their own scan or a morph made from them."""


def probability(logit: float) -> float:
    """NaN stays NaN, so that a fault is never taken for a low score."""
    return sigmoid(float(np.clip(logit, -MAX_LOGIT, MAX_LOGIT)))


class MorphScorer:
    def __init__(self, bundle: Bundle) -> None:
        self._networks, self._spec = bundle.networks, bundle.manifest.morph

    def sees_color(self, face: Face3D) -> bool:
        return self._spec.uses_color and face.color is not None

    def single(self, face: Face3D) -> float:
        """From one face alone: its colour if it has any, else its shape."""
        logit = self._texture_logit(face)
        if logit is None:
            kind = self._spec.shape_input
            (logit,) = self._run(SHAPE, {kind: inputs.shape_input(inputs.cloud(face), kind)})
        return probability(logit)

    live = single

    def compare(self, reference: Face3D, live: Face3D) -> Comparison:
        evidence = comparison_inputs(reference, live, self._texture_logit(reference))
        morph, stranger = self._run(DIFFERENTIAL, evidence)
        return Comparison(probability(morph), stranger < 0 and float(evidence["context"][0]) >= MIN_OVERLAP)

    def _texture_logit(self, face: Face3D) -> float | None:
        if face.color is None or not self._spec.uses_color:
            return None
        return self._run(TEXTURE, {"texture": inputs.texture(inputs.texture_window(face))})[0]

    def _run(self, name: str, example: Mapping[str, Array]) -> list[float]:
        (logits,) = self._networks[name]({key: np.ascontiguousarray(value[None]) for key, value in example.items()})
        return [float(logit) for logit in logits.ravel()]
