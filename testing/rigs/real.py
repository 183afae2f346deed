"""Presentations made from the third-party data, for the tests and for benchmarks/real_data.py."""

from dataclasses import replace

import cv2
import numpy as np

from facegate.gate import Gate, Policy
from facegate.recording import open_recording, read_picture
from facegate.scans.ply import write_ply
from facegate.scans.scan import Scan
from facegate.simulator.clips import give_depth
from facegate_models.cues.relief import MeanSurface
from facegate_models.engine import Engine
from facegate_models.face.networks import face_networks
from facegate_models.face.portrait import Portrait
from facegate_models.face.stream import FaceStream
from facegate_models.face.tracker import Tracker
from facegate_models.frame import Frame, Intrinsics
from rigs.captures import gains
from rigs.clips import bordered, fitted, read_clip, zoomed
from rigs.footage import back_and_forth, freeze_skin
from rigs.portrait_files import encoded

CLIPS = ["bbaf2n", "brbk7n", "lbax4n", "lrwp9a", "pwij3p", "swwp2s"]
SAME_PERSON = {"swwp2s": "pwij3p"}
BORDER_PX = 50
NEAR_FRONTAL_DEG = 20
KINECT_2_FOCAL_PX = 365


def halved(color):
    return cv2.resize(zoomed(color, 0.5), color.shape[1::-1])


CONDITIONS = {
    "as recorded": np.copy,
    "warm": gains(1.15, 1, 0.8),
    "cool": gains(0.8, 1, 1.3),
    "green": gains(0.85, 1.1, 0.9),
    "dark": gains(0.5, 0.5, 0.5),
    "bright": gains(1.3, 1.3, 1.3),
    "mirrored": lambda color: cv2.flip(color, 1),
    "half resolution": halved,
}
ATTACKS = {
    "flat depth": lambda frames: give_depth(frames, "flat"),
    "cylindrical depth": lambda frames: give_depth(frames, "cylinder"),
    "frozen shell": lambda frames: give_depth(freeze_skin(frames)),
    "frozen shell, wide holes": lambda frames: give_depth(freeze_skin(frames, hole_mm=7)),
    "frozen shell, hinged jaw": lambda frames: give_depth(freeze_skin(frames, hinged=True)),
}


def clip(shared, name, condition="as recorded", depth=give_depth):
    frames, fps = read_clip(shared, name, CONDITIONS[condition])
    return back_and_forth(list(depth(frames)), 150, fps)


def real_clip(shared, name, depth=give_depth, seconds=10, at_least=120):
    """At most 640 pixels a side, with a border. A short one is played back and forth."""

    def framed(color):
        return bordered(fitted(color, 640), BORDER_PX)

    frames, fps = read_clip(shared, name, framed, seconds)
    frames = list(depth(frames))
    return back_and_forth(frames, max(len(frames), at_least), fps)


def own_scan(frames, bundle):
    """A PLY file of the face that the gate fuses from these frames."""
    gate = Gate(bundle, Policy(appearance=False))
    next(gate.judge(frames))
    return write_ply(Scan.of(gate.explain().evidence.fusion.result()))


def portrait_of(frames):
    """A JPEG of the head in the most frontal and neutral frame."""
    tracked = min(filter(None, map(FaceStream(Engine()).update, frames)), key=lambda one: one.quality.rank)
    color = tracked.frame.color
    return encoded(Portrait(color, face_networks(Engine()).find(color)).about_the_head().color, quality=90)


def photo(path):
    color = zoomed(read_picture(path), 0.5)
    return Frame(color, None, Intrinsics.nominal(*color.shape[1::-1]), 0)


def mannequin(shared, speed=1, size=1.0, count=300):
    def resized(frame):
        old = frame.intrinsics
        shape = round(old.width * size), round(old.height * size)
        camera = Intrinsics(*shape, old.fx * size, old.fy * size, old.cx * size, old.cy * size)
        color = cv2.resize(frame.color, shape, interpolation=cv2.INTER_AREA if size < 1 else cv2.INTER_CUBIC)
        return Frame(color, cv2.resize(frame.depth_m, shape, interpolation=cv2.INTER_NEAREST), camera, frame.time_s)

    frames = [
        resized(frame) for frame in open_recording(shared / "data/mannequin") for _ in range(max(1, int(1 / speed)))
    ]
    return back_and_forth(frames, count, 30, max(1, int(speed)))


def face_on_real_board(shared, name):
    """A live clip over a real sensor's depth of a flat board, moved to where the face has a face's size."""
    boards = [frame.depth_m for frame in open_recording(shared / "data/calibration/board_still")]
    for index, frame in enumerate(clip(shared, name)):
        board = boards[index % len(boards)]
        height, width = board.shape
        board = board[height // 2 - 90 : height // 2 + 90, width // 2 - 90 : width // 2 + 90]
        board = cv2.resize(board, frame.color.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        yield replace(frame, depth_m=np.where(board > 0, board - np.median(board) + np.float32(0.43), np.float32(0)))


def depth_face_shapes(shared):
    """The relief of each near-frontal face, from one frame, with its infrared picture standing in for colour."""
    for path in sorted((shared / "data/depth_faces").glob("*/*_depth.png")):
        infrared = read_picture(path.with_name(path.name.replace("depth", "infrared")), cv2.IMREAD_UNCHANGED)
        grey = np.pad(230 * np.sqrt(np.minimum(infrared / np.percentile(infrared, 98), 1)), 30).astype(np.uint8)
        depth_m = np.pad(read_picture(path, cv2.IMREAD_UNCHANGED), 30).astype(np.float32) / 1000
        height, width = grey.shape
        camera = Intrinsics(width, height, KINECT_2_FOCAL_PX, KINECT_2_FOCAL_PX, width / 2, height / 2)
        frame = Frame(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), depth_m, camera, 0)
        face = Tracker(Engine()).update(frame)
        if face is None or max(abs(face.yaw_deg), abs(face.pitch_deg)) < NEAR_FRONTAL_DEG:
            relief = MeanSurface()
            if face is not None:
                relief.add(frame, face)
            yield relief.shape()
