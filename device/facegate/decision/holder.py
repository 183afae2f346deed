"""A transaction belongs to its first person."""

from collections.abc import Collection

from facegate_models.face.continuity import Continuity
from facegate_models.face.likeness import Gallery

CLAIM_FRAMES = 10  # flawless ones; a poster without depth, or someone who only crosses the picture, has no claim
STRANGER_FRAMES = 60  # flawless ones, which leaves a returning traveller time to face the camera


class Holder:
    def __init__(self) -> None:
        self._track: int | None = None
        self._looks: Collection[Gallery] = ()
        self._own_frames = self._other_frames = 0

    @property
    def displaced(self) -> bool:
        """The face last seen is not known to be theirs."""
        return self._other_frames > 0

    @property
    def replaced(self) -> bool:
        return self._other_frames >= STRANGER_FRAMES

    def admits(self, continuity: Continuity, *, flawless: bool) -> bool:
        """Whether the face in this frame is theirs."""
        unclaimed = self._own_frames < CLAIM_FRAMES
        if continuity.track != self._track and (unclaimed or continuity.resembles(self._looks)):
            self._track, self._looks = continuity.track, continuity.looks
            self._own_frames *= not unclaimed
        if continuity.track != self._track:
            self._other_frames += flawless
            return False
        self._own_frames, self._other_frames = self._own_frames + flawless, 0
        return True
