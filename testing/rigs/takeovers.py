"""One person begins, something hides them, and another stands in their very place. With no other, each is honest."""

from dataclasses import replace

import cv2
import numpy as np

from facegate.simulator.clips import give_depth, with_landmarks
from facegate.simulator.people import Population
from facegate.simulator.scene import Scene
from facegate_models.face import landmarks as marks
from facegate_models.frame import Frame, Intrinsics
from rigs.footage import back_and_forth

COVERS = ["darkness", "blur", "glare", "hand", "gap"]
SIDE_PX, EYE_PX, FPS = 360, 64, 30
LENS = Intrinsics.nominal(SIDE_PX, SIDE_PX)


def on_the_mark(frames, seconds):
    """Real footage at 30 frames a second with made-up depth, moved so that everyone starts at one place and size."""
    frames = list(frames)
    landmarks = next(found for _, found in with_landmarks(frames) if found is not None)
    zoom = EYE_PX / marks.eye_distance(landmarks)
    shift = np.array([0.5, 0.45]) * SIDE_PX - zoom * marks.eye_centres(landmarks)[:, :2].mean(axis=0)

    def moved(frame):
        color = cv2.resize(frame.color, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        move = np.column_stack([np.eye(2), shift.round()])
        return Frame(cv2.warpAffine(color, move, (SIDE_PX,) * 2, borderMode=cv2.BORDER_REPLICATE), None, LENS, 0)

    fps, count = 1 / (frames[1].time_s - frames[0].time_s), round(seconds * FPS)
    played = list(back_and_forth(list(give_depth(map(moved, frames))), round(seconds * fps) + 1, fps))
    return [replace(played[int(index * fps / FPS)], time_s=index / FPS) for index in range(count)]


def simulated_pair(seed, seconds):
    """Two people in the same room and light, who make the same movements."""
    people = Population()
    return [Scene("bona_fide", people.person(seed + more), seed).frames(round(seconds * FPS)) for more in (0, 2**20)]


def _hidden(frame, cover, share, strength, face):
    """`share` rises from 0 to 1 and falls again. At a `strength` near 0, a frame is only just hidden."""
    color = np.float32(frame.color)
    if cover == "darkness":
        grain = np.random.default_rng(round(frame.time_s * FPS)).standard_normal(color.shape, np.float32)
        color = color * (0.25 * 0.12**strength) ** share + 1.5 * share * grain
    elif cover == "blur":
        color = cv2.GaussianBlur(color, (0, 0), 0.1 + share * (0.04 + 0.12 * strength) * marks.eye_distance(face))
    elif cover == "glare":
        color = color * (1 + share * (0.5 + 2 * strength)) + share * (60 + 120 * strength)
    else:
        eye_px, (x, y) = marks.eye_distance(face), face[marks.NOSE_BASE, :2]
        axes = eye_px * (0.7 + 0.8 * strength) * np.array([1, 1.5])
        oval = (int(x), int(y + (1 - share) * 4 * eye_px - 0.4 * eye_px)), axes.astype(int).tolist(), 0, 0, 360
        color = cv2.ellipse(color, *oval, (170, 125, 105), -1)
        near_m = float(frame.depth_m[frame.depth_m > 0].min()) - 0.03
        frame = replace(frame, depth_m=cv2.ellipse(frame.depth_m.copy(), *oval, [near_m], -1))
    return replace(frame, color=cv2.convertScaleAbs(np.maximum(color, 0)))


def takeover(first, second, cover, seed, at_s=1.0):
    """From `at_s` the cover lasts 0.3 to 1.3 s, and comes at once or gradually. The swap is in the middle of it."""
    rng = np.random.default_rng([seed, 24])
    lasts_s, strength, fade = rng.uniform(0.3, 1.3), rng.random(), rng.choice([1e-3, 0.2, 0.45])
    face = None
    for index, pair in enumerate(zip(first, second, strict=True) if second else ((one, one) for one in first)):
        face = next(with_landmarks(pair[:1]))[1] if face is None else face
        frame = pair[int((phase := (index / FPS - at_s) / lasts_s) > 0.5)]
        if not 0 < phase < 1:
            yield frame
        elif cover != "gap":
            yield _hidden(frame, cover, min(min(phase, 1 - phase) / fade, 1), strength, face)
