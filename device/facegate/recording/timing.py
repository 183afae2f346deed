"""The times of a recording's frames, and their rate."""

import itertools
from collections.abc import Sequence

DEFAULT_FPS = 30.0
MIN_FPS, MAX_FPS = 1.0, 1000.0


def mean_fps(times_s: Sequence[float]) -> float:
    """Of rising times."""
    if len(times_s) < 2:
        return DEFAULT_FPS
    return min(max(round((len(times_s) - 1) / (times_s[-1] - times_s[0]), 3), MIN_FPS), MAX_FPS)


def rises(times_s: Sequence[float]) -> bool:
    return all(before < after for before, after in itertools.pairwise(times_s))
