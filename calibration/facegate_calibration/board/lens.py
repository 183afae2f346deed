"""Measures the colour camera from views of the board."""

from dataclasses import dataclass

import cv2
import numpy as np

from facegate.site.corrections import camera_matrix
from facegate_calibration.board.views import MIN_TILT_DEG, MORE_VIEWS, View, tilt_spread_deg
from facegate_models.frame import Array

MIN_VIEWS = 4
FOLDS = 6
MAX_FOCAL_DOUBT = 0.02  # one standard deviation; beyond it the views cannot tell a pass from a fail
MAX_RMS = 0.003  # of the focal length: 1.8 pixels at 600
OUTLIER_MEDIANS = 4.0
MIN_OUTLIER_PX = 0.5
# The two radial terms that a sheet of paper can settle. Free tangential terms trade against the principal point.
MODEL = cv2.CALIB_USE_INTRINSIC_GUESS | cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_FIX_K3


class TooLittleSeen(Exception):
    """The views do not settle the lens. The message says why, and what to do."""


@dataclass(frozen=True, eq=False)
class Lens:
    matrix: Array
    distortion: Array
    rms_px: float
    pixels: list[Array]
    errors_px: list[Array]

    @property
    def figures(self) -> Array:
        """fx, fy, cx, cy."""
        return self.matrix[[0, 1, 0, 1], [0, 1, 2, 2]]


def _fit(views: list[View]) -> Lens:
    """Zhang's method, run again without the corners and views that fit far worse than the rest."""
    camera = views[0].camera
    points = [view.points_m.astype(np.float32) for view in views]
    pixels = [view.corners.pixels.astype(np.float32) for view in views]
    matrix = cv2.initCameraMatrix2D(points, pixels, (camera.width, camera.height))  # owes nothing to the camera's claim
    if not np.isfinite(matrix).all():
        matrix = camera_matrix(camera)
    for _ in range(3):
        rms_px, matrix, distortion, turns, moves = cv2.calibrateCamera(
            points, pixels, (camera.width, camera.height), matrix, np.zeros(5), flags=MODEL
        )
        errors_px = [
            np.linalg.norm(cv2.projectPoints(board, turn, move, matrix, distortion)[0].reshape(-1, 2) - seen, axis=1)
            for board, seen, turn, move in zip(points, pixels, turns, moves, strict=True)
        ]
        lens = Lens(matrix.copy(), distortion.ravel(), rms_px, pixels, errors_px)
        limit_px = max(OUTLIER_MEDIANS * float(np.median(np.concatenate(errors_px))), MIN_OUTLIER_PX)
        sound = {index: error < limit_px for index, error in enumerate(errors_px) if np.mean(error < limit_px) >= 0.75}
        if len(sound) < MIN_VIEWS or sum(map(np.sum, sound.values())) == sum(map(len, points)):
            break
        points, pixels = ([each[index][keep] for index, keep in sound.items()] for each in (points, pixels))
    return lens


def _doubt(views: list[View]) -> Array:
    """By the jackknife over views. OpenCV's own estimate takes corners as independent, and is too small."""
    folds = min(len(views), FOLDS)
    refits = [_fit([view for n, view in enumerate(views) if n % folds != fold]).figures for fold in range(folds)]
    doubt: Array = np.std(refits, axis=0) * np.sqrt(folds - 1)
    return doubt


def measure_lens(views: list[View]) -> tuple[Lens, Array]:
    """The lens, and the standard deviations of its figures."""
    if len(views) < MIN_VIEWS:
        raise TooLittleSeen(f"only {len(views)} different view(s) of the board; {MORE_VIEWS}")
    if tilt_spread_deg(views)[1] < MIN_TILT_DEG:
        raise TooLittleSeen(f"the board has the same tilt in every view; {MORE_VIEWS}")
    try:
        lens, doubt = _fit(views), _doubt(views)
    except cv2.error as error:
        raise TooLittleSeen(f"no camera fits these views; {MORE_VIEWS}") from error
    fx = lens.matrix[0, 0]
    if not lens.rms_px <= MAX_RMS * fx:
        remedy = "glue the board to something flat, and hold it still in good light"
        raise TooLittleSeen(f"the corners fit only to {lens.rms_px:.1f} pixels; {remedy}")
    if not doubt[:2].max() <= MAX_FOCAL_DOUBT * fx:
        raise TooLittleSeen(f"these views settle the focal length only to {doubt[:2].max() / fx:.1%}; {MORE_VIEWS}")
    return lens, doubt
