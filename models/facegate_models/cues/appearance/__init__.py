"""Whether the face looks like a mask or a mannequin to SigLIP, a network trained on real pictures."""

import logging
import math
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING

from facegate_models.bundle import Bundle
from facegate_models.cues import MAX_WITHOUT_ALARM, THRESHOLD, Cue, Reading, logit, sigmoid
from facegate_models.cues.appearance.model import AppearanceModel, Job, appearance_model
from facegate_models.cues.appearance.scoring import is_covered, suspicion
from facegate_models.cues.appearance.views import GOOD_VIEWS, ViewChooser, cut, is_good
from facegate_models.face.stream import TrackedFrame
from facegate_models.fetched import SIGLIP, find_fetched
from facegate_models.frame import Array

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure

STEEPNESS = 2.0  # logits from the onset of suspicion to the limit, so the score is 0.12 at the onset

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Measurement:
    level: float
    """0 where suspicion starts, and 1 at the limit. NaN after a fault."""
    good: bool = False
    covered: bool = False
    picture: Array | None = None


def score(level: float) -> float:
    return sigmoid(STEEPNESS * (level - 1))


def measure(
    model: AppearanceModel, view: TrackedFrame, earlier: tuple[Job[Measurement | None], ...]
) -> Measurement | None:
    """None if an earlier good view raised no suspicion, which spares most travellers a second embedding."""
    if any((seen := job.result()) and seen.good and seen.level <= 0 for job in earlier):
        return None
    try:
        embedding = model.embed(picture := cut(view))
        level = max(probe.level(embedding) for probe in model.probes)
        return Measurement(level, is_good(view.face), is_covered(embedding), picture)
    except Exception:
        log.exception("a face's appearance could not be measured")
        return Measurement(math.nan)


class Appearance(Cue):
    """Silent on rendered frames, whose people look like dolls to SigLIP, and where the model has not been fetched."""

    name = "appearance"
    alarms = ("artificial_appearance",)
    lacks = ("appearance_unmeasured",)

    def __init__(self, bundle: Bundle, threshold: float = THRESHOLD) -> None:
        super().__init__(bundle, threshold)
        self._chooser, self._rendered = ViewChooser(), False
        self._model: AppearanceModel | None = None
        self._jobs: tuple[Job[Measurement | None], ...] = ()

    def add(self, tracked: TrackedFrame) -> None:
        self._rendered = tracked.frame.rendered
        if self._rendered:
            return
        self._model = self._model or appearance_model(self.bundle)
        if self._model and (view := self._chooser.offer(tracked)):
            self._jobs += (self._model.start(partial(measure, self._model, view, self._jobs)),)

    @property
    def active(self) -> bool:
        return self._model is not None or (not self._rendered and find_fetched(SIGLIP) is not None)

    @property
    def ready(self) -> bool:
        return self._model is None or bool(self._jobs)

    def measurements(self) -> list[Measurement]:
        """Waits for the worker."""
        return [seen for job in self._jobs if (seen := job.result())]

    def read(self) -> Reading:
        if not (every := self.measurements()):
            return Reading(lacks=() if self._model is None else self.lacks)
        if not all(math.isfinite(seen.level) for seen in every):
            return Reading(math.nan)
        counted = [seen for seen in every if seen.good] or every
        shift = logit(self.threshold) / STEEPNESS
        level = fmean(seen.level for seen in counted) - shift
        if sum(seen.good and not seen.covered and seen.level - shift > 1 for seen in counted) >= GOOD_VIEWS:
            return Reading(score(level), self.alarms, suspicion=1.0)
        return Reading(min(score(level), MAX_WITHOUT_ALARM), suspicion=suspicion(level))

    def plot(self, figure: "SubFigure") -> None:
        shown = [seen for seen in self.measurements() if seen.picture is not None]
        panels = figure.subplots(1, max(len(shown), 1), squeeze=False).ravel()
        for axes in panels:
            axes.set_axis_off()
        if not shown:
            panels[0].text(0.5, 0.5, "not measured", ha="center")
        for axes, seen in zip(panels, shown, strict=False):
            axes.imshow(seen.picture)
            note = "\ncovered" if seen.covered and seen.level > 0 else "" if seen.good else "\npoor view"
            axes.set_title(f"{score(seen.level):.2f}{note}")
