"""Everything that one face has shown while it was the same, and the picture that explains it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from facegate.decision.policy import Assessment, Policy, assess
from facegate.decision.verdict import Reason, Verdict
from facegate_models.bundle import Bundle
from facegate_models.cues import WINDOW_FRAMES, Cue, Reading
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import TrackedFrame
from facegate_models.face.views import PORTRAIT
from facegate_models.frame import Array
from facegate_models.morph.fusion import FaceFusion

if TYPE_CHECKING:
    from matplotlib.axes import Axes

RETRY_FRAMES = 15  # between readings of a face that could pass but has not yet
POOR_SHARE = 0.4  # a hindrance in this many of the frames makes the capture poor


class Evidence:
    def __init__(self, bundle: Bundle, policy: Policy) -> None:
        self.cues, self.fusion, self._policy = policy.start_cues(bundle), FaceFusion(), policy
        self._required = [cue for cue in self.cues if policy.requires(cue)]
        self.frames = self._depth_frames = self._assessed_frames = 0
        self._assessed_ready = False
        self._hindrances: Counter[Flaw] = Counter()
        self._best: TrackedFrame | None = None

    def add(self, tracked: TrackedFrame) -> None:
        if not tracked.usable:
            return
        self.frames += 1
        self._hindrances.update(tracked.hindrances)
        self._depth_frames += tracked.has_depth
        for cue in self.cues:
            cue.add(tracked)
        if not (tracked.face.fresh and tracked.confirmed):
            return
        if tracked.has_depth:
            self.fusion.add(tracked.frame, tracked.face.landmarks)
        if self._best is None or tracked.face.awkwardness < self._best.face.awkwardness:
            self._best = tracked

    @property
    def wants_open_mouth(self) -> bool:
        return any(cue.wants_open_mouth for cue in self._required)

    @property
    def wants_bare_brow(self) -> bool:
        return any(cue.wants_bare_brow for cue in self._required)

    @property
    def watches_mouth(self) -> bool:
        return any(cue.watches_mouth for cue in self._required)

    @property
    def _ready(self) -> bool:
        return self._depth_frames >= WINDOW_FRAMES and all(cue.ready for cue in self._required)

    @property
    def unassessed_frames(self) -> int:
        return self.frames - self._assessed_frames

    @property
    def due(self) -> bool:
        """A new assessment may differ enough from the last to be worth its cost."""
        ready = self._ready
        return ready != self._assessed_ready or self.unassessed_frames >= (RETRY_FRAMES if ready else WINDOW_FRAMES)

    def update_guidance(self) -> None:
        """In place of `assess` once the verdict is settled: only the cues that prompt the traveller are read."""
        for cue in self._required:
            if cue.wants_open_mouth:
                cue.read()
        self._assessed_frames, self._assessed_ready = self.frames, self._ready

    def assess(self) -> Assessment:
        readings: dict[Cue, Reading] = {}
        for cue in self.cues:
            cue.suspicion = max((reading.suspicion for reading in readings.values()), default=0.0)
            readings[cue] = cue.read()
        enough = self.frames >= WINDOW_FRAMES
        self._assessed_frames, self._assessed_ready = self.frames, self._ready
        lacks = {
            Reason.TOO_FEW_FRAMES: not enough,
            Flaw.NO_DEPTH: self._depth_frames < (WINDOW_FRAMES if enough else self.frames / 2),
        }
        poor = [flaw for flaw, count in self._hindrances.most_common() if count >= POOR_SHARE * self.frames]
        return assess(readings, [reason for reason, lacking in lacks.items() if lacking], poor, self._policy)

    def portrait(self) -> Array | None:
        """The most frontal and neutral view of the face that gave this evidence."""
        return PORTRAIT.cut(self._best.frame.color, self._best.face.to_image) if self._best else None


@dataclass(frozen=True)
class Explanation:
    verdict: Verdict
    evidence: Evidence

    def write_picture(self, path: Path) -> None:
        """It shows a face, so it is only ever written on request."""
        from matplotlib.figure import Figure

        figure, fused = Figure(figsize=(13, 6), dpi=90, layout="constrained"), self.evidence.fusion.result()
        top, bottom = figure.subfigures(2, 1, squeeze=False).ravel()
        *panels, scores = top.subplots(1, 3)
        pictures = {"Face": self.evidence.portrait(), "Fused 3D face": fused and fused.z_mm}
        for axes, (title, picture) in zip(panels, pictures.items(), strict=True):
            axes.set(title=title, xticks=[], yticks=[], frame_on=False)
            if picture is not None:
                axes.imshow(picture, cmap="turbo_r")
        self._draw_scores(scores)
        cues = self.evidence.cues
        for cue, panel in zip(cues, bottom.subfigures(1, len(cues), squeeze=False).ravel(), strict=True):
            panel.suptitle(cue.name.capitalize())
            cue.plot(panel)
        reasons = ", ".join(self.verdict.reasons)
        figure.suptitle(self.verdict.outcome + (f": {reasons}" if reasons else ""), fontsize=16, weight="bold")
        figure.savefig(path, format="png")

    def _draw_scores(self, axes: "Axes") -> None:
        pad = self.verdict.pad
        scores = {"PAD": pad.score, **dict(pad.cues), "morph (live)": self.verdict.morph.live}
        colors = ["#c0392b" if (score or 0) > pad.threshold else "#2e8b57" for score in scores.values()]
        bars = axes.barh(list(scores), [score or 0 for score in scores.values()], color=colors)
        axes.bar_label(bars, ["none" if score is None else f"{score:.2f}" for score in scores.values()], padding=3)
        axes.axvline(pad.threshold, color="black", linestyle=":")
        axes.invert_yaxis()
        axes.set(title="Scores (1 is an attack)", xlim=(0, 1.2), xticks=[0, 0.5, 1])
        axes.spines[["top", "right"]].set_visible(False)
