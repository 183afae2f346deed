"""The one stream of tracked frames, which the gate, training, evaluation and the technician's tools all read."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from facegate_models.engine import Engine
from facegate_models.face.quality import MIN_DEPTH_FILL, Flaw, picture_flaws
from facegate_models.face.tracker import Face, Tracker
from facegate_models.frame import Frame


@dataclass(frozen=True)
class TrackedFrame:
    frame: Frame
    face: Face
    flaws: tuple[Flaw, ...]

    @property
    def usable(self) -> bool:
        """Good enough for the cues. Those that read colour alone need no depth."""
        return set(self.flaws) <= {Flaw.NO_DEPTH}

    @property
    def has_depth(self) -> bool:
        return Flaw.NO_DEPTH not in self.flaws


class FaceStream:
    def __init__(self, engine: Engine) -> None:
        self.tracker = Tracker(engine)
        self._picture_flaws: tuple[Flaw, ...] = ()

    def update(self, frame: Frame) -> TrackedFrame | None:
        """None if the frame shows no face."""
        if (face := self.tracker.update(frame)) is None:
            return None
        if face.fresh:
            self._picture_flaws = picture_flaws(face, frame.intrinsics)
        crowded, no_depth = self.tracker.crowded, face.depth_fill < MIN_DEPTH_FILL
        return TrackedFrame(
            frame, face, (Flaw.SECOND_FACE,) * crowded + self._picture_flaws + (Flaw.NO_DEPTH,) * no_depth
        )


def tracks(frames: Iterable[Frame], engine: Engine) -> Iterator[Iterator[TrackedFrame]]:
    """The frames of each unbroken track in turn. A track ends at the first frame without its face."""
    runs = itertools.groupby(map(FaceStream(engine).update, frames), lambda tracked: tracked and tracked.face.track)
    return (filter(None, run) for track, run in runs if track)
