"""Real recordings that stay in their makers' repositories. docs/data.md lists them, and says how to clone them."""

import itertools
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np

from facegate.recording import open_recording
from facegate_models.frame import Frame, Intrinsics
from rigs.clips import fitted
from rigs.footage import back_and_forth

LOSSLESS = "PythonVideoPulserateV2", "59c4ba15be"
LOSSLESS_FPS, LOSSLESS_STARTS = 30, range(100, 1201, 122)  # its camera settles during the first 100 frames
COHFACE, LAMP_LEVELS = "data/data_in/sample_COHFACE/1", "Legacy/Current_Summary/Results_9_30/Videos/avi"
PEOPLE = {
    **{
        Path(name).stem: ("head-pulse-track", "552c1b30ec", f"data/face_videos/{name}")
        for name in ("p1.mp4", "sitting2.avi", "standing.mkv", "standing2.mp4")
    },
    **{f"cohface_{n}": ("rppg-nn", "939b2da53c", f"{COHFACE}/{n}/data.avi") for n in (0, 1)},
    **{f"lamp_{n}": ("rPPG", "fb15877ff0", f"{LAMP_LEVELS}/{n}_light.avi") for n in (50, 75, 100)},
}
MASKS = {
    "resin": ("rPPG_antispoofing", "2b950376d3", "3dmad_01_03_01.mp4"),
    **{f"paper_{n}": ("2d-masks-pad-attacks", "be6ce528c6", f"files/{n}.mp4") for n in range(1, 11)},
}


def _stored(clones, repository, commit, path):
    """Raises CalledProcessError if the clone lacks the file."""
    command = ["git", "-C", clones / repository, "show", f"{commit}:{path}"]
    return subprocess.run(command, capture_output=True, check=True).stdout


def _frame(color, time_s):
    return Frame(color, None, Intrinsics.nominal(*color.shape[1::-1]), time_s)


def lossless(clones, start, seconds=10):
    for index in range(seconds * LOSSLESS_FPS):
        picture = np.frombuffer(_stored(clones, *LOSSLESS, f"recording_rest/{start + index}.png"), np.uint8)
        yield _frame(cv2.imdecode(picture, cv2.IMREAD_COLOR_RGB), index / LOSSLESS_FPS)


def fetched_clip(clones, name, side_px=640, seconds=10):
    """A shorter clip is played back and forth."""
    place = {**PEOPLE, **MASKS}[name]
    with tempfile.NamedTemporaryFile(suffix=Path(place[2]).suffix) as file:
        Path(file.name).write_bytes(_stored(clones, *place))
        video = open_recording(Path(file.name))
        count = round(seconds * video.fps)
        frames = [_frame(fitted(frame.color, side_px), 0) for frame in itertools.islice(video, count)]
    return back_and_forth(frames, count, video.fps)
