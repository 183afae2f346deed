"""Looks for the face's rhythm on things that have no blood. If they share it, it comes from a lamp."""

import numpy as np

from facegate_models.cues.pulse.blood import GREY, NOISE_FLOOR, TINY, Steps, clipping, skin_colour, steps_of
from facegate_models.cues.pulse.patches import X_MM, Y_MM, Traces
from facegate_models.cues.pulse.rhythm import Rhythm, amount
from facegate_models.cues.pulse.witnesses import Witnesses
from facegate_models.frame import Array

ON_HEAD = np.clip((1.25 - np.hypot(X_MM / 85, (Y_MM - 15) / 115)) / 0.25, 0, 1) * (Y_MM < 30)
"""How surely each cell shows the head and not the wall. The jaw is left out, since it talks."""
HAIR_CONTRAST = np.where(np.hypot(X_MM / 62, (Y_MM - 20) / 88) < 1, 1.2, 0.55)
"""How unlike skin a cell must be. Eyebrows and spectacles share their cells with skin, so they need more."""
CORNERS = [(ON_HEAD == 0) & (Y_MM < -70) & (side * X_MM > 0) for side in (-1, 1)]
WALL_CONTRAST = 0.12  # a cell that is this near to the colour of a corner may be the wall, which dilutes the hair
PALENESS = 2.0  # hair is darker or less red than skin, and skin in shadow is darker but redder
HAIR_NOISE = 2e-3  # a step
SHRINKAGE = 0.05  # of the noise between a cell's three colours, which a short track measures poorly

# Shares of the face's rhythm.
LAMP_SHARE, LAMP_SPREAD = 0.95, 0.12  # on hair under a lamp
STRAY_SHARE, STRAY_SPREAD = 0.2, 0.25  # on the hair of real people, from the skin between the hairs and from glare
STRAY_RMS = 4e-4  # of the green level: real hair showed this much too, so a weaker lamp cannot be told from it
ROOM_SHARE, PART_SHARE = 0.15, 0.4  # the most in the room, and in one part of it, which may hold some skin
ROOM_DEVIATIONS = 2.0

HAIR_NATS = 0.25  # the most evidence of a lamp in the hair; above 0, so that a bald head passes
PATIENCE_S, PATIENCE_RMS = 6.0, 1e-3  # until then, the hair must speak against a lamp if the rhythm has this size
PATIENCE_NATS_S = 0.33  # by this much for each second that is left


def _share(cells: Array, lit: Array, color: Array, wave: Array, weight: Array, bpm: float) -> tuple[float, float]:
    """How much of a wave of that colour is in the cells (steps, n, 3), and the variance of this share.

    `lit` is the part of it that a lamp would give each cell.
    """
    fit = weight * wave / (weight @ wave**2 + TINY)
    rest = (cells - wave[:, None, None] * np.tensordot(fit, cells, 1)).transpose(1, 2, 0)
    noise = (rest * weight) @ rest.transpose(0, 2, 1) / weight.sum()
    noise += (SHRINKAGE * np.trace(noise, axis1=1, axis2=2) / 3 + NOISE_FLOOR**2 / 10)[:, None, None] * np.eye(3)
    mixes = np.linalg.solve(noise, color) * lit[:, None]
    return amount(np.tensordot(cells, mixes) / (mixes @ color @ lit + TINY), wave, weight, bpm)


def _least(share: float, variance: float) -> float:
    return float(abs(share) - ROOM_DEVIATIONS * variance**0.5)


class LampCheck:
    def __init__(self, traces: Traces, steps: Steps, witnesses: Witnesses, rhythm: Rhythm) -> None:
        self._traces, self._witnesses, self._rhythm = traces, witnesses, rhythm
        self._weight, self._mix = steps.weight.mean(axis=1), steps.mix
        self._face = (steps.weight[:, None] @ steps.colors)[:, 0] / (steps.weight.sum(axis=1, keepdims=True) + TINY)

    def _color(self, face: Array, wave: Array) -> Array:
        color: Array = (self._weight * wave) @ face / (self._weight @ wave**2 + TINY)
        return color

    def in_room(self) -> bool:
        """The room has the rhythm, or its opposite, which taking out the room's light would have put on the face.

        A hunting white balance can hide it in the wall, but not in the difference between the wall and the clothes.
        """
        wave, bpm = self._rhythm.wave, self._rhythm.bpm
        color = self._color(self._face, wave)
        *parts, whole = self._witnesses.room.swapaxes(0, 1)
        if _least(*_share(whole[:, None], np.ones(1), color, wave, self._weight, bpm)) > ROOM_SHARE:
            return True
        left, right, clothes = (part @ self._mix for part in parts)
        signals = clothes, left - clothes, right - clothes, self._rhythm.light
        return any(_least(*amount(signal, wave, self._weight, bpm)) > PART_SHARE for signal in signals)

    def on_hair(self, age_s: float) -> bool:
        """Hair, eyebrows, spectacles and headwear have the rhythm, or may yet turn out to have it."""
        stray = STRAY_SHARE + STRAY_RMS / (self._rhythm.rms + TINY)
        if stray >= LAMP_SHARE:
            return False
        left_s = max(PATIENCE_S - age_s, 0) * (self._rhythm.rms > PATIENCE_RMS)
        return self._hair_nats(stray) > HAIR_NATS - PATIENCE_NATS_S * left_s

    def _hair_nats(self, stray: float) -> float:
        traces, head = self._traces, self._traces.mean_head
        against = head - skin_colour(head)
        hair = PALENESS * (against[:, 1:].mean(axis=1) - against[:, 0]) - against @ GREY > HAIR_CONTRAST
        hair &= (ON_HEAD > 0.1) & (clipping(head).max(axis=1) == 0) & (traces.head.min(axis=0).min(axis=1) > 0)
        for corner in CORNERS:
            hair &= np.abs(head - np.median(head[corner], axis=0)).max(axis=1) > WALL_CONTRAST
        if not hair.any():
            return 0.0
        clean = self._witnesses.cleaning(self._weight, HAIR_NOISE)
        cells, wave = np.tensordot(clean, steps_of(traces.change[:, hair], traces.whole), 1), clean @ self._rhythm.wave
        color = self._color(clean @ self._face, wave)
        share, variance = _share(cells, ON_HEAD[hair], color, wave, self._weight, self._rhythm.bpm)
        share, lamp, alive = min(share, LAMP_SHARE), variance + LAMP_SPREAD**2, variance + STRAY_SPREAD**2
        return float(max(share - stray, 0) ** 2 / alive - (share - LAMP_SHARE) ** 2 / lamp + np.log(alive / lamp)) / 2
