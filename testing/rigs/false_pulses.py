"""Ways to give a bloodless face the look of a pulse: motion under steady lamps, and light that pulses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from facegate.simulator.clips import with_landmarks
from facegate.simulator.render import PULSE_RGB
from facegate_models.face import landmarks as marks
from facegate_models.frame import Array, Frame
from facegate_models.geometry.fits import invert, similarity_2d
from rigs.footage import beat, rounded

GAMMA = 2.2
COARSE = 4  # smooth fields are worked out on every fourth pixel
HEAD_CENTRE_MM, HEAD_RADII_MM = (0, 5), (100, 145, 90)
SHININESS = 20
# For one degree, or its like: turns about x, y and z in degrees, a shift in millimetres, and the jaw's drop.
MOTIONS = {
    "nod": (1, 0, 0, 0, 0, 0, 0),
    "turn": (0, 1, 0, 0, 0, 0, 0),
    "tilt": (0, 0, 1, 0, 0, 0, 0),
    "sway": (0, 0, 0, 2, 0, 0, 0),
    "bob": (0, 0, 0, 0, 2, 0, 0),
    "lean": (0, 0, 0, 0, 0, 3, 0),
    "jaw": (0, 0, 0, 0, 0, 0, 1.5),
}


@dataclass(frozen=True)
class Lamps:
    """A white lamp in front, and one of another colour."""

    color: tuple[float, float, float] = (0.8, 1, 0.8)
    place_mm: tuple[float, float, float] = (0, -900, -750)
    """From between the eyes: x right, y down, z away from the camera."""
    gloss: float = 0.0

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Lamps":
        way, aside = rng.uniform(0.9, 2.1) * np.pi, np.radians(rng.uniform(25, 70))
        place = np.array([np.cos(way) * np.sin(aside), np.sin(way) * np.sin(aside), -np.cos(aside)])
        color = np.exp(rng.uniform(-1, 0, 3))
        return cls(tuple(color / color.max()), tuple(place * rng.uniform(500, 1500)), rng.choice([0, 0.05, 0.15]))

    def on(self, points_mm: Array, normals: Array) -> tuple[Array, Array]:
        """The diffuse light and the highlight, each (rows, columns, 3)."""
        diffuse, highlight = 0.3, 0.0
        for place_mm, color in [((0, 0, -700), (1, 1, 1)), (self.place_mm, self.color)]:
            way = place_mm - points_mm
            distance = np.linalg.norm(way, axis=2, keepdims=True)
            light, half = np.multiply(color, np.dot(place_mm, place_mm) / distance**2), way / distance - (0, 0, 1)
            diffuse = diffuse + light * np.maximum((normals * way / distance).sum(axis=2, keepdims=True), 0)
            aim = (normals * half).sum(axis=2, keepdims=True) / np.linalg.norm(half, axis=2, keepdims=True)
            highlight = highlight + self.gloss * light * np.maximum(aim, 0) ** SHININESS
        return diffuse, highlight


def _face_mm(frame: Frame, landmarks: Array) -> tuple[Array, Array, Array]:
    """The x and y of every COARSE-th pixel in face coordinates, and the map from those to pixels."""
    to_image = similarity_2d(marks.mean_shape_mm()[marks.STEADY], landmarks[marks.STEADY])
    rows, columns = (np.indices(np.floor_divide(frame.color.shape[:2], COARSE)) + 0.5) * COARSE
    x, y = np.tensordot(invert(to_image), [columns, rows, np.ones_like(rows)], 1)
    return x, y, to_image


def _from_centre(x: Array, y: Array) -> Array:
    """1 on the head's outline."""
    return np.hypot((x - HEAD_CENTRE_MM[0]) / HEAD_RADII_MM[0], (y - HEAD_CENTRE_MM[1]) / HEAD_RADII_MM[1])


def _fine(field: Array, frame: Frame) -> Array:
    return cv2.resize(field.astype(np.float32), frame.color.shape[1::-1])


