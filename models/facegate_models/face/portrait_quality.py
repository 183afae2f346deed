"""Quality components of ISO/IEC 29794-5, as BSI's reference implementation OFIQ defines them, on our own face mesh.

docs/enrolment.md says where ours differ.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from facegate_models.face.landmarks import OVAL, eyes_to_chin
from facegate_models.face.quality import Quality
from facegate_models.face.tracker import Face
from facegate_models.face.views import THUMBNAIL
from facegate_models.frame import Array

DARKEST, BRIGHTEST = 25, 247  # luminance levels, of 255
LUMINANCE_OF_RGB = np.array([0.2126, 0.7152, 0.0722])
BEST_HEAD_SIZE = 0.45
HALF_SHARP, SHARPNESS_WIDTH = 0.12, 0.02  # our own, since OFIQ's sharpness is a random forest's vote


@dataclass(frozen=True)
class Component:
    native: float
    """The measurement itself."""
    value: int
    """From 0 (worst) to 100 (best)."""

    @classmethod
    def of(cls, native: float, value: float) -> "Component":
        return cls(round(native, 4), min(max(round(value), 0), 100))


def _rising(x: float, middle: float, width: float) -> float:
    """OFIQ's sigmoid."""
    return 0.5 + 0.5 * math.tanh((x - middle) / width / 2)


def _luminance_shares(face: Face) -> Array:
    """The share of the face at each of 256 levels of linear luminance."""
    outline = np.rint(THUMBNAIL.place(face.landmarks[OVAL, :2], face.to_image)).astype(np.int32)
    inside = cv2.fillConvexPoly(np.zeros(face.thumbnail.shape[:2], np.uint8), cv2.convexHull(outline), 1) > 0
    srgb = face.thumbnail[inside] / 255
    linear = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)
    shares: Array = np.bincount(np.rint(255 * linear @ LUMINANCE_OF_RGB).astype(np.intp), minlength=256) / len(srgb)
    return shares


def _head_pose(angle_deg: float) -> Component:
    return Component.of(angle_deg, 100 * math.cos(math.radians(angle_deg)) ** 2)


def portrait_quality(face: Face, measured: Quality, height_px: int) -> dict[str, Component]:
    """Of a face on which the mesh has just run, for a portrait of that height."""
    eyes, mouth, sharp = measured.eyes_open, measured.mouth_gap, measured.sharpness
    size, shares = eyes_to_chin(face.landmarks) / height_px, _luminance_shares(face)
    dark, bright = float(shares[: DARKEST + 1].sum()), float(shares[BRIGHTEST:].sum())
    entropy_bits = float(-(shares[shares > 0] * np.log2(shares[shares > 0])).sum())
    return {
        "head_pose_yaw": _head_pose(face.yaw_deg),
        "head_pose_pitch": _head_pose(face.pitch_deg),
        "head_pose_roll": _head_pose(face.roll_deg),
        "eyes_open": Component.of(eyes, 100 * _rising(eyes, 0.02, 0.01)),
        "mouth_closed": Component.of(mouth, 100 * (1 - _rising(mouth, 0.2, 0.06))),
        "sharpness": Component.of(sharp, 100 * _rising(sharp, HALF_SHARP, SHARPNESS_WIDTH)),
        "under_exposure_prevention": Component.of(dark, 120 * (0.832 - _rising(dark, 0.92, 0.05))),
        "over_exposure_prevention": Component.of(bright, 1 / (bright + 0.01)),
        "dynamic_range": Component.of(entropy_bits, 12.5 * entropy_bits),
        "inter_eye_distance": Component.of(face.eye_px, 100 * _rising(face.eye_px, 70, 20)),
        "head_size": Component.of(size, 200 * (1 - _rising(abs(size - BEST_HEAD_SIZE), 0, 0.05))),
    }
