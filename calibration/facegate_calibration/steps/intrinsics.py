"""Measures the colour camera's focal length and principal point, and checks the camera's own figures by them."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from facegate_calibration.board.layout import Board
from facegate_calibration.board.lens import TooLittleSeen, measure_lens
from facegate_calibration.board.views import View, gather_views
from facegate_calibration.steps import CalibrationStep, Finding, check
from facegate_calibration.steps.feed import StepFeed
from facegate_models.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Each limit is widened by one standard deviation of the measurement.
FOCAL_TOLERANCE = 0.02  # a face's measured size is out by as much
CENTRE_TOLERANCE = 0.02  # of the focal length: about one degree
PATIENCE_S = 120
POSE_THE_BOARD = "Tilt the board left, right, up and down, about {mark} from the camera, and pause in each pose."


@dataclass(frozen=True)
class Intrinsics(CalibrationStep):
    name = "intrinsics"
    board: Board

    def measure(self, feed: StepFeed) -> Finding:
        return check_intrinsics(posed_views(feed, self.board), feed.source)


def posed_views(feed: StepFeed, board: Board) -> list[View]:
    with feed.frames(PATIENCE_S, POSE_THE_BOARD, lambda kiosk: kiosk.posed(board.sheet())) as frames:
        return gather_views(frames, board, feed.live, feed.source)


def check_intrinsics(views: list[View], source: str) -> Finding:
    try:
        lens, doubt = measure_lens(views)
    except TooLittleSeen as error:
        raise InputError(f"{source}: {error}") from error
    fx, fy, cx, cy = lens.figures.tolist()
    own = views[0].camera
    focal_error = max(own.fx / fx - 1, own.fy / fy - 1, key=abs)
    centre_error_px = math.hypot(own.cx - cx, own.cy - cy)
    centre_limit_px = CENTRE_TOLERANCE * fx + float(np.hypot(*doubt[2:]))
    focal_limit = FOCAL_TOLERANCE + float(doubt[:2].max()) / fx
    remedy = "if a second run agrees, add --correct to use the measured figures, or replace the camera"
    checks = [
        check(
            "focal length",
            abs(focal_error) <= focal_limit,
            f"the camera says {own.fx:.1f} by {own.fy:.1f} px, and {len(lens.pixels)} views give {fx:.1f} by {fy:.1f} "
            f"(RMS {lens.rms_px:.2f} px): {focal_error:+.1%}, limit {focal_limit:.1%}",
            remedy,
        ),
        check(
            "principal point",
            centre_error_px <= centre_limit_px,
            f"the camera says ({own.cx:.1f}, {own.cy:.1f}), and the views give ({cx:.1f}, {cy:.1f}): "
            f"{centre_error_px:.1f} px apart, limit {centre_limit_px:.1f}",
            remedy,
        ),
    ]

    def plot(coverage: "Axes", errors: "Axes") -> None:
        x, y = np.concatenate(lens.pixels).T
        dots = coverage.scatter(x, y, c=np.concatenate(lens.errors_px), s=6, vmin=0)
        coverage.set(title="Corners seen", xlim=(0, own.width), ylim=(own.height, 0), aspect=1, xlabel="pixels")
        coverage.figure.colorbar(dots, label="error (px)")
        errors.bar(range(1, len(lens.pixels) + 1), [np.sqrt(np.mean(error**2)) for error in lens.errors_px])
        errors.set(title="Fit of each view", xlabel="view", ylabel="RMS error (px)")
        errors.locator_params(axis="x", integer=True)

    figures = {"fx": fx, "fy": fy, "cx": cx, "cy": cy, "rms": lens.rms_px, "views": len(lens.pixels)}
    return Finding(
        checks,
        figures | {"distortion": lens.distortion[:2].tolist(), "focal_error": focal_error},
        plot,
        {"focal_scale": (fx / own.fx, fy / own.fy), "centre_shift": ((cx - own.cx) / fx, (cy - own.cy) / fy)},
    )
