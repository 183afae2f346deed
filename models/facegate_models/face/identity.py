"""Whose face each frame shows: this person's, unsure, or someone else's. That is shown, and never assumed.

A *track* is one person's stay at the gate. A *look* is a stretch of it in which the face keeps matching, and evidence
holds for one look. A *break* is any moment in which another face could have come unseen, and it ends in a comparison.
"""

import itertools
import math
from collections import deque
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto

from facegate_models.face.likeness import Gallery, Look, frontal_map, frontal_view
from facegate_models.face.quality import CALM, Flaw, Quality
from facegate_models.face.tracker import MAX_GAP_S, Face
from facegate_models.face.views import THUMBNAIL
from facegate_models.frame import Array, Frame

SAME = 0.78  # likeness; simulated masks in their wearers' light reach 0.72, and real strangers in one studio 0.68
SAME_AFTER_BREAK = 0.87  # a stranger then gets a try in every frame, and a look-alike can reach SAME once
UNLIKE = 0.42  # a grimace stays above this, and a hand or a stranger mostly falls below
CUT = 0.72  # neighbouring frames only this alike, against the pair before, are a break; strangers reach 0.56
JERK_STEP, JERK_TONE = 0.3, 0.03  # a jerk of the head leaves this much; two real people's tones differ by 0.05
TURN_DEG = 10  # a jerk that the mesh sees as a turn of this much is no break
PATIENCE_S = 1.5  # of usable frames, for a look to come back after a grimace or a glance
STRANGER_PATIENCE_S = 0.35  # likewise, for a face that has been unlike throughout, at a pose that the look has had
MIN_CLARITY = 0.5  # a noisier picture gets no further allowance
CLARITY_FRAMES = 15
MAX_LOOKS, MAX_GLIMPSES = 8, 80  # that are remembered of one person
MAX_WAITING = 45  # frames, which is the patience at 30 a second
CLAIM_FRAMES = 10  # flawless ones; a poster without depth, or someone who only crosses the picture, has no claim


@dataclass(frozen=True)
class TrackedFrame:
    frame: Frame
    face: Face
    quality: Quality
    flaws: tuple[Flaw, ...] = ()
    hindrances: tuple[Flaw, ...] = ()
    """Lesser flaws. The frame counts, but they are the likely cause if a cue finds nothing, or finds too much."""
    look: int = 0
    confirmed: bool = True
    """This very frame shows the face of that look. Someone else's has the flaw `face_changed`."""

    @property
    def usable(self) -> bool:
        """Good enough for the cues. Those that read colour alone need no depth."""
        return set(self.flaws) <= {Flaw.NO_DEPTH}

    @property
    def has_depth(self) -> bool:
        return Flaw.NO_DEPTH not in self.flaws


class Claim(Enum):
    NONE = auto()
    """Someone else gets a track of their own."""
    PERSON = auto()
    """The gate is kept for its first person, however long they are out of sight."""
    LOOK = auto()
    """As well as that, no new look begins. It is for a pass."""


class Break(IntEnum):
    NONE = 0
    JERK = 1
    """The pattern jumped in plain view, but the skin kept its tone."""
    WHOLE = 2

    @property
    def likeness_needed(self) -> float:
        return SAME_AFTER_BREAK if self is Break.WHOLE else SAME


def _is_clear(tracked: TrackedFrame) -> bool:
    """Blur, glare and darkness make two people alike."""
    quality = tracked.quality
    return quality.sharpness >= CALM.sharpness and quality.exposed(CALM) and not tracked.hindrances


