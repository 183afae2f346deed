"""Turns each patch's colours into one signal of blood volume, and says how far each sample can be trusted.

It works on the steps between samples, so that a jolt spoils a few steps and not the rest of the trace.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from facegate_models.cues.pulse.patches import BROW, PATCHES, REGION, REGIONS, SAMPLE_HZ, Traces
from facegate_models.frame import Array

BLOOD_RGB = np.array([0.33, 0.77, 0.53]) / 0.77  # for a unit change of green (de Haan and van Leest, 2014)
CLIPPING_LEVELS = (242, 254)  # over this range of a patch's mean, its pixels reach 255
CLIPPED_NOISE = 0.03  # a step: a clipped channel misses changes of brightness, which then look like colour
LEAK = 0.04  # of a change of brightness shows as colour anyway, since no camera's tone curve is an exact power
GAMMA = 2.2  # of the 8-bit levels
GLOSS = 1.5  # weight of a highlight that a whole region shares: unlike a patch's noise, it does not average out
NOISE_FLOOR = 3e-4  # a step: less than any camera gives a patch, so that a frozen patch cannot outweigh the rest
QUIETEST = 0.2  # of the cheeks' noise: smooth cloth must not outweigh the little skin beside it
SHRINKAGE = 0.1  # keeps a patch's mix of colours near the quietest for noise that is alike in all channels
BRIGHTNESS_SHARE = 0.2  # of a patch's change of brightness counts as noise: it shows a turn or a stretch
BURST_SAMPLES = 5  # motion disturbs a patch for about half a second
BURST_WEIGHT, USUAL_WEIGHT = 0.5, 0.7  # of that half second's noise, and the track's, beside a step's own
LIPS_MM_S = 50.0  # lips that move at this speed halve a step's weight
SKIN_TINT, SKIN_SHADE = 0.35, 1.0  # how far bare skin strays from the cheeks' colour and brightness, as logarithms
MIN_LIKENESS = 1e-3  # so that a region with no skin in it is still measured, and fails
ECHO, ECHO_STEPS = 0.4, 12  # of each step lingers into the next, which evens out the noise between slow and fast rates
TINY = 1e-12

IN_REGION = np.equal.outer(REGION, REGIONS).astype(np.float32)
"""(patches, regions)"""


def _colour_axes() -> Array:
    """Two mixes of RGB that ignore brightness. Blood moves the first by 1, and the second not at all."""
    tint = BLOOD_RGB - BLOOD_RGB.mean()
    blind = np.cross(tint, np.ones(3)) / 3**0.5
    axes: Array = np.column_stack([tint, blind]) / (tint @ tint)
    return axes.astype(np.float32)


AXES = _colour_axes()
GREY = np.full(3, 1 / 3, np.float32)


@dataclass(frozen=True)
class Steps:
    colors: Array
    """(steps, patches, 3)"""
    blood: Array
    """(steps, patches): the change of blood volume, as a share of the green level."""
    leak: Array
    """(steps, patches): how much of that a change of brightness could have caused."""
    weight: Array
    """(steps, patches): 0 in a gap."""
    mix: Array
    """(3,): the mix of RGB that the patches use on the whole."""


def steps_of(values: Array, whole: Array) -> Array:
    """Along the first axis, without the steady drift or what happened in a gap."""
    whole = whole.astype(np.float32)
    lag = np.subtract.outer(*[np.arange(len(whole))] * 2)
    echoes = np.tril(ECHO ** np.abs(lag) * (lag < ECHO_STEPS)).astype(np.float32) * whole
    echoes -= np.outer(echoes.sum(axis=1), whole) / max(whole.sum(), 1)
    steps: Array = np.tensordot(echoes, np.diff(values, axis=0), 1)
    return steps


def step_gain(hz: float) -> float:
    """The size of a wave in the steps, against its own."""
    delay = np.exp(-2j * np.pi * hz / SAMPLE_HZ)
    return float(abs((1 - delay) / (1 - ECHO * delay)))


def clipping(colors: Array) -> Array:
    """For mean colours (n, 3): from 0 for a channel that is clear of the top of its range, to 1."""
    share: Array = np.interp(np.exp(colors), CLIPPING_LEVELS, (0, 1)).astype(np.float32)
    return share


def skin_colour(head: Array) -> Array:
    """That of the cheeks, from the colours of the head's cells (cells, 3)."""
    colour: Array = np.median(head[PATCHES[REGION != BROW]], axis=0)
    return colour


