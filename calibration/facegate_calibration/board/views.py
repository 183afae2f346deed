"""Views of the board: where colour puts it, where depth puts it, and the gathering of enough different ones."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from tqdm import tqdm

from facegate.site.corrections import camera_matrix
from facegate_calibration.board.corners import CornerFinder, Corners
from facegate_calibration.board.layout import Board
from facegate_calibration.board.plane import Patch, measure_patch
from facegate_models.errors import InputError
from facegate_models.frame import Array, Frame, Intrinsics

WANTED_VIEWS = 15
MORE_VIEWS = "show the board in 15 poses, tilted by 20 to 40 degrees to the left, the right, up and down"
MAX_VIEWS = 60  # more add time and no accuracy
WANTED_TILT_DEG = 12.0
MIN_TILT_DEG = 4.0
NEW_TILT_DEG, NEW_PLACE = 5.0, 0.08  # either makes a new view; the place is a share of the distance
STILL = 0.002  # of the focal length from frame to frame; beyond it, blur and the rolling shutter bend the board


def board_pose(points_m: Array, pixels: Array, matrix: Array, distortion: Array) -> tuple[Array, Array]:
    """The board's normal, which points away from the camera, and the middle of its corners."""
    _, turn, move = cv2.solvePnP(points_m, pixels, matrix, distortion, flags=cv2.SOLVEPNP_SQPNP)
    turn, move = cv2.solvePnPRefineLM(points_m, pixels, matrix, distortion, turn, move)
    rotation = cv2.Rodrigues(turn)[0]
    centre_m = rotation @ points_m.mean(axis=0) + move.ravel()
    return rotation[:, 2] * np.sign(rotation[:, 2] @ centre_m), centre_m


@dataclass(frozen=True, eq=False)
class View:
    corners: Corners
    points_m: Array
    """(n, 3): the corners in the board's own axes."""
    camera: Intrinsics
    normal: Array
    centre_m: Array
    patch: Patch

    @classmethod
    def of(cls, frame: Frame, corners: Corners, board: Board) -> "View":
        points_m = np.pad(corners.squares * board.square_mm / 1000, ((0, 0), (0, 1)))
        normal, centre_m = board_pose(points_m, corners.pixels, camera_matrix(frame.intrinsics), np.zeros(5))
        return cls(corners, points_m, frame.intrinsics, normal, centre_m, measure_patch(frame, corners.pixels))

    def differs_from(self, views: list["View"]) -> bool:
        if not views:
            return True
        turned = np.array([view.normal for view in views]) @ self.normal < math.cos(math.radians(NEW_TILT_DEG))
        apart_m = np.linalg.norm(np.array([view.centre_m for view in views]) - self.centre_m, axis=1)
        return bool(np.all(turned | (apart_m > NEW_PLACE * np.linalg.norm(self.centre_m))))


def motion(before: Corners | None, now: Corners, camera: Intrinsics) -> float:
    """How far the corners have moved between two frames, in focal lengths."""
    if before is None:
        return math.inf
    old, new = np.nonzero((before.squares[:, None] == now.squares).all(axis=-1))
    if not len(old):
        return math.inf
    return float(np.median(np.linalg.norm(before.pixels[old] - now.pixels[new], axis=1))) / camera.fx


def tilt_spread_deg(views: list[View]) -> tuple[float, float]:
    """The deviation of the board's tilt in the direction where it is least, and where it is most."""
    if len(views) < 2:
        return 0.0, 0.0
    variances = np.linalg.eigvalsh(np.cov(np.array([view.normal[:2] for view in views]).T, bias=True))
    least, most = np.degrees(np.sqrt(np.maximum(variances, 0)))
    return float(least), float(most)


def thinned(views: list[View]) -> list[View]:
    return [views[index] for index in np.linspace(0, len(views) - 1, min(len(views), MAX_VIEWS)).round().astype(int)]


def gather_views(frames: Iterable[Frame], board: Board, live: bool, source: str) -> list[View]:
    """Different views of the board: all that a recording has, or from a camera until there are enough."""
    finder, last = CornerFinder(board), None
    views: list[View] = []
    wanted = WANTED_VIEWS if live else None
    with tqdm(total=wanted, desc="Show the board", unit=" views", disable=None, leave=False) as progress:
        for frame in frames:
            before, last = last, finder.find(frame.color)
            if last is None or (live and motion(before, last, frame.intrinsics) > STILL):
                continue
            view = View.of(frame, last, board)
            if not view.differs_from(views):
                continue
            views.append(view)
            if len(views) > 4 * MAX_VIEWS:
                views = thinned(views)
            progress.update()
            progress.set_description("Tilt it another way, and hold it still")
            if live and len(views) >= WANTED_VIEWS and tilt_spread_deg(views)[0] >= WANTED_TILT_DEG:
                break
    if not views:
        raise board_not_found(board, source)
    return thinned(views)


def board_not_found(board: Board, source: str) -> InputError:
    remedy = "check --board and --dictionary; it must be near, sharp, well lit and not mirrored"
    return InputError(f"{source}: no {board} was seen; {remedy}")
