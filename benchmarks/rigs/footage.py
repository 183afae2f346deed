"""Real footage made into test presentations: longer, or with the face frozen into a shell."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from facegate.simulator.clips import with_landmarks
from facegate_models.face import landmarks as marks
from facegate_models.frame import Array, Frame
from facegate_models.geometry.fits import apply, compose, invert, similarity_2d


def back_and_forth(frames: Sequence[Frame], count: int, fps: float, step: int = 1) -> Iterator[Frame]:
    """Plays to the end and back again until there are `count` frames, at `step` times the speed."""
    order = itertools.cycle([*frames, *frames[-2:0:-1]])
    for index, frame in enumerate(itertools.islice(order, 0, count * step, step)):
        yield replace(frame, time_s=index / fps)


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


def _filled(frame: Frame, outlines: list[Array], margin_px: float) -> Array:
    mask = np.zeros(frame.color.shape[:2], np.uint8)
    polygons = [np.rint(outline).astype(np.int32) for outline in outlines]
    cv2.polylines(cv2.fillPoly(mask, polygons, 1), polygons, True, 1, max(1, round(2 * margin_px)))
    return cv2.blur(mask.astype(np.float32), (3, 3))
