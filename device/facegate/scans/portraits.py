"""Portraits as cameras store them, and as a passport chip's data group 2 does (ICAO Doc 9303, part 10)."""

import itertools
import struct
from collections.abc import Iterator

from PIL import Image, ImageOps

from facegate.scans.pictures import CODESTREAM, opened_picture, rgb_pixels
from facegate_models.errors import InputError
from facegate_models.frame import Array

DG2_STARTS = (b"\x75\x82", b"\x75\x83", b"\x75\x84")  # its tag, and a length of two to four bytes
MAX_SIBLINGS = 64  # a DG2 holds at most nine templates

# BER-TLV tags, from the file down to each biometric template, and from there to the data in either encoding.
TO_TEMPLATES = (0x75, 0x7F61, 0x7F60)
TO_19794_RECORD = (0x5F2E,)
TO_39794_PICTURES = (0x7F2E, 0xA1, 0x65, 0xA1, 0x30, 0xA1, 0xA0, 0xA0, 0x80)  # ends at representationData2D

# ISO/IEC 19794-5:2005.
RECORD_START = b"FAC\x00010\x00"
RECORD_HEADER_BYTES, FACIAL_INFORMATION_BYTES, FEATURE_POINT_BYTES, IMAGE_INFORMATION_BYTES = 14, 20, 8, 12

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


def first_picture(dg2: bytes) -> bytes:
    """Raises ValueError, with the cause, if there is none. Of several pictures, the first is the portrait."""
    try:
        for template in _values(memoryview(dg2), TO_TEMPLATES):
            in_records = map(_picture_in_record, _values(template, TO_19794_RECORD))
            for picture in itertools.chain(in_records, _values(template, TO_39794_PICTURES)):
                return bytes(picture)
    except (IndexError, struct.error) as error:
        raise ValueError("its DG2 structure is cut off or damaged") from error
    raise ValueError("its DG2 structure holds no face picture")


def _values(data: memoryview, path: tuple[int, ...]) -> Iterator[memoryview]:
    """The contents of each element that the path of tags leads to."""
    for _ in range(MAX_SIBLINGS):
        if not data:
            return
        tag_bytes = 2 if data[0] & 0x1F == 0x1F else 1
        tag, length, start = int.from_bytes(data[:tag_bytes]), data[tag_bytes], tag_bytes + 1
        if length & 0x80:
            end = start + (length & 0x7F)
            length, start = int.from_bytes(data[start:end]), end
        if start + length > len(data):
            raise IndexError("an element is longer than what holds it")
        value, data = data[start : start + length], data[start + length :]
        if tag == path[0]:
            yield from _values(value, path[1:]) if path[1:] else [value]


def _picture_in_record(record: memoryview) -> memoryview:
    if record[: len(RECORD_START)] != RECORD_START:
        raise ValueError("its DG2 record is not a face in the format of ISO/IEC 19794-5:2005")
    block_bytes, feature_points = struct.unpack_from(">IH", record, RECORD_HEADER_BYTES)
    start = FACIAL_INFORMATION_BYTES + feature_points * FEATURE_POINT_BYTES + IMAGE_INFORMATION_BYTES
    return record[RECORD_HEADER_BYTES:][start:block_bytes]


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