def in_rhythm(
    frames: Iterable[Frame], motion: str, degrees: float, hz: float, lamps: Lamps, *, pivot_mm: float = 90
) -> Iterator[Frame]:
    """The head, lit as an ellipsoid, moves to and fro about a point that far behind the face. The room stays."""
    rng, fields = np.random.default_rng(0), None
    for frame, landmarks in with_landmarks(frames):
        if landmarks is None:
            yield frame
            continue
        x, y, to_image = _face_mm(frame, landmarks)
        if fields is None or np.abs(to_image - fields[0]).max() > COARSE:
            swing = _swing(x, y, degrees * np.array(MOTIONS[motion]), lamps, pivot_mm)
            fields = to_image, *(_fine(field, frame) for field in swing)
        _, shading, highlight, shift_mm = fields
        wave, color = np.float32(np.sin(2 * np.pi * hz * frame.time_s)), frame.color.astype(np.float32)
        color += wave * (shading * color + highlight * (255**2 / (color + 30)))
        shift_px = cv2.transform(shift_mm, wave * np.column_stack([to_image[:, :2], [0, 0]]))
        source = np.dstack(np.indices(color.shape[:2], np.float32)[::-1]) - shift_px
        color = cv2.remap(color, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        if frame.depth_m is not None:
            depth_m = frame.depth_m + (frame.depth_m > 0) * (wave / 1000) * shift_mm[..., 2]
            frame = replace(frame, depth_m=cv2.remap(depth_m, source, None, cv2.INTER_NEAREST))
        yield rounded(frame, color, rng)


def _swing(x: Array, y: Array, motion: Array, lamps: Lamps, pivot_mm: float) -> tuple[Array, Array, Array]:
    """At the top of the motion: the change of level as a share, the change of highlight, and each point's shift."""
    radius = _from_centre(x, y)
    out = np.sqrt(np.maximum(1 - radius**2, 0.05))
    points = np.dstack([x, y, HEAD_RADII_MM[2] * (1 - out)])
    normals = (points - (*HEAD_CENTRE_MM, HEAD_RADII_MM[2])) / np.square(HEAD_RADII_MM)
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    drop = motion[6] * (y / 100).clip(0, 1)
    shift = np.cross(np.radians(motion[:3]), points - (0, 0.7 * pivot_mm, pivot_mm)) + motion[3:6]
    shift[..., 1] += drop
    turn = np.cross(np.radians(motion[:3]) + np.multiply.outer(drop / 100, (1, 0, 0)), normals)
    (bright, glossy), (dim, dull) = (lamps.on(points + side * shift, normals + side * turn) for side in (1, -1))
    head = ((1.15 - radius) / 0.15).clip(0, 1)[..., None]
    shading, highlight = np.log(bright / dim) / (2 * GAMMA), (glossy - dull) / (bright + dim) / GAMMA
    shift[..., :2] -= points[..., :2] * motion[5] / 600  # what leans away looks smaller
    return head * shading, head * highlight, head * shift


def under_pulsing_lamp(
    frames: Iterable[Frame], bpm: float = 72, rms: float = 0.006, lit: str = "all", color: Array = PULSE_RGB
) -> Iterator[Frame]:
    """Light that changes as skin does with a pulse, on "all" of the picture, the "head" alone or the "wall" alone.

    `rms` is a share of the green level.
    """
    rng, share = np.random.default_rng(0), np.float32(1)
    for frame, landmarks in with_landmarks(frames):
        if lit != "all" and landmarks is not None:
            head = ((1.15 - _from_centre(*_face_mm(frame, landmarks)[:2])) / 0.15).clip(0, 1)
            share = _fine(head if lit == "head" else 1 - head, frame)[..., None]
        levels = frame.color.astype(np.float32)
        flush = cv2.transform(levels, np.diag(rms * beat(frame.time_s, bpm) * np.asarray(color)))
        yield rounded(frame, levels + share * flush, rng)
