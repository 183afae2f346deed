"""A folder's colour or depth pictures in order, with the counts or time stamps that their names or a list give."""

import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from pathlib import Path, PurePosixPath
from statistics import median_low

from facegate.files import read_text
from facegate.recording.pictures import PICTURE_ENDINGS
from facegate_models.errors import InputError

NUMBER = r"[0-9]+(?:\.[0-9]+)?"
DATE_AND_TIME = re.compile(r"(?<!\d)(20\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d)\D?(\d{3,9})(?!\d)", re.ASCII)
SECONDS_AND_NANOSECONDS = re.compile(r"(?<!\d)(\d{10})[_-](\d{9})(?!\d)", re.ASCII)
UNIX_TIME = re.compile(r"(?<![\d.])[1-9]\d{9,}(?:\.\d+)?", re.ASCII)
MIN_STEP_S = Decimal("0.004")  # from here to 4 s is a factor of 1000, so only one of the units fits
UNITS_S = [Decimal(10) ** -power for power in (9, 6, 3, 0)]
MIN_STAMP_STEP, MAX_COUNT_STEP = 8, 1000  # even steps between these may be milliseconds, or every nth frame
UNIX_MS = 10**12
GAP_STEPS = Decimal("1.6")


@dataclass(frozen=True)
class Series:
    numbers: list[Decimal]
    """They rise. Decimal, since a float cannot hold Unix time in nanoseconds."""
    paths: list[Path]
    stamped: bool
    """Whether the numbers are seconds. If not, they count the frames."""


def _date_and_time(name: str) -> Decimal | None:
    if not (match := DATE_AND_TIME.search(name)):
        return None
    try:
        moment = datetime.strptime("".join(match.groups()[:6]) + "Z", "%Y%m%d%H%M%S%z")
    except ValueError:
        return None
    return Decimal(f"{moment.timestamp():.0f}.{match[7]}")


def _unix_time(name: str) -> Decimal | None:
    match = UNIX_TIME.search(SECONDS_AND_NANOSECONDS.sub(r"\1.\2", name))
    return Decimal(match[0]) if match else None


def _last_number(name: str) -> Decimal:
    return Decimal(re.findall(NUMBER, name)[-1])


def _steps(numbers: list[Decimal]) -> list[Decimal]:
    return [after - before for before, after in itertools.pairwise(numbers)]


def _usual_step(numbers: list[Decimal]) -> Decimal:
    return median_low(_steps(numbers) or [Decimal(0)])


def _fractional(numbers: list[Decimal]) -> bool:
    return any(number != int(number) for number in numbers)


def _in_seconds(stamps: list[Decimal]) -> list[Decimal] | None:
    """None if they lie too close together to be any camera's time stamps."""
    step = _usual_step(stamps)
    unix_seconds = stamps[0].adjusted() == 9 and _fractional(stamps)  # such as views of a board, taken far apart
    unit_s = next(
        (unit_s for unit_s in ([Decimal(1)] if unix_seconds else UNITS_S) if step * unit_s >= MIN_STEP_S), None
    )
    return [stamp * unit_s for stamp in stamps] if unit_s else None


def _by_clock(paths: list[Path], read: Callable[[str], Decimal | None]) -> Series | None:
    """None unless each name has a time of its own: one that they share is the recording's, not the frame's."""
    found = {stamp: path for path in paths if (stamp := read(path.stem)) is not None}
    stamps = sorted(found)
    if len(found) < len(paths) or not _are_stamps(stamps) or not (seconds := _in_seconds(stamps)):
        return None
    return Series(seconds, [found[stamp] for stamp in stamps], stamped=True)


def _are_stamps(numbers: list[Decimal]) -> bool:
    """Beyond doubt: no count has fractions, or rises by such large or such uneven steps."""
    step = int(_usual_step(numbers))
    if _fractional(numbers) or step > MAX_COUNT_STEP:
        return True
    return step >= MIN_STAMP_STEP and (numbers[0] > UNIX_MS or any(int(other) % step for other in _steps(numbers)))


def _are_milliseconds(folder: Path, step: Decimal, fps: float | None) -> bool:
    """Of whole numbers that rise evenly."""
    if step >= MIN_STAMP_STEP and fps is None:
        raise InputError(
            f"{folder}: the numbers in the names rise by {step}, which may be frames or milliseconds; "
            "set fps in the camera's JSON file to the pictures in one second"
        )
    return step >= MIN_STAMP_STEP and fps is not None and round(1000 / fps) == step


def named_pictures(folder: Path, fps: float | None) -> Series:
    """Hidden or unnumbered files are litter. `fps` is the camera file's, if it gives one."""
    if not folder.is_dir():
        raise InputError(f"{folder}: missing; a recording folder holds color/, depth/ and intrinsic.json")
    paths = [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in PICTURE_ENDINGS and re.search(NUMBER, path.stem) and not path.name.startswith(".")
    ]
    if not paths:
        raise InputError(f"{folder}: holds no numbered PNG or JPEG files")
    if series := _by_clock(paths, _date_and_time) or _by_clock(paths, _unix_time):
        return series
    found: dict[Decimal, Path] = {}
    for path in paths:
        if (twin := found.setdefault(_last_number(path.stem), path)) != path:
            raise InputError(f"{path}: has the same frame number as {twin.name}; remove the copy")
    numbers = sorted(found)
    paths, usual = [found[number] for number in numbers], _usual_step(numbers)
    if (_are_stamps(numbers) or _are_milliseconds(folder, usual, fps)) and (seconds := _in_seconds(numbers)):
        return Series(seconds, paths, stamped=True)
    for step, (before, after) in zip(_steps(numbers), itertools.pairwise(paths), strict=True):
        if step > GAP_STEPS * usual:
            raise InputError(f"{folder}: a frame is missing between {before.name} and {after.name}")
    return Series(numbers, paths, stamped=False)


def listed_pictures(path: Path) -> Series:
    """From TUM's rgb.txt or depth.txt: a time stamp and a file on each line, and comments after `#`."""
    found: dict[Decimal, Path] = {}
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), start=1):
        if not line or line.startswith("#"):
            continue
        where = f"{path}, line {number}"
        if not (match := re.fullmatch(rf"({NUMBER}(?:[eE][+-]?[0-9]{{1,2}})?)\s+(.+)", line)):
            raise InputError(f"{where}: must be a time stamp and a file, as in `1305031102.175304 rgb/0001.png`")
        name = PurePosixPath(match[2].replace("\\", "/"))
        if name.is_absolute() or ".." in name.parts or not (picture := path.parent / name).is_file():
            raise InputError(f"{where}: no such picture in the recording's folder: {name}")
        if (twin := found.setdefault(Decimal(match[1]), picture)) != picture:
            raise InputError(f"{where}: has the same time stamp as {twin.name}")
    if not found:
        raise InputError(f"{path}: lists no picture")
    stamps = sorted(found)
    return Series(_in_seconds(stamps) or stamps, [found[stamp] for stamp in stamps], stamped=True)
