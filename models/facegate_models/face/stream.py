"""The one stream of tracked frames, which the gate, training, evaluation and the technician's tools all read."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from facegate_models.engine import Engine
from facegate_models.face.continuity import Continuity, Match
from facegate_models.face.quality import MIN_DEPTH_FILL, Flaw, Flicker, picture_flaws
from facegate_models.face.tracker import Face, Tracker
from facegate_models.frame import Frame

MEMORY_S = 1.0  # a face that is out of sight for longer ends its track


@dataclass(frozen=True)
class TrackedFrame:
    frame: Frame
    face: Face
    flaws: tuple[Flaw, ...]
    look: int = 0
    """Changes when the face can no longer be shown to be the one in the frames before."""
    confirmed: bool = True
    """This very frame shows the face of that look."""
    hindrances: tuple[Flaw, ...] = ()
    """Lesser flaws. The frame counts, but they are the likely cause if a cue finds nothing, or finds too much."""

    @property
    def usable(self) -> bool:
        """Good enough for the cues. Those that read colour alone need no depth."""
        return set(self.flaws) <= {Flaw.NO_DEPTH}

    @property
    def has_depth(self) -> bool:
        return Flaw.NO_DEPTH not in self.flaws


class FaceStream:
    def __init__(self, engine: Engine) -> None:
        self.tracker, self.continuity = Tracker(engine), Continuity()
        self._picture_flaws: tuple[Flaw, ...] = ()
        self._hindrances: tuple[Flaw, ...] = ()
        self._flicker = Flicker()
        self._seen_s = -math.inf

    @property
    def track(self) -> int | None:
        """The number of the person at the gate, which outlasts a moment out of sight."""
        return self.continuity.track

    def reset(self) -> None:
        self.tracker.reset()
        self.continuity.end_track()

    def update(self, frame: Frame) -> TrackedFrame | None:
        """None if the frame shows no face."""
        if self.tracker.displaced or (self.track is not None and not 0 < frame.time_s - self._seen_s <= MEMORY_S):
            self.continuity.end_track()
        if (face := self.tracker.update(frame)) is None:
            return None
        self._seen_s = frame.time_s
        if face.fresh:
            self._picture_flaws, self._hindrances = picture_flaws(frame, face)
        match = self.continuity.update(frame.time_s, face, usable=not self._picture_flaws)
        flaws = (
            *[Flaw.SECOND_FACE] * self.tracker.crowded,
            *self._picture_flaws,
            *[Flaw.FACE_CHANGED] * (match is Match.UNLIKE),
            *[Flaw.NO_DEPTH] * (face.depth_fill < MIN_DEPTH_FILL),
        )
        hindrances = (*self._hindrances, *[Flaw.FLICKER] * self._flicker.update(face))
        return TrackedFrame(frame, face, flaws, self.continuity.look, match is Match.SAME, hindrances)


def tracks(frames: Iterable[Frame], engine: Engine) -> Iterator[Iterator[TrackedFrame]]:
    """Each unbroken run of one person's frames in turn."""
    stream = FaceStream(engine)

    def track_of(tracked: TrackedFrame | None) -> int | None:
        if tracked is None:
            stream.continuity.end_track()
        return stream.track

    runs = itertools.groupby(map(stream.update, frames), track_of)
    return (filter(None, run) for track, run in runs if track)
