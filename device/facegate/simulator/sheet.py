"""Draws a flat printed sheet, such as a calibration board."""

from dataclasses import dataclass

import cv2
import numpy as np

from facegate.site.corrections import camera_matrix
from facegate_models.frame import Array, Intrinsics

INK, PAPER = 30, 208  # grey levels


@dataclass(frozen=True, eq=False)
class Sheet:
    picture: Array
    """Grey, uint8."""
    px_a_metre: float


class SheetRenderer:
    def __init__(
        self, sheet: Sheet, camera: Intrinsics, distance_m: float, distortion: tuple[float, float] = (0, 0)
    ) -> None:
        """`distance_m` is the usual one, for which the print is smoothed so that it does not alias."""
        pixels = np.mgrid[: camera.width, : camera.height].T.reshape(-1, 1, 2).astype(np.float32)
        rays = cv2.undistortPoints(pixels, camera_matrix(camera), np.array([*distortion, 0, 0], float))
        self._rays = np.pad(rays.reshape(camera.height, camera.width, 2), ((0, 0), (0, 0), (0, 1)), constant_values=1)
        self._smooth = cv2.GaussianBlur(sheet.picture, (0, 0), 0.4 * sheet.px_a_metre * distance_m / camera.fx)
        self._px_a_metre = sheet.px_a_metre

    def draw(self, turn_deg: Array, centre_m: Array) -> tuple[Array, Array, Array]:
        """Each pixel's grey level and true depth, and whether the sheet covers it. `turn_deg` is a rotation vector."""
        rotation = cv2.Rodrigues(np.radians(turn_deg))[0].astype(np.float32)
        centre_m = centre_m.astype(np.float32)
        depth_m = (rotation[:, 2] @ centre_m) / (self._rays @ rotation[:, 2])
        middle = (np.array(self._smooth.shape[::-1], np.float32) - 1) / 2
        on_paper = (self._rays * depth_m[..., None] - centre_m) @ rotation[:, :2] * self._px_a_metre + middle
        printed = cv2.remap(self._smooth, on_paper, None, cv2.INTER_LINEAR, borderValue=[130])
        inside = np.abs(on_paper - middle) <= middle
        return INK + printed * np.float32((PAPER - INK) / 255), depth_m, inside[..., 0] & inside[..., 1]
