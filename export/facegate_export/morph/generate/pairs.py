"""Real people's pictures as documents and as live faces, with morphs of those who look alike."""

import io
from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np
from PIL import Image

from facegate.simulator.render import Light
from facegate_export.morph.generate.blending import warped
from facegate_export.morph.generate.passports import as_on_a_chip, passport_crop, printed_and_scanned
from facegate_models.face.landmarks import EYE_DISTANCE_MM
from facegate_models.face.networks import FaceNetworks, Square
from facegate_models.face.portrait import Portrait
from facegate_models.face.views import PORTRAIT, mean_depth_mm
from facegate_models.frame import Array
from facegate_models.geometry.surfaces import filled, normals

EYES_PX = (45, 90)  # between a traveller's eyes, from the far end of a camera's range to the near end
TURN_DEG = 6  # the deviation of yaw and pitch in the frames that a gate keeps


def refitted(color: Array, like: Portrait, networks: FaceNetworks) -> Portrait:
    """With the landmarks that a gate would find in it."""
    marks = networks.mesh(color, Square.around(like.landmarks))
    return Portrait(color, like.landmarks if marks is None else marks)


def in_a_passport(portrait: Portrait, networks: FaceNetworks, rng: np.random.Generator) -> Portrait:
    """Printed, scanned and compressed to 15 kB."""
    cut = passport_crop(portrait)
    data = as_on_a_chip(printed_and_scanned(cut.color, rng), "jp2" if rng.random() < 0.3 else "jpg")
    return refitted(np.asarray(Image.open(io.BytesIO(data))), cut, networks)


def at_a_gate(portrait: Portrait, networks: FaceNetworks, rng: np.random.Generator) -> Portrait:
    """Turned a little and lit by another lamp, as if it had the mean face's shape; then small, blurred and noisy."""
    z_mm, facing = _mean_surface()
    head = portrait.about_the_head()
    lamp = np.array([rng.normal(0, 0.5), rng.normal(-0.3, 0.4), -1], np.float32)
    tint = (rng.uniform(0.4, 1.1) * np.exp(rng.normal(0, 0.12, 3))).astype(np.float32)
    diffuse = Light(lamp / np.linalg.norm(lamp), rng.uniform(0.25, 0.8), tint).on(facing, 10, np.eye(3))[1]
    lit = head.color * np.sqrt(diffuse[..., None] * tint)
    turned = warped(lit, z_mm[..., None] * np.radians(rng.normal(0, TURN_DEG, 2)) / PORTRAIT.pixel_mm, cv2.INTER_LINEAR)
    zoom = rng.uniform(*EYES_PX) / EYE_DISTANCE_MM * PORTRAIT.pixel_mm
    small = cv2.resize(turned, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    noisy = cv2.GaussianBlur(small, (0, 0), rng.uniform(0.4, 1)) + rng.normal(0, rng.uniform(1, 4), small.shape)
    return refitted(cv2.convertScaleAbs(noisy.clip(0)), Portrait(small, head.landmarks * zoom), networks)


@cache
def _mean_surface() -> tuple[Array, Array]:
    z_mm = mean_depth_mm(PORTRAIT)
    smooth = cv2.GaussianBlur(filled(z_mm, np.isfinite(z_mm)), (0, 0), 4)
    return smooth, normals(smooth, PORTRAIT.pixel_mm)


def look_alikes(templates: Array, count: int) -> Iterator[tuple[int, int]]:
    """Each person with the `count` others nearest to them. A forger picks such an accomplice."""
    for person, own in enumerate(templates):
        nearest = np.linalg.norm(templates - own, axis=1).argsort()
        yield from ((person, int(other)) for other in nearest[nearest != person][:count])
