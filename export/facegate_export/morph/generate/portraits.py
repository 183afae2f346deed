"""Morphs of two portraits, and what issuing a passport does to a picture."""

import io
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from PIL import Image

from facegate_export.morph.generate.blending import PAIRINGS, Pairing, warped
from facegate_export.morph.generate.captures import field
from facegate_models.face.landmarks import OVAL
from facegate_models.frame import Array
from facegate_models.geometry.fits import apply, compose, invert, sample, sample_smoothly, scale_of
from facegate_models.morph.face import STEP_MM, Face3D, grid_mm, to_cells
from facegate_models.morph.portrait import Portrait

STEPS_MM = (0.2, 0.25, 0.32, 0.4, 0.5, 0.8)  # each divides the canonical view evenly
SEAM_MM = 4.0
PASSPORT_PX = (413, 531)  # 35 by 45 mm at 300 dots an inch
PASSPORT_HEIGHT_MM, PASSPORT_TOP_MM = 320, -140  # of the face's millimetres: the head fills three quarters
CHIP_BYTES = 15_000
HEADER_BYTES = {"jpg": 620, "jp2": 220}


def portrait_morph(
    first: Portrait, second: Portrait, alpha: float = 0.5, method: str | Pairing = "keypoints"
) -> Portrait:
    """The blended face in the first picture, as forgers do it: blended hair and ears would give a morph away."""
    pixel_mm = 1 / scale_of(first.from_mm)
    step_mm = max((step for step in STEPS_MM if step <= pixel_mm), default=STEPS_MM[0])
    one, other = first.face(step_mm), second.face(step_mm)
    apart = (PAIRINGS[method] if isinstance(method, str) else method)(one, other, alpha) * _off_the_edge(step_mm)
    assert one.color is not None and other.color is not None
    own, lent = warped(one.color, (1 - alpha) * apart), warped(other.color, -alpha * apart)
    marks_mm = alpha * one.landmarks_mm + (1 - alpha) * other.landmarks_mm
    inside = _inside(replace(one, landmarks_mm=marks_mm))
    tones = [np.array(cv2.mean(face, (inside > 0.9).astype(np.uint8))) + 1 for face in (own, lent)]
    share = (1 - alpha) * inside
    face = cv2.blendLinear(own, cv2.multiply(lent, tuple(tones[0] / tones[1])), 1 - share, share)

    to_cells_, size = invert(first.from_cells(step_mm)), first.color.shape[1::-1]
    cover = sample(_off_the_edge(step_mm)[..., 0] ** 0.25, to_cells_, size)
    color = cv2.blendLinear(first.color, sample(face, to_cells_, size, cv2.INTER_CUBIC), 1 - cover, cover)
    return Portrait(color, apply(first.from_mm, marks_mm))


def _inside(face: Face3D) -> Array:
    """1 on the face, falling to 0 at its outline."""
    outline = np.rint(to_cells(face.landmarks_mm[OVAL], face.step_mm)).astype(np.int32)
    depth = cv2.distanceTransform(cv2.fillPoly(np.zeros(face.z_mm.shape, np.uint8), [outline], 1), cv2.DIST_L2, 3)
    inside: Array = np.minimum(depth * (face.step_mm / (2 * SEAM_MM)), 1)
    return inside


def _off_the_edge(step_mm: float) -> Array:
    """(rows, columns, 1): 0 at the edge of the canonical view, and 1 from a little within."""
    grid = grid_mm(step_mm)
    margin_mm = np.minimum(grid - grid[1, 1], grid[-2, -2] - grid).min(axis=2, keepdims=True)
    weight: Array = (margin_mm / SEAM_MM).clip(0, 1)
    return weight


def passport_crop(portrait: Portrait, height_px: int = PASSPORT_PX[1]) -> Portrait:
    width_px, step_mm = round(height_px * PASSPORT_PX[0] / PASSPORT_PX[1]), PASSPORT_HEIGHT_MM / height_px
    to_mm = np.array([[step_mm, 0, -step_mm * width_px / 2], [0, step_mm, PASSPORT_TOP_MM]])
    to_picture = compose(portrait.from_mm, to_mm)
    color = sample_smoothly(portrait.color, to_picture, (width_px, height_px), cv2.INTER_CUBIC)
    return Portrait(color, apply(invert(to_picture), portrait.landmarks[:, :2]))


def printed_and_scanned(color: Array, rng: np.random.Generator) -> Array:
    """A model: ink spreads and has grain, tones bend, and the scanner sharpens."""
    ink = cv2.GaussianBlur(color, (0, 0), rng.uniform(0.4, 1.1)).astype(np.float32) / 255
    ink += rng.uniform(0.004, 0.025) * field(rng, color.shape, rng.uniform(1, 1.8)) * np.sqrt(1.1 - ink)
    black, white, gamma = rng.uniform(0, 0.1), rng.uniform(0.88, 1.03, 3), np.exp(rng.normal(0, 0.15))
    paper = cv2.GaussianBlur((black + (white - black) * ink.clip(0) ** gamma).astype(np.float32), (0, 0), 0.5)
    sharpening = rng.uniform(0, 0.8)
    paper = cv2.addWeighted(paper, 1 + sharpening, cv2.GaussianBlur(paper, (0, 0), 1.5), -sharpening, 0)
    return cv2.convertScaleAbs(paper.clip(0), alpha=255)


def as_on_a_chip(color: Array, kind: str, size_bytes: int = CHIP_BYTES) -> bytes:
    """A "jpg" or "jp2" file of about that size, as a passport's chip holds."""
    if kind == "jp2":
        return _saved(color, format="JPEG2000", irreversible=True, mct=1, quality_layers=[color.size / size_bytes])
    files = (_saved(color, format="JPEG", quality=quality) for quality in range(85, 0, -5))
    return next(data for data in files if len(data) <= size_bytes)


def issued(window: Array, rng: np.random.Generator) -> Array:
    """Part of a canonical view as a passport would hold it: perhaps printed and scanned, then compressed."""
    zoom = STEP_MM * PASSPORT_PX[1] / PASSPORT_HEIGHT_MM * rng.uniform(0.75, 1.15)
    color = cv2.resize(window, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    color = printed_and_scanned(color, rng) if rng.random() < 0.6 else color
    size_bytes = color.size / 3 * CHIP_BYTES / np.prod(PASSPORT_PX) * rng.uniform(1, 2)  # a face gets more than a wall
    kind = "jp2" if rng.random() < 0.3 else "jpg"
    color = np.asarray(Image.open(io.BytesIO(as_on_a_chip(color, kind, int(size_bytes) + HEADER_BYTES[kind]))))
    return cv2.resize(color, window.shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _saved(color: Array, **options: Any) -> bytes:
    Image.fromarray(color).save(file := io.BytesIO(), **options)
    return file.getvalue()
