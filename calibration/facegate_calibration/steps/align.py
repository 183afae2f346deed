"""Checks that each depth pixel lies on the colour pixel that it belongs to."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from facegate_calibration.board.agreement import fit_agreement
from facegate_calibration.board.layout import Board
from facegate_calibration.board.views import MORE_VIEWS, View
from facegate_calibration.steps import CalibrationStep, Finding, check
from facegate_calibration.steps.feed import StepFeed
from facegate_calibration.steps.intrinsics import posed_views
from facegate_models.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MIN_VIEWS = 5
SHIFT_TOLERANCE = 0.01  # of the focal length: 6 mm on a face at 0.6 m


@dataclass(frozen=True)
class Align(CalibrationStep):
    name = "align"
    board: Board

    def measure(self, feed: StepFeed) -> Finding:
        return check_alignment(posed_views(feed, self.board), feed.source)


def check_alignment(views: list[View], source: str) -> Finding:
    fit = fit_agreement(views)
    if fit is None or len(fit.ratios) < MIN_VIEWS:
        raise InputError(f"{source}: fewer than {MIN_VIEWS} different views have depth on the board; {MORE_VIEWS}")
    size = float(np.hypot(*fit.shift))
    doubt = float(np.hypot(*fit.shift_doubt))
    if doubt > SHIFT_TOLERANCE and size < SHIFT_TOLERANCE + 2 * doubt:
        raise InputError(f"{source}: these views are too alike to show a shift; {MORE_VIEWS}")
    camera = views[0].camera
    right_px, down_px = map(float, fit.shift * (camera.fx, camera.fy))
    finding = (
        f"depth lies {abs(right_px):.1f} px {'right' if right_px > 0 else 'left'} of colour and {abs(down_px):.1f} px "
        f"{'below' if down_px > 0 else 'above'} it, give or take {doubt * camera.fx:.1f}, "
        f"from {len(fit.ratios)} views; limit {(SHIFT_TOLERANCE + doubt) * camera.fx:.1f} px"
    )
    remedy = "if a second run agrees, add --correct, or replace the camera"

    def plot(*panels: "Axes") -> None:
        for axis, (panel, way) in enumerate(zip(panels, ("sideways", "up and down"), strict=True)):
            other = fit.slopes[:, 1 - axis] * fit.shift[1 - axis]
            tilts = np.array([fit.slopes[:, axis].min(), fit.slopes[:, axis].max()])
            panel.scatter(fit.slopes[:, axis], 100 * (1 - fit.scale / fit.ratios - other), label="views")
            panel.plot(tilts, 100 * tilts * fit.shift[axis], color="C1", label="fitted shift")
            limit = 100 * tilts * SHIFT_TOLERANCE
            panel.plot(tilts, np.column_stack([limit, -limit]), ":", color="grey", label=["limit", None])
            panel.set(title=f"Tilted {way}", xlabel="slope of the board", ylabel="depth error (%)")
            panel.legend()

    return Finding(
        [check("alignment", size <= SHIFT_TOLERANCE + doubt, finding, remedy)],
        {"shift_x": right_px, "shift_y": down_px, "doubt": doubt * camera.fx, "views": len(fit.ratios)},
        plot,
        {"depth_shift": (-float(fit.shift[0]), -float(fit.shift[1]))},
    )
