"""What the readers of all scan formats do with rows of numbers. Each check raises ValueError with the cause."""

import numpy as np

from facegate.scans.scan import MAX_POINTS, MAX_TRIANGLES
from facegate_models.frame import Array


def check_size(points: int, triangles: int = 0) -> None:
    for count, limit, name in ((points, MAX_POINTS, "points"), (triangles, MAX_TRIANGLES, "faces")):
        if count > limit:
            raise ValueError(f"{count:,} {name} are over the limit of {limit:,}; thin the scan")


def check_corners(corners: Array, points: int) -> None:
    if corners.size and not 0 <= corners.min() <= corners.max() < points:
        raise ValueError("one of its faces names a vertex that it does not have")


def fans(sides: Array) -> Array:
    """Cuts polygons, whose corners are listed one after another, into triangles (m, 3) of places in that list."""
    counts = np.maximum(sides - 2, 0)
    firsts = np.cumsum(sides) - sides
    triangles = np.empty((counts.sum(), 3), np.int32)
    triangles[:, 0] = np.repeat(firsts.astype(np.int32), counts)
    triangles[:, 1] = np.repeat((firsts + 1 - (np.cumsum(counts) - counts)).astype(np.int32), counts)
    triangles[:, 1] += np.arange(len(triangles), dtype=np.int32)
    triangles[:, 2] = triangles[:, 1] + 1
    return triangles


def parse_numbers(text: bytes, kind: type[np.generic] = np.float64) -> Array:
    try:
        return np.fromstring(text, kind, sep=" ")
    except ValueError as error:
        raise ValueError("its rows hold something other than numbers, such as decimal commas") from error


def color_bytes(values: Array, may_be_shares: bool) -> Array:
    """Files give colours from 0 to 1, 255 or 65535, and do not say which."""
    values = np.nan_to_num(values)
    highest = values.max()
    full = 1 if may_be_shares and highest < 2 else 65535 if highest > 255 else 255
    colors: Array = (values if full == 255 else np.rint(values * (255 / full))).clip(0, 255).astype(np.uint8)
    return colors
