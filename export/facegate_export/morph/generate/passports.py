"""What issuing a passport does to a picture: cropping, printing, scanning and compression."""

import io
from typing import Any

import cv2
import numpy as np
from PIL import Image

from facegate_export.morph.generate.captures import field
from facegate_models.face.portrait import Portrait
from facegate_models.frame import Array
from facegate_models.geometry.fits import apply, compose, invert, sample_smoothly
from facegate_models.morph.face import STEP_MM

PASSPORT_PX = (413, 531)  # 35 by 45 mm at 300 dots an inch
PASSPORT_HEIGHT_MM, PASSPORT_TOP_MM = 320, -140  # of the face's millimetres: the head fills three quarters
CHIP_BYTES = 15_000
HEADER_BYTES = {"jpg": 620, "jp2": 220}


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
    scanned: Array = cv2.convertScaleAbs(paper.clip(0), alpha=255)
    return scanned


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
