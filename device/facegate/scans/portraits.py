"""Portraits as passports and cameras store them."""

from PIL import Image, ImageOps

from facegate.scans.dg2 import DG2_STARTS, first_picture
from facegate.scans.pictures import CODESTREAM, opened_picture, rgb_pixels
from facegate_models.errors import InputError
from facegate_models.frame import Array

PORTRAIT_KINDS = ("jpg", "jpeg", "jp2", "j2k", "png", "dg2", "bin")
FORMATS = {
    b"\xff\xd8\xff": "JPEG",
    b"\x00\x00\x00\x0cjP  \r\n\x87\n": "JPEG2000",
    CODESTREAM: "JPEG2000",
    b"\x89PNG\r\n\x1a\n": "PNG",
}
MAX_PORTRAIT_BYTES = 32 * 2**20
MAX_MEGAPIXELS = {"JPEG": 64, "PNG": 25, "JPEG2000": 13}  # the slower the decoder, the fewer
MIN_SIDES_PX = (240, 320)
KEPT_SIDE_PX = 2048


def is_portrait(data: bytes) -> bool:
    """By the first twelve bytes."""
    return data.startswith((*FORMATS, *DG2_STARTS))


def parse_portrait(data: bytes, name: str) -> Array:
    """RGB uint8, upright, and at most KEPT_SIDE_PX a side. Raises InputError with the name and the cause."""
    try:
        if len(data) > MAX_PORTRAIT_BYTES:
            raise ValueError(f"its size is over the limit of {MAX_PORTRAIT_BYTES // 2**20} MiB; scale it down")
        return _decoded(first_picture(data) if data.startswith(DG2_STARTS) else data)
    except ValueError as error:
        raise InputError(f"{name}: unreadable portrait: {error}") from error


def _decoded(data: bytes) -> Array:
    form = next((form for start, form in FORMATS.items() if data.startswith(start)), None)
    if form is None:
        raise ValueError("it must be JPEG, JPEG 2000 or PNG, by itself or in a DG2 file")
    with opened_picture(data, (form,)) as image:
        _check_size(*image.size, MAX_MEGAPIXELS[form])
        shrink = max(1, max(image.size) // (KEPT_SIDE_PX * 3 // 4))
        image.draft(None, (image.width // shrink or 1, image.height // shrink or 1))
        ImageOps.exif_transpose(image, in_place=True)
        picture = Image.fromarray(rgb_pixels(image))
        if image.has_transparency_data and not image.mode.startswith("I"):
            cut_out, picture = picture, Image.new("RGB", image.size, "white")
            picture.paste(cut_out, mask=image.convert("RGBA"))
    picture.thumbnail((KEPT_SIDE_PX, KEPT_SIDE_PX), Image.Resampling.HAMMING)
    return rgb_pixels(picture)


def _check_size(width: int, height: int, most_megapixels: int) -> None:
    if min(width, height) < MIN_SIDES_PX[0] or max(width, height) < MIN_SIDES_PX[1]:
        raise ValueError(f"{width}x{height} is too small; at least {MIN_SIDES_PX[0]}x{MIN_SIDES_PX[1]} is needed")
    if width * height > most_megapixels * 10**6:
        raise ValueError(f"{width}x{height} is over the limit of {most_megapixels} megapixels; scale it down")
