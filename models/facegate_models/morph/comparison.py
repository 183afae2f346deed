"""Lays a live face on a reference, and measures the difference in shape that remains."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from facegate_models.face.matcher import Metric
from facegate_models.frame import Array
from facegate_models.geometry.fits import Pose
from facegate_models.geometry.surfaces import lookup, smoothed
from facegate_models.morph.face import Face3D, grid_shape, to_cells

SHIPPED = Path(__file__).with_name("shape.json")
MIN_OVERLAP = 0.35  # of the places compared; two faces that each meet MIN_COVERAGE share more
CELL_MM = 1.6
BLUR_MM = 2.0  # kiosk cameras resolve nothing finer
ITERATIONS = 7
OUTLIER_MM = 1.5
MAX_RESIDUAL_MM = 4.0  # more is hair or spectacles; even strangers seldom differ so much
# Weak priors: three turns, scale, three shifts; the depth camera's gain and blur; stretch and shear of the height.
STIFFNESS = np.array([10, 10, 10, 300, 0.01, 0.01, 0.01, 3000, 0.1, 300, 30])


@cache
def places_mm() -> Array:
    """Where shapes are compared (n, 2): every 4 mm from the forehead to the upper lip, which the jaw leaves alone."""
    xy = np.mgrid[-54:55:4, -42:55:4].reshape(2, -1).T
    places: Array = xy[((np.abs(xy - (0, 6)) / (57, 52)) ** 3).sum(axis=1) < 1].astype(np.float32)
    return places


def relief(face: Face3D) -> Array:
    """Smoothed depth, its two slopes and its curvature, over `grid_mm(CELL_MM)`."""
    z = cv2.resize(smoothed(face.z_mm, BLUR_MM / face.step_mm), grid_shape(CELL_MM)[::-1])
    slope_y, slope_x = np.gradient(z, CELL_MM)
    return np.dstack([z, slope_x, slope_y, smoothed(z, BLUR_MM / CELL_MM) - z])


def residual_mm(reference: Face3D, live: Face3D) -> Array:
    """The distance between the surfaces at `places_mm` after a robust point-to-plane fit, NaN where either is unknown.

    Size, stretch, shear, a gain in depth and blur are fitted too, since they tell of the camera, not of the person.
    """
    surface, own = relief(reference), lookup(relief(live), to_cells(places_mm(), CELL_MM))
    points = np.column_stack([places_mm(), own[:, 0]])
    fitted, distance = np.zeros(len(STIFFNESS)), np.zeros(len(points))
    for iteration in range(ITERATIONS):
        pose = Pose.of(1 + fitted[3], cv2.Rodrigues(fitted[:3])[0], fitted[4:7])
        moved = pose(points @ np.array([[1, 0, 0], [0, 1 + fitted[9], 0], [0, fitted[10], 1 + fitted[7]]]))
        z, slope_x, slope_y, curvature = lookup(surface, to_cells(moved[:, :2], CELL_MM)).T
        facing = 1 / np.sqrt(1 + slope_x**2 + slope_y**2)
        normal = np.column_stack([-slope_x * facing, -slope_y * facing, facing])
        distance = (moved[:, 2] - z - fitted[8] * curvature) * facing
        known = np.isfinite(distance)
        along = (normal * moved).sum(axis=1)
        camera = [points[:, 2] * facing, -curvature * facing, points[:, 1:] * normal[:, 1:2]]
        jacobian = np.column_stack([np.cross(moved, normal), along, normal, *camera])
        reach_mm = OUTLIER_MM * max(1, 3 - iteration)
        weighted = jacobian[known].T / (1 + (distance[known] / reach_mm) ** 2)
        system = weighted @ jacobian[known] + np.diag(STIFFNESS)
        fitted -= np.linalg.solve(system, weighted @ distance[known] + STIFFNESS * fitted)
    return distance.clip(-MAX_RESIDUAL_MM, MAX_RESIDUAL_MM).astype(np.float32)


def shape_difference(reference: Face3D, live: Face3D) -> Array:
    """The residual, scaled up for the places that either face lacks. All NaN if they share too few."""
    residual = residual_mm(reference, live)
    overlap = float(np.isfinite(residual).mean())
    return np.nan_to_num(residual) / overlap**0.5 if overlap >= MIN_OVERLAP else np.full(len(residual), np.nan)


@cache
def shape_metric() -> Metric:
    return Metric.model_validate_json(SHIPPED.read_bytes())
