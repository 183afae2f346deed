"""What else changes the colour of skin: the head's motion and the room's light. Only what they cannot explain counts.

Each witness is a signal without blood in it. How strongly it colours a region is fitted, as if there were no pulse,
by a regression that holds each gain to a plausible size. A head that recoils by 0.1 mm with each beat can therefore
explain little, and one that nods by 3 mm can explain everything.
"""

import numpy as np

from facegate_models.cues.pulse.blood import (
    AXES,
    GREY,
    NOISE_FLOOR,
    TINY,
    Steps,
    clipping,
    like_skin,
    skin_colour,
    steps_of,
)
from facegate_models.cues.pulse.patches import LEVER_MM, PATCHES, ROOM_GRID, X_MM, Y_MM, Traces
from facegate_models.frame import Array

# Plausible gains: the change of colour, as a share of the level, for a millimetre of motion or a unit of light.
POSE_GAINS = np.array([7, 7, 5, 7, 2, 10, 10, 2]) * 1e-4  # in the order of `Traces.pose_mm`, and then the lips
SHADING_GAIN, BRIGHTNESS_GAIN, ROOM_GAIN, OTHER_TINT_GAIN = 0.15, 0.05, 0.7, 0.2
BLOOD_BRIGHTNESS = 0.5  # the part of a pulse that shows as brightness, and so is no witness against it
FIT_ROUNDS = 3  # the noise that a fit assumes is what the fit before it left

FACE_CENTRE_MM, FACE_RADII_MM = (0, 25), (80, 105)  # an ellipse around the face's skin
NECK_HALF_WIDTH_MM, NECK_BOTTOM_MM = 65, 190
HEAD_HALF_WIDTH_MM, HEAD_TOP_MM = 115, -140  # where ears and a bald scalp can be
SHOULDERS_HALF_WIDTH_MM, SHOULDERS_TOP_MM = 250, 110  # where bare shoulders can be
BODY_TINT, MAYBE_SKIN = 0.15, 0.2  # the body's skin has nearly the face's colour; a grey wall must not pass for it
OUTLIER = 4.0  # a step with this many times a cell's median power gets half the weight
ROOM_BRIGHTNESS_SHARE = 0.5  # of a cell's change of brightness counts as noise: it shows that something moves there
PLANE = np.column_stack([np.ones(len(PATCHES)), X_MM[PATCHES] / LEVER_MM, Y_MM[PATCHES] / LEVER_MM])


def room_steps(traces: Traces, mix: Array) -> Array:
    """(steps, 4, 3): the mean colour steps of the left wall, the right wall, the clothes, and all three.

    It leaves out bare skin, and cells that are white, black or padding, which cannot show a change of light.
    """
    rows, columns = np.indices(ROOM_GRID[::-1]).reshape(2, -1) + 0.5
    x, y = (traces.to_face @ np.stack([columns, rows, np.ones_like(rows)])).transpose(1, 0, 2)
    radii = FACE_RADII_MM + np.abs(traces.to_face[-1, :, :2]).sum(axis=1) / 2  # grown by half a cell
    face = ((x - FACE_CENTRE_MM[0]) / radii[0]) ** 2 + ((y - FACE_CENTRE_MM[1]) / radii[1]) ** 2 < 1
    neck = (np.abs(x) < NECK_HALF_WIDTH_MM) & (y > 0) & (y < NECK_BOTTOM_MM)
    body = (np.abs(x) < np.where(y > SHOULDERS_TOP_MM, SHOULDERS_HALF_WIDTH_MM, HEAD_HALF_WIDTH_MM)) & (y > HEAD_TOP_MM)
    colors = traces.room.mean(axis=0)
    skin = like_skin(colors, skin_colour(traces.mean_head), BODY_TINT) > MAYBE_SKIN
    cells = ~(face | neck | (body & skin)).any(axis=0) & (clipping(colors).max(axis=1) < 1)
    cells &= np.ptp(traces.room, axis=0).min(axis=1) > 1e-5  # more than rounding
    steps = steps_of(traces.room[:, cells], traces.whole)
    if not cells.any():
        return np.zeros((len(steps), 4, 3), np.float32)
    clothes, left = (body[-1] & (y[-1] > SHOULDERS_TOP_MM))[cells], x[-1, cells] < 0
    own = steps.copy()
    for part in filter(np.any, (clothes, ~clothes)):  # a lamp may light one and not the other
        own[:, part] -= np.median(steps[:, part], axis=1, keepdims=True)
    own = (own @ mix) ** 2 + (ROOM_BRIGHTNESS_SHARE * own @ GREY) ** 2
    weight = 1 / (own + OUTLIER * np.median(own, axis=0) + NOISE_FLOOR**2)
    parts = weight[:, None] * np.stack([left & ~clothes, ~left & ~clothes, clothes, np.ones_like(left)])
    means: Array = parts @ steps / (parts.sum(axis=2, keepdims=True) + TINY)
    return means


