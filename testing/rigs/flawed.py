"""A presentation under a poor camera, poor light or a covering, with the outcomes that are right for each."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from facegate.simulator.clips import with_landmarks
from facegate_models.face import landmarks as marks
from rigs import captures

PASSES = ("bona_fide",)


@dataclass(frozen=True)
class Case:
    change: Callable
    """Takes a frame and its landmarks."""
    cause: str | None
    may_pass: bool = False

    @property
    def allowed(self):
        """Each is an outcome with its first reason."""
        return [PASSES] * self.may_pass + [("undetermined", self.cause)] * bool(self.cause)


def in_color(change):
    return lambda frame, landmarks: replace(frame, color=np.ascontiguousarray(change(frame.color, landmarks)))


def lit(gain, noise=0.0):
    """`gain` takes the frame and its landmarks, and gives something that multiplies the picture."""

    def change(frame, landmarks):
        grain = np.empty(frame.color.shape, np.float32)
        cv2.setRNGSeed(round(frame.time_s * 1000))
        cv2.randn(grain, (0,) * 3, (noise,) * 3)
        return replace(
            frame, color=(frame.color * np.float32(gain(frame, landmarks)) + grain).clip(0, 255).astype("u1")
        )

    return change


def to_grey_level(level):
    return lambda frame, landmarks: level / frame.color[(*landmarks[[50, 280, 151, 5], 1::-1].T.astype(int),)].mean()


def bands(frame, _):
    rows = np.linspace(0, 1, len(frame.color))[:, None, None]
    return 0.9 + 0.2 * np.sin(2 * np.pi * (4 * rows + 10 * frame.time_s))


def from_one_side(frame, landmarks):
    across = (np.arange(frame.color.shape[1])[:, None] - landmarks[4, 0]) / marks.eye_distance(landmarks)
    return 0.57 - 0.43 * np.tanh(4 * across)


def turned(quarters):
    def change(frame, _):
        color, depth_m = (np.ascontiguousarray(np.rot90(image, quarters)) for image in (frame.color, frame.depth_m))
        height, width = depth_m.shape
        lens = replace(frame.intrinsics, width=width, height=height, cx=width / 2, cy=height / 2)
        return replace(frame, color=color, depth_m=depth_m, intrinsics=lens)

    return change


def without_lower_depth(frame, landmarks):
    above = np.arange(len(frame.depth_m))[:, None] < landmarks[marks.NOSE_BASE, 1]
    return replace(frame, depth_m=frame.depth_m * above)


def child_sized(frame, landmarks):
    eyes_m = frame.depth_m[(*landmarks[[6, 50, 280], 1::-1].T.astype(int),)].max()
    eye_distance_m = marks.eye_distance(landmarks) * eyes_m / frame.intrinsics.fx
    return replace(frame, depth_m=frame.depth_m * np.float32(0.042 / eye_distance_m))


def sepia(color, _):
    return cv2.transform(color, np.outer([1.1, 0.95, 0.75], [0.3, 0.59, 0.11]))


FLAWED = {
    "grey": Case(in_color(captures.saturation(0)), "no_colour"),
    "sepia": Case(in_color(sepia), "no_colour"),
    "upside down": Case(turned(2), "camera_rotated"),
    "on its side": Case(turned(1), "camera_rotated"),
    "dim and noisy": Case(lit(to_grey_level(35), noise=5), "noisy_picture", may_pass=True),
    "overexposed": Case(lit(to_grey_level(230)), "bad_exposure", may_pass=True),
    "rolling bands": Case(lit(bands), "flicker", may_pass=True),
    "side light": Case(lit(from_one_side), "uneven_light", may_pass=True),
    "no depth below the nose": Case(without_lower_depth, "no_depth"),
    "medical mask": Case(in_color(captures.medical_mask(150, 195, 220)), "face_covered"),
    "white mask": Case(in_color(captures.medical_mask(228, 228, 225)), "face_covered"),
    "black veil": Case(in_color(captures.medical_mask(30, 30, 34)), "face_covered"),
    "sunglasses": Case(in_color(captures.sunglasses), "face_covered", may_pass=True),
    "child-sized": Case(child_sized, None, may_pass=True),
}


def flawed(frames, name):
    return (FLAWED[name].change(frame, landmarks) for frame, landmarks in with_landmarks(frames))
