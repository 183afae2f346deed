"""Finds the one rhythm that brow and cheeks share, and weighs it against the noise of the same track.

Patches of one region have the same pulse, so their scatter is noise, even at the pulse's own rate. It gives the
noise's spectrum. What a region holds away from that rate gives the factor by which shared noise exceeds it.
Evidence is in nats: the natural logarithm of how much likelier the samples are with a pulse than without.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from facegate_models.cues.pulse.blood import GREY, IN_REGION, TINY, Steps, against_region, step_gain
from facegate_models.cues.pulse.patches import BROW, LEFT_CHEEK, REGIONS, RIGHT_CHEEK, SAMPLE_HZ
from facegate_models.cues.pulse.witnesses import Explained, Witnesses
from facegate_models.frame import Array

FFT_SAMPLES = 256  # rates 2.3 a minute apart
HZ = np.fft.rfftfreq(FFT_SAMPLES, 1 / SAMPLE_HZ)
RATES = np.flatnonzero((HZ >= 44 / 60) & (HZ <= 148 / 60))  # the fastest has its harmonic just under half SAMPLE_HZ
NOISE_BAND = (HZ >= 0.6) & (HZ <= 4.6)
NOISE_BAND_HZ = NOISE_BAND.sum() * HZ[1]
NEAR_HZ, SLOWEST_HZ = 1.0, 0.4  # noise is measured this near to a rate, and above drift
NEARBY_HZ, NEARBY_SHARE = 0.7, 0.75  # shared noise may gather around a rate; so few bins measure it roughly
SMOOTHING = cv2.getGaussianKernel(27, 0.2 / HZ[1])  # of the noise's spectrum, over 0.2 Hz
LEAK_BINS = 5  # of HZ: fills the dips beside a flicker's peak, which would draw the rate to them
PEAK_CYCLES = 0.8  # a rhythm's peak reaches this many cycles a track to either side
HARMONICS = np.array([1, 2])
HARMONIC_WEIGHTS = np.array([1, 0.4])  # the second is the weaker, so more of what is found there is noise
MAX_HARMONIC = 0.6  # of the fundamental's amplitude in the steps, which is 0.3 in the wave itself
DRIFTS_HZ_S = np.array([0, -0.025, 0.025])  # a heart's rate may change by 1.5 a minute each second
DRIFT_NATS = np.array([0, 1, 1])  # what each costs, since a steady rate is the commonest
RATE_NATS = 2.0 * ((HZ[RATES] < 50 / 60) | (HZ[RATES] > 115 / 60))  # few people stand at a gate with such a rate
ARTEFACT_RMS = 2e-5  # of the green level: no longer look makes a rhythm of this size certain
MIN_RMS = 2e-4  # of the green level: the least pulse to expect of a region, which is that of dark skin
MOTION_LEFT, LIGHT_LEFT = 0.3, 0.05  # of what the witnesses explain, this share may have escaped them
# Motion can colour a face in ways that no fit follows, so a turn at the rhythm's own rate always counts as noise.
TURNING = np.array([0.28, 0.35, 0, 0, 0, 1, 1, 0])  # how surely each part of the pose means that the head turns
STILL_MM, TURN_GAIN = 0.315, 1e-3  # a step; more than the recoil of a heartbeat, and than the noise of the depth
UNEVENNESS = 0.5  # the pulse's own scatter between patches, as a share of its size
SHARES = np.array([0.4, 0.7, 1.1])  # how a bare region's pulse may compare with the other regions'

PARTS = IN_REGION @ np.array([[1, 1, 0], [1, 0, 1], [1, 0, 1]], np.float32)
"""(patches, 3): the face, the brow, and the cheeks."""
DARKENING, DARKENING_SPREAD = 0.6, 0.25  # for a unit of blood; six real people showed from 0.3 to 0.7
STRAY_SPREAD = 0.15  # without a pulse, however long the face is seen
NOISE = 2e-3  # a step


@dataclass(frozen=True)
class Rhythm:
    bpm: float
    rms: float
    """Of the fundamental, as a share of the green level."""
    wave: Array
    """(steps,): the pulse that was fitted to the whole face."""
    face_nats: float
    """Less the cost of an unusual rate, but with no allowance for the search over rates."""
    brow_nats: float
    """That the brow has the rhythm which the other regions show. The next two are alike."""
    cheeks_nats: float
    weaker_cheek_nats: float
    independence: float
    """The share of the face's noise that its patches do not have in common."""
    light: Array
    """(steps,): the changes of its colour that came from the room's light."""
    lit_share: float
    """Their share of all its changes."""


def power(signals: Array) -> Array:
    """At each of HZ, along the first axis."""
    spectrum = np.fft.rfft(signals, FFT_SAMPLES, axis=0)
    squared: Array = spectrum.real**2 + spectrum.imag**2
    return squared


def beside(rate_hz: float, steps: int) -> Array:
    """True for each of HZ that lies outside the peak which a rhythm makes."""
    outside: Array = np.abs(HZ - rate_hz) > PEAK_CYCLES * SAMPLE_HZ / steps
    return outside