def ridge(witnesses: Array, weight: Array, noise: Array) -> Array:
    """(n, k, steps): from each of n signals to its gains on the witnesses (steps, k), whose plausible gains are 1."""
    weighted = witnesses.T * weight[:, None]
    return np.linalg.solve(weighted @ witnesses + noise[:, None, None] * np.eye(witnesses.shape[1]), weighted)


class Witnesses:
    """Steps (steps, k), each scaled to the change of colour that it may plausibly cause."""

    def __init__(self, traces: Traces, steps: Steps) -> None:
        self.pose_mm = steps_of(np.column_stack([traces.pose_mm, traces.lips_mm]), traces.whole)
        self.pose = self.pose_mm * POSE_GAINS
        plane = PLANE.T * steps.weight.mean(axis=0)
        brightness = steps.colors @ GREY - BLOOD_BRIGHTNESS * steps.blood
        shading = np.linalg.solve(plane @ PLANE, plane @ brightness.T)[1:].T * SHADING_GAIN
        self.motion = np.column_stack([self.pose, shading, brightness @ plane[0] * (BRIGHTNESS_GAIN / len(PATCHES))])
        self.room = room_steps(traces, steps.mix)
        others = self.room[:, -1] @ np.column_stack([AXES[:, 1] * OTHER_TINT_GAIN, GREY * BRIGHTNESS_GAIN])
        self.light = np.column_stack([self.room @ steps.mix * ROOM_GAIN, others, np.ones(len(others))])

    def cleaning(self, weight: Array, noise: float) -> Array:
        """(steps, steps): takes the pose and the light out of anything with that noise, and never a pulse."""
        known = np.hstack([self.pose, self.light])
        cleaning: Array = np.eye(len(known)) - known @ ridge(known, weight[None], np.array([noise**2]))[0]
        return cleaning


class Explained:
    """The parts of some signals (steps, n) that motion and light explain. Each signal is fitted by itself."""

    def __init__(self, signals: Array, weight: Array, witnesses: Witnesses) -> None:
        self._signals, self._weight = signals.T[..., None], (weight / weight.mean(axis=0)).T
        self._witnesses, rest = np.hstack([witnesses.motion, witnesses.light]), signals.T
        for _ in range(FIT_ROUNDS):
            self._solve = ridge(self._witnesses, self._weight, (self._weight * rest**2).mean(axis=1) + TINY)
            gains = (self._solve @ self._signals)[..., 0].T
            rest = (signals - self._witnesses @ gains).T
        moving = witnesses.motion.shape[1]
        self.motion, self.light = witnesses.motion @ gains[:moving], witnesses.light @ gains[moving:]

    def rest(self, waves: Array) -> Array:
        """What is left of the signals when these waves (steps, k) are fitted together with the witnesses."""
        both = np.dstack([self._signals, np.broadcast_to(waves, (len(self._signals), *waves.shape))])
        left = both - self._witnesses @ (self._solve @ both)
        normal = (waves.T * self._weight[:, None]) @ left
        sizes = np.linalg.solve(normal[..., 1:] + 1e-6 * np.eye(waves.shape[1]), normal[..., :1])
        rest: Array = (left[..., :1] - left[..., 1:] @ sizes)[..., 0].T
        return rest
