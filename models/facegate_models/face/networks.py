"""MediaPipe's face detector and 468-point mesh, on still pictures."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from facegate_models.engine import Engine
from facegate_models.frame import Array
from facegate_models.geometry.fits import apply, sample, scale_of

FOLDER = Path(__file__).parent
DETECTOR_PX = 128
MESH_PX = 192
MESH_MARGIN = 1.5  # the mesh was trained on squares this many times the face
MIN_DETECTION_LOGIT = 0.0
MIN_PRESENCE_LOGIT = 0.0
SURE_PRESENCE_LOGIT = 15.0  # real faces give over 20 the right way up, and under 10 the other
UPRIGHT = 0.5  # the cosine of a face's roll; one that is turned further has to be sure
FINEST_WINDOW_PX = 420  # the detector needs a face a fifth of its window wide; the smallest we score is 85 pixels

# The detector's 896 anchors: two on each cell of a 16x16 grid, then six on each of an 8x8 grid.
ANCHORS = np.concatenate(
    [
        np.repeat((np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) * DETECTOR_PX / cells, each, axis=0)
        for cells, each in ((16, 2), (8, 6))
    ]
)


@dataclass(frozen=True)
class Square:
    """A turned square of a picture, in pixels."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    def to_image(self, size_px: int) -> Array:
        """The affine map from a size_px view of the square into the picture."""
        cos, sin = np.cos(self.angle) * self.side / size_px, np.sin(self.angle) * self.side / size_px
        half = (size_px - 1) / 2
        return np.array([[cos, -sin, self.x - half * (cos - sin)], [sin, cos, self.y - half * (sin + cos)]])

    def holds(self, other: "Square") -> bool:
        return max(abs(self.x - other.x), abs(self.y - other.y)) < self.side / 2

    def fits(self, other: "Square") -> bool:
        """Near enough that the mesh gives the same landmarks from either."""
        return max(abs(self.x - other.x), abs(self.y - other.y), abs(self.side - other.side)) < self.side / 10

    @classmethod
    def around(cls, landmarks: Array) -> "Square":
        """The square that the mesh's landmarks just fit into, turned with the eyes."""
        dx, dy = landmarks[263, :2] - landmarks[33, :2]
        angle = float(np.arctan2(dy, dx))
        axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        upright = axes @ landmarks[:, :2].T
        low, high = upright.min(axis=1), upright.max(axis=1)
        x, y = (low + high) / 2 @ axes
        return cls(float(x), float(y), float((high - low).max()), angle)


@dataclass(frozen=True)
class Mesh:
    landmarks: Array
    """(468, 3) in pixels, z growing away from the camera."""
    presence: float
    """The logit that there is a face."""

    @property
    def found(self) -> bool:
        return self.presence > MIN_PRESENCE_LOGIT


def search_windows(height: int, width: int) -> list[list[Square]]:
    """The whole picture, then ever finer rounds of overlapping windows."""
    side = float(max(height, width))
    rounds = [[Square(width / 2, height / 2, side)]]
    while side > FINEST_WINDOW_PX * 1.15:
        side = max(side * 0.55, FINEST_WINDOW_PX)
        xs, ys = (
            np.linspace(side / 2, length - side / 2, int(np.ceil((length - side) / (0.75 * side))) + 1)
            if length > side
            else [length / 2]
            for length in (width, height)
        )
        rounds.append([Square(float(x), float(y), side) for y in ys for x in xs])
    return rounds


class FaceNetworks:
    def __init__(self, engine: Engine) -> None:
        self.detector = engine.load(FOLDER / "detector.onnx")
        self.mesher = engine.load(FOLDER / "mesh.onnx")

    def detect(self, color: Array, window: Square) -> list[Square]:
        """The faces in one window of an RGB picture, largest first."""
        twice = sample(color, window.to_image(2 * DETECTOR_PX), (2 * DETECTOR_PX, 2 * DETECTOR_PX))
        view = cv2.resize(twice, (DETECTOR_PX, DETECTOR_PX), interpolation=cv2.INTER_AREA)
        boxes, logits = (output[0] for output in self.detector({"rgb": view[None]}))
        to_image = window.to_image(DETECTOR_PX)
        (hits,) = np.nonzero(logits[:, 0] > MIN_DETECTION_LOGIT)
        faces: list[Square] = []
        for hit in hits[np.argsort(-logits[hits, 0])]:
            centre, first_eye, second_eye = apply(to_image, boxes[hit].reshape(8, 2)[[0, 2, 3]] + ANCHORS[hit])
            dx, dy = second_eye - first_eye
            side = float(boxes[hit, 2:4].max()) * scale_of(to_image)
            face = Square(float(centre[0]), float(centre[1]), side, float(np.arctan2(dy, dx)))
            if not any(kept.holds(face) for kept in faces):
                faces.append(face)
        return sorted(faces, key=lambda face: -face.side)

    def fit(self, color: Array, face: Square) -> Mesh:
        to_image = Square(face.x, face.y, face.side * MESH_MARGIN, face.angle).to_image(MESH_PX)
        points, presence = self.mesher({"rgb": sample(color, to_image, (MESH_PX, MESH_PX))[None]})
        points = points.reshape(468, 3)
        landmarks = np.column_stack([apply(to_image, points[:, :2]), points[:, 2] * scale_of(to_image)])
        return Mesh(landmarks, presence.item() if np.isfinite(points).all() else -np.inf)

    def mesh(self, color: Array, face: Square) -> Array | None:
        """The landmarks, or None if the square holds no face."""
        return mesh.landmarks if (mesh := self.fit(color, face)).found else None

    def settle_either_way_up(self, color: Array, face: Square) -> Mesh | None:
        """The mesh also fits an upright face onto one that is upside down, but with far less confidence."""
        tries = [self.fit(color, face)]
        if tries[0].presence < SURE_PRESENCE_LOGIT:
            tries.append(self.fit(color, replace(face, angle=face.angle + np.pi)))
        for rough in sorted((tried for tried in tries if tried.found), key=lambda tried: -tried.presence):
            fine = self.fit(color, square := Square.around(rough.landmarks))
            if fine.presence > (MIN_PRESENCE_LOGIT if np.cos(square.angle) > UPRIGHT else SURE_PRESENCE_LOGIT):
                return fine
        return None

    def find(self, color: Array, rounds: int | None = None) -> Array | None:
        """The landmarks of the largest face in an RGB picture, or None. `rounds` limits the search for small ones."""
        for windows in search_windows(*color.shape[:2])[:rounds]:
            faces = [face for window in windows for face in self.detect(color, window)]
            for face in sorted(faces, key=lambda face: -face.side):
                rough = self.mesh(color, face)
                if rough is not None and (fine := self.mesh(color, Square.around(rough))) is not None:
                    return fine
        return None


@cache
def face_networks(engine: Engine) -> FaceNetworks:
    """Compiled once for each engine. They keep nothing from one picture to the next."""
    return FaceNetworks(engine)
