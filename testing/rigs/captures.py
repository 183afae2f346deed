"""Real faces as a poor camera, poor light or a covering would show them."""

import cv2
import numpy as np

from facegate_models.face import landmarks as marks
from facegate_models.face.stream import FaceStream
from facegate_models.frame import Frame, Intrinsics

GATE_EYE_PX = 80


def gains(*rgb):
    return lambda color, *_: cv2.multiply(color, (*rgb, 0))


def saturation(share):
    def change(color, _):
        grey = cv2.cvtColor(cv2.cvtColor(color, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        return cv2.addWeighted(color, share, grey, 1 - share, 0)

    return change


def eyes_apart(eye_px):
    def change(color, landmarks):
        scale = eye_px / marks.eye_distance(landmarks)
        return cv2.resize(color, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

    return change


def noise(levels):
    def change(color, _):
        return np.clip(color + np.random.default_rng(0).normal(0, levels, color.shape), 0, 255).astype(np.uint8)

    return change


def blur(sigma_mm):
    def change(color, landmarks):
        return cv2.GaussianBlur(color, (0, 0), sigma_mm * marks.eye_distance(landmarks) / marks.EYE_DISTANCE_MM)

    return change


def jpeg(quality):
    return lambda color, _: cv2.imdecode(cv2.imencode(".jpg", color, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 1)


def denoised(color, _):
    return cv2.bilateralFilter(color, 9, 30, 5)


def sunglasses(color, landmarks):
    color, eye_px, eyes = color.copy(), marks.eye_distance(landmarks), marks.eye_centres(landmarks)[:, :2].astype(int)
    cv2.line(color, *eyes.tolist(), (20, 20, 20), round(eye_px / 14), cv2.LINE_AA)
    for eye in eyes.tolist():
        cv2.ellipse(color, eye, (round(0.43 * eye_px), round(0.33 * eye_px)), 0, 0, 360, (22, 20, 24), -1, cv2.LINE_AA)
    return color


def medical_mask(*rgb):
    def change(color, landmarks):
        outline = landmarks[[197, 346, 454, *marks.OVAL[9:28], 234, 117], :2].astype(np.int32)
        color = cv2.fillPoly(color.copy(), [outline], rgb, cv2.LINE_AA)
        for left, right in [(123, 352), (213, 433), (138, 367)]:
            pleat = landmarks[[left, right], :2].astype(int).tolist()
            cv2.line(color, *pleat, [0.85 * level for level in rgb], 2, cv2.LINE_AA)
        return color

    return change


POOR = {
    "grey": saturation(0),
    "washed out": saturation(0.5),
    "dim": gains(0.25, 0.25, 0.25),
    "overexposed": gains(1.7, 1.7, 1.7),
    "orange": gains(1.25, 0.95, 0.55),
    "blue": gains(0.7, 0.95, 1.4),
    "green": gains(0.75, 1.15, 0.8),
    "magenta": gains(1.15, 0.75, 1.15),
    "noisy": noise(14),
    "tiny": eyes_apart(38),
    "blurred": blur(1.6),
    "compressed": jpeg(15),
    "denoised": denoised,
    "sunglasses": sunglasses,
    "blue medical mask": medical_mask(150, 195, 220),
    "white medical mask": medical_mask(228, 228, 225),
    "black cloth mask": medical_mask(30, 30, 34),
}
"""Each takes a picture and its landmarks."""


def held_still(color, engine, count=75):
    """A picture as the tracked frames of someone who does not move, or none if it shows no face."""
    tracked = FaceStream(engine).update(Frame(color, None, Intrinsics.nominal(*color.shape[1::-1]), 0))
    return [tracked] * count if tracked else []


def poor_capture(color, name, engine):
    for change in (eyes_apart(GATE_EYE_PX), POOR[name]):
        color = change(color, held_still(color, engine)[0].face.landmarks)
    return held_still(color, engine)
