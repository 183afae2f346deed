"""The three morph scores. Each runs from 0 (bona fide) to 1 (morph), with its threshold at 0.5."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from facegate_models.bundle import SHAPE, TEXTURE, Bundle
from facegate_models.cues import sigmoid
from facegate_models.errors import InputError
from facegate_models.face.matcher import NO_MATCHER, Embedded
from facegate_models.face.portrait import Portrait
from facegate_models.frame import Array
from facegate_models.morph import inputs
from facegate_models.morph.comparison import shape_difference, shape_metric
from facegate_models.morph.face import Face3D

MAX_LOGIT = 15.0  # keeps a score from rounding to exactly 0 or 1
# The texture's logit is independent evidence, even between real people and morphs at about EVEN_TEXTURE. It is bounded,
# since a forger can retouch it: the soundest texture adds a seventh to dlib's limit, which stays short of strangers.
TEXTURE_LIMITS, EVEN_TEXTURE, TEXTURE_WEIGHT = (-8.0, 2.0), -4.0, 0.5

Evidence = Literal["embedding", "shape"]


@dataclass(frozen=True)
class Comparison:
    differential: float
    """High if the reference is a morph of the live face and another. A stranger's also scores high."""
    same_person: bool
    """False if the reference is too unlike the live face to be either their own or a morph made from them."""
    evidence: Evidence
    """Shape is much the weaker."""


@dataclass(frozen=True)
class Features:
    """What the networks say of a reference. It is worked out while the traveller waits, and not at the verdict."""

    texture_logit: float | None
    template: Array | None


def probability(logit: float) -> float:
    """NaN for a logit that is not finite, so that a fault is never taken for a low score."""
    return sigmoid(float(np.clip(logit, -MAX_LOGIT, MAX_LOGIT))) if math.isfinite(logit) else math.nan


class MorphScorer:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self._spec = bundle, bundle.manifest.morph
        self._ready: Embedded = {}

    def sees_color(self, face: Face3D) -> bool:
        return self._spec.uses_color and face.color is not None

    def features(self, face: Face3D) -> Features:
        matcher = self._bundle.matcher if (pictures := face.pictures()) else None
        return Features(self._texture_logit(face), matcher.template(pictures) if matcher else None)

    def single(self, face: Face3D, features: Features | None = None) -> float:
        """From one face alone: its colour if it has any, else its shape."""
        if (logit := features.texture_logit if features else self._texture_logit(face)) is not None:
            return probability(logit)
        kind = self._spec.shape_input
        return probability(self._run(SHAPE, kind, inputs.shape_input(inputs.cloud(face), kind)))

    live = single

    def can_compare(self, reference: Face3D) -> bool:
        return not reference.flat or self._bundle.matcher is not None

    def prepare(self, reference: Face3D, live: Sequence[Portrait]) -> None:
        """Does one embedding that `compare` would need for a portrait and these live pictures. No score changes."""
        if {*live} - {view.picture for view in self._ready} and reference.flat and (matcher := self._bundle.matcher):
            self._ready = matcher.prepare(reference.pictures(), live, self._ready)

    def compare(self, reference: Face3D, live: Face3D, features: Features | None = None) -> Comparison:
        """By embedding, if there is a matcher and both have colour."""
        features, flat = features or Features(self._texture_logit(reference), None), reference.flat or live.flat
        pictures = reference.pictures(), live.pictures(flat=flat)
        evidence: Evidence
        if all(pictures) and (matcher := self._bundle.matcher):
            evidence, metric = "embedding", matcher.metric
            difference = matcher.difference(*pictures, features.template, self._ready)
        elif flat:
            raise InputError(NO_MATCHER)
        else:
            evidence, metric, difference = "shape", shape_metric(), shape_difference(reference, live)
        logit = metric.logit(distance := metric.distance(difference))
        if features.texture_logit is not None:
            logit += TEXTURE_WEIGHT * (np.clip(features.texture_logit, *TEXTURE_LIMITS) - EVEN_TEXTURE)
        return Comparison(probability(logit), distance < metric.stranger_limit, evidence)

    def _texture_logit(self, face: Face3D) -> float | None:
        if not self.sees_color(face):
            return None
        return self._run(TEXTURE, "texture", inputs.texture(inputs.texture_window(face)))

    def _run(self, network: str, name: str, example: Array) -> float:
        return float(self._bundle.networks[network]({name: np.ascontiguousarray(example[None])})[0].item())
