"""The pictures that meshes name, and the files beside a scan that hold them."""

import codecs
import io
import math
from pathlib import Path, PureWindowsPath

import cv2
import numpy as np
from PIL import Image

from facegate.scans.scan import MAX_BYTES, MAX_TEXTURE_PX
from facegate_models.frame import Array

ATLAS_PX = 4096


class Companions:
    """The material and texture files that a scan names. Only its own folder, and those below, are looked in."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def get(self, name: str) -> bytes:
        """Raises KeyError if there is none. Exporters write the paths of their own machine, in its own spelling."""
        parts = PureWindowsPath(name.strip().strip('"')).parts
        if self._folder is not None and parts:
            folder = self._folder.resolve()
            alike = (path for path in sorted(folder.iterdir()) if path.name.casefold() == parts[-1].casefold())
            for path in (folder.joinpath(*parts), folder / parts[-1], *alike):
                inside = ".." not in path.parts and path.is_relative_to(folder)
                if inside and path.is_file() and path.stat().st_size <= MAX_BYTES:
                    return path.read_bytes().removeprefix(codecs.BOM_UTF8)
        raise KeyError(name)

    __getitem__ = get

    def texture(self, name: str) -> Array | None:
        try:
            return decode_texture(Image.open(io.BytesIO(self.get(name))))
        except KeyError:
            return None
        except (OSError, Image.DecompressionBombError) as error:
            raise ValueError(f"its texture {name!r} is damaged or too large") from error


def decode_texture(image: Image.Image) -> Array:
    if max(image.size) > MAX_TEXTURE_PX:
        raise ValueError(f"its texture of {image.width}x{image.height} is over the limit of {MAX_TEXTURE_PX} a side")
    image.draft("RGB", (ATLAS_PX // 2, ATLAS_PX // 2))  # a large JPEG decodes faster at a fraction of its size
    try:
        return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    except (OSError, SyntaxError) as error:
        raise ValueError("its texture is cut off or damaged") from error


def side_by_side(textured: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    """Textures with their uv to one square of tiles, and all the uv within it."""
    across = math.isqrt(len(textured) - 1) + 1
    side = max(1, min(ATLAS_PX // across, max(max(texture.shape[:2]) for texture, _ in textured)))
    atlas, uvs = np.zeros((across * side, across * side, 3), np.uint8), []
    for number, (texture, uv) in enumerate(textured):
        row, column = divmod(number, across)
        tile = cv2.resize(texture, (side, side), interpolation=cv2.INTER_AREA)
        atlas[row * side : (row + 1) * side, column * side : (column + 1) * side] = tile
        uvs.append((uv + np.array([column, row], np.float32)) / across)
    return atlas, np.concatenate(uvs)
