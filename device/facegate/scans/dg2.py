"""The face picture in a passport chip's data group 2 (ICAO Doc 9303, part 10)."""

import itertools
import struct
from collections.abc import Iterator

DG2_STARTS = (b"\x75\x82", b"\x75\x83", b"\x75\x84")  # its tag, and a length of two to four bytes
MAX_SIBLINGS = 64  # a DG2 holds at most nine templates

# BER-TLV tags, from the file down to each biometric template, and from there to the data in either encoding.
TO_TEMPLATES = (0x75, 0x7F61, 0x7F60)
TO_19794_RECORD = (0x5F2E,)
TO_39794_PICTURES = (0x7F2E, 0xA1, 0x65, 0xA1, 0x30, 0xA1, 0xA0, 0xA0, 0x80)  # ends at representationData2D

# ISO/IEC 19794-5:2005.
RECORD_START = b"FAC\x00010\x00"
RECORD_HEADER_BYTES, FACIAL_INFORMATION_BYTES, FEATURE_POINT_BYTES, IMAGE_INFORMATION_BYTES = 14, 20, 8, 12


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
