"""The real colour clips, read in one way for every test and benchmark."""

import itertools

import cv2
import numpy as np

from facegate.recording import open_recording
from facegate_models.frame import Frame, Intrinsics
from rigs.footage import back_and_forth


def clip_paths(shared):
    return {path.stem: path for folder in ("real", "live") for path in sorted(shared.glob(f"data/{folder}_clips/*"))}


def read_clip(shared, name, change=np.copy, seconds=10):
    """The frames of the first `seconds`, each changed and given a webcam's lens figures, and the frame rate."""
    video = open_recording(clip_paths(shared)[name])
    colors = ((change(frame.color), frame.time_s) for frame in itertools.islice(video, round(seconds * video.fps)))
    return (Frame(color, None, Intrinsics.nominal(*color.shape[1::-1]), time_s) for color, time_s in colors), video.fps


def played_for(shared, name, change=np.copy, seconds=10):
    """A shorter clip is played back and forth."""
    frames, fps = read_clip(shared, name, change, seconds)
    return back_and_forth(list(frames), round(seconds * fps), fps), fps


def zoomed(color, zoom):
    return cv2.resize(color, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)


def fitted(color, side_px):
    """No larger than that."""
    return zoomed(color, min(side_px / max(color.shape), 1))


def bordered(color, width_px, grey=None):
    """Some clips are cropped so closely that the chin touches the edge. Without a grey level, the edge is repeated."""
    kind = cv2.BORDER_REPLICATE if grey is None else cv2.BORDER_CONSTANT
    return cv2.copyMakeBorder(color, *[width_px] * 4, kind, value=[grey or 0] * 3)
