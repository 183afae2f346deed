"""How a traveller moves. Attackers move in the same ways, so that only what the artefact passes on differs."""

import cv2
import numpy as np

from facegate.simulator.head import BROWS, JAW, MOTIONS, PUCKER, SMILE
from facegate.simulator.skin import TONE_GROUPS
from facegate_models.frame import Array

PROMPT_S = 1.0  # when the gate asks for an open mouth
TALKERS = 0.35
OPEN_TWICE = 0.35  # the share of travellers who open their mouth again before they read "hold still"
KEEP_TALKING = 0.15  # the share of talkers who ignore "hold still"
FALL_SILENT_S = 0.7
OPEN_AGAIN_S = (4.0, 30.0)  # between later openings, which nobody asked for
PULSE_RMS = (0.0004, 0.0037)  # of the 8-bit green level on light skin; real people showed from 0.0005 to the top
DARKEST_PULSE_SHARE = 1 / 3  # of type VI against type I: studies agree that it is weaker, and the size is assumed
RECOIL_MM = (0.03, 0.2)  # each heartbeat shakes the head, also inside a mask
RHYTHM_DEG, RHYTHM_HZ = (0.3, 5.0), (0.75, 2.4)
NECK_MM = np.array([0, 70, 75])
PULSE_BPM = (50, 110)
PULSE_WANDER_RAD = (0.3, 0.8)  # makes the rate wander by about 2 to 5 beats a minute RMS
HARMONIC = 0.3  # of the fundamental's amplitude
WAVE_RMS = ((1 + HARMONIC**2) / 2) ** 0.5


class Wander:
    """Smooth random motion of unit deviation in several dimensions."""

    def __init__(self, rng: np.random.Generator, dimensions: int, low_hz: float, high_hz: float) -> None:
        hz = np.exp(rng.uniform(np.log(low_hz), np.log(high_hz), (dimensions, 6)))
        self._speed, self._phase = 2 * np.pi * hz, rng.uniform(0, 2 * np.pi, hz.shape)
        self._weight = 1 / hz / np.sqrt((hz**-2).sum(axis=1, keepdims=True) / 2)

    def __call__(self, time_s: float) -> Array:
        values: Array = (self._weight * np.sin(self._speed * time_s + self._phase)).sum(axis=1)
        return values


def pulse_rms(rng: np.random.Generator, group: str) -> float:
    """Of someone with that skin type."""
    darkness = TONE_GROUPS.index(group) / (len(TONE_GROUPS) - 1)
    return float(np.exp(rng.uniform(*np.log(PULSE_RMS))) * DARKEST_PULSE_SHARE**darkness)


def _hump(phase: float) -> float:
    return float(np.sin(np.pi * phase) ** 2) if 0 < phase < 1 else 0.0


