"""Lays a mesh's pictures on it, as one texture."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import cv2
import numpy as np
from PIL import Image

from facegate.scans.pictures import opened_picture, rgb_pixels
from facegate.scans.scan import MAX_TEXTURE_PX, Scan
from facegate_models.frame import Array

ATLAS_PX = 4096
MAX_TEXTURES = 256
FORMATS = ("JPEG", "PNG", "WEBP", "JPEG2000", "TIFF", "BMP", "PPM", "GIF", "TGA")
PIXEL_COSTS = {"JPEG": 1 / 8, "MPO": 1 / 8, "WEBP": 4, "JPEG2000": 4}  # in time or memory, where PNG's is 1
BARE = -1
"""In place of a picture's number, for what has no texture."""
BARE_GREY = 128

Picture = tuple[str, bytes | memoryview]
"""A name and an encoded picture."""


def laid_out(
    pictures: Sequence[Picture], uv: Array, numbers: Array, formats: tuple[str, ...] = FORMATS
) -> tuple[Array, Array]:
    """One texture, and uv within it, given uv (n, 2) from the bottom left of the picture that each number names."""
    _check_cost(pictures, formats)
    uv = np.nan_to_num(uv.astype(np.float32), copy=False, posinf=0, neginf=0)
    np.remainder(uv, 1, out=uv, where=(uv < -0.01) | (uv > 1.01))  # a texture repeats
    uv.clip(0, 1, out=uv)
    uv[:, 1] = 1 - uv[:, 1]
    count = len(pictures) + int((numbers == BARE).any())
    across = math.isqrt(count - 1) + 1
    tiles = [_decoded(picture, formats, ATLAS_PX // across) for picture in pictures]
    if count == 1:
        return tiles[0], uv
    side = max(max(tile.shape[:2]) for tile in tiles)
    atlas = np.full((across * side, across * side, 3), BARE_GREY, np.uint8)
    places = np.array([divmod(number, across)[::-1] for number in range(count)])
    for (x, y), tile in zip(places * side, tiles, strict=False):
        atlas[y : y + side, x : x + side] = cv2.resize(tile, (side, side))
    uv[numbers == BARE] = 0.5
    uv += places.astype(np.float32)[numbers]
    return atlas, uv / np.float32(across)


def textured_by_corner(points: Array, triangles: Array, pictures: Sequence[Picture], uv: Array, numbers: Array) -> Scan:
    """For files that give each corner its own uv (3m, 2), and each triangle a picture. Seams get new vertices."""
    texture, uv = laid_out(pictures, uv, np.repeat(numbers.astype(np.int16), 3))
    corners, vertex_uv = triangles.ravel(), np.full((len(points), 2), np.nan, np.float32)
    vertex_uv[corners] = uv
    used, on_seam = np.isfinite(vertex_uv[:, 0]), (vertex_uv[corners] != uv).any(axis=1)
    renumbered = (np.cumsum(used, dtype=np.int32) - 1)[corners]
    renumbered[on_seam] = used.sum() + np.arange(on_seam.sum())
    points, uv = np.vstack([points[used], points[corners[on_seam]]]), np.vstack([vertex_uv[used], uv[on_seam]])
    return Scan(points, None, renumbered.reshape(-1, 3), texture, uv)


def without_coordinates(name: str) -> ValueError:
    return ValueError(f"it names the texture {name[-200:]!r} but has no texture coordinates; export it with them")


def _check_cost(pictures: Sequence[Picture], formats: tuple[str, ...]) -> None:
    """From the headers alone."""
    if len(pictures) > MAX_TEXTURES:
        raise ValueError(f"{len(pictures):,} textures are over the limit of {MAX_TEXTURES}")
    cost = 0.0
    for picture in pictures:
        with _opened(picture, formats) as image:
            if max(image.size) > MAX_TEXTURE_PX:
                raise ValueError(f"{image.width}x{image.height} is over the limit of {MAX_TEXTURE_PX} a side")
            deep = image.format == "PNG" and picture[1][24] == 16  # its bits a sample
            each = 2 if deep or image.info.get("progressive") else PIXEL_COSTS.get(str(image.format), 1)
            cost += image.width * image.height * each
    if (excess := cost / MAX_TEXTURE_PX**2) > 1:
        raise ValueError(f"its textures are over the limit, at {excess:.1f} times the pixels allowed; scale them down")


def _decoded(picture: Picture, formats: tuple[str, ...], most_px: int) -> Array:
    with _opened(picture, formats) as image:
        image.draft("RGB", (min(most_px, ATLAS_PX // 2),) * 2)  # a large JPEG decodes faster at a fraction of its size
        return rgb_pixels(image, math.ceil(max(image.size) / most_px))


@contextmanager
def _opened(picture: Picture, formats: tuple[str, ...]) -> Iterator[Image.Image]:
    name, data = picture
    try:
        with opened_picture(bytes(data), formats) as image:
            yield image
    except ValueError as error:
        raise ValueError(f"its texture {name[-200:]!r}: {error}") from error
