"""Looks for the face's rhythm on things that have no blood. If they share it, it comes from a lamp."""

import numpy as np

from facegate_models.cues.pulse.blood import NOISE_FLOOR, TINY, Steps, clipping, like_skin, skin_colour, steps_of
from facegate_models.cues.pulse.patches import ROOM_GRID, Traces
from facegate_models.cues.pulse.rhythm import HZ, Rhythm, beside, power
from facegate_models.frame import Array

FACE_CENTRE_MM, FACE_RADII_MM = (0, 25), (80, 105)  # an ellipse around the face's skin
NECK_HALF_WIDTH_MM, NECK_BOTTOM_MM = 65, 190
HEAD_HALF_WIDTH_MM, HEAD_TOP_MM = 115, -140  # where ears and a bald scalp can be
SHOULDERS_HALF_WIDTH_MM, SHOULDERS_TOP_MM = 250, 110  # where bare shoulders can be
BODY_TINT, MAYBE_SKIN = 0.15, 0.2  # the body's skin has nearly the face's colour; a grey wall must not pass for it
OUTLIER = 4.0  # a step with this many times a cell's median power gets half the weight
NEAR_HZ, SLOWEST_HZ = 1.0, 0.4  # a cell's noise is measured this near to the rate, and above drift
STRENGTHS, STRENGTH_SPREAD = np.array([[0.6], [1.0]]), 0.1  # of a lamp on a cell, against the face
LIT_SHARES = np.array([[0.05], [0.2], [0.5], [0.95]])  # of the cells, from a few on the clothes to the whole room
MAX_CELL_NATS = 6.0  # so that one or two cells, which may be skin after all, do not decide


def _bloodless_cells(traces: Traces) -> Array:
    """True for each cell that was never on the face or neck, and is not skin elsewhere on the body."""
    rows, columns = np.indices(ROOM_GRID[::-1]).reshape(2, -1) + 0.5
    x, y = (traces.to_face @ np.stack([columns, rows, np.ones_like(rows)])).transpose(1, 0, 2)
    radii = FACE_RADII_MM + np.abs(traces.to_face[-1, :, :2]).sum(axis=1) / 2  # grown by half a cell
    face = ((x - FACE_CENTRE_MM[0]) / radii[0]) ** 2 + ((y - FACE_CENTRE_MM[1]) / radii[1]) ** 2 < 1
    neck = (np.abs(x) < NECK_HALF_WIDTH_MM) & (y > 0) & (y < NECK_BOTTOM_MM)
    body = (np.abs(x) < np.where(y > SHOULDERS_TOP_MM, SHOULDERS_HALF_WIDTH_MM, HEAD_HALF_WIDTH_MM)) & (y > HEAD_TOP_MM)
    skin = like_skin(traces.room.mean(axis=0), skin_colour(traces), BODY_TINT) > MAYBE_SKIN
    bloodless: Array = ~(face | neck | (body & skin)).any(axis=0)
    return bloodless


def lamp_nats(traces: Traces, steps: Steps, rhythm: Rhythm) -> float:
    """The evidence that some share of the picture, away from the traveller's skin, pulses with the face.

    A cell that is white, black or padding cannot show a lamp, so it has no say.
    """
    cells = _bloodless_cells(traces) & (clipping(traces.room).max(axis=1) < 1)
    room, wave = steps_of(traces.room[:, cells], traces.seen) @ steps.mix, rhythm.wave
    room = room[:, room.any(axis=0)]
    if room.size == 0:
        return 0.0
    weight = steps.weight.mean(axis=1)[:, None] / (room**2 + OUTLIER * np.median(room**2, axis=0) + NOISE_FLOOR**2)
    energy = wave**2 @ weight + TINY
    strength = wave @ (weight * room) / energy
    near = beside(rhythm.bpm / 60, len(wave)) & (np.abs(HZ - rhythm.bpm / 60) < NEAR_HZ) & (HZ > SLOWEST_HZ)
    noise = power(weight * (room - strength * wave[:, None]))[near].mean(axis=0)
    variance = noise * np.mean(wave**2) / energy**2 + STRENGTH_SPREAD**2
    odds = np.exp(np.minimum((STRENGTHS * strength - STRENGTHS**2 / 2) / variance, MAX_CELL_NATS)).mean(axis=0)
    return float(np.log1p(LIT_SHARES * (odds - 1)).sum(axis=1).max())
