"""Face embeddings from any 2D matcher: the picture that it is shown, and what it answers."""

from typing import Literal

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from facegate_models.engine import Network
from facegate_models.face.landmarks import OVAL
from facegate_models.frame import Array
from facegate_models.geometry.fits import apply, invert, sample_smoothly, similarity_2d

PixelRange = Literal["0..255", "0..1", "-1..1"]
GAIN_AND_OFFSET: dict[PixelRange, tuple[float, float]] = {
    "0..255": (1, 0),
    "0..1": (1 / 255, 0),
    "-1..1": (2 / 255, -1),
}

# Mesh points, and where they lie in the pictures that dlib's and ArcFace's networks were trained on.
DLIB_POINTS = [263, 362, 33, 133, 2]
DLIB_PLACES = np.array([(111.0, 46.3), (89.6, 47.9), (37.1, 46.4), (58.4, 47.9), (74.0, 87.8)]) / 150
ARCFACE_POINTS = [159, 386, 4, 61, 291]
ARCFACE_PLACES = np.array([(38.3, 49.7), (73.5, 49.5), (56.0, 71.7), (41.5, 92.4), (70.7, 92.2)]) / 112
ARCFACE_PX = 112

SURROUND = 110  # the grey that stands in for hair and room
# In dlib's picture of 150 pixels: the centre and radii of the mouth at its widest, and of the skin above it.
MOUTH, MID_FACE = ((74, 107), (36, 19)), ((75, 80), (30, 10))


class MatcherInput(BaseModel):
    """What a matcher's network takes. The defaults are dlib's."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = "rgb"
    side_px: int = Field(default=150, ge=32, le=1024)
    """At 112 the face is aligned as for ArcFace, and otherwise as for dlib."""
    planar: bool = True
    """Channels come before rows and columns."""
    pixels: PixelRange = "0..255"
    unit: bool = False
    """Only the direction of its embedding counts."""


class Embedder:
    def __init__(self, network: Network, takes: MatcherInput) -> None:
        self._network, self._takes = network, takes

    def whole(self, color: Array, landmarks: Array) -> Array:
        """Of the picture as it is, as a gate's own matcher would see it."""
        return self._embed(self._aligned(color, landmarks)[0])

    def bare(self, color: Array, landmarks: Array, *, grey: bool, mouth: bool) -> Array:
        """Of the face without hair and room, which scans lack and morphs take from one person alone.

        The view with the mouth is mirrored. Averaged with the view without, it depends least on the expression.
        """
        crop, marks = self._aligned(color, landmarks)
        if grey:
            crop = cv2.cvtColor(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        outline = cv2.fillPoly(np.zeros(crop.shape[:2], np.float32), [np.rint(marks[OVAL]).astype(np.int32)], 1)
        crop = _covered(crop, 1 - outline, (SURROUND,) * 3)
        if mouth:
            return self._embed(crop[:, ::-1])
        from_dlib = similarity_2d(DLIB_PLACES * 150, marks[DLIB_POINTS])
        lips, skin = (_ellipse(len(crop), from_dlib, *part) for part in (MOUTH, MID_FACE))
        return self._embed(_covered(crop, lips, cv2.mean(crop, skin.astype(np.uint8))[:3]))

    def _aligned(self, color: Array, landmarks: Array) -> tuple[Array, Array]:
        side = self._takes.side_px
        points, places = (ARCFACE_POINTS, ARCFACE_PLACES) if side == ARCFACE_PX else (DLIB_POINTS, DLIB_PLACES)
        to_image = similarity_2d(places * side, landmarks[points, :2])
        return sample_smoothly(color, to_image, (side, side)), apply(invert(to_image), landmarks[:, :2])

    def _embed(self, crop: Array) -> Array:
        gain, offset = GAIN_AND_OFFSET[self._takes.pixels]
        picture = (crop.transpose(2, 0, 1) if self._takes.planar else crop)[None].astype(np.float32, order="C")
        embedding: Array = self._network({self._takes.name: picture * gain + offset})[0].ravel()
        return embedding / np.linalg.norm(embedding) if self._takes.unit else embedding


def _ellipse(side_px: int, to_crop: Array, centre: tuple[int, int], radii: tuple[int, int]) -> Array:
    outline = apply(to_crop, np.array(cv2.ellipse2Poly(centre, radii, 0, 0, 360, 10)))
    return cv2.fillPoly(np.zeros((side_px, side_px), np.float32), [np.rint(outline).astype(np.int32)], 1)


def _covered(crop: Array, where: Array, rgb: tuple[float, ...] | Array) -> Array:
    soft = cv2.GaussianBlur(where, (0, 0), len(crop) / 100)
    return cv2.blendLinear(crop, np.full_like(crop, rgb), 1 - soft, soft)
