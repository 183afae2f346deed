"""Names for the mesh's points, its mean shape, and the measures taken from them. Left and right are the picture's."""

from functools import cache
from pathlib import Path

import numpy as np

from facegate_models.frame import Array

EYE_DISTANCE_MM = 63.0  # the adult mean

# fmt: off
LEFT_EYE = [33, 246, 161, 160, 159, 158, 157, 173, 133, 155, 154, 153, 145, 144, 163, 7]
RIGHT_EYE = [263, 466, 388, 387, 386, 385, 384, 398, 362, 382, 381, 380, 374, 373, 390, 249]
LIPS = [61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291, 375, 321, 405, 314, 17, 84, 181, 91, 146]
OVAL = [10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377, 152, 148, 176, 149,
        150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109]
STEADY = [33, 133, 362, 263, 168, 6, 197, 195, 5, 4, 8, 9, 151, 108, 337, 116, 345, 119, 348, 143, 372]
"""Points that speech and blinking leave in place."""
SIXTY_EIGHT = [127, 234, 93, 58, 172, 136, 149, 148, 152, 377, 378, 365, 397, 288, 323, 454, 356, 70, 63, 105, 66, 107,
               336, 296, 334, 293, 300, 168, 197, 5, 4, 75, 97, 2, 326, 305, 33, 160, 158, 133, 153, 144, 362, 385, 387,
               263, 373, 380, 61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181, 78, 82, 13, 312, 308, 317, 14, 87]
"""The points nearest to the usual 68-point scheme, in its order."""
# fmt: on
BRIDGE, NOSE_BASE, UPPER_LIP, INNER_UPPER_LIP, LOWER_LIP, MID_CHIN, CHIN = 168, 2, 0, 13, 17, 200, 152
BELOW_MOUTH = [LOWER_LIP, 18, MID_CHIN]
# Each is the upper and the lower ends of three lines across an opening.
EYELIDS = ([160, 159, 158], [144, 145, 153]), ([387, 386, 385], [373, 374, 380])
INNER_LIPS = [82, 13, 312], [87, 14, 317]
OPENINGS = np.array([*EYELIDS, INNER_LIPS]).swapaxes(0, 1)


@cache
def mean_shape_mm() -> Array:
    """(468, 3) in face coordinates: millimetres from between the eyes, x right, y down, z into the head."""
    shape: Array = np.load(Path(__file__).with_name("mean_shape.npy")).astype(np.float64)
    return shape


@cache
def rigid_landmarks() -> Array:
    """The mesh points that the jaw leaves in place, away from the outline where depth falls off."""
    x, y, _ = mean_shape_mm().T
    return np.flatnonzero((np.abs(x) < 52) & (y > -45) & (y < 50))


def eye_centres(landmarks: Array) -> Array:
    centres: Array = (landmarks[[33, 362]] + landmarks[[133, 263]]) / 2
    return centres


def eye_distance(landmarks: Array) -> float:
    left, right = eye_centres(landmarks)
    return float(np.linalg.norm(right - left))


def eyes_to_chin(landmarks: Array) -> float:
    """In the picture's plane. It is the T of ISO/IEC 29794-5."""
    return float(np.linalg.norm((landmarks[CHIN] - eye_centres(landmarks).mean(axis=0))[:2]))


def openings(landmarks: Array) -> tuple[float, float]:
    """Of the narrower eye and of the lips, over T."""
    upper, lower = landmarks[OPENINGS, :2]
    left, right, lips = (np.linalg.norm(upper - lower, axis=2).max(axis=1) / eyes_to_chin(landmarks)).tolist()
    return min(left, right), lips


@cache
def _axes_fit() -> Array:
    return np.linalg.pinv(mean_shape_mm() - mean_shape_mm().mean(axis=0))[:2]


def pose_deg(landmarks: Array) -> Array:
    """Yaw and pitch of the normal to the face's own x and y axes, which are fitted to all landmarks."""
    (xx, xy, xz), (yx, yy, yz) = (_axes_fit() @ landmarks).tolist()
    pose: Array = np.degrees(np.arctan2([xz * yy - xy * yz, xx * yz - xz * yx], xx * yy - xy * yx))
    return pose
