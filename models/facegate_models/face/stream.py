"""The one stream of tracked frames, which the gate, training, evaluation and the technician's tools all read."""

import itertools
import math
from collections.abc import Iterable, Iterator

from facegate_models.engine import Engine
from facegate_models.face.identity import Claim, Identity, TrackedFrame
from facegate_models.face.quality import MIN_DEPTH_FILL, Flaw, Flicker, Quality, picture_flaws
from facegate_models.face.tracker import Tracker
from facegate_models.frame import Frame

MEMORY_S = 1.0  # a face that is out of sight for longer ends its track


class FaceStream:
    def __init__(self, engine: Engine) -> None:
        self.tracker, self.identity = Tracker(engine), Identity()
        self._flicker = Flicker()
        self._seen_s = -math.inf

    @property
    def track(self) -> int | None:
        """The number of the person at the gate, which outlasts a moment out of sight."""
        return self.identity.track

    def reset(self) -> None:
        self.tracker.reset()
        self.identity.end_track(Claim.NONE)

    def update(
        self, frame: Frame, claim: Claim = Claim.NONE, *, watch_mouth: bool = True, guard: bool = False
    ) -> TrackedFrame | None:
        """None if the frame shows no face.

        `watch_mouth` runs the mesh more often while the mouth moves, and `guard` looks more often for a second face.
        """
        if self.tracker.displaced or not 0 < frame.time_s - self._seen_s <= MEMORY_S:
            self.identity.end_track(claim)
        if (face := self.tracker.update(frame, watch_mouth=watch_mouth, guard=guard)) is None:
            return None
        self._seen_s = frame.time_s
        if face.fresh:
            self._quality = Quality.of(face)
            self._flaws, self._hindrances = picture_flaws(frame, face, self._quality)
        flaws = (
            *[Flaw.SECOND_FACE] * self.tracker.crowded,
            *self._flaws,
            *[Flaw.NO_DEPTH] * (face.depth_fill < MIN_DEPTH_FILL),
        )
        hindrances = (*self._hindrances, *[Flaw.FLICKER] * self._flicker.update(face))
        return self.identity.update(TrackedFrame(frame, face, self._quality, flaws, hindrances), claim)

    def alone(self, frame: Frame) -> bool:
        """Looks for a second face in the last frame, which is otherwise done only now and then."""
        self.tracker.look_for_crowd(frame)
        return not self.tracker.crowded


def tracks(frames: Iterable[Frame], engine: Engine) -> Iterator[Iterator[TrackedFrame]]:
    """Each unbroken run of one person's frames in turn."""
    stream = FaceStream(engine)

    def track_of(tracked: TrackedFrame | None) -> int | None:
        if tracked is None:
            stream.identity.end_track(Claim.NONE)
        return stream.track

    runs = itertools.groupby(map(stream.update, frames), track_of)
    return (filter(None, run) for track, run in runs if track)