class Steadiness:
    """Compares each usable frame with the one before."""

    def __init__(self) -> None:
        self._frontal: Array | None = None
        self._before: Look | None = None
        self._pose_deg = 0.0, 0.0
        self._steps: deque[float] = deque(maxlen=CLARITY_FRAMES)

    @property
    def clarity(self) -> float:
        """The upper quartile of the correlation between neighbouring frames, since motion only lowers it."""
        return max(sorted(self._steps)[len(self._steps) * 3 // 4], MIN_CLARITY) if self._steps else 1.0

    def see(self, tracked: TrackedFrame, *, usable: bool) -> tuple[Look | None, Break]:
        """Its look if it is usable, and what parts that from the frame before."""
        face, before, earlier_map = tracked.face, self._before, self._frontal
        turn_deg = math.dist(self._pose_deg, pose_deg := (face.yaw_deg, face.pitch_deg))
        self._pose_deg = pose_deg
        if face.fresh or self._frontal is None:
            self._frontal = frontal_map(face)
        self._before = seen = Look.of(frontal_view(face.thumbnail, self._frontal)) if usable else None
        if before is None or seen is None or earlier_map is None or face.after_break:
            return seen, Break.WHOLE
        step = float(before.pattern @ seen.pattern)
        least = CUT * max(self._steps[-1] if self._steps else 0, MIN_CLARITY)
        if step < least and face.fresh:  # the view of a turning head jumps when the mesh catches up with it
            followed = face.thumbnail if face.followed is None else THUMBNAIL.cut(tracked.frame.color, face.followed)
            step = max(step, float(before.pattern @ Look.of(frontal_view(followed, earlier_map)).pattern))
        self._steps.append(step)
        if step >= least:
            return seen, Break.NONE
        if step < JERK_STEP or math.dist(before.tone, seen.tone) > JERK_TONE or not _is_clear(tracked):
            return seen, Break.WHOLE
        return seen, Break.NONE if turn_deg > TURN_DEG else Break.JERK


class Identity:
    def __init__(self) -> None:
        self._numbers, self._time_s = itertools.count(1), 0.0
        self.counted: list[TrackedFrame] = []
        """The frames that the last one has shown to be of its look: any unsure ones before it, and itself."""
        self.end_track(Claim.NONE)

    def end_track(self, claim: Claim) -> None:
        self.track: int | None = None
        self._steadiness = Steadiness()
        if not self._claimed(claim):
            self._forget()
        self._end_look()

    def _forget(self) -> None:
        self._looks: deque[Gallery] = deque(maxlen=MAX_LOOKS)
        self._glimpses: deque[Gallery] = deque(maxlen=MAX_GLIMPSES)
        """Single frames that no break parts from a look. By them, someone who has moved is known after a break."""
        self._own_frames = self.stranger_frames = 0

    def _end_look(self) -> None:
        self._gallery: Gallery | None = None
        self._look = next(self._numbers)
        self._settle()
        self._break = Break.WHOLE

    def _settle(self) -> None:
        self._waiting: deque[TrackedFrame] = deque(maxlen=MAX_WAITING)
        self._doubt_s, self._plainly_unlike = 0.0, True
        self._break = Break.NONE  # the worst since the last frame that showed this person

    def _claimed(self, claim: Claim) -> bool:
        return claim is Claim.LOOK or (claim is Claim.PERSON and self._own_frames >= CLAIM_FRAMES)

    def update(self, tracked: TrackedFrame, claim: Claim) -> TrackedFrame:
        """The same frame, with its look and whether it shows that."""
        time_s, usable = tracked.frame.time_s, set(tracked.flaws) <= {Flaw.NO_DEPTH, Flaw.SECOND_FACE}
        elapsed_s, self._time_s = min(max(time_s - self._time_s, 0), MAX_GAP_S), time_s
        if tracked.face.after_break and claim is Claim.PERSON and not self._claimed(claim):
            self._forget()  # it may have been a passer-by
            self._end_look()
        self.track, self.counted = self.track or next(self._numbers), []
        seen, parted_by = self._steadiness.see(tracked, usable=usable)
        self._break = max(self._break, parted_by)
        if seen is None:
            return replace(tracked, look=self._look, confirmed=False)
        likeness = self._gallery.likeness(seen, self._steadiness.clarity) if self._gallery else 0
        self._own_frames += not tracked.flaws
        if self._gallery and likeness >= self._break.likeness_needed:
            return self._confirm(tracked, seen, self._gallery)
        hidden = likeness < UNLIKE and self._gallery is not None and self._gallery.view_at(tracked.face) is not None
        self._break, self._plainly_unlike = Break.WHOLE if hidden else self._break, self._plainly_unlike and hidden
        if self._break:
            self._compare(seen)
        self._doubt_s += elapsed_s
        if self._gallery and self._doubt_s < (STRANGER_PATIENCE_S if self._plainly_unlike else PATIENCE_S):
            return self._doubt(tracked, seen, other=bool(self._break) or likeness < UNLIKE)
        if self._break and self._looks:
            if self._claimed(claim):
                self.stranger_frames += not tracked.flaws
                self._gallery = None
                return self._doubt(tracked, seen, other=True)
            self._forget()
            self.track = next(self._numbers)
        if claim is Claim.LOOK:
            return self._doubt(tracked, seen, other=likeness < UNLIKE)
        self._end_look()
        self._looks.append(gallery := Gallery())
        return self._confirm(tracked, seen, gallery)

    def _compare(self, seen: Look) -> None:
        """Ends a break if this is the person who was there before it. No frame that was waiting will count."""
        self._waiting.clear()
        looks = (look.likeness(seen, self._steadiness.clarity) for look in self._looks)
        glimpses = (glimpse.likeness(seen, clarity=1) for glimpse in self._glimpses)  # noise gets no allowance here
        if any(likeness >= self._break.likeness_needed for likeness in itertools.chain(looks, glimpses)):
            self._break, self._plainly_unlike = Break.NONE, False

    def _remember(self, tracked: TrackedFrame, seen: Look) -> None:
        if tracked.face.fresh and _is_clear(tracked):
            self._glimpses.append(glimpse := Gallery())
            glimpse.add(self._time_s, seen, tracked.face)

    def _doubt(self, tracked: TrackedFrame, seen: Look, *, other: bool) -> TrackedFrame:
        flaws = (*tracked.flaws, *[Flaw.FACE_CHANGED] * other)
        tracked = replace(tracked, flaws=flaws, look=self._look, confirmed=False)
        if not other:
            self._waiting.append(tracked)
            self._remember(tracked, seen)
        return tracked

    def _confirm(self, tracked: TrackedFrame, seen: Look, gallery: Gallery) -> TrackedFrame:
        tracked, self._gallery, self.stranger_frames = replace(tracked, look=self._look), gallery, 0
        gallery.add(self._time_s, seen, tracked.face)
        self._remember(tracked, seen)
        self.counted = [*([] if self._break else self._waiting), tracked]
        self._settle()
        return tracked
