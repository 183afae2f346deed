"""Reads messages straight from the pages of a damaged outbox. Source: https://www.sqlite.org/fileformat2.html

A query cannot get past a damaged header or inner page, though the rows under it are whole. SQLite's own `.recover` is
part of its shell, and Python's module does not offer it.
"""

import contextlib
import os
import struct
from collections.abc import Callable, Iterator
from pathlib import Path

from facegate.record.tables import write_ahead_log

PAGE_BYTES = 4096  # SQLite's default, which every outbox has
TABLE_LEAF = 0x0D
LOG_HEADER_BYTES, FRAME_HEADER_BYTES = 32, 24
MAX_ROW_BYTES = 1 << 20
NUMBER_BYTES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0)  # for each serial type below those of texts and blobs
STATES = (b"queued", b"delivered", b"set_aside")


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number and where it ends. None in an outbox needs the ninth byte."""
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    raise ValueError("not a number")


def _row(page: bytes, at: int, read_page: Callable[[int], bytes]) -> tuple[int, bytes]:
    """A cell's row id and record. A long record goes on in a list of overflow pages."""
    size, at = _varint(page, at)
    number, at = _varint(page, at)
    if size > MAX_ROW_BYTES:
        raise ValueError("not a row")
    most, least = PAGE_BYTES - 35, (PAGE_BYTES - 12) * 32 // 255 - 23
    local = size if size <= most else least + (size - least) % (PAGE_BYTES - 4)
    local = local if local <= most else least
    record, pointer = page[at : at + local], page[at + local : at + local + 4]
    while len(record) < size:
        if len(more := read_page(int.from_bytes(pointer))) < PAGE_BYTES:
            raise ValueError("the row's end is missing")
        record, pointer = record + more[4:], more[:4]
    return number, record[:size]


def _columns(record: bytes) -> list[bytes]:
    header_end, at = _varint(record, 0)
    columns, start = [], header_end
    while at < header_end:
        serial, at = _varint(record, at)
        size = NUMBER_BYTES[serial] if serial < len(NUMBER_BYTES) else (serial - 12) // 2
        columns.append(record[start : start + size])
        start += size
    return columns


def _logged_pages(path: Path) -> dict[int, bytes]:
    """The newest committed form of each page in the write-ahead log."""
    committed: dict[int, bytes] = {}
    pending: dict[int, bytes] = {}
    with contextlib.suppress(OSError), write_ahead_log(path).open("rb") as file:
        salts, size = file.read(LOG_HEADER_BYTES)[16:24], FRAME_HEADER_BYTES + PAGE_BYTES
        while len(frame := file.read(size)) == size:
            if frame[8:16] == salts:
                pending[int.from_bytes(frame[:4])] = frame[FRAME_HEADER_BYTES:]
                if any(frame[4:8]):
                    committed |= pending
                    pending.clear()
    return committed


def stored_messages(path: Path) -> Iterator[tuple[int, bytes, str]]:
    """The number, payload and state of whatever looks like a message, in no order and perhaps more than once.

    No connection of this process may have the file open: closing it here would drop that connection's locks.
    """
    logged = _logged_pages(path)
    with (path if path.exists() else Path(os.devnull)).open("rb") as file:

        def read_page(number: int) -> bytes:
            try:
                return logged.get(number) or os.pread(file.fileno(), PAGE_BYTES, (number - 1) * PAGE_BYTES)
            except OSError:  # a bad sector
                return b""

        for index in sorted({*range(2, os.fstat(file.fileno()).st_size // PAGE_BYTES + 2), *logged}):
            page = read_page(index).ljust(PAGE_BYTES, b"\0")
            if page[0] != TABLE_LEAF:
                continue
            for at in struct.unpack_from(f">{min(int.from_bytes(page[3:5]), PAGE_BYTES // 4)}H", page, 8):
                with contextlib.suppress(ValueError, IndexError):
                    number, record = _row(page, at, read_page)
                    _, _topic, _time, payload, state = _columns(record)
                    if payload.startswith(b"{"):
                        yield number, payload, state.decode() if state in STATES else "queued"
