"""Finds a board's inner corners in a picture.

OpenCV's own ChArUco detector keeps a corner only between two decoded markers, so small or blurred markers cost it most
of a view. Here a few markers only say where the board is, and the corners are followed outwards from them.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from facegate_calibration.board.layout import Board
from facegate_models.frame import Array

MIN_MARKERS = 3
MIN_CORNERS = 8
MAX_DETECTION_SIDE_PX = 1920
GUIDES = 24  # the nearest known points predict a corner; the whole board would not, through a distorting lens
REACH_SQUARES = 1.6
MAX_SURPRISE_SQUARES = 0.2
MARKER_SLACK_SQUARES = 0.4
MIN_CONTRAST = 6  # grey levels between the light and the dark squares at a corner
SUBPIXEL_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 0.005)
DIAGONALS = np.array([[-1, -1], [1, 1], [1, -1], [-1, 1]], float)


@dataclass(frozen=True, eq=False)
class Corners:
    squares: Array
    """(n, 2): places on the board, in squares."""
    pixels: Array


def transform(homography: Array, points: Array) -> Array:
    return cv2.perspectiveTransform(points[None].astype(float), homography).reshape(-1, 2)


def refine(grey: Array, pixel: Array, half_window_px: float) -> Array:
    half = int(np.clip(round(half_window_px), 2, 15))
    return cv2.cornerSubPix(grey, pixel.astype(np.float32).reshape(1, 2), (half, half), (-1, -1), SUBPIXEL_STOP).ravel()


def _agreeing(squares: Array, pixels: Array, slack_px: Array) -> Array:
    """Which markers (n, 4, 2) lie on one plane. Centres decide if they can, since the stated size may be wrong."""
    places, seen = squares.mean(axis=1), pixels.mean(axis=1)
    enough = len(places) >= 2 * MIN_MARKERS and spans_a_plane(places)
    pairs = (places, seen) if enough else (squares.reshape(-1, 2), pixels.reshape(-1, 2))
    homography, _ = cv2.findHomography(pairs[0], pairs[1], cv2.RANSAC, float(np.median(slack_px)), maxIters=200)
    if homography is None:
        return np.zeros(len(places), bool)
    corner_error_px = np.linalg.norm(transform(homography, squares.reshape(-1, 2)).reshape(-1, 4, 2) - pixels, axis=-1)
    agree: Array = corner_error_px.mean(axis=1) < slack_px
    return agree


def spans_a_plane(squares: Array) -> bool:
    return bool(np.linalg.eigvalsh(np.cov(squares.T))[0] > 0.2)


class CornerFinder:
    def __init__(self, board: Board) -> None:
        self._board = board
        if board.dictionary:
            settings = cv2.aruco.DetectorParameters()
            settings.minMarkerPerimeterRate = 0.015
            settings.perspectiveRemovePixelPerCell = 8
            settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
            settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
            self._detector = cv2.aruco.ArucoDetector(board.markers(), settings)
            # OpenCV 4.6 changed the pattern, and people count a board's sides in either order.
            self._layouts = []
            for way in (board, replace(board, columns=board.rows, rows=board.columns)):
                for old_pattern in (False, True):
                    self._layouts.append(layout := way.charuco())
                    layout.setLegacyPattern(old_pattern)

    def find(self, color: Array) -> Corners | None:
        grey = cv2.cvtColor(color, cv2.COLOR_RGB2GRAY)
        corners = self._charuco(grey) if self._board.dictionary else self._chess(grey)
        if corners is None or len(corners.squares) < MIN_CORNERS:
            return None
        return corners if spans_a_plane(corners.squares) else None

    def _chess(self, grey: Array) -> Corners | None:
        zoom = min(1.0, 1000 / max(grey.shape))
        small = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        # A larger one is accepted, since chess boards are as often counted by their inner corners.
        inner = (max(self._board.columns - 1, 3), max(self._board.rows - 1, 3))
        found, points, grid = cv2.findChessboardCornersSBWithMeta(small, inner, cv2.CALIB_CB_LARGER)
        rows, columns = grid.shape if found else (0, 0)
        for size in (inner[0] + 1, inner[1] + 1), inner:
            if not found:
                flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK
                (found, points), (columns, rows) = cv2.findChessboardCorners(small, size, flags=flags), size
        if not found:
            return None
        lattice = ((points.reshape(rows, columns, 2) + 0.5) / zoom) - 0.5
        side_px = min(np.linalg.norm(np.diff(lattice, axis=axis), axis=-1).min() for axis in (0, 1))
        pixels = np.array([refine(grey, pixel, 0.3 * side_px) for pixel in lattice.reshape(-1, 2)], float)
        return Corners(np.mgrid[:columns, :rows].T.reshape(-1, 2).astype(float), pixels)

    def _charuco(self, grey: Array) -> Corners | None:
        best: tuple[cv2.aruco.CharucoBoard, Corners] | None = None
        for zoom in (1.0, 2.0, 0.5):  # larger for small markers, smaller for blurred ones
            if zoom * max(grey.shape) > MAX_DETECTION_SIDE_PX and zoom > 1:
                continue
            for candidate in self._place_markers(grey, zoom):
                if best is None or len(candidate[1].squares) > len(best[1].squares):
                    best = candidate
            if best and len(best[1].squares) >= 4 * 3 * MIN_MARKERS:
                break
        return best and self._follow(grey, *best)

    def _place_markers(self, grey: Array, zoom: float) -> list[tuple[cv2.aruco.CharucoBoard, Corners]]:
        """For each layout that the board may have, the corners of the markers that agree with it."""
        smoothing = cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA
        outlines, ids, _ = self._detector.detectMarkers(
            cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=smoothing)
        )
        if len(outlines) < MIN_MARKERS:
            return []
        numbers = ids.ravel().astype(int)
        known = numbers < self._board.columns * self._board.rows // 2
        if known.sum() < MIN_MARKERS:
            return []
        pixels = (np.reshape(outlines, (-1, 4, 2))[known] + 0.5) / zoom - 0.5
        square_px = np.linalg.norm(pixels[:, 0] - pixels[:, 1], axis=-1) * self._board.square_mm / self._board.marker_mm
        placed = []
        for layout in self._layouts:
            squares = np.array(layout.getObjPoints())[numbers[known], :, :2]
            agree = _agreeing(squares, pixels, MARKER_SLACK_SQUARES * square_px)
            # The wrong layout still suits every other row, or one whole row.
            if agree.sum() >= max(MIN_MARKERS, 0.7 * len(agree)):
                placed.append((layout, Corners(squares[agree].reshape(-1, 2), pixels[agree].reshape(-1, 2))))
        return placed

    def _follow(self, grey: Array, layout: cv2.aruco.CharucoBoard, markers: Corners) -> Corners:
        wanted = np.array(layout.getChessboardCorners(), float)[:, :2]
        light_parity = int(np.floor(markers.squares[0]).sum()) % 2
        guides, untried, first = markers, np.ones(len(wanted), bool), len(markers.squares)
        while True:
            distances = np.linalg.norm(wanted[:, None] - guides.squares, axis=-1)
            ready = np.flatnonzero(untried & (distances.min(axis=1) < REACH_SQUARES))
            if not len(ready):
                return Corners(guides.squares[first:], guides.pixels[first:])
            untried[ready] = False
            squares, pixels = [guides.squares], [guides.pixels]
            for index in ready:
                near = np.argsort(distances[index])[:GUIDES]
                homography, _ = cv2.findHomography(guides.squares[near], guides.pixels[near])
                if homography is not None and (pixel := self._corner(grey, homography, wanted[index], light_parity)):
                    squares.append(wanted[index : index + 1])
                    pixels.append(np.array([pixel]))
            guides = Corners(np.concatenate(squares), np.concatenate(pixels))

    def _corner(self, grey: Array, homography: Array, square: Array, light_parity: int) -> list[float] | None:
        """The corner near where the homography puts it, if two light and two dark squares really meet there."""
        expected, right, below = transform(homography, square + np.array([[0, 0], [0.1, 0], [0, 0.1]]))
        side_px = 10 * np.linalg.svd([right - expected, below - expected], compute_uv=False)[-1]
        clear = (1 - self._board.marker_mm / self._board.square_mm) / 2  # of a square, between a corner and a marker
        border_px = max(clear * side_px, 2) + 3
        if not (
            side_px > 4 and np.all(expected > border_px) and np.all(expected < np.array(grey.shape[::-1]) - border_px)
        ):
            return None
        pixel = refine(grey, expected, clear * side_px)
        if np.linalg.norm(pixel - expected) > MAX_SURPRISE_SQUARES * side_px:
            return None
        probes = transform(homography, square + DIAGONALS * max(0.7 * clear, 1.5 / side_px)) + pixel - expected
        levels = cv2.remap(grey, probes[None].astype(np.float32), None, cv2.INTER_LINEAR)[0].astype(int)
        light, dark = (levels[:2], levels[2:]) if round(square.sum()) % 2 == light_parity else (levels[2:], levels[:2])
        contrast = light.min() - dark.max()
        return pixel.tolist() if contrast >= max(MIN_CONTRAST, 0.4 * np.ptp(levels)) else None
