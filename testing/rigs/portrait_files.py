"""Portraits as the files that cameras and passport chips hold."""

import io
import struct

from PIL import Image


def encoded(picture, form="JPEG", **options):
    """An RGB array, or a Pillow image, in one of Pillow's formats."""
    file = io.BytesIO()
    (picture if isinstance(picture, Image.Image) else Image.fromarray(picture)).save(file, form, **options)
    return file.getvalue()


def tlv(tag, *contents):
    value = b"".join(contents)
    digits = len(value).to_bytes((len(value).bit_length() + 7) // 8)
    length = bytes([len(value)]) if len(value) < 128 else bytes([0x80 + len(digits)]) + digits
    return tag.to_bytes(1 + (tag > 0xFF)) + length + value


def as_dg2(picture, *more, feature_points=0, standard="19794-5"):
    """Encoded pictures as a chip's data group 2, in the encoding of ISO/IEC 19794-5 or 39794-5."""
    if standard == "19794-5":
        blocks = b"".join(_facial_block(one, feature_points) for one in (picture, *more))
        format_type = b"\x00\x08"
        data = tlv(0x5F2E, b"FAC\x00010\x00", struct.pack(">IH", 14 + len(blocks), 1 + len(more)), blocks)
    else:
        version = tlv(0xA0, tlv(0x80, b"\x03"), tlv(0x81, (2019).to_bytes(2)))
        representations = [_representation(*numbered) for numbered in enumerate((picture, *more))]
        format_type = b"\x00\x2a"
        data = tlv(0x7F2E, tlv(0xA1, tlv(0x65, version, tlv(0xA1, *representations))))
    header = tlv(0xA1, tlv(0x80, b"\x01\x01"), tlv(0x81, b"\x02"), tlv(0x87, b"\x01\x01"), tlv(0x88, format_type))
    return tlv(0x75, tlv(0x7F61, tlv(0x02, b"\x01"), tlv(0x7F60, header, data)))


def _facial_block(picture, feature_points):
    image = Image.open(io.BytesIO(picture))
    # The coordinates spell the start of a JPEG, which misleads a reader that searches for one.
    points = struct.pack(">BBHHH", 1, 0xC1, 0xFFD8, 0xFFE0, 0) * feature_points
    rest = points + struct.pack(">BBHHBBHH", 1, image.format != "JPEG", *image.size, 1, 2, 0, 0) + picture
    return struct.pack(">IH14x", 20 + len(rest), feature_points) + rest


def _representation(number, picture):
    information = tlv(0xA1, tlv(0xA0, tlv(0x80, b"\x02" if picture.startswith(b"\xff\xd8") else b"\x03")))
    return tlv(0x30, tlv(0x80, bytes([number])), tlv(0xA1, tlv(0xA0, tlv(0xA0, tlv(0x80, picture), information))))