def like_skin(colors: Array, skin: Array, tint_spread: float = SKIN_TINT) -> Array:
    """From 0 to 1 for each colour (..., 3): low on hair, spectacle frames and most clothes."""
    shade = (colors - skin) @ GREY
    tint_squared = (colors - skin) ** 2 @ (3 * GREY) - 3 * shade**2
    likeness: Array = np.exp(-tint_squared / tint_spread**2 - (shade / SKIN_SHADE) ** 2)
    return likeness


def _region_means(values: Array, weight: Array) -> Array:
    """(steps, patches): for each patch, the weighted mean of its region."""
    means: Array = ((weight * values) @ IN_REGION / (weight @ IN_REGION + TINY))[:, REGION]
    return means


def against_region(values: Array, weight: Array) -> Array:
    """What is left of (steps, patches) when each region's mean is taken out: noise, and little pulse."""
    rest: Array = values - _region_means(values, weight)
    return rest


def _around(values: Array) -> Array:
    return cv2.blur(values, (1, BURST_SAMPLES), borderType=cv2.BORDER_REFLECT)


def _gloss_colours(colors: Array) -> Array:
    """(patches, 3): a highlight adds the same light to each channel, so it changes the darkest one most."""
    change = np.exp(-GAMMA * colors)
    colours: Array = change / change.mean(axis=1, keepdims=True)
    return colours


def _quietest_mixes(steps: Array, weight: Array, clipped: Array, gloss: Array) -> Array:
    """(patches, 3): of the mixes that give blood a gain of 1 and brightness none, each patch's least noisy.

    The noise is the patch's scatter about its region, its clipped channels, and the gloss that changes with a nod.
    """
    blood, blind = (against_region(steps @ axis, weight) for axis in AXES.T)
    share = weight / weight.sum(axis=0)
    shared, blind_power = (share * blood * blind).sum(axis=0), (share * blind**2).sum(axis=0)
    blind_power += SHRINKAGE * (share * blood**2).sum(axis=0) + NOISE_FLOOR**2
    shared += (CLIPPED_NOISE * clipped) ** 2 @ AXES.prod(axis=1)
    blind_power += (CLIPPED_NOISE * clipped) ** 2 @ AXES[:, 1] ** 2
    shading = _region_means(steps @ GREY, weight)
    gloss_power, (gloss_blood, gloss_blind) = GLOSS * (share * shading**2).sum(axis=0), (gloss @ AXES).T
    shared += gloss_power * gloss_blood * gloss_blind
    blind_power += gloss_power * gloss_blind**2
    mixes: Array = AXES[:, 0] - (shared / blind_power)[:, None] * AXES[:, 1]
    return mixes


def blood_steps(traces: Traces) -> Steps:
    """A region's weights never depend on another's signal, so a bare cheek cannot lend its pulse to a masked brow."""
    whole = traces.whole
    levels = traces.mean_head[PATCHES]
    steps, clipped = steps_of(traces.change[:, PATCHES], traces.whole), clipping(levels)
    lips_speed = np.diff(traces.lips_mm)[:, None] * (SAMPLE_HZ / LIPS_MM_S)
    trust = whole[:, None] / (1 + _around(lips_speed**2))
    trust = trust * (like_skin(traces.head[1:, PATCHES], skin_colour(traces.mean_head)) + MIN_LIKENESS)

    energy = _around((steps @ AXES[:, 0]) ** 2)
    rough = trust / (energy + energy.mean(axis=0) + NOISE_FLOOR**2)
    mixes = _quietest_mixes(steps, rough, clipped, _gloss_colours(levels))
    blood, brightness = np.einsum("tpc,pc->tp", steps, mixes), steps @ GREY

    noise = against_region(blood, rough) ** 2 + (BRIGHTNESS_SHARE * against_region(brightness, rough)) ** 2
    clipped_leak = np.abs((clipped * mixes).sum(axis=1))
    usual = np.median(noise[whole], axis=0) + NOISE_FLOOR**2 + (CLIPPED_NOISE * clipped_leak) ** 2
    usual = np.maximum(usual, QUIETEST * np.median(usual[REGION != BROW]))
    weight = trust / (noise + BURST_WEIGHT * _around(noise) + USUAL_WEIGHT * usual)
    weight /= weight.mean()
    return Steps(steps, blood, brightness * (LEAK + clipped_leak), weight, weight.mean(axis=0) @ mixes / len(mixes))
