"""Fill rate, flatness, scale and steadiness of depth on a flat target: the board, or a plain wall."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from tqdm import tqdm

from facegate.sensors.camera import CameraError
from facegate.site.profile import Check
from facegate_calibration.board.agreement import fit_agreement
from facegate_calibration.board.corners import CornerFinder, Corners
from facegate_calibration.board.layout import OWN_BOARD, Board
from facegate_calibration.board.plane import MIN_SAMPLES, Patch, depth_at, measure_patch, pixels_within
from facegate_calibration.board.views import STILL, View, board_not_found, motion
from facegate_calibration.steps import CalibrationStep, Finding, check
from facegate_calibration.steps.feed import StepFeed
from facegate_calibration.steps.placement import standing_distance_m
from facegate_models.errors import InputError
from facegate_models.frame import Array, Frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PATIENCE_S = 30
LIVE_FRAMES = 30
MAX_KEPT_FRAMES = 120  # of a long recording; each holds 200 kB of samples
MIN_FILL_RATE = 0.85
SCALE_TOLERANCE = 0.02  # RealSense's own limit for z-accuracy
WALL_SHARE = 0.4  # of the picture's width and height
WALL_STILL = 0.005  # change in its distance from frame to frame
GOOD_HEALTH, BAD_HEALTH = 0.25, 0.75  # the vendor's bands


@dataclass(frozen=True)
class Depth(CalibrationStep):
    name = "depth"
    board: Board
    wall_m: float | None = None
    """The distance of a plain wall, to use in place of the board."""
    on_chip: bool = False
    flash: bool = False

    def measure(self, feed: StepFeed) -> Finding:
        health = [check_on_chip(feed, self.flash)] if self.on_chip or self.flash else []
        if wall_m := self.wall_m:
            with feed.frames(
                PATIENCE_S, "Keep the camera facing the wall.", lambda kiosk: kiosk.wall(wall_m)
            ) as frames:
                target = watch_wall(frames, feed.live)
        else:
            keep_still = "Keep the board still, facing the camera, about {mark} from it."
            with feed.frames(PATIENCE_S, keep_still, lambda kiosk: kiosk.still(self.board.sheet())) as frames:
                target = watch_board(frames, self.board, feed.live, feed.source)
        finding = check_depth(target, self.wall_m, feed.source, feed.nearest_m)
        return replace(finding, checks=[*finding.checks, *health])


def noise_limit_m(distance_m: float) -> float:
    """Twice a D435's typical 3.6 mm at 1 m, which grows with the square of distance, and some for the target itself."""
    return 0.0015 + 0.007 * distance_m**2


@dataclass
class Target:
    patches: list[Patch] = field(default_factory=list)
    views: list[View] = field(default_factory=list)
    jitter_m: list[float] = field(default_factory=list)

    def add(self, patch: Patch, view: View | None = None) -> None:
        if len(self.patches) >= MAX_KEPT_FRAMES:
            self.patches, self.views = self.patches[1::2], self.views[1::2]
        self.patches.append(patch)
        self.views += [view] if view else []


def jitter_m(before: Frame, now: Frame, outline: Array) -> list[float]:
    """One frame's noise from the difference of two, less what a trembling hand explains. Empty without depth."""
    pixels = pixels_within(outline, now)
    old, new = depth_at(before, pixels), depth_at(now, pixels)
    both = (old > 0) & (new > 0)
    if both.sum() < MIN_SAMPLES:
        return []
    design, change = np.column_stack([pixels[both], np.ones(both.sum())]), (new - old)[both]
    error = np.abs(change - design @ np.linalg.lstsq(design, change)[0])
    return [float(np.sqrt(np.mean(error[error <= np.percentile(error, 99)] ** 2) / 2))]


def watch_board(frames: Iterable[Frame], board: Board, live: bool, source: str) -> Target:
    """Measures the board. In a recording without ours, and with no other described, the middle of the picture."""
    finder, on_board, on_wall = CornerFinder(board), Target(), Target()
    before: Frame | None = None
    last: Corners | None = None
    for frame in tqdm(frames, desc="Hold the target still", unit=" frames", disable=None, leave=False):
        corners = finder.find(frame.color)
        if corners is not None:
            still = motion(last, corners, frame.intrinsics) <= STILL
            if still or not live:
                view = View.of(frame, corners, board)
                on_board.add(view.patch, view)
            if still and before:
                on_board.jitter_m += jitter_m(before, frame, corners.pixels)
        elif not (live or on_board.patches):
            _add_wall(on_wall, before, frame)
        before, last = frame, corners
        if live and len(on_board.patches) >= LIVE_FRAMES:
            break
    if not on_board.patches and (live or board != OWN_BOARD):
        raise board_not_found(board, source)
    return on_board if on_board.patches else on_wall


def watch_wall(frames: Iterable[Frame], live: bool) -> Target:
    wall, before = Target(), None
    for frame in tqdm(frames, desc="Measuring the wall", unit=" frames", disable=None, leave=False):
        _add_wall(wall, before, frame)
        before = frame
        if live and len(wall.patches) >= LIVE_FRAMES:
            break
    return wall


def _add_wall(wall: Target, before: Frame | None, frame: Frame) -> None:
    size = np.array([frame.intrinsics.width, frame.intrinsics.height])
    outline = size * (0.5 + WALL_SHARE / 2 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]))
    wall.add(patch := measure_patch(frame, outline))
    earlier = wall.patches[-2].plane if before else None
    if before and earlier and patch.plane and abs(patch.plane.distance_m / earlier.distance_m - 1) < WALL_STILL:
        wall.jitter_m += jitter_m(before, frame, outline)


