"""A pulse: the brow and both cheeks change colour in one rhythm, and the room does not. See docs/pulse.md."""

import math
from typing import TYPE_CHECKING

import numpy as np

from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD, Cue, Reading, sigmoid
from facegate_models.cues.pulse.blood import blood_steps
from facegate_models.cues.pulse.lamp import lamp_nats
from facegate_models.cues.pulse.patches import SAMPLE_HZ, PatchHistory, Traces, read_patches
from facegate_models.cues.pulse.rhythm import Regions, Rhythm, find_rhythm
from facegate_models.face.stream import TrackedFrame

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure

MIN_S = 2.8  # two beats of the slowest heart
# The evidence that a pass needs. It allows for every rate, and for a reading at any moment of the first LOOKS_S.
FACE_NATS = 12.5  # stops a whole mask
HALF_NATS = 5.5  # of the brow, and of the cheeks together: stops an upper or a lower half mask
CHEEK_NATS = 2.3  # of each cheek, which is the smallest region and the noisiest
LAMP_NATS = 8.0  # this much evidence of a lamp undoes the rest
LOOKS_S = 10.0
SUSPICION_GAIN = 0.4  # full suspicion asks for this share more, which a clear pulse reaches within seconds
SCORE_NATS = 2.0  # a margin of this much moves the score from 0.5 to 0.27
DOUBT = 0.1


def margin_nats(rhythm: Rhythm, suspicion: float, age_s: float) -> float:
    """By how much the weakest part of the evidence exceeds what a pass needs."""
    gain = 1 + SUSPICION_GAIN * min(max(suspicion, 0), 1)
    # The nth stretch of LOOKS_S gets 1 / n^2 of the first one's chance, so that no deadline lets it add up.
    later_looks = 2 * math.log(max(age_s / LOOKS_S, 1))
    margins = (
        rhythm.face_nats - gain * FACE_NATS,
        min(rhythm.brow_nats, rhythm.cheeks_nats) - gain * HALF_NATS,
        rhythm.weaker_cheek_nats - gain * CHEEK_NATS,
    )
    return min(margins) - later_looks


class Pulse(Cue):
    name = "pulse"
    lacks = ("no_pulse",)
    settles = ("noisy_depth",)  # a pulse on the brow and both cheeks shows that nothing covers them

    def __init__(self, bundle: Bundle, threshold: float = THRESHOLD) -> None:
        super().__init__(bundle, threshold)
        self.history = PatchHistory()
        self.bpm: float | None = None
        """Beats a minute, if the last reading found a pulse."""

    def add(self, tracked: TrackedFrame) -> None:
        self.history.add(tracked.frame.time_s, read_patches(tracked.frame, tracked.face))

    @property
    def ready(self) -> bool:
        return self.history.span_s >= MIN_S

    @property
    def watches_mouth(self) -> bool:
        """Moments in which the lips move count for less, and only the mesh can tell which those are."""
        return True

    def _traces(self) -> Traces | None:
        """None if too little of the track lies between its gaps."""
        traces = self.history.traces() if self.ready else None
        return traces if traces and (traces.seen[1:] & traces.seen[:-1]).sum() >= MIN_S * SAMPLE_HZ else None

    def read(self) -> Reading:
        self.bpm = None
        if (traces := self._traces()) is None:
            return Reading(lacks=self.lacks)
        steps = blood_steps(traces)
        rhythm = find_rhythm(steps)
        if (margin := margin_nats(rhythm, self.suspicion, self.history.age_s)) > 0:
            margin = min(margin, LAMP_NATS - lamp_nats(traces, steps, rhythm))
        score = sigmoid(-margin / SCORE_NATS)
        if score < THRESHOLD:
            self.bpm = rhythm.bpm
        return Reading(score, lacks=self.lacks * (self.bpm is None), doubt=DOUBT * score)

    def plot(self, figure: "SubFigure") -> None:
        axes = figure.subplots()
        axes.set(xlabel="seconds", ylabel="blood volume, % of green")
        if (traces := self._traces()) is None:
            axes.set_title("too short to measure", fontsize="medium")
            return
        regions = Regions(blood_steps(traces))
        waves = 100 * np.cumsum(regions.sums / regions.weight.mean(axis=0), axis=0)
        time_s = np.arange(len(waves)) / SAMPLE_HZ
        for wave, label in zip(waves.T, ("brow", "left cheek", "right cheek"), strict=True):
            drift = np.polynomial.Polynomial.fit(time_s, wave, round(time_s[-1] / 2) + 1)
            axes.plot(time_s, wave - drift(time_s), label=label, linewidth=1)
        axes.legend(fontsize="x-small")
        axes.set_title("none found" if self.bpm is None else f"{self.bpm:.0f} a minute", fontsize="medium")
