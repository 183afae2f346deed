"""Presentations for the pulse cue, and the cue read on them as the gate reads it."""

import itertools
from dataclasses import dataclass

import cv2

from facegate.recording import open_recording
from facegate_models.cues.pulse import Pulse
from facegate_models.face.stream import FaceStream
from facegate_models.frame import Frame, Intrinsics
from rigs.footage import back_and_forth

WITH_PULSE = ["still_spectacles", "still_dark_skin", "phone_spectacles"]
BORDER_PX, BORDER_LEVEL = 40, 110  # some clips are cropped so closely that the chin is cut off
READ_EVERY = 15


def clip_paths(shared):
    return {path.stem: path for folder in ("real", "live") for path in sorted(shared.glob(f"data/{folder}_clips/*"))}


def clip(shared, name, seconds=10.0):
    """With a border. A shorter clip is played back and forth."""
    video = open_recording(clip_paths(shared)[name])
    count, frames = round(seconds * video.fps), []
    for frame in itertools.islice(video, count):
        color = cv2.copyMakeBorder(frame.color, *[BORDER_PX] * 4, cv2.BORDER_CONSTANT, value=[BORDER_LEVEL] * 3)
        frames.append(Frame(color, None, Intrinsics.nominal(*color.shape[1::-1]), frame.time_s))
    return back_and_forth(frames, count, video.fps)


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
            for cue.suspicion in [suspicion for suspicion in found if not found[suspicion]]:
                if not cue.read().lacks:
                    found[cue.suspicion] = Found(each.frame.time_s, cue.bpm)
            if all(found.values()):
                break
    return list(found.values())