def check_depth(target: Target, wall_distance_m: float | None, source: str, nearest_m: float | None = None) -> Finding:
    planes = [patch.plane for patch in target.patches if patch.plane]
    if not target.patches:
        raise InputError(f"{source}: gave no frames")
    # Every camera is blind close up, so of a board that was moved about, the farther half counts.
    far_first = np.argsort([-view.centre_m[2] for view in target.views]) if target.views else range(len(target.patches))
    counted = far_first[: (len(far_first) + 1) // 2] if target.views else far_first
    fill_rate = float(np.median([target.patches[index].fill_rate for index in counted]))
    mark_m = standing_distance_m(nearest_m)
    clean = f"clean the camera's window, keep sunlight off the target, and hold it about {mark_m:g} m away"
    filled = f"{fill_rate:.1%} of the target has depth, at least {MIN_FILL_RATE:.0%}"
    checks = [check("fill rate", fill_rate >= MIN_FILL_RATE, filled, clean)]
    figures: dict[str, object] = {"fill_rate": fill_rate} | dict.fromkeys(["plane_rms_mm", "scale", "noise_mm"])
    if not planes:
        lacking = ("plane RMS", "scale", "temporal noise")
        return Finding([*checks, *(check(name, None, "too little depth", clean) for name in lacking)], figures)

    typical = sorted(planes, key=lambda plane: plane.rms_m / noise_limit_m(plane.distance_m))[len(planes) // 2]
    limit_m = noise_limit_m(typical.distance_m)
    against = f"at {typical.distance_m:.2f} m, limit {1000 * limit_m:.1f} mm"
    remedy = f"check that the target is flat; {clean}; on a RealSense, run this step with --on-chip"
    checks.append(check("plane RMS", typical.rms_m <= limit_m, f"{1000 * typical.rms_m:.2f} mm {against}", remedy))
    figures["plane_rms_mm"] = 1000 * typical.rms_m

    if agreement := fit_agreement(target.views):
        scale, distances_m, ratios = agreement.scale, agreement.distances_m, agreement.ratios
    else:
        distances_m = np.array([1 / plane.slope[2] for plane in planes])  # along the camera's axis
        ratios = distances_m / (wall_distance_m or np.nan)
        scale = float(np.median(ratios))
    checks.append(_scale_check(scale, on_board=agreement is not None))
    figures["scale"] = None if np.isnan(scale) else scale

    if target.jitter_m:
        noise_m = float(np.median(target.jitter_m))
        checks.append(check("temporal noise", noise_m <= limit_m, f"{1000 * noise_m:.2f} mm {against}", clean))
        figures["noise_mm"] = 1000 * noise_m
    else:
        checks.append(check("temporal noise", None, "the target moved in every frame", "stand it on something firm"))

    def plot(flatness: "Axes", scales: "Axes") -> None:
        reach_mm = 1000 * limit_m
        x, y = typical.pixels.T
        dots = flatness.scatter(
            x, y, 9, 1000 * typical.residual_m, marker="s", cmap="RdBu", vmin=-reach_mm, vmax=reach_mm
        )
        flatness.figure.colorbar(dots, label="mm")
        flatness.set(title="Distance from the plane", aspect=1, xlabel="pixels")
        flatness.invert_yaxis()
        scales.axhspan(-100 * SCALE_TOLERANCE, 100 * SCALE_TOLERANCE, color="C2", alpha=0.15, label="within the limit")
        scales.scatter(distances_m, 100 * (ratios - 1), label="frames")
        scales.set(title="Scale", xlabel="distance (m)", ylabel="depth error (%)")
        scales.legend()

    return Finding(checks, figures, plot, {"depth_scale": 1 / scale} if checks[2].passed is False else {})


def _scale_check(scale: float, on_board: bool) -> Check:
    if np.isnan(scale):
        return check("scale", None, "no board was seen", "show the board, or give a wall's distance with --distance-m")
    truth = "the squares against --square-mm, and pass `calibrate intrinsics` first" if on_board else "--distance-m"
    return check(
        "scale",
        abs(scale - 1) <= SCALE_TOLERANCE,
        f"depth reads {abs(scale - 1):.1%} too {'far' if scale > 1 else 'near'}, limit {SCALE_TOLERANCE:.0%}",
        f"check {truth}; if a second run agrees, add --correct. In a recording, check depth_scale",
    )


def check_on_chip(feed: StepFeed, flash: bool) -> Check:
    name, _, serial = feed.source.partition(":")
    if name != "realsense":
        raise InputError(f"{feed.source}: --on-chip and --flash need a live RealSense")
    from facegate.sensors.on_chip import on_chip_health

    try:
        before = on_chip_health(serial, flash)
        feed.flashed = flash  # now, since the second run may fail
        health = on_chip_health(serial, False) if flash else before
    except CameraError as error:
        raise InputError(str(error)) from error
    finding = f"{health:.2f}, where under {GOOD_HEALTH} is good and the limit is {BAD_HEALTH}"
    if flash:
        finding += f"; it was {before:.2f} before the new table was written"
    remedy = (
        "face a textured surface and flash again, or replace the camera"
        if flash
        else "add --flash to write a new table to the camera"
    )
    return check("on-chip health", health <= BAD_HEALTH, finding, remedy)
