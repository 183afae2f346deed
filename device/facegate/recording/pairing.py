"""Which depth picture goes with which colour picture, and when they were taken."""

import bisect
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from facegate.recording.camera_file import CameraFile
from facegate.recording.listing import Series
from facegate_models.errors import InputError

MAX_SKEW_S = Decimal("0.02")  # as in the TUM benchmark's own association
MIN_PAIRED_SHARE = 0.75  # of the stream with fewer pictures
MAX_OVERHANG_S = 1  # one stream starts or stops a moment before the other; more than this is an unfinished copy


class Pair(NamedTuple):
    color: Path
    depth: Path
    time_s: float


def paired(folder: Path, colors: Series, depths: Series, camera: CameraFile) -> list[Pair]:
    """Raises InputError rather than pair pictures by their places in the folders."""
    if colors.stamped != depths.stamped:
        stamped, counted = ("colour", "depth") if colors.stamped else ("depth", "colour")
        raise InputError(f"{folder}: {stamped} has time stamps but {counted} has frame numbers; name both in one way")
    return _by_time(folder, colors, depths) if colors.stamped else _by_number(folder, colors, depths, camera)


def _by_number(folder: Path, colors: Series, depths: Series, camera: CameraFile) -> list[Pair]:
    """Numbers that are offset may mean lost frames or two ways of counting, and nothing in the files says which."""
    if colors.numbers != depths.numbers:
        counts = f"{len(colors.paths)} colour frames but {len(depths.paths)} depth frames: "
        raise InputError(
            f"{folder}: {counts * (len(colors.paths) != len(depths.paths))}colour is numbered {_range(colors)} and "
            f"depth {_range(depths)}; give pictures of one moment the same number, and remove those with no partner"
        )
    if camera.times_s is None:
        times_s = [index / camera.fps for index in range(len(colors.paths))]
    elif colors.numbers[-1] < len(camera.times_s) and all(number == int(number) for number in colors.numbers):
        first_s = camera.times_s[int(colors.numbers[0])]
        times_s = [camera.times_s[int(number)] - first_s for number in colors.numbers]
    else:
        raise InputError(f"{folder}: times_s in the camera's JSON file has no time for {colors.paths[-1].name}")
    return list(map(Pair, colors.paths, depths.paths, times_s))


def _range(series: Series) -> str:
    return f"{series.numbers[0]:f} to {series.numbers[-1]:f}"


def _nearest(stamps: list[Decimal], stamp: Decimal) -> int:
    after = min(bisect.bisect_left(stamps, stamp), len(stamps) - 1)
    return min(max(after - 1, 0), after, key=lambda index: abs(stamps[index] - stamp))


def _by_time(folder: Path, colors: Series, depths: Series) -> list[Pair]:
    """Pictures that are each other's nearest in time. The frame takes the colour's time, which the pulse needs."""
    matches = []
    for color, stamp in enumerate(colors.numbers):
        other = depths.numbers[depth := _nearest(depths.numbers, stamp)]
        if abs(other - stamp) <= MAX_SKEW_S and _nearest(colors.numbers, other) == color:
            matches.append((colors.paths[color], depths.paths[depth], stamp))
    spans = f"colour runs from {_range(colors)} s and depth from {_range(depths)} s"
    if max(abs(colors.numbers[end] - depths.numbers[end]) for end in (0, -1)) > MAX_OVERHANG_S:
        raise InputError(f"{folder}: {spans}; stamp both by one clock, and remove the pictures with no partner")
    if len(matches) < MIN_PAIRED_SHARE * min(len(colors.paths), len(depths.paths)):
        raise InputError(
            f"{folder}: only {len(matches)} of {len(colors.paths)} colour frames have a depth frame within "
            f"{MAX_SKEW_S} s; record both streams in step"
        )
    return [Pair(color, depth, float(stamp - matches[0][2])) for color, depth, stamp in matches]
