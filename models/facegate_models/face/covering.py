"""Whether cloth or dark glasses hide part of a face. All limits are differences of log colour within the face."""

import cv2
import numpy as np

from facegate_models.face.tracker import Face
from facegate_models.face.views import THUMBNAIL
from facegate_models.frame import Array

BETWEEN_BROWS = [168, 8, 9, 151, 108, 337, 107, 336]
NOSE = [4, 1, 45, 275]  # which a mask or a veil covers, and a beard never does
CHEEKS = [50, 280, 205, 425, 203, 423]
AROUND_EYES = [159, 386, 145, 374, 230, 450, 222, 442, 228, 448, 130, 359]
LIPS = [13, 14, 82, 312, 87, 317, 81, 311, 178, 402, 0, 17]
AROUND_LIPS = [164, 167, 393, 216, 436, 212, 432, 200, 204, 424]

OTHER_HUE = 0.3  # bare faces reach 0.22 under mixed light, and a blue mask starts at 0.36
DARKER = 0.9  # bare faces reach 0.4, and black cloth starts at 1.3
NO_LIPS = 0.11  # the faintest bare lips have 0.17
FAINT_LIPS, PALER_HUE = 0.22, 0.12  # together: a white mask with pleats
DARK_EYES, BLACK_EYES = 0.9, 1.45  # deep shadow reaches 1.3, but leaves the eyes' own pattern
EVEN_EYES = 0.5


def colors_at_landmarks(face: Face) -> Array:
    """(468, 3): the logarithm of the colour."""
    places = THUMBNAIL.place(face.landmarks[None, :, :2], face.to_image).astype(np.float32)
    colors: Array = cv2.remap(face.thumbnail, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0]
    return np.log(colors + np.float32(8))


def _middle(colors: Array) -> Array:
    middle: Array = np.sort(colors, axis=0)[len(colors) // 2]
    return middle


def is_covered(colors: Array) -> bool:
    return _mouth_covered(colors) or _eyes_covered(colors)


def _mouth_covered(colors: Array) -> bool:
    step = colors[BETWEEN_BROWS] - _middle(colors[NOSE + CHEEKS])
    hue = np.sort(np.linalg.norm(step - step.mean(axis=1, keepdims=True), axis=1))[1]  # a fringe may hide the rest
    darker = _middle(colors[BETWEEN_BROWS]).mean() - max(_middle(colors[zone]).mean() for zone in (NOSE, CHEEKS))
    lips = np.sort(np.abs(colors[LIPS] - _middle(colors[AROUND_LIPS])).max(axis=1))[-3]
    return bool(hue > OTHER_HUE or darker > DARKER or lips < (FAINT_LIPS if hue > PALER_HUE else NO_LIPS))


def _eyes_covered(colors: Array) -> bool:
    eyes = np.sort(colors[AROUND_EYES].mean(axis=1))
    darker = _middle(colors[NOSE + CHEEKS]).mean() - eyes[len(eyes) // 2]
    return bool(darker > (DARK_EYES if eyes[-3] - eyes[1] < EVEN_EYES else BLACK_EYES))
