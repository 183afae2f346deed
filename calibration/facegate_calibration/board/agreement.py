"""Depth against the board's place in the colour picture, which gives depth's scale and its shift together.

A depth image that is shifted reads a tilted board too near or too far, by the shift times the tilt. A wrong scale does
so at every tilt. With g the board's slope: true / measured = (1 - g . shift) / scale, which is linear.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from facegate.site.corrections import camera_matrix
from facegate_calibration.board.lens import TooLittleSeen, measure_lens
from facegate_calibration.board.plane import MAD_TO_SIGMA, Plane
from facegate_calibration.board.views import View, board_pose, thinned
from facegate_models.frame import Array

MIN_VIEW_ERROR = 0.002  # of its distance; no view of a printed board is better
PRIOR_SHIFT = 0.03  # focal lengths; keeps the shift at 0 along a direction in which the board was never tilted
HUBER_SIGMAS = 1.5


@dataclass(frozen=True, eq=False)
class Agreement:
    scale: float
    """Measured depth over true depth."""
    shift: Array
    """Where depth lies from where it should, (right, down) in focal lengths."""
    shift_doubt: Array
    slopes: Array
    ratios: Array
    distances_m: Array


def _compare(view: View, plane: Plane, matrix: Array, distortion: Array) -> tuple[float, Array]:
    """Measured depth over true depth, and the board's slope, across the part of the board that has depth."""
    normal, centre_m = board_pose(view.points_m, view.corners.pixels, matrix, distortion)
    undistorted = cv2.undistortPoints(plane.pixels[:, None].astype(float), matrix, distortion)
    ray = np.append(undistorted.reshape(-1, 2).mean(axis=0), 1)
    measured_m = 1 / (plane.slope @ view.camera.unproject(plane.pixels.mean(axis=0), np.array(1.0)))
    return float(measured_m * (normal @ ray) / (normal @ centre_m)), normal[:2] / (normal @ ray)


def fit_agreement(views: list[View]) -> Agreement | None:
    """None if no view has depth on the board. The lens is measured if the views allow it, and else taken on trust."""
    views = thinned(views)
    seen = [(view, view.patch.plane) for view in views if view.patch.plane]
    if not seen:
        return None
    try:
        lens, _ = measure_lens(views)
        matrix, distortion = lens.matrix, lens.distortion
    except TooLittleSeen:
        matrix, distortion = camera_matrix(views[0].camera), np.zeros(5)
    ratios, slopes = map(np.array, zip(*(_compare(*pair, matrix, distortion) for pair in seen), strict=True))
    design, wanted = np.column_stack([np.ones(len(seen)), -slopes]), np.median(ratios) / ratios
    prior = np.diag([0, 1, 1]) / PRIOR_SHIFT**2
    weights, sigma = np.ones(len(seen)), MIN_VIEW_ERROR
    for _ in range(10):
        weighted = design.T * weights / sigma**2
        covariance = np.linalg.inv(weighted @ design + prior)
        solution = covariance @ weighted @ wanted
        errors = np.abs(design @ solution - wanted)
        sigma = max(
            MAD_TO_SIGMA * float(np.median(errors)) * np.sqrt(len(seen) / max(len(seen) - 3, 1)), MIN_VIEW_ERROR
        )
        weights = HUBER_SIGMAS * sigma / np.maximum(errors, HUBER_SIGMAS * sigma)
    return Agreement(
        scale=float(np.median(ratios) / solution[0]),
        shift=solution[1:] / solution[0],
        shift_doubt=np.sqrt(np.diag(covariance)[1:]),
        slopes=slopes,
        ratios=ratios,
        distances_m=np.array([view.centre_m[2] for view, _ in seen]),
    )
