"""A morphable head, and its front as a regular grid of points in face coordinates."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from facegate_models.errors import InputError
from facegate_models.frame import Array
from facegate_models.geometry.projection import rasterize

DEFAULT_HEAD = Path(__file__).with_name("head.npz")
LEFT_MM, TOP_MM, WIDTH_MM, HEIGHT_MM = -100.0, -130.0, 200.0, 290.0
MOUTH_PART, SCLERA_PART = 2, 3
MOTIONS = ["jawOpen", "mouthSmile", "mouthPucker", "browInnerUp"]  # each with its _L and _R halves, if it has them
JAW, SMILE, PUCKER, BROWS = range(4)
Y_DOWN_Z_IN = np.array([1, -1, -1], np.float32)


def grid_mm(step_mm: float) -> tuple[Array, Array]:
    """The x (1, columns) and y (rows, 1) of the cell centres of a frontal view."""
    x = LEFT_MM + (np.arange(round(WIDTH_MM / step_mm), dtype=np.float32) + 0.5) * step_mm
    y = TOP_MM + (np.arange(round(HEIGHT_MM / step_mm), dtype=np.float32) + 0.5) * step_mm
    return x[None], y[:, None]


def to_cells(xy_mm: Array, step_mm: float) -> Array:
    cells: Array = (xy_mm - (LEFT_MM, TOP_MM)) / step_mm - 0.5
    return cells


@dataclass(frozen=True)
class Surface:
    """Maps over `grid_mm(step_mm)`: millimetres from between the eyes, x right, y down, z into the head."""

    step_mm: float
    solid: Array
    z_mm: Array
    eyeball: Array
    motions_mm: Array
    """(rows, columns, len(MOTIONS), 3): how each point moves at full expression."""
    landmarks_mm: Array
    """(68, 3)."""

    @property
    def points_mm(self) -> Array:
        return np.stack(np.broadcast_arrays(*grid_mm(self.step_mm), self.z_mm), axis=-1)


class HeadModel:
    """Reads an .npz in mm, y up, facing +z. docs/training.md lists its arrays."""

    def __init__(self, path: Path = DEFAULT_HEAD) -> None:
        try:
            with np.load(path) as file:
                self._neutral = file["neutral"] * Y_DOWN_Z_IN
                self._identity = file["identity"] * Y_DOWN_Z_IN
                self._landmarks, part, triangles = file["landmarks68"], file["part"], file["triangles"]
                units = dict(zip(file["expression_names"], file["expression"], strict=True))
            halves = [[unit for name, unit in units.items() if name.split("_")[0] == motion] for motion in MOTIONS]
            self._motions = np.stack([np.sum(half, axis=0) for half in halves], axis=1) * Y_DOWN_Z_IN
        except (LookupError, ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise InputError(f"{path}: not a head model: {error}") from error
        self._triangles = triangles[(part[triangles] != MOUTH_PART).all(axis=1)]
        self._eyeball = part >= SCLERA_PART

    @property
    def components(self) -> int:
        return len(self._identity)

    def surface(self, identity: Array, step_mm: float) -> Surface:
        """The head with the given weights, each about N(0, 1) among people."""
        vertices = self._neutral + np.tensordot(identity.astype(np.float32), self._identity, 1)
        vertices -= vertices[self._landmarks[[36, 39, 42, 45]]].mean(axis=0)
        x, y = grid_mm(step_mm)
        cells = np.column_stack([to_cells(vertices[:, :2], step_mm), vertices[:, 2]])
        raster = rasterize(cells, self._triangles, (y.size, x.size))
        z = raster.interpolate(vertices[:, 2], fill=90)

        # Close the gap between the lips, through which the far side of the head would show.
        lips = vertices[self._landmarks[48:60]]
        between_lips = (np.abs(x) < np.abs(lips[:, 0]).max()) & (np.abs(y - lips[:, 1].mean()) < 6)
        width = round(5 / step_mm) | 1
        z = np.where(between_lips, cv2.morphologyEx(z, cv2.MORPH_OPEN, np.ones((width, 1), np.uint8)), z)

        # Round off the mesh's facets, which no skin has, but not across an edge.
        smooth = cv2.GaussianBlur(z, (0, 0), 1.3)
        z = np.where(np.abs(smooth - z) < 1, smooth, z)
        eyeball = raster.interpolate(self._eyeball) > 0.5
        motions = raster.interpolate(self._motions)
        return Surface(step_mm, raster.covered, z, eyeball, motions, vertices[self._landmarks])
