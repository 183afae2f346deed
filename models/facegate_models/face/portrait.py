"""A flat picture of a face with its landmarks, and how one is found in a document."""

from dataclasses import dataclass, replace

import numpy as np

from facegate_models.errors import InputError
from facegate_models.face.landmarks import eye_distance, mean_shape_mm, pose_deg, rigid_landmarks
from facegate_models.face.networks import FaceNetworks, Square, search_windows
from facegate_models.face.views import PORTRAIT
from facegate_models.frame import Array
from facegate_models.geometry.fits import similarity_2d

MIN_EYE_DISTANCE_PX = 30  # half of what ICAO asks of the smallest passport picture
MAX_TURN_DEG = 30
RIVAL = 0.7  # of the largest face's size; the ghost image on a passport's page is smaller
SEARCH_ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Portrait:
    color: Array
    """RGB, uint8, of any size."""
    landmarks: Array
    """(468, 2 or 3), in its pixels."""

    @property
    def from_mm(self) -> Array:
        """The map from face coordinates into the picture."""
        return similarity_2d(mean_shape_mm()[rigid_landmarks(), :2], self.landmarks[rigid_landmarks(), :2])

    def about_the_head(self) -> "Portrait":
        """Upright, and no larger than a passport's picture, whatever the size of this one."""
        return Portrait(
            PORTRAIT.cut_smoothly(self.color, self.from_mm), PORTRAIT.place(self.landmarks[:, :2], self.from_mm)
        )


def find_portrait(color: Array, name: str, networks: FaceNetworks) -> Portrait:
    """The face may be any way up. Raises InputError, with the picture's name, unless there is one good face."""
    if not (faces := _faces(color, networks)):
        raise InputError(f"{name}: no face found; a portrait must show one whole face")
    first, *others = faces
    eyes_px, (height, width) = eye_distance(first), color.shape[:2]
    if any(eye_distance(other) > RIVAL * eyes_px for other in others):
        raise InputError(f"{name}: shows more than one face; cut out the holder's")
    if eyes_px < MIN_EYE_DISTANCE_PX:
        raise InputError(f"{name}: the eyes are {eyes_px:.0f} pixels apart, and {MIN_EYE_DISTANCE_PX} are needed")
    inner = first[rigid_landmarks(), :2]
    if ((inner < 0) | (inner > (width, height))).any(axis=1).mean() > 0.05:
        raise InputError(f"{name}: part of the face is cut off")
    if (turn := np.hypot(*pose_deg(first))) > MAX_TURN_DEG:
        raise InputError(f"{name}: the face is turned by {turn:.0f} degrees; a portrait must be from the front")
    return Portrait(color, first)


def _faces(color: Array, networks: FaceNetworks) -> list[Array]:
    """Landmarks, the largest face first. The first window has a margin, for a face that fills the picture."""
    (whole,), *finer = search_windows(*color.shape[:2])[:SEARCH_ROUNDS]
    for windows in ([replace(whole, side=1.2 * whole.side), whole], *finer):
        for angle in np.radians([0, 90, 180, 270]):
            found: list[Array] = []
            for square in (face for window in windows for face in networks.detect(color, replace(window, angle=angle))):
                known = any(Square.around(marks).holds(square) for marks in found)
                if not known and (mesh := networks.settle_either_way_up(color, square)):
                    found.append(mesh.landmarks)
            if found:
                return sorted(found, key=eye_distance, reverse=True)
    return []
