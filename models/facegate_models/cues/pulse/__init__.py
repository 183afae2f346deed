"""A pulse: the brow and both cheeks change colour in one rhythm that neither motion nor light explains.

See docs/pulse.md.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD, Cue, Reading, sigmoid
from facegate_models.cues.pulse.blood import blood_steps, like_skin, skin_colour
from facegate_models.cues.pulse.lamp import LampCheck
from facegate_models.cues.pulse.patches import BROW, PATCHES, REGION, SAMPLE_HZ, PatchHistory, Sampler, Traces
from facegate_models.cues.pulse.rhythm import Regions, darkening_nats, find_rhythm
from facegate_models.cues.pulse.witnesses import Witnesses
from facegate_models.face.identity import TrackedFrame
from facegate_models.frame import Array

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure

CAUSES = ("brow_covered", "head_moving", "too_dark")
MIN_BARE_PATCHES = 12  # of 71
MOVING_MM_S = 15.0  # for half of the time; real people who sit or stand still have under 8
TALKING_MM_S = 12.0  # of the lips, on average; opening the mouth once gives half of this
DARK_LEVEL = 70  # of the cheeks' green: the weakest real pulse is only just found at 65, in a camera's usual noise

MIN_S = 2.8  # two beats of the slowest heart
# The evidence that a pass needs. It allows for every rate, and for a reading at any moment of the first LOOKS_S.
# Of the face, which stops a whole mask; of the brow and of the cheeks together, which stop half masks.
NEEDED_NATS = np.array([11.5, 5.5, 5.5])
INDEPENDENCE_NATS = np.array([3, 1.5, 1.5])  # less if the patches share no noise, since it is then known exactly
LIGHT_NATS = np.array([3, 0, 0])  # more if the room's light makes all the changes, since taking that out adds noise
DARKENING_NATS = -1, np.array([3, 2, 2])  # the least and the most that brightness may add
CHEEK_NATS = 1.0  # of each cheek, which is the smallest region and the noisiest
MAX_RMS = 0.006  # of the green level: the strongest real pulse had 0.0037
LAMP_NATS = -4.0  # the margin of a rhythm that comes from a lamp
LOOKS_S = 10.0
SUSPICION_GAIN = 0.4  # full suspicion asks for this share more, which a clear pulse reaches within seconds
SCORE_NATS = 2.0  # a margin of this much moves the score from 0.5 to 0.27
DOUBT = 0.1
BROW_PROMPT_S = 3.5  # a little bare brow is often enough, and then the pulse has been found by now
NO_PULSE = ("no_pulse",)


def brow_is_covered(head: Array) -> bool:
    """From the colours of the head's cells (cells, 3)."""
    return bool((like_skin(head[PATCHES[REGION == BROW]], skin_colour(head)) > 0.5).sum() < MIN_BARE_PATCHES)


def causes(traces: Traces) -> tuple[str, ...]:
    """Why a pulse may have been missed. With none, the capture was clean and the face showed no pulse."""
    head, whole = traces.mean_head, traces.whole
    speed = np.median(np.linalg.norm(np.diff(traces.pose_mm[:, :4], axis=0)[whole], axis=1)) * SAMPLE_HZ
    lips_speed = np.abs(np.diff(traces.lips_mm)[whole]).mean() * SAMPLE_HZ
    moving, dark = speed > MOVING_MM_S or lips_speed > TALKING_MM_S, np.exp(skin_colour(head)[1]) < DARK_LEVEL
    return tuple(cause for cause, holds in zip(CAUSES, (brow_is_covered(head), moving, dark), strict=True) if holds)


