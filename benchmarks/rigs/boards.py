"""Renders a board through a known camera, with the faults that calibration must find."""

import cv2
import numpy as np

from facegate.site.corrections import camera_matrix, shifted
from facegate_calibration.board.layout import OWN_BOARD
from facegate_models.frame import Frame, Intrinsics

CAMERA = Intrinsics(640, 480, 600, 602, 323, 236)
SQUARE_PX = 60
TILTS_DEG = [
    (tilt * np.cos(way), tilt * np.sin(way)) for way, tilt in zip(np.arange(16) * 2.4, [35, 22] * 8, strict=True)
]


def picture_of(board, old_pattern=False):
    """With a white margin of one square."""
    if board.dictionary:
        charuco = board.charuco()
        charuco.setLegacyPattern(old_pattern)
        inner = charuco.generateImage((board.columns * SQUARE_PX, board.rows * SQUARE_PX))
    else:
        squares = np.indices((board.rows, board.columns)).sum(axis=0) % 2
        inner = np.kron(squares, np.full((SQUARE_PX, SQUARE_PX), 255)).astype(np.uint8)
    return np.pad(inner, SQUARE_PX, constant_values=255)


def board_frames(
    board=OWN_BOARD,
    picture=None,
    tilts_deg=TILTS_DEG,
    distance_m=0.5,
    claimed=CAMERA,
    distortion=(0.0, 0.0),
    depth_scale=1.0,
    shift_px=(0, 0),
    noise_m=0.0006,
    steady=False,
):
    """The board is held in front of a wall. `claimed` is what the camera says of itself."""
    rng, picture = np.random.default_rng(0), picture_of(board) if picture is None else picture
    pixels = np.mgrid[:640, :480].T.reshape(-1, 1, 2).astype(np.float32)
    rays = cv2.undistortPoints(pixels, camera_matrix(CAMERA), np.array([*distortion, 0, 0])).reshape(480, 640, 2)
    rays = np.dstack([rays, np.ones((480, 640), np.float32)])
    px_a_metre = SQUARE_PX / board.square_mm * 1000
    smooth = cv2.GaussianBlur(picture, (0, 0), 0.4 * px_a_metre * distance_m / CAMERA.fx)
    for index, tilt in enumerate(tilts_deg):
        rotation = cv2.Rodrigues(np.radians([*tilt, 0 if steady else rng.uniform(-25, 25)]))[0].astype(np.float32)
        place = (0, 0, 1) if steady else (*rng.uniform(-0.1, 0.1, 2), rng.uniform(0.9, 1.15))
        centre_m = np.float32(place) * np.float32(distance_m)
        depth_m = (rotation[:, 2] @ centre_m) / (rays @ rotation[:, 2])
        middle = (np.float32(picture.shape[::-1]) - 1) / 2
        on_paper = (rays * depth_m[..., None] - centre_m) @ rotation[:, :2] * px_a_metre + middle
        grey = cv2.remap(smooth, on_paper, None, cv2.INTER_LINEAR, borderValue=130) * 0.7 + 30
        grey = grey + 2 * rng.standard_normal(grey.shape, np.float32)
        depth_m = np.where((np.abs(on_paper - middle) <= middle).all(axis=-1), depth_m, 2)
        depth_m = np.round(depth_m * depth_scale + noise_m * rng.standard_normal(depth_m.shape, np.float32), 3)
        color = cv2.cvtColor(grey.astype(np.uint8), cv2.COLOR_GRAY2RGB)
        yield Frame(color, shifted(depth_m.astype(np.float32), *shift_px), claimed, index / 30)
