"""Presentations for the pulse cue, and the cue read on them as the gate reads it."""

from dataclasses import dataclass

import numpy as np

from facegate.simulator.behaviour import PULSE_BPM, pulse_rms
from facegate_models.cues.pulse import Pulse
from facegate_models.cues.pulse.blood import BLOOD_RGB
from facegate_models.cues.pulse.patches import PATCHES, POSE, REGION, REGIONS, ROOM_GRID, SAMPLE_HZ, X_MM
from facegate_models.face.stream import FaceStream
from rigs.clips import bordered, played_for

WITH_PULSE = ["still_spectacles", "still_dark_skin", "phone_spectacles"]
BORDER_PX, BORDER_LEVEL = 40, 110
READ_EVERY = 15  # frames
PATCH_NOISE = 0.003  # as a share of the level


def clip(shared, name, seconds=10.0):
    """At its full size, with a grey border."""
    return played_for(shared, name, lambda color: bordered(color, BORDER_PX, BORDER_LEVEL), seconds)[0]


def tracked(frames, bundle):
    """The usable frames. Cuts between tracks are ignored, since they are the tracker's doing and not the cue's."""
    return (each for each in map(FaceStream(bundle.engine).update, frames) if each and each.usable)


@dataclass(frozen=True)
class Found:
    time_s: float
    bpm: float


def first_pulse(frames, bundle, suspicions=(0.0,), read_every=READ_EVERY):
    """For each suspicion, the first reading of the tracked frames that found a pulse, or None."""
    cue, found = Pulse(bundle), dict.fromkeys(suspicions)
    for count, each in enumerate(frames, start=1):
        cue.add(each)
        if count % read_every == 0:
            for suspicion in found:
                if not (found[suspicion] or cue.read_under(suspicion).lacks):
                    found[suspicion] = Found(each.frame.time_s, cue.bpm)
            if all(found.values()):
                break
    return list(found.values())


def noise_passes(seed, bare=(), suspicions=(0.0,), read_every_s=0.5, seconds=10):
    """For each suspicion in rising order, whether a mask of random patch colours passes.

    The noise is as large as in a compressed clip of someone talking, so chance can reach a pulse's size. Part of it
    is shared within regions and between them, most of all in brightness. No motion or room explains any of it.
    The `bare` regions have a true pulse.
    """
    rng, samples = np.random.default_rng(seed), seconds * SAMPLE_HZ + 1

    def noise(count):
        grain, steps = rng.standard_normal((2, samples, count, 3))
        return rng.uniform(0, 1) * grain + rng.uniform(0.2, 1) * steps.cumsum(axis=0)

    own = noise(len(REGION)) * rng.lognormal(0, 0.4, (len(REGION), 1))
    shared = rng.uniform(0, 0.3) * noise(len(REGIONS))[:, REGION] + rng.uniform(0, 0.3) * noise(1)
    shared += rng.uniform(0, 1) * (noise(1) + noise(len(REGIONS))[:, REGION] / 2)[..., :1]
    time_s = np.arange(samples) / SAMPLE_HZ
    wave = pulse_rms(rng, "I") * 2**0.5 * np.sin(2 * np.pi * rng.uniform(*PULSE_BPM) / 60 * time_s)
    pulse = wave[:, None, None] * np.isin(REGION, bare)[:, None] * BLOOD_RGB
    head = np.tile(np.log([170, 120, 100]), (samples, len(X_MM), 1))
    head[:, PATCHES] += PATCH_NOISE * (own + shared) + pulse
    pose, room = np.zeros((samples, 7 + POSE)), np.zeros((samples, 3 * np.prod(ROOM_GRID)))
    rows = np.column_stack([np.ones(samples), pose, *[head.reshape(samples, -1)] * 2, room]).astype(np.float32)

    cue, passed = Pulse(None), dict.fromkeys(suspicions, False)
    for index, row in enumerate(rows):
        cue.history.add(time_s[index], row)
        if index % round(read_every_s * SAMPLE_HZ) == 0:
            for suspicion in suspicions:
                if cue.read_under(suspicion).lacks:
                    break
                passed[suspicion] = True
    return list(passed.values())
