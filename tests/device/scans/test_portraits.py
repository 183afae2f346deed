"""Portraits as cameras, editors and passport chips store them, whole and damaged."""

import contextlib
import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from facegate.scans.portraits import MAX_PORTRAIT_BYTES, is_portrait, parse_portrait
from facegate_models.errors import InputError
from rigs.portrait_files import as_dg2, encoded, tlv

CORNERS = np.array([[(200, 40, 40), (40, 200, 40)], [(40, 40, 200), (220, 220, 60)]], np.uint8)
PICTURE = cv2.resize(CORNERS, (240, 320))
IMAGE = Image.fromarray(PICTURE)
GREY = np.asarray(IMAGE.convert("L").convert("RGB"))
JPEG, JP2, PNG = encoded(IMAGE), encoded(IMAGE, "JPEG2000", quality_layers=[40]), encoded(IMAGE, "PNG")
OTHER = encoded(PICTURE[::-1])

FILES = {
    "jpeg": (JPEG, PICTURE),
    "progressive": (encoded(IMAGE, progressive=True), PICTURE),
    "cmyk": (encoded(IMAGE.convert("CMYK")), PICTURE),
    "grey jpeg": (encoded(IMAGE.convert("L")), GREY),
    "phone's jpeg with a second picture": (encoded(IMAGE, "MPO", save_all=True, append_images=[IMAGE]), PICTURE),
    "jp2": (JP2, PICTURE),
    "codestream": (encoded(IMAGE, "JPEG2000", no_jp2=True), PICTURE),
    "tiled grey jp2": (encoded(IMAGE.convert("L"), "JPEG2000", tile_size=(128, 128)), GREY),
    "16-bit grey jp2": (encoded(GREY[..., 0] * np.uint16(257), "JPEG2000"), GREY),
    "png": (PNG, PICTURE),
    "palette": (encoded(IMAGE.quantize(), "PNG"), PICTURE),
    "alpha": (encoded(IMAGE.convert("RGBA"), "PNG"), PICTURE),
    "16-bit grey png": (encoded(GREY[..., 0] * np.uint16(257), "PNG"), GREY),
    "16-bit png": (cv2.imencode(".png", PICTURE[..., ::-1] * np.uint16(257))[1].tobytes(), PICTURE),
    "dg2": (as_dg2(JPEG), PICTURE),
    "dg2 with feature points and two pictures": (as_dg2(JP2, OTHER, feature_points=3), PICTURE),
    "dg2 with the chip's padding": (as_dg2(JP2) + b"\xff" * 99, PICTURE),
    "dg2 of 39794-5": (as_dg2(JP2, OTHER, standard="39794-5"), PICTURE),
}


def assert_shows(data, expected):
    picture = parse_portrait(data, "portrait")
    assert (picture.shape, picture.dtype) == (expected.shape, np.uint8)
    assert np.abs(picture.astype(int) - expected).mean() < 4


@pytest.mark.parametrize("kind", FILES)
def test_every_encoding_gives_the_same_picture(kind):
    assert is_portrait(FILES[kind][0][:12])
    assert_shows(*FILES[kind])


@pytest.mark.parametrize("start", [b"", b"ply\n", b"glTF", b"v 0 0 0\n", b"usemtl skin\n", b"GIF89a"])
def test_a_scan_is_no_portrait(start):
    assert not is_portrait(start)


@pytest.mark.parametrize("form", ["JPEG", "PNG"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, PICTURE[:, ::-1]), (3, np.rot90(PICTURE, 2)), (6, np.rot90(PICTURE)), (8, np.rot90(PICTURE, 3)), (0, PICTURE)],
)
def test_exif_turns_the_picture_upright(form, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert_shows(encoded(stored, form, exif=exif), PICTURE)


def test_a_cut_out_gets_a_white_background():
    alpha = np.zeros((320, 240, 1), np.uint8)
    alpha[80:] = 255
    assert_shows(encoded(np.dstack([PICTURE, alpha]), "PNG"), np.where(alpha, PICTURE, 255))


@pytest.mark.parametrize(("stored", "kept"), [((3000, 4000), (1500, 2000)), ((1920, 2560), (1536, 2048))])
def test_a_large_picture_is_reduced(stored, kept):
    assert_shows(encoded(cv2.resize(PICTURE, stored)), cv2.resize(PICTURE, kept))


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + PNG[24:29]
    return PNG[:12] + header + zlib.crc32(header).to_bytes(4) + PNG[33:]


def jp2_with(offset, *numbers):
    at = JP2.index(b"\xff\x4f\xff\x51") + offset
    return JP2[:at] + struct.pack(">II", *numbers) + JP2[at + 8 :]


REFUSALS = {
    "239x320 is too small; at least 240x320": encoded(PICTURE[:, 1:]),
    "240x319 is too small": as_dg2(encoded(PICTURE[1:])),
    "6000x6000 is over the limit of 25 megapixels": png_claiming(6000, 6000),
    "size is over the limit; scale": png_claiming(60_000, 60_000),
    "over the limit of 32 MiB": JPEG.ljust(MAX_PORTRAIT_BYTES + 1),
    "tiles are over the limit": jp2_with(24, 2, 2),
    "it is cut off or damaged": jp2_with(8, 50_000, 50_000),
    "must be JPEG, JPEG 2000 or PNG": encoded(IMAGE, "GIF"),
    "holds no face picture": tlv(0x75, tlv(0x7F61, tlv(0x53, bytes(300)))),
    "not a face in the format": as_dg2(JPEG).replace(b"FAC", b"FIR"),
    "DG2 structure is cut off": as_dg2(JPEG)[:-1],
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_bad_portrait_is_named_with_its_cause(cause):
    with pytest.raises(InputError, match=f"^chip: unreadable portrait: .*{cause}"):
        parse_portrait(REFUSALS[cause], "chip")


SAMPLES = st.sampled_from([JPEG, JP2, PNG, as_dg2(JPEG), as_dg2(JP2, standard="39794-5")])


@given(SAMPLES, st.floats(0, 0.9))
def test_a_cut_off_portrait_is_refused(data, share):
    with pytest.raises(InputError, match="unreadable portrait"):
        parse_portrait(data[: int(share * len(data))], "portrait")


@given(SAMPLES, st.lists(st.tuples(st.integers(0, 250), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_portrait_is_refused_or_sound(data, changes):
    damaged = bytearray(data)
    for place, byte in changes:
        damaged[place] = byte
    with contextlib.suppress(InputError):
        picture = parse_portrait(bytes(damaged), "portrait")
        assert picture.dtype == np.uint8 and picture.shape[2] == 3