class RhythmicMotion:
    """A nod, a turn, a tilt, a sway, a lean, chewing, or several of them, kept up at a heart's rate."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._speed = 2 * np.pi * rng.uniform(*RHYTHM_HZ)
        self._phases, self._drift = rng.uniform(0, 2 * np.pi, 7), Wander(rng, 1, 0.05, 0.3)
        shares = np.maximum(np.eye(7)[rng.integers(7)], (rng.random(7) < 0.2) * rng.random(7))
        degree = np.array([*np.radians([1, 1, 1]), 2, 2, 2, 0.06])  # each motion's like of one degree
        self._sizes = shares * degree * np.exp(rng.uniform(*np.log(RHYTHM_DEG)))
        self._wander_rad = rng.uniform(0, PULSE_WANDER_RAD[1])
        self.pivot_mm = NECK_MM * (rng.random() < 0.7)  # a turn about the face itself hardly shifts it in the picture

    def __call__(self, time_s: float) -> Array:
        """Three turns, three shifts in millimetres, and the jaw."""
        wave: Array = self._sizes * np.sin(self._speed * time_s + self._wander_rad * self._drift(time_s) + self._phases)
        wave[6] += self._sizes[6]
        return wave


class Behaviour:
    """A cooperating traveller: opens their mouth when asked, then falls silent, and sways and blinks throughout."""

    def __init__(self, rng: np.random.Generator, distance_m: float, rhythm: RhythmicMotion | None = None) -> None:
        restless = rng.uniform(0.3, 1.3)
        self._sway = Wander(rng, 6, 0.08, 1.2)
        self._sway_size = restless * np.array([0.045, 0.06, 0.025, 9, 5, 10])
        self.rest = np.array([*rng.normal(0, [0.07, 0.08, 0.04]), *rng.uniform([-50, -45], [50, 5]), distance_m * 1e3])
        self._speech, self._talks = Wander(rng, 3, 1.5, 5), (rng.random() < TALKERS) * rng.uniform(0.5, 1.2)
        self._mood = Wander(rng, 2, 0.05, 0.4)
        self._reacts_s, self._gape_s = PROMPT_S + rng.uniform(0.3, 1.2), rng.uniform(0.8, 1.8)
        self._gape = rng.uniform(0.25, 0.7)
        self._blink_every_s, self._blink_at_s = rng.uniform(2, 5), rng.uniform(0, 3)
        self._pulse_hz, self._pulse_drift = rng.uniform(*PULSE_BPM) / 60, Wander(rng, 1, 0.05, 0.3)
        habits = rng.spawn(1)[0]
        self._pulse_wander, self._breath = habits.uniform(*PULSE_WANDER_RAD), Wander(habits, 1, 0.15, 0.35)
        self._last_gape_s = self._reacts_s + (habits.random() < OPEN_TWICE) * (self._gape_s + habits.uniform(0.2, 0.8))
        self._gape_every_s = self._gape_s + habits.uniform(*OPEN_AGAIN_S)
        self._silent_s = np.inf if habits.random() < KEEP_TALKING else self._last_gape_s + self._gape_s
        self._recoil_mm, self._recoil_lead_s, self._rhythm = habits.uniform(*RECOIL_MM), habits.uniform(0, 0.3), rhythm

    def pose(self, time_s: float) -> tuple[Array, Array]:
        """Rotation and position in millimetres, from face to camera coordinates."""
        state = self.rest + self._sway_size * self._sway(time_s)
        state[0] += self._recoil_mm / NECK_MM[2] * self.pulse(time_s + self._recoil_lead_s)
        rotation = cv2.Rodrigues(state[:3])[0]
        position = state[3:] + NECK_MM - rotation @ NECK_MM
        if self._rhythm:
            motion, pivot = self._rhythm(time_s), self._rhythm.pivot_mm
            position += motion[3:6] + rotation @ pivot
            rotation = rotation @ cv2.Rodrigues(motion[:3])[0]
            position -= rotation @ pivot
        return rotation.astype(np.float32), position.astype(np.float32)

    def expression(self, time_s: float) -> Array:
        talks = self._talks * float(np.clip(1 - (time_s - self._silent_s) / FALL_SILENT_S, 0, 1))
        speech, mood = talks * self._speech(time_s), self._mood(time_s)
        since_s = time_s - self._last_gape_s
        since_s = since_s % self._gape_every_s if since_s > 0 else time_s - self._reacts_s
        gape = self._gape * _hump(since_s / self._gape_s)
        weights = np.zeros(len(MOTIONS), np.float32)
        weights[JAW] = max(0.08 * (talks + speech[0]), gape, self._rhythm(time_s)[6] if self._rhythm else 0)
        weights[SMILE], weights[PUCKER] = 0.1 * (mood[0] + speech[1]), 0.15 * speech[2]
        weights[BROWS] = 0.15 * mood[1]
        return weights.clip(0, 1)

    def blink(self, time_s: float) -> int:
        """0 for open eyes, 2 for closed."""
        return round(2 * _hump((time_s - self._blink_at_s) % self._blink_every_s / 0.25))

    def pulse(self, time_s: float) -> float:
        """A wave with an RMS of WAVE_RMS, whose rate wanders and whose height follows the breath."""
        phase = 2 * np.pi * self._pulse_hz * time_s + self._pulse_wander * self._pulse_drift(time_s)[0]
        return float((1 + 0.15 * self._breath(time_s)[0]) * (np.sin(phase) + HARMONIC * np.sin(2 * phase + 1)))
