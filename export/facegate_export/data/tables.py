"""CSV files as spreadsheets save them."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from facegate.files import read_limited
from facegate_models.errors import InputError

MAX_MB = 256  # some millions of rows


def read_rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and cells, from under the first row that names those columns."""
    try:
        text = read_limited(path, MAX_MB).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as CSV UTF-8") from error
    for delimiter in ",;\t":
        reader, header = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True), None
        try:
            for fields in reader:
                cells = [field.strip() for field in fields]
                if header is None and set(columns) <= {cell.lower() for cell in cells}:
                    header = [cell.lower() for cell in cells]
                elif header and any(cells[len(header) :]):
                    raise InputError(f"{path}, line {reader.line_num}: has more cells than the header")
                elif header and any(cells):
                    yield reader.line_num, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}") from error
        if header:
            return
    raise InputError(f"{path}: no header row with the columns {', '.join(columns)}")


def write_rows(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A name that a spreadsheet would take for a formula gets a space before it, which `read_rows` drops."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for row in (columns, *rows):
            writer.writerow(
                f" {cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell for cell in row
            )
