"""Turns the frames of a camera that is mounted on its side or upside down."""

from dataclasses import replace

import cv2
import numpy as np

from facegate.sensors.camera import RawFrame
from facegate_models.frame import Frame, Intrinsics

TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
QUARTER_TURN = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])  # of a camera's axes, clockwise


def _turned_lens(lens: Intrinsics, degrees: int) -> Intrinsics:
    for _ in range(degrees // 90):
        lens = Intrinsics(lens.height, lens.width, lens.fy, lens.fx, lens.height - 1 - lens.cy, lens.cx)
    return lens


def turned(frame: Frame | RawFrame, degrees: int) -> Frame | RawFrame:
    """Clockwise."""
    if not degrees:
        return frame
    color, lens = cv2.rotate(frame.color, TURNS[degrees]), _turned_lens(frame.intrinsics, degrees)
    if isinstance(frame, Frame):
        depth_m = None if frame.depth_m is None else cv2.rotate(frame.depth_m, TURNS[degrees])
        return replace(frame, color=color, depth_m=depth_m, intrinsics=lens)
    axes, depth_lens = (
        np.linalg.matrix_power(QUARTER_TURN, degrees // 90),
        _turned_lens(frame.depth_intrinsics, degrees),
    )
    depth_m, depth_to_color = cv2.rotate(frame.depth_m, TURNS[degrees]), axes @ frame.depth_to_color @ axes.T
    return RawFrame(color, depth_m, lens, depth_lens, depth_to_color, frame.time_s)


def upright_rotation(roll_deg: float, present: int) -> int:
    """The setting that stands a face up, which leans clockwise by this much under the present setting."""
    return (present - 90 * round(roll_deg / 90)) % 360
