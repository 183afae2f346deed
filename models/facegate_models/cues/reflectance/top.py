"""Intensity histograms on three orthogonal planes (TOP) of the last 75 frames: Equations 5 to 7 of the mask paper."""

from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from facegate_models.bundle import Plane
from facegate_models.cues import WINDOW_FRAMES
from facegate_models.frame import Array

BINS = 768  # 256 levels of each of three channels


class TopBuffer:
    """Adds each frame's counts and takes away the oldest's, so an update costs the same for any window. Exact."""

    def __init__(self, planes: Iterable[Plane], window: int = WINDOW_FRAMES, size_px: int = 2 * WINDOW_FRAMES) -> None:
        assert size_px % 2 == 0 and size_px * max(window, size_px, BINS // 2) < 2**16, "16 bits keep it in the cache"
        self._window = window
        self._frames: deque[Array] = deque()
        self._oldest = 0
        lines = np.arange(size_px // 2) * BINS
        channels = np.arange(3) * 256
        # For each pixel that a plane counts, where its row and channel begin in that plane's flattened counts.
        starts = {
            "xy": np.broadcast_to(channels, (size_px, size_px, 3)),
            "xt": np.broadcast_to(lines[:, None, None] + channels, (len(lines), size_px, 3)),
            "yt": np.broadcast_to(lines[None, :, None] + channels, (size_px, len(lines), 3)),
        }
        self._starts = {plane: starts[plane].astype(np.uint16, order="C") for plane in planes}
        self._counts = {p: np.zeros((window if p == "xy" else len(lines)) * BINS, np.uint16) for p in self._starts}

    def __len__(self) -> int:
        return len(self._frames)

    def push(self, image: Array) -> None:
        """Takes a uint8 (size, size, 3) picture, which must not change afterwards."""
        slot = (self._oldest + len(self._frames)) % self._window
        if len(self._frames) == self._window:
            self._count(self._frames.popleft(), slot, np.subtract)
            self._oldest = (slot + 1) % self._window
        self._frames.append(image)
        self._count(image, slot, np.add)

    def _count(self, image: Array, slot: int, change: np.ufunc) -> None:
        for plane, starts in self._starts.items():
            pixels = image[::2] if plane == "xt" else image
            if plane == "yt":  # image[:, ::2], several times as fast
                pixels = cv2.resize(image, (len(image) // 2, len(image)), interpolation=cv2.INTER_NEAREST)
            counts = self._counts[plane][slot * BINS :] if plane == "xy" else self._counts[plane]
            change.at(counts, (starts + pixels).ravel().astype(np.intp), np.uint16(1))

    def counts(self, plane: Plane) -> Array:
        """(rows, 768). The rows of XY run from the oldest frame to the newest."""
        counts = self._counts[plane].reshape(-1, BINS)
        return np.roll(counts, -self._oldest, axis=0) if plane == "xy" else counts.copy()

    def histograms(self, plane: Plane) -> Array:
        """As `counts`, with each channel of each row summing to one."""
        counts = self.counts(plane).astype(np.float32)
        histograms: Array = counts / np.maximum(counts[:, :256].sum(axis=1, keepdims=True), 1)
        return histograms
