"""Real footage made into test presentations: longer, frozen into a shell, with or without a pulse."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from facegate.simulator.behaviour import HARMONIC, WAVE_RMS
from facegate.simulator.clips import with_landmarks
from facegate.simulator.render import PULSE_RGB
from facegate_models.face import landmarks as marks
from facegate_models.frame import Array, Frame, Intrinsics
from facegate_models.geometry.fits import apply, compose, invert, similarity_2d

TINT_BLUR_MM = 2.0  # the detail that a mask's paint lacks
SKIN_MARGIN_MM = 10.0  # skin goes on beyond the mesh, above all on the brow
DITHER_LEVELS = 1.0  # noise before rounding, without which a change of under one level would be lost


def back_and_forth(frames: Sequence[Frame], count: int, fps: float, step: int = 1) -> Iterator[Frame]:
    """Plays to the end and back again until there are `count` frames, at `step` times the speed."""
    order = itertools.cycle([*frames, *frames[-2:0:-1]])
    for index, frame in enumerate(itertools.islice(order, 0, count * step, step)):
        yield replace(frame, time_s=index / fps)


def at_size(frames: Iterable[Frame], size: tuple[int, int]) -> Iterator[Frame]:
    """Real footage scaled to the frame's height, and widened with its own edge."""
    for frame in frames:
        old, zoom = frame.intrinsics, size[1] / frame.intrinsics.height
        left = (size[0] - old.width * zoom) / 2
        move = np.array([[zoom, 0, left], [0, zoom, 0]])
        color = cv2.warpAffine(frame.color, move, size, borderMode=cv2.BORDER_REPLICATE)
        depth_m = cv2.warpAffine(frame.depth_m, move, size, flags=cv2.INTER_NEAREST)
        camera = Intrinsics(*size, old.fx * zoom, old.fy * zoom, old.cx * zoom + left, old.cy * zoom)
        yield Frame(color, depth_m, camera, frame.time_s)


def freeze_skin(frames: Iterable[Frame], *, hinged: bool = False, hole_mm: float = 3.0) -> Iterator[Frame]:
    """The first face as a shell that follows the head, with the real eyes and mouth moving in its holes.

    With `hinged`, the shell's jaw follows the real chin as one piece.
    """
    first: tuple[Array, Array] | None = None
    for frame, landmarks in with_landmarks(frames):
        if landmarks is None:
            yield frame
            continue
        shell, rest = first = first or (frame.color, landmarks[:, :2])
        pixels_a_mm = marks.eye_distance(landmarks) / marks.EYE_DISTANCE_MM
        head = similarity_2d(rest[marks.STEADY], landmarks[marks.STEADY])
        cover = _filled(frame, [rest[marks.OVAL]], 0)
        pieces = [(cover, head)]
        if hinged:
            drop = apply(invert(head), landmarks[marks.CHIN, :2]) - rest[marks.CHIN]
            jaw = cover * (np.arange(len(cover))[:, None] > rest[marks.LIPS, 1].mean())
            pieces.append((jaw, compose(head, np.column_stack([np.eye(2), drop]))))
        openings = [landmarks[outline, :2] for outline in (marks.LEFT_EYE, marks.RIGHT_EYE, marks.LIPS)]
        solid, color = 1 - _filled(frame, openings, hole_mm * pixels_a_mm), frame.color
        for piece, motion in pieces:
            moved, weight = (cv2.warpAffine(image, motion, color.shape[1::-1]) for image in (shell, piece))
            color = cv2.blendLinear(moved, color, weight * solid, 1 - weight * solid)
        yield replace(frame, color=color)


def make_bloodless(frames: Iterable[Frame], *, hole_mm: float | None = None, seed: int = 0) -> Iterator[Frame]:
    """A perfect flexible mask: the face keeps its motion and brightness, and its tints stay those of the first frame.

    With `hole_mm`, the eyes, the lips and that much skin around them stay as they were.
    """
    rng = np.random.default_rng(seed)
    first: tuple[Array, Array] | None = None
    for frame, landmarks in with_landmarks(frames):
        if landmarks is None:
            yield frame
            continue
        color, pixels_a_mm = frame.color.astype(np.float32), marks.eye_distance(landmarks) / marks.EYE_DISTANCE_MM
        if first is None:
            paint = cv2.GaussianBlur(color + 1, (0, 0), TINT_BLUR_MM * pixels_a_mm)
            first = paint / paint.mean(axis=2, keepdims=True), landmarks
        head = similarity_2d(first[1][marks.STEADY], landmarks[marks.STEADY])
        tints = cv2.warpAffine(first[0], head, color.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        cover = _skin(frame, landmarks)
        if hole_mm is not None:
            openings = [landmarks[outline, :2] for outline in (marks.LEFT_EYE, marks.RIGHT_EYE, marks.LIPS)]
            cover *= 1 - _filled(frame, openings, hole_mm * pixels_a_mm)
        painted = tints * cv2.transform(color, np.full((3, 3), 1 / 3))
        yield rounded(frame, cv2.blendLinear(painted, color, cover, 1 - cover), rng)


def give_pulse(frames: Iterable[Frame], bpm: float = 69, rms: float = 0.002, seed: int = 0) -> Iterator[Frame]:
    """Puts back the pulse that compression removed from a face. `rms` is a share of the green level."""
    rng = np.random.default_rng(seed)
    for frame, landmarks in with_landmarks(frames):
        if landmarks is None:
            yield frame
            continue
        cover, color = _skin(frame, landmarks), frame.color.astype(np.float32)
        flushed = cv2.transform(color, np.diag(1 + rms * beat(frame.time_s, bpm) * PULSE_RGB))
        yield rounded(frame, cv2.blendLinear(flushed, color, cover, 1 - cover), rng)


def dimmed(frames: Iterable[Frame], share: float = 1 / 3, noise_levels: float = 2.0) -> Iterator[Frame]:
    """Every level is multiplied by that share, and each channel of each pixel gets noise of its own."""
    rng = np.random.default_rng(0)
    for frame in frames:
        yield rounded(frame, frame.color * np.float32(share), rng, noise_levels)


def _skin(frame: Frame, landmarks: Array) -> Array:
    margin_px = SKIN_MARGIN_MM * marks.eye_distance(landmarks) / marks.EYE_DISTANCE_MM
    return _filled(frame, [cv2.convexHull(landmarks[:, :2].astype(np.float32))[:, 0]], margin_px)


def beat(time_s: float, bpm: float) -> float:
    """A pulse's wave, with an RMS of 1."""
    phase = 2 * np.pi * bpm / 60 * time_s
    return float(np.sin(phase) + HARMONIC * np.sin(2 * phase + 1)) / WAVE_RMS


def rounded(frame: Frame, color: Array, rng: np.random.Generator, noise_levels: float = DITHER_LEVELS) -> Frame:
    dither = (rng.random(color.shape, np.float32) - 0.5) * (12**0.5 * noise_levels)
    return replace(frame, color=cv2.add(color, dither, dtype=cv2.CV_8U))


def _filled(frame: Frame, outlines: list[Array], margin_px: float) -> Array:
    mask = np.zeros(frame.color.shape[:2], np.uint8)
    polygons = [np.rint(outline).astype(np.int32) for outline in outlines]
    cv2.polylines(cv2.fillPoly(mask, polygons, 1), polygons, True, 1, max(1, round(2 * margin_px)))
    return cv2.blur(mask.astype(np.float32), (3, 3))
