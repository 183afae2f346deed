"""TOP maps of labelled presentations, through the device's own tracker, quality rules and preprocessing."""

import io
import itertools
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from facegate.recording import Label
from facegate_export.data.cache import cached_map
from facegate_export.data.datasets import Sample, sample_keys
from facegate_models.bundle import MaskSpec
from facegate_models.cues import WINDOW_FRAMES
from facegate_models.cues.reflectance import TopMaps
from facegate_models.cues.reflectance.top import BINS
from facegate_models.engine import Engine
from facegate_models.face.stream import tracks
from facegate_models.face.views import CROP
from facegate_models.frame import Array, Frame

MAX_WINDOWS = 4  # of one recording: 3DMAD's 300 frames
MAX_BLUR_PX = 2.0  # 1.6 mm, as much detail as the softest simulated mask lacks
MAX_NOISE = 8.0  # grey levels: a webcam in a dim hall


def crop_windows(frames: Iterable[Frame]) -> Iterator[list[Array]]:
    """Runs of 75 usable face crops, each from one track."""
    for track in tracks(frames, Engine()):
        crops = (CROP.cut(tracked.frame.color, tracked.face.to_image) for tracked in track if tracked.usable)
        while len(window := list(itertools.islice(crops, WINDOW_FRAMES))) == WINDOW_FRAMES:
            yield window


def another_camera(crops: list[Array], rng: np.random.Generator) -> list[Array]:
    """The same window with another cast, exposure, tone curve, saturation, focus, resolution, noise and compression.

    It treats skin and masks alike, and changes their softness by more than they differ in it.
    """
    gains = np.exp(rng.normal(0, 0.15, 3) + rng.uniform(-0.9, 0.3))
    saturation = np.exp(rng.normal(0, 0.25)) * (rng.random() > 0.03)
    mixing = gains[:, None] * (saturation * np.eye(3) + (1 - saturation) * np.array([0.3, 0.59, 0.11]))
    curve = (255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2))).astype(np.uint8)
    side = int(rng.choice([CROP.size_px, int(rng.integers(40, 130))], p=[0.25, 0.75]))
    quality, mirrored = int(rng.choice([0, int(rng.integers(45, 96))], p=[0.35, 0.65])), rng.random() < 0.5
    blur_px = rng.uniform(0.1, MAX_BLUR_PX)
    grain = rng.standard_normal((2 * side, 2 * side, 3), np.float32) * rng.uniform(0, MAX_NOISE**0.5) ** 2

    def shoot(crop: Array) -> Array:
        small = cv2.resize(cv2.GaussianBlur(crop, (0, 0), blur_px), (side, side))
        top, left = rng.integers(side, size=2)
        small = cv2.LUT(cv2.transform(small, mixing), curve)
        small = cv2.add(small, grain[top : top + side, left : left + side], dtype=cv2.CV_8U)
        if quality:
            encoded = cv2.imencode(".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])
            small = np.asarray(cv2.imdecode(encoded[1], cv2.IMREAD_COLOR_RGB))
        return cv2.resize(cv2.flip(small, 1) if mirrored else small, crop.shape[:2])

    return [shoot(crop) for crop in crops]


def top_maps(crops: list[Array], spec: MaskSpec) -> Array:
    """(planes, 75, 768)."""
    top = TopMaps(spec)
    for crop in crops:
        top.push(crop)
    return np.stack(list(top.maps().values()))


@dataclass(frozen=True)
class Extraction:
    specs: tuple[MaskSpec, ...]
    copies: int
    """Of each window, as other cameras would have seen it. With none, the window is taken as it is."""

    def __call__(self, sample: Sample) -> bytes:
        label, frames = sample.open()
        rng = np.random.default_rng(zlib.crc32(f"{label.person} {label.kind} {Path(sample.name).name}".encode()))
        maps: list[list[Array]] = [[] for _ in self.specs]
        for window in itertools.islice(crop_windows(frames), MAX_WINDOWS):
            for crops in [another_camera(window, rng) for _ in range(self.copies)] or [window]:
                for found, spec in zip(maps, self.specs, strict=True):
                    found.append(top_maps(crops, spec).astype(np.float16))
        file = io.BytesIO()
        np.savez_compressed(file, *maps, label=label.model_dump_json())
        return file.getvalue()


@dataclass(frozen=True)
class Windows:
    maps: Array
    """float16 (windows, planes, 75, 768)."""
    labels: list[Label]
    sample: Array
    """Which presentation each window is from."""

    @property
    def attack(self) -> Array:
        return np.array([label.is_attack for label in self.labels], bool)

    @property
    def person(self) -> Array:
        return np.array([label.person for label in self.labels])

    def __add__(self, other: "Windows") -> "Windows":
        samples = np.concatenate([self.sample, other.sample + self.sample.max(initial=-1) + 1])
        return Windows(np.concatenate([self.maps, other.maps]), self.labels + other.labels, samples)

    def select(self, chosen: Array) -> "Windows":
        return Windows(self.maps[chosen], list(itertools.compress(self.labels, chosen)), self.sample[chosen])


def extract(samples: Sequence[Sample], specs: Sequence[MaskSpec], cache: Path, copies: int = 0) -> Iterator[Windows]:
    """The windows of all samples under each preprocessing in turn. One with no 75 usable frames gives none."""
    work = Extraction(tuple(specs), copies)
    paths = cached_map(work, samples, sample_keys(samples, work), cache, "features")
    for number, spec in enumerate(specs):
        maps, labels, owners = [], [], []
        for owner, path in enumerate(paths):
            with np.load(path) as file:
                for window in file[f"arr_{number}"]:
                    maps.append(window)
                    labels.append(Label.model_validate_json(str(file["label"])))
                    owners.append(owner)
        stacked = np.array(maps, np.float16).reshape(-1, len(spec.planes), WINDOW_FRAMES, BINS)
        yield Windows(stacked, labels, np.array(owners, int))
