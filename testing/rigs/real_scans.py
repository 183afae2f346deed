"""Third-party scans, depth pictures and clips, as scans and live faces."""

from dataclasses import replace

import cv2
import numpy as np

from facegate.recording import open_recording
from facegate.scans.scan import Scan
from facegate.simulator.clips import give_depth, with_landmarks
from facegate_export.morph.generate.blending import keypoint_morph
from facegate_export.morph.train.matcher import MORPH, OWN, STRANGER
from facegate_models.face.landmarks import EYE_DISTANCE_MM, STEADY, eye_centres, eye_distance, mean_shape_mm, pose_deg
from facegate_models.face.passport import FRAMES_KEPT
from facegate_models.face.quality import Quality
from facegate_models.face.tracker import Face
from facegate_models.face.views import THUMBNAIL
from facegate_models.frame import Frame, Intrinsics
from facegate_models.geometry.fits import similarity_2d
from facegate_models.morph.fusion import LIVE_PICTURES, FaceFusion

SCANS = {"james": "james/james.obj", "meshmonk": "meshmonk/face.obj", "mannequin": "mannequin/head.ply"}
MAX_YAW_DEG = 15


def depth_faces(shared, networks):
    """Person, frame and landmarks of each near-frontal face. Infrared is the colour, and the eyes give the scale."""
    for path in sorted(shared.glob("data/depth_faces/*/*_depth.png")):
        depth_m = cv2.imread(str(path), cv2.IMREAD_UNCHANGED).astype(np.float32) / 1000
        infrared = cv2.imread(str(path.with_name(path.name.replace("depth", "infrared"))), cv2.IMREAD_UNCHANGED)
        grey = (np.sqrt(infrared / np.percentile(infrared, 99.5)).clip(0, 1) * 255).astype(np.uint8)
        if (marks := networks.find(color := np.dstack([grey] * 3))) is None:
            continue
        across = marks[263] - marks[33]
        eyes_m = np.median([depth_m[int(y), int(x)] for x, y, _ in eye_centres(marks)])
        if abs(np.degrees(np.arcsin(across[2] / np.linalg.norm(across)))) <= MAX_YAW_DEG and eyes_m > 0:
            focal, (height, width) = eye_distance(marks) * eyes_m * 1000 / EYE_DISTANCE_MM, depth_m.shape
            yield (
                path.parent.name,
                Frame(color, depth_m, Intrinsics(width, height, focal, focal, width / 2, height / 2), 0),
                marks,
            )


def bare_cloud(frame):
    """Head and shoulders, without colour."""
    depth_m = frame.depth_m
    near = (depth_m > 0) & (np.abs(depth_m - np.median(depth_m[40:70, 40:70])) < 0.15)
    return Scan(frame.intrinsics.unproject(np.argwhere(near)[:, ::-1], depth_m[near]))


def fused(frames_and_landmarks):
    """Of the frames that the gate would choose."""
    found = [(frame, marks) for frame, marks in frames_and_landmarks if marks is not None]
    return FaceFusion(sorted(found, key=lambda one: _rank(*one))[:FRAMES_KEPT]).result(LIVE_PICTURES)


def _rank(frame, marks):
    to_image = similarity_2d(mean_shape_mm()[STEADY], marks[STEADY])
    seen = marks, to_image, THUMBNAIL.cut(frame.color, to_image), *pose_deg(marks), eye_distance(marks)
    return Quality.of(Face(False, True, *seen, presence=0, distance_m=None, depth_fill=0)).rank


def depth_pairs(shared, networks, color=False):
    """Person, kind, reference and live face. Each person's frames are halved, which sets looking down against up."""
    people = {}
    for who, frame, marks in depth_faces(shared, networks):
        people.setdefault(who, []).append((frame, marks))
    halves = [[fused(own[: len(own) // 2]), fused(own[len(own) // 2 :])] for own in people.values()]
    for side in (0, 1):
        references = [replace(both[side], color=both[side].color if color else None, views=()) for both in halves]
        for person, (own, both) in enumerate(zip(references, halves, strict=True)):
            yield person, OWN, own, both[1 - side]
            for other in references[:person] + references[person + 1 :]:
                yield person, MORPH, keypoint_morph(own, other, 0.5), both[1 - side]
                yield person, STRANGER, other, both[1 - side]


def live_mannequin(shared):
    return fused(with_landmarks(open_recording(shared / "data/mannequin")))


def live_clips(shared):
    paths = [path for path in sorted((shared / "data/live_clips").iterdir()) if path.suffix in (".mpg", ".mp4")]
    return [fused(with_landmarks(give_depth(list(open_recording(path))[::8]))) for path in paths]
