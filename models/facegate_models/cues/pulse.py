"""A pulse: forehead and cheeks changing colour together, beyond what motion and the room's light explain."""

from collections import deque
from typing import TYPE_CHECKING

import cv2
import numpy as np

from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD, Cue, Reading, sigmoid
from facegate_models.face.stream import TrackedFrame
from facegate_models.face.views import THUMBNAIL
from facegate_models.frame import Array

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure


MIN_S, WINDOW_S = 4.0, 8.0
BAND_HZ = (0.7, 4.0)  # 42 beats a minute, up to the second harmonic of 120
RATE_HZ = (0.75, 3.0)
DOUBT = 0.1
MIN_EVIDENCE = 1.2  # correlation times the root of the seconds; chance has a deviation of about 0.25


def _patch(left_mm: int, right_mm: int, top_mm: int, bottom_mm: int) -> tuple[slice, slice]:
    step, half, top = THUMBNAIL.pixel_mm, THUMBNAIL.side_mm / 2, THUMBNAIL.top_mm
    rows = slice(int((top_mm - top) / step), int((bottom_mm - top) / step))
    return rows, slice(int((left_mm + half) / step), int((right_mm + half) / step))


SKIN = [_patch(-30, 30, -54, -34), _patch(-52, -24, 18, 46), _patch(24, 52, 18, 46)]
ROOM = [_patch(-96, -80, 60, 124), _patch(80, 96, 60, 124)]


def pulse_evidence(rgb: Array, fps: float, nuisance: Array | None = None) -> tuple[float, float]:
    """Evidence, and beats a minute, from evenly sampled colours (frames, regions, 3) and nuisances (frames, k)."""
    frames, regions, _ = rgb.shape
    hz = np.fft.rfftfreq(frames, 1 / fps)
    band = (hz >= BAND_HZ[0]) & (hz <= BAND_HZ[1])

    def in_band(signals: Array) -> Array:
        """Coordinates in the band's sines and cosines, once the drift is gone."""
        drift = np.vander(np.linspace(-1, 1, frames), 4)
        spectrum = np.fft.rfft(signals - drift @ np.linalg.lstsq(drift, signals)[0], axis=0)[band]
        return np.concatenate([spectrum.real, spectrum.imag])

    colors = in_band((rgb / np.maximum(rgb.mean(axis=0), 1)).reshape(frames, -1))
    if nuisance is not None:
        causes = in_band(nuisance / (nuisance.std(axis=0) + 1e-9))
        colors -= causes @ np.linalg.lstsq(causes, colors, rcond=1e-3)[0]
    red, green, blue = colors.reshape(-1, regions, 3).transpose(2, 0, 1)
    # The plane orthogonal to skin (Wang, den Brinker, Stuijk and de Haan, 2017), in which brightness has no part.
    first, second = green - blue, green + blue - 2 * red
    waves = first + second * np.linalg.norm(first, axis=0) / (np.linalg.norm(second, axis=0) + 1e-12)
    waves /= np.linalg.norm(waves, axis=0) + 1e-9
    shared = ((waves.sum(axis=1) ** 2 - (waves**2).sum(axis=1)) / (regions * (regions - 1))).reshape(2, -1).sum(axis=0)
    plausible = (hz[band] >= RATE_HZ[0]) & (hz[band] <= RATE_HZ[1])
    bpm = 60 * hz[band][plausible][shared[plausible].argmax()]
    return float(shared.sum() * np.sqrt(frames / fps)), float(bpm)


class Pulse(Cue):
    name = "pulse"
    lacks = ("no_pulse",)
    settles = ("noisy_depth",)  # a pulse on the brow and both cheeks shows that nothing covers them

    def __init__(self, bundle: Bundle, threshold: float = THRESHOLD) -> None:
        super().__init__(bundle, threshold)
        self._samples: deque[list[float]] = deque()

    def add(self, tracked: TrackedFrame) -> None:
        time_s, face = tracked.frame.time_s, tracked.face
        colors = [value for patch in (*SKIN, *ROOM) for value in cv2.mean(face.thumbnail[patch])[:3]]
        self._samples.append([time_s, *colors, *face.to_image[:, ::2].ravel().tolist(), face.yaw_deg, face.pitch_deg])
        while time_s - self._samples[0][0] > WINDOW_S:
            self._samples.popleft()

    def evidence(self) -> float | None:
        """None until the track is long enough, or if its frames come too slowly to show a pulse."""
        seconds = self._samples[-1][0] - self._samples[0][0] if self._samples else 0.0
        if seconds < MIN_S or (fps := (len(self._samples) - 1) / seconds) < 2 * BAND_HZ[1]:
            return None
        times, *columns = np.array(self._samples).T
        even = np.linspace(times[0], times[-1], len(times))
        samples = np.column_stack([np.interp(even, times, column) for column in columns])
        skin, room, motion = np.split(samples, [9, 15], axis=1)
        return pulse_evidence(skin.reshape(-1, 3, 3), fps, np.column_stack([room[:, :3] + room[:, 3:], motion]))[0]

    def read(self) -> Reading:
        if (evidence := self.evidence()) is None:
            return Reading(lacks=self.lacks)
        score = sigmoid(4 * (MIN_EVIDENCE - evidence))
        return Reading(score, lacks=self.lacks * (score >= THRESHOLD), doubt=DOUBT * score)

    def plot(self, figure: "SubFigure") -> None:
        axes = figure.subplots()
        axes.plot([sample[0] for sample in self._samples], [sample[2] for sample in self._samples])
        axes.set(xlabel="seconds", ylabel="the brow's green level")
