"""Renders a board through a known camera, with the faults that calibration must find."""

import cv2
import numpy as np

from facegate.simulator.sheet import SheetRenderer
from facegate.site.corrections import shifted
from facegate_calibration.board.layout import OWN_BOARD
from facegate_models.frame import Frame, Intrinsics

CAMERA = Intrinsics(640, 480, 600, 602, 323, 236)
TILTS_DEG = [
    (tilt * np.cos(way), tilt * np.sin(way)) for way, tilt in zip(np.arange(16) * 2.4, [35, 22] * 8, strict=True)
]


def board_frames(
    board=OWN_BOARD,
    sheet=None,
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
    rng, renderer = np.random.default_rng(0), SheetRenderer(sheet or board.sheet(), CAMERA, distance_m, distortion)
    for index, tilt in enumerate(tilts_deg):
        turn_deg = np.array([*tilt, 0 if steady else rng.uniform(-25, 25)])
        place = (0, 0, 1) if steady else (*rng.uniform(-0.1, 0.1, 2), rng.uniform(0.9, 1.15))
        grey, depth_m, covered = renderer.draw(turn_deg, np.multiply(place, distance_m))
        grey = grey + 2 * rng.standard_normal(grey.shape, np.float32)
        depth_m = np.where(covered, depth_m, 2)
        depth_m = np.round(depth_m * depth_scale + noise_m * rng.standard_normal(depth_m.shape, np.float32), 3)
        color = cv2.cvtColor(grey.astype(np.uint8), cv2.COLOR_GRAY2RGB)
        yield Frame(color, shifted(depth_m.astype(np.float32), *shift_px), claimed, index / 30)
