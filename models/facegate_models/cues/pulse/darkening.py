"""Blood darkens skin as well as tinting it, so the brightness can confirm a rhythm that was found in the colour.

It never finds one by itself: every motion changes brightness.
"""

import numpy as np

from facegate_models.cues.pulse.blood import GREY, IN_REGION, TINY, Steps
from facegate_models.cues.pulse.rhythm import Rhythm, amount
from facegate_models.cues.pulse.witnesses import Witnesses
from facegate_models.frame import Array

PARTS = IN_REGION @ np.array([[1, 1, 0], [1, 0, 1], [1, 0, 1]], np.float32)
"""(patches, 3): the face, the brow, and the cheeks."""
DARKENING, DARKENING_SPREAD = 0.6, 0.25  # for a unit of blood; six real people showed from 0.3 to 0.7
STRAY_SPREAD = 0.15  # without a pulse, however long the face is seen
NOISE = 2e-3  # a step


def darkening_nats(steps: Steps, witnesses: Witnesses, rhythm: Rhythm) -> Array:
    """For each of PARTS, the evidence that its brightness has the rhythm as skin with a pulse would."""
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
