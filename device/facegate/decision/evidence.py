"""Everything that one face has shown while it was the same, and the picture that explains it."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from facegate.decision.policy import Assessment, Policy, assess, read_cues
from facegate.decision.portrait import MIN_FIT_FRAMES, enrolment_lacks
from facegate.decision.verdict import Reason, Verdict
from facegate_models.bundle import Bundle
from facegate_models.cues import WINDOW_FRAMES, Cue, Reading
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.passport import BestFrames, portrait_window
from facegate_models.face.quality import Flaw
from facegate_models.morph.fusion import FaceFusion

if TYPE_CHECKING:
    from matplotlib.axes import Axes

RETRY_FRAMES = 15  # between readings of a face that could pass but has not yet
POOR_SHARE = 0.4  # a hindrance in this many of the frames makes the capture poor


class Evidence:
    def __init__(self, bundle: Bundle, policy: Policy) -> None:
        self.cues, self.policy = policy.start_cues(bundle), policy
        self.best, self.fusion = BestFrames(), FaceFusion()
        self.awaited = [cue for cue in self.cues if policy.requires(cue)]
        """The cues that a pass still depends on."""
        self._proved: dict[Cue, Reading] = {}
        """The proofs of life, once they were all that a pass needs. Waiting for a document does not undo them."""
        self.frames = self._depth_frames = self._assessed_frames = 0
        self._assessed_ready = False
        self._hindrances: Counter[Flaw] = Counter()

    def add(self, tracked: TrackedFrame) -> None:
        if not tracked.usable:
            return
        self.frames += 1
        self._hindrances.update(tracked.hindrances)
        self._depth_frames += tracked.has_depth
        for cue in self.cues:
            if cue not in self._proved:
                cue.add(tracked)
        if self.best.add(tracked):
            self.fusion.choose((one.frame, one.face.landmarks) for one in self.best.frames if one.has_depth)

    @property
    def watches_mouth(self) -> bool:
        """Only a frame on which the mesh ran can be a portrait, and the lips of someone who talks meet briefly."""
        return self._lacks_portrait or any(cue.watches_mouth for cue in self.awaited)

    @property
    def _lacks_portrait(self) -> bool:
        return self.policy.enrol and len(self.best.fit) < MIN_FIT_FRAMES

    @property
    def _ready(self) -> bool:
        return self._depth_frames >= WINDOW_FRAMES and not self._lacks_portrait and all(c.ready for c in self.awaited)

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
        for cue in self.awaited:
            if cue.wants_open_mouth:
                cue.read()
        self._assessed_frames, self._assessed_ready = self.frames, self._ready

    def assess(self) -> Assessment:
        readings, enough = read_cues(self.cues, self._proved), self.frames >= WINDOW_FRAMES
        self._assessed_frames, self._assessed_ready = self.frames, self._ready
        lacks = {
            Reason.TOO_FEW_FRAMES: not enough,
            Flaw.NO_DEPTH: self._depth_frames < (WINDOW_FRAMES if enough else self.frames / 2),
        }
        poor = [flaw for flaw, count in self._hindrances.most_common() if count >= POOR_SHARE * self.frames]
        found = assess(readings, [reason for reason, lacking in lacks.items() if lacking], poor, self.policy)
        if not (found.alarms or found.missing):
            self._proved = {cue: reading for cue, reading in readings.items() if not (cue.alarms or reading.lacks)}
            self.awaited = [cue for cue in self.awaited if cue not in self._proved]
        return replace(found, missing=(*found.missing, *enrolment_lacks(self.best))) if self.policy.enrol else found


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
        face = next((portrait_window(one).cut(one.frame.color) for one in self.evidence.best.frames), None)
        pictures = {"Face": face, "Fused 3D face": fused and fused.z_mm}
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