def weigh(traces: Traces, suspicion: float, age_s: float) -> tuple[float, float]:
    """By how many nats the weakest part of the evidence exceeds what a pass needs, and the beats a minute."""
    steps = blood_steps(traces)
    witnesses = Witnesses(traces, steps)
    rhythm = find_rhythm(Regions(steps, witnesses))
    gain = 1 + SUSPICION_GAIN * min(max(suspicion, 0), 1)
    # The nth stretch of LOOKS_S gets 1 / n^2 of the first one's chance, so that no deadline lets it add up.
    later_looks = 2 * math.log(max(age_s / LOOKS_S, 1))
    lit = rhythm.lit_share  # a fit that removes much leaves too little noise to judge by
    needed = gain * NEEDED_NATS + LIGHT_NATS * lit - INDEPENDENCE_NATS * rhythm.independence * (1 - lit)
    margins = np.array([rhythm.face_nats, rhythm.brow_nats, rhythm.cheeks_nats]) - needed - later_looks
    if (margins + DARKENING_NATS[1]).min() > 0:
        margins += darkening_nats(steps, witnesses, rhythm).clip(*DARKENING_NATS)
    margin = min(float(margins.min()), rhythm.weaker_cheek_nats - gain * CHEEK_NATS - later_looks)
    if margin > 0:
        lamp = LampCheck(traces, steps, witnesses, rhythm)
        if rhythm.rms > MAX_RMS or lamp.in_room() or lamp.on_hair(age_s):
            return LAMP_NATS, rhythm.bpm
    return margin, rhythm.bpm


class Pulse(Cue):
    name = "pulse"
    lacks = (*CAUSES, *NO_PULSE)

    def __init__(self, bundle: Bundle, threshold: float = THRESHOLD) -> None:
        super().__init__(bundle, threshold)
        self._sampler, self.history = Sampler(), PatchHistory()
        self.bpm: float | None = None
        """Beats a minute, if the last reading found a pulse."""

    def add(self, tracked: TrackedFrame) -> None:
        self.history.add(tracked.frame.time_s, self._sampler.row(tracked.frame, tracked.face))

    @property
    def ready(self) -> bool:
        return self.history.span_s >= MIN_S

    @property
    def watches_mouth(self) -> bool:
        """Moments in which the lips move count for less, and only the mesh can tell which those are."""
        return True

    @property
    def wants_bare_brow(self) -> bool:
        return self.history.age_s >= BROW_PROMPT_S and brow_is_covered(self._sampler.head)

    def _traces(self) -> Traces | None:
        """None if too little of the track lies between its gaps."""
        traces = self.history.traces() if self.ready else None
        return traces if traces and traces.whole.sum() >= MIN_S * SAMPLE_HZ else None

    def read(self) -> Reading:
        return self.read_under(0)

    def read_under(self, suspicion: float) -> Reading:
        self.bpm = None
        if (traces := self._traces()) is None:
            return Reading(lacks=NO_PULSE)
        margin, bpm = weigh(traces, suspicion, self.history.age_s)
        score = sigmoid(-margin / SCORE_NATS)
        if not score < THRESHOLD:
            return Reading(score, lacks=NO_PULSE, causes=causes(traces), doubt=DOUBT * score)
        self.bpm = bpm
        return Reading(score, doubt=DOUBT * score)

    def plot(self, figure: "SubFigure") -> None:
        axes = figure.subplots()
        axes.set(xlabel="seconds", ylabel="blood volume, % of green")
        if (traces := self._traces()) is None:
            axes.set_title("too short to measure", fontsize="medium")
            return
        steps = blood_steps(traces)
        regions = Regions(steps, Witnesses(traces, steps))
        waves = 100 * np.cumsum(regions.sums / regions.weight.mean(axis=0), axis=0)
        time_s = np.arange(len(waves)) / SAMPLE_HZ
        for wave, label in zip(waves.T, ("brow", "left cheek", "right cheek"), strict=True):
            drift = np.polynomial.Polynomial.fit(time_s, wave, round(time_s[-1] / 2) + 1)
            axes.plot(time_s, wave - drift(time_s), label=label, linewidth=1)
        axes.legend(fontsize="x-small")
        axes.set_title("none found" if self.bpm is None else f"{self.bpm:.0f} a minute", fontsize="medium")
