"""Whether cloth or dark glasses hide part of a face. All limits are differences of log colour within the face."""

import cv2
import numpy as np

from facegate_models.face.tracker import Face
from facegate_models.face.views import THUMBNAIL
from facegate_models.frame import Array

BETWEEN_EYES = [9, 8, 168, 193, 417, 6, 122, 351]  # below any hem or fringe, and above a mask
NOSE = [4, 1, 45, 275]  # which a mask or a veil covers, and a beard never does
CHEEKS = [50, 280, 205, 425, 203, 423]
AROUND_EYES = [159, 386, 145, 374, 230, 450, 231, 451, 228, 448, 130, 359]  # out of a hem's shadow
LIPS = [13, 14, 82, 312, 87, 317, 81, 311, 178, 402, 0, 17]
AROUND_LIPS = [164, 167, 393, 216, 436, 212, 432, 200, 204, 424]
LOWER_LIP = [15, 16, 85, 315, 86, 316]
CHIN = [200, 204, 424, 199, 175, 208, 428]

OTHER_HUE = 0.3  # dark skin under a hem reaches 0.28, and a blue mask starts at 0.35
DARKER = 0.9  # bare faces reach 0.4, and black cloth starts at 1.3
NO_LIPS = 0.11  # the faintest bare lips have 0.17
FAINT_LIPS, PALER_HUE = 0.22, 0.12  # together: a white mask with pleats
DARK_EYES, BLACK_EYES = 0.9, 1.45  # deep shadow reaches 1.3, but leaves the eyes' own pattern
EVEN_EYES = 0.5
SKIN_HUE, SKIN_SHADE = 0.18, 0.6  # a bare chin stays within both; stubble on dark skin gives a hue of 0.14
RED_LIP = 0.07  # in red over green; a mask's edge that the mesh takes for a lip seldom has this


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


def mouth_is_bare(colors: Array) -> bool:
    """Plain evidence against a mask: a chin with the skin's colour or, as in a beard, a red lower lip."""
    lip, *skin = (_middle(colors[zone, 0] - colors[zone, 1]) for zone in (LOWER_LIP, AROUND_LIPS, BETWEEN_EYES))
    shade = abs(_middle(colors[BETWEEN_EYES]).mean() - _middle(colors[CHIN]).mean())
    return bool(lip - max(skin) > RED_LIP or (shade < SKIN_SHADE and _hue_from_skin(colors, CHIN) < SKIN_HUE))


def _hue_from_skin(colors: Array, zone: list[int]) -> float:
    """Each colour gets its own grey added, or gloss on dark skin, which has little blue, would pass for a new hue."""
    levels = np.exp(colors)
    greyed = 2 * np.log(levels + levels.mean(axis=1, keepdims=True))
    step = greyed[BETWEEN_EYES] - _middle(greyed[zone])
    return float(np.sort(np.linalg.norm(step - step.mean(axis=1, keepdims=True), axis=1))[1])  # a mask may hide some


def _mouth_covered(colors: Array) -> bool:
    hue = _hue_from_skin(colors, NOSE + CHEEKS)
    darker = _middle(colors[BETWEEN_EYES]).mean() - max(_middle(colors[zone]).mean() for zone in (NOSE, CHEEKS))
    lips = np.sort(np.abs(colors[LIPS] - _middle(colors[AROUND_LIPS])).max(axis=1))[-3]
    return bool(hue > OTHER_HUE or darker > DARKER or lips < (FAINT_LIPS if hue > PALER_HUE else NO_LIPS))


def _eyes_covered(colors: Array) -> bool:
    eyes = np.sort(colors[AROUND_EYES].mean(axis=1))
    darker = _middle(colors[NOSE + CHEEKS]).mean() - eyes[len(eyes) // 2]
    return bool(darker > (DARK_EYES if eyes[-3] - eyes[1] < EVEN_EYES else BLACK_EYES))