def amount(signal: Array, wave: Array, weight: Array, bpm: float) -> tuple[float, float]:
    """How much of a wave of that rate is in a signal, and the variance of this amount."""
    energy = weight @ wave**2 + TINY
    found = float(weight * wave @ signal / energy)
    near = beside(bpm / 60, len(wave)) & (np.abs(HZ - bpm / 60) < NEAR_HZ) & (HZ > SLOWEST_HZ)
    noise = np.median(power(weight * (signal - found * wave))[near]) / np.log(2)
    return found, float(noise * np.mean(wave**2) / energy**2)


class Regions:
    """Each region's weighted sum of what the witnesses leave, and that sum's noise. The last axis is the region."""

    def __init__(self, steps: Steps, witnesses: Witnesses) -> None:
        self.weight = (steps.weight @ IN_REGION).astype(np.float64)
        self.total = self.weight.sum(axis=0)
        self.means = (steps.weight * steps.blood) @ IN_REGION / (self.weight + TINY)
        self.explained = Explained(self.means, self.weight, witnesses)
        self.sums = self.weight * (self.means - self.explained.motion - self.explained.light)
        self.scatter = steps.weight * against_region(steps.blood, steps.weight)
        self.squared_totals = steps.weight.sum(axis=0) ** 2 @ IN_REGION
        self.noise = cv2.filter2D((power(self.scatter) @ IN_REGION).astype(np.float64), -1, SMOOTHING) + TINY
        motion, light = self.weight * self.explained.motion, self.weight * self.explained.light
        turning = power(self.weight[..., None] * witnesses.pose_mm[:, None]) @ TURNING**2
        self.leak = power((steps.weight * steps.leak) @ IN_REGION)
        self.leak += MOTION_LEFT**2 * power(motion) + LIGHT_LEFT**2 * power(light)
        self.leak += TURN_GAIN**2 * np.maximum(turning - (STILL_MM * self.total / 2) ** 2, 0)

    @property
    def lit_share(self) -> float:
        light = (self.weight * self.explained.light**2).sum()
        other = (self.weight * (self.means - self.explained.light) ** 2).sum()
        return float(light / (light + other + TINY))

    def search(self) -> tuple[int, Array, float]:
        """The likeliest rate, as an index into HZ, its phase at each step, and the nats that it costs."""
        excess = np.median((power(self.sums) / self.noise)[NOISE_BAND], axis=0) / np.log(2)
        noise = self.noise * np.maximum(excess, 1) + cv2.blur(self.leak, (1, LEAK_BINS))
        mix = self.total / noise
        mix /= np.sqrt((mix**2 * noise).sum(axis=1, keepdims=True))
        time_s = (np.arange(len(self.sums)) - (len(self.sums) - 1) / 2) / SAMPLE_HZ
        bends, cost = np.pi * DRIFTS_HZ_S[:, None] * time_s**2, DRIFT_NATS[:, None] + RATE_NATS
        nats = -cost
        for harmonic, weight in zip(HARMONICS, HARMONIC_WEIGHTS, strict=True):
            straightened = self.sums * np.exp(-1j * harmonic * bends)[..., None]
            spectra = np.fft.fft(straightened, FFT_SAMPLES, axis=1)[:, harmonic * RATES]
            nats = nats + weight * np.abs((spectra * mix[harmonic * RATES]).sum(axis=2)) ** 2
        drift, rate = np.unravel_index(nats.argmax(), nats.shape)
        return int(RATES[rate]), 2 * np.pi * HZ[RATES[rate]] * time_s + bends[drift], float(cost[drift, rate])


