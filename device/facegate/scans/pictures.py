"""Decodes portraits and textures, within limits on what that may cost."""

import io
import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image

from facegate_models.frame import Array

CODESTREAM = b"\xff\x4f\xff\x51"  # JPEG 2000's markers SOC and SIZ
BAND_ROWS = 128
MAX_PASS_PIXELS = 10**9  # a progressive JPEG goes over its pixels about ten times, but may do so without end
MAX_TILES = 1024  # of JPEG 2000, whose decoder takes about 10 kB for each before it reads a pixel


class _RationedFile(io.BytesIO):
    """Pillow walks a file's segments in Python, so that millions of empty ones would take it many seconds."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._reads_left = 2000 + len(data) // 128

    def read(self, size: int | None = -1) -> bytes:
        self._reads_left -= 1
        if self._reads_left < 0:
            raise ValueError("its segments are over the limit; save it again as JPEG or PNG")
        return super().read(size)


@contextmanager
def opened_picture(data: bytes, formats: tuple[str, ...]) -> Iterator[Image.Image]:
    """Reads only the header. Whatever Pillow raises, here or within the block, becomes a ValueError with the cause."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(_RationedFile(data), formats=formats) as image:
            if image.format == "JPEG2000":
                _check_jpeg2000(image, data)
            if image.info.get("progressive") and data.count(b"\xff\xda") * math.prod(image.size) > MAX_PASS_PIXELS:
                raise ValueError("its passes are over the limit; save it as a baseline JPEG")
            yield image
    except Image.DecompressionBombError as error:
        raise ValueError("its size is over the limit; scale it down") from error
    except (OSError, SyntaxError, EOFError, struct.error) as error:
        raise ValueError("it is cut off or damaged") from error


def rgb_pixels(image: Image.Image, reduction: int = 1) -> Array:
    """RGB uint8, with any alpha channel dropped. It goes band by band, so that a large picture is never held twice."""
    rows = BAND_ROWS * reduction
    bands = (image.crop((0, top, image.width, min(top + rows, image.height))) for top in range(0, image.height, rows))
    return np.vstack([np.asarray(_rgb(band).reduce(reduction)) for band in bands])


def _rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image if image.mode == "RGB" else image.convert("RGB")


def _check_jpeg2000(image: Image.Image, data: bytes) -> None:
    """Checks the SIZ segment (ISO/IEC 15444-1, A.5.1), since the decoder obeys that and not the file's header box."""
    right, bottom, left, top, tile_width, tile_height = struct.unpack_from(">6I", data, data.find(CODESTREAM) + 8)
    if (right - left, bottom - top) != image.size:
        raise SyntaxError("the codestream's size is not the header's")
    if right * bottom > MAX_TILES * tile_width * tile_height:
        raise ValueError(f"its tiles are over the limit of {MAX_TILES}; save it without tiles")
