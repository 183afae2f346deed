"""Whether the face looks like a mask or a mannequin to SigLIP, a network trained on real pictures."""

import logging
import math
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING

import cv2

from facegate_models.bundle import Bundle
from facegate_models.cues import MAX_WITHOUT_ALARM, THRESHOLD, Cue, Reading, logit, sigmoid
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.networks import Square
from facegate_models.face.quality import CALM
from facegate_models.face.siglip import Job, Siglip, is_covered, suspicion
from facegate_models.frame import Array
from facegate_models.weights import SIGLIP, find_fetched

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure

SIDE_PX = 224
MARGIN = 1.35 * 1.1  # 1.35 times a detector's box, which is 1.1 times as tall as the mesh,
RISE = 0.06  # and higher by this share of it

GOOD_VIEWS = 2
SPACING_FRAMES = 8  # before the first view and between views; a shorter track costs nothing
PATIENCE_FRAMES = 45  # then a poor view will do, which leaves it a second to be embedded before a pass is possible

STEEPNESS = 2.0  # logits from the onset of suspicion to the limit, so the score is 0.12 at the onset

log = logging.getLogger(__name__)


def cut(tracked: TrackedFrame) -> Array:
    """The upright head, RGB uint8 (224, 224, 3)."""
    face = Square.around(tracked.face.landmarks)
    x, y = face.x + RISE * face.side * math.sin(face.angle), face.y - RISE * face.side * math.cos(face.angle)
    head = Square(x, y, MARGIN * face.side, face.angle)
    size, flags = max(round(head.side), SIDE_PX), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    whole = cv2.warpAffine(tracked.frame.color, head.to_image(size), (size, size), None, flags, cv2.BORDER_REPLICATE)
    return cv2.resize(whole, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)


class ViewChooser:
    """Takes the first two calm views. If none comes in time, it first takes the best of the others."""

    def __init__(self) -> None:
        self._frames = self._chosen_at = self._good_views = 0
        self._best_poor: TrackedFrame | None = None

    def offer(self, tracked: TrackedFrame) -> TrackedFrame | None:
        """Takes each usable frame in turn, and returns a view when one is due."""
        self._frames += 1
        if self._good_views == GOOD_VIEWS or self._frames - self._chosen_at < SPACING_FRAMES:
            return None
        face = tracked.face
        if face.fresh and tracked.confirmed and tracked.quality.meets(CALM):
            self._good_views += 1
            return self._choose(tracked)
        if self._chosen_at:
            return None
        if face.fresh and (self._best_poor is None or tracked.quality.rank < self._best_poor.quality.rank):
            self._best_poor = tracked
        return self._choose(self._best_poor or tracked) if self._frames >= PATIENCE_FRAMES else None

    def _choose(self, view: TrackedFrame) -> TrackedFrame:
        self._chosen_at, self._best_poor = self._frames, None
        return view


@dataclass(frozen=True)
class Measurement:
    level: float
    """0 where suspicion starts, and 1 at the limit. NaN after a fault."""
    good: bool = False
    covered: bool = False
    picture: Array | None = None


def score(level: float) -> float:
    return sigmoid(STEEPNESS * (level - 1))


def measure(model: Siglip, view: TrackedFrame, earlier: tuple[Job[Measurement | None], ...]) -> Measurement | None:
    """None if an earlier good view raised no suspicion, which spares most travellers a second embedding."""
    if any((seen := job.result()) and seen.good and seen.level <= 0 for job in earlier):
        return None
    try:
        embedding = model.embed(picture := cut(view))
        level = max(probe.level(embedding) for probe in model.probes)
        return Measurement(level, view.quality.meets(CALM), is_covered(embedding), picture)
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
        self._model: Siglip | None = None
        self._jobs: tuple[Job[Measurement | None], ...] = ()

    def add(self, tracked: TrackedFrame) -> None:
        self._rendered = tracked.frame.rendered
        if self._rendered:
            return
        self._model = self.bundle.siglip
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