class Fit:
    """Each region's complex amplitude at one rate and its harmonic, and its certainty: (harmonics, regions)."""

    def __init__(self, regions: Regions, rate: int, phase: Array) -> None:
        self._regions, bins, steps = regions, HARMONICS * rate, len(phase)
        self.carriers = np.exp(1j * np.outer(HARMONICS, phase))
        self.amplitude = 2 * self.carriers.conj() @ regions.sums / regions.total
        self.per_rms = 2**0.5 * step_gain(HZ[rate])
        """The amplitude in the steps of a wave whose RMS is 1."""
        self._rest = regions.weight * regions.explained.rest(np.vstack([self.carriers.real, self.carriers.imag]).T)
        self._quiet = NOISE_BAND & beside(HZ[rate], steps) & beside(2 * HZ[rate], steps)
        self._near = self._quiet & (np.abs(HZ - HZ[rate]) < NEARBY_HZ)
        self._leak = regions.leak[bins]
        excess = self._excess(np.eye(len(REGIONS)))
        repeats = self._repeats(regions.noise[bins], excess)
        self._noise = regions.noise[bins] * repeats
        self._precision = regions.total**2 / (self._noise * excess + self._leak)
        in_time = (regions.weight / regions.total).mean(axis=1)
        self._noise_bins = NOISE_BAND_HZ / SAMPLE_HZ / (in_time @ in_time) / float(np.median(repeats[0]))

    def _excess(self, gains: Array) -> Array:
        """How far the noise of each mix of regions (regions, mixes) exceeds that of independent patches."""
        ratios = power(self._rest @ gains) / (self._regions.noise @ gains**2)
        nearby = NEARBY_SHARE * ratios[self._near].mean(axis=0)
        excess: Array = np.maximum(np.maximum(ratios[self._quiet].mean(axis=0), nearby), 1)
        return excess

    def _repeats(self, smooth_noise: Array, excess: Array) -> Array:
        """How far the scatter in step with this very rhythm exceeds the smoothed spectrum.

        Noise that repeats, as in a looped clip, gathers at a few rates and adds up there like a pulse.
        """
        regions = self._regions
        face = (self.amplitude * regions.total**2 / (smooth_noise * excess)).sum(axis=1)
        in_step = (self.carriers * np.exp(1j * np.angle(face))[:, None]).real
        scatter = 2 * (in_step @ regions.scatter) ** 2 @ IN_REGION
        ratio = (scatter - (UNEVENNESS * np.abs(self.amplitude)) ** 2 / 2 * regions.squared_totals) / smooth_noise
        repeats: Array = np.maximum(np.maximum(ratio, ratio.mean(axis=1, keepdims=True)), 1)
        return repeats

    def pooled(self, chosen: Array) -> tuple[Array, Array]:
        """The amplitudes (harmonics,) of the chosen regions together, and the variance of their real parts."""
        mix = self._precision * chosen
        mix /= mix.sum(axis=1, keepdims=True)
        gains = mix / self._regions.total
        noise = self._excess(gains[:1].T) * (self._noise * gains**2).sum(axis=1)
        leak = (np.sqrt(self._leak) * gains).sum(axis=1) ** 2
        return (self.amplitude * mix).sum(axis=1), 2 * (noise + leak) + (ARTEFACT_RMS * self.per_rms) ** 2 / 2

    @property
    def independence(self) -> float:
        return float(1 / self._excess((self._precision / self._regions.total)[:1].T)[0])

    def discounted(self, nats: float) -> float:
        """Allows for noise that was measured on a short track, as Student's t does."""
        return float(self._noise_bins * np.log1p(nats / self._noise_bins) if nats > 0 else nats)

    def shared_by(self, *regions: int) -> float:
        """The evidence that these regions have the wave which the others show, in their phase and near their size."""
        inside = np.isin(REGIONS, regions)
        (own, variance), (expected, _) = self.pooled(inside), self.pooled(~inside)
        fundamental, harmonic = np.abs(expected) + TINY
        expected[1] *= min(HARMONIC_WEIGHTS[1], MAX_HARMONIC * fundamental / harmonic)
        expected *= max(1, MIN_RMS * self.per_rms / fundamental)
        match, energy = ((own * expected.conj()).real / variance).sum(), (np.abs(expected) ** 2 / variance).sum()
        return self.discounted(np.logaddexp.reduce(SHARES * match - SHARES**2 * energy / 2) - np.log(len(SHARES)))


def find_rhythm(regions: Regions) -> Rhythm:
    rate, phase, cost = regions.search()
    fit = Fit(regions, rate, phase)
    face, variance = fit.pooled(np.ones(len(REGIONS)))
    fundamental, harmonic = HARMONIC_WEIGHTS * np.abs(face) ** 2 / variance / 2
    return Rhythm(
        bpm=float(60 * HZ[rate]),
        rms=float(abs(face[0]) / fit.per_rms),
        wave=(face @ fit.carriers).real,
        face_nats=fit.discounted(fundamental + min(harmonic, fundamental)) - cost,
        brow_nats=fit.shared_by(BROW),
        cheeks_nats=fit.shared_by(LEFT_CHEEK, RIGHT_CHEEK),
        weaker_cheek_nats=min(fit.shared_by(LEFT_CHEEK), fit.shared_by(RIGHT_CHEEK)),
        independence=fit.independence,
        light=(regions.weight * regions.explained.light).sum(axis=1) / (regions.weight.sum(axis=1) + TINY),
        lit_share=regions.lit_share,
    )


def darkening_nats(steps: Steps, witnesses: Witnesses, rhythm: Rhythm) -> Array:
    """For each of PARTS, the evidence that its brightness has the rhythm as skin with a pulse would.

    Blood darkens skin as well as tinting it. That can only confirm a rhythm, since every motion changes brightness.
    """
    weight = steps.weight.mean(axis=1)
    clean = witnesses.cleaning(weight, NOISE)
    wave, total = clean @ rhythm.wave, steps.weight @ PARTS + TINY
    tints, shades = (clean @ ((steps.weight * part) @ PARTS / total) for part in (steps.blood, steps.colors @ GREY))
    nats = []
    for tint, shade in zip(tints.T, shades.T, strict=True):
        noise = tint - wave * amount(tint, wave, weight, rhythm.bpm)[0]
        shared = (weight * noise) @ shade / (weight @ noise**2 + TINY)  # noise in green is in both
        found, variance = amount(shade - shared * tint, wave, weight, rhythm.bpm)
        variance += STRAY_SPREAD**2
        alive = variance + DARKENING_SPREAD**2
        nats.append((found**2 / variance - (found - DARKENING + shared) ** 2 / alive + np.log(variance / alive)) / 2)
    return np.array(nats)
