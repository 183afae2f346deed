"""What people wear on their faces. Each is a layer over the subject, with its own colour, shape and motion."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from facegate.simulator import skin
from facegate.simulator.head import grid_mm
from facegate.simulator.skin import X, Y
from facegate.simulator.subjects import Subject
from facegate_models.frame import Array

# Gloss, shininess and scatter.
HAIR, CLOTH, ACETATE, DARK_GLASS = (0.01, 6, 0), (0.005, 4, 0), (0.08, 60, 0), (0.12, 150, 0)
MASK_COLORS = np.array([[150, 195, 225], [225, 228, 230], [150, 205, 190], [40, 40, 45]])
EDGE_MM = 7.0  # a layer rises over this width, since the renderer would show the wall through a step


def wear(subject: Subject, seed: int) -> Subject:
    """Puts on the person's traits, from the skin outwards. Each has its own generator."""
    for number, (trait, put_on) in enumerate(LAYERS.items()):
        if trait in subject.person.traits:
            subject = put_on(subject, np.random.default_rng([seed, 5, number]))
    return subject


def _cells(subject: Subject, texels: Array) -> Array:
    size = subject.solid.shape[::-1]
    return cv2.resize(texels.astype(np.float32), size, interpolation=cv2.INTER_AREA).clip(0, 1)


def _painted(subject: Subject, cover: Array, albedo: Array, finish: tuple[float, float, float]) -> Subject:
    """Hides the skin, and so its pulse, where `cover` is 1."""
    hidden = _cells(subject, cover)
    return replace(
        subject,
        albedos=[skin.mix(under, albedo, cover) for under in subject.albedos],
        finish=skin.mix(subject.finish, np.array(finish), hidden),
        alive=subject.alive * (1 - hidden),
    )


def _shaped(subject: Subject, cover: Array, z_mm: Array, motions_mm: Array) -> Subject:
    """Gives the covered part that depth and motion. At its edge it meets the skin."""
    inside = ((_cells(subject, cover) > 0.5) | ~subject.solid).astype(np.uint8)
    share = (cv2.distanceTransform(inside, cv2.DIST_L2, 5) * subject.person.surface.step_mm / EDGE_MM).clip(0, 1)
    points = subject.points_mm.copy()
    points[..., 2] += share * (z_mm - points[..., 2])
    motions = subject.motions_mm + share[..., None, None] * (motions_mm - subject.motions_mm)
    return replace(subject, points_mm=points, motions_mm=motions)


def _taut(subject: Subject, z_mm: Array) -> Array:
    """A membrane stretched over the shape: it rests on what sticks out, and bridges the hollows."""
    step_mm = subject.person.surface.step_mm
    for sigma_mm in [5.0] * 30 + [2.5] * 8:
        z_mm = np.minimum(z_mm, cv2.GaussianBlur(z_mm, (0, 0), sigma_mm / step_mm))
    return cv2.GaussianBlur(z_mm, (0, 0), 2 / step_mm)


def _beard(subject: Subject, rng: np.random.Generator) -> Subject:
    """A full beard and moustache, which go wherever the skin goes."""
    marks, strands = subject.person.surface.landmarks_mm, skin.noise(rng, 1.3, 5) + 0.6 * skin.noise(rng, 3.5, 8)
    cheek_line = marks[33, 1] + 2 - np.maximum(np.abs(X) - 20, 0) ** 2 / rng.uniform(70, 130)
    neck_line = marks[8, 1] + rng.uniform(10, 22) - X**2 / 130
    ragged = Y + 1.5 * strands
    cover = ((ragged - cheek_line) / 5).clip(0, 1) * ((neck_line - ragged) / 5).clip(0, 1)
    cover *= (np.abs(X) < marks[16, 0] - 2) * (1 - skin.patch(marks[48:60], 1.0))
    grey = rng.random() < 0.2
    hair = skin.linear(np.full(3, rng.uniform(120, 180)) if grey else np.array([1, 0.8, 0.65]) * rng.uniform(35, 95))
    subject = _painted(subject, cover, hair * np.exp(0.4 * strands)[..., None], HAIR)
    return _shaped(subject, cover, subject.points_mm[..., 2] - rng.uniform(3, 7), subject.motions_mm)


def _medical_mask(subject: Subject, rng: np.random.Generator) -> Subject:
    """Pleated, from the bridge of the nose to under the chin. The jaw drags its lower part along."""
    surface = subject.person.surface
    marks, half_width = surface.landmarks_mm, surface.landmarks_mm[14, 0] - rng.uniform(4, 9)
    top = rng.uniform(11, 18) + 12 * (1 - np.exp(-((X / 28) ** 2)))
    bottom = marks[8, 1] + 14 - X**2 / 150
    margin_mm = np.minimum(np.minimum(Y - top, bottom - Y), half_width - np.abs(X))
    cover = margin_mm.clip(0, 1)
    pleats = ((Y - X**2 / 600) / rng.uniform(14, 18)) % 1
    shade = np.where(margin_mm < 4, 1.1, 0.75 + 0.3 * pleats**0.5) * (1 + 0.02 * skin.noise(rng, 2))
    loops = [[(side * half_width, y), (side * 95, y - rise)] for side in (-1, 1) for y, rise in ((26, 22), (80, 30))]
    elastic = np.max([skin.patch(np.array(loop), 0.4, 2) for loop in loops], axis=0)
    subject = _painted(subject, elastic, skin.linear(220), CLOTH)
    subject = _painted(subject, cover, skin.linear(rng.choice(MASK_COLORS)) * shade[..., None], CLOTH)
    z_mm = _taut(subject, subject.points_mm[..., 2]) - 3 - _cells(subject, pleats)
    motions = subject.motions_mm.reshape(*z_mm.shape, -1)
    dragged = cv2.GaussianBlur(motions, (0, 0), 14 / surface.step_mm).reshape(subject.motions_mm.shape)
    return _shaped(subject, cover, z_mm, 0.7 * dragged)


def _veil(subject: Subject, rng: np.random.Generator) -> Subject:
    """Hangs in folds from the nose and cheeks to a point under the chin, clear of the jaw."""
    surface = subject.person.surface
    top_mm, hem_mm = rng.uniform(18, 24), surface.landmarks_mm[8, 1] + rng.uniform(22, 32)
    cover = (Y - top_mm - 8 * (1 - np.exp(-((X / 30) ** 2)))).clip(0, 1) * (hem_mm - X**2 / 75 - Y).clip(0, 1)
    cover *= np.abs(X) < surface.landmarks_mm[15, 0]
    folds = skin.noise(rng, 11, 150) * ((Y - top_mm) / 90).clip(0, 1)
    color = skin.linear(rng.uniform(40, 170) + rng.uniform(0, 45, 3))
    subject = _painted(subject, cover, color * (1 + 0.1 * folds + 0.04 * skin.noise(rng, 1.5))[..., None], CLOTH)

    _, y = grid_mm(surface.step_mm)
    below, slope = y > top_mm, 0.15 * y
    hung = np.minimum.accumulate(np.where(below, subject.points_mm[..., 2] - slope, np.inf), axis=0) + slope
    z_mm = _taut(subject, np.where(below, hung, subject.points_mm[..., 2]).astype(np.float32))
    z_mm += cv2.resize(folds, z_mm.shape[::-1]) - 4
    return _shaped(subject, cover, z_mm, np.zeros_like(subject.motions_mm))


def _eyewear(subject: Subject, rng: np.random.Generator, height_mm: float) -> tuple[Array, Array, Array]:
    """The lenses, their frame, and a lamp's reflection in each lens."""
    centre_mm = float(subject.person.surface.landmarks_mm[42:48, 0].mean()) + 2
    across, down, power = np.abs(X) - centre_mm, Y - 3, rng.uniform(2.2, 4)
    outside_mm = height_mm * (
        (np.abs(across / (centre_mm - 8)) ** power + np.abs(down / height_mm) ** power) ** (1 / power) - 1
    )
    thickness_mm = rng.uniform(1.2, 3.2)
    lenses = skin.blur(outside_mm < 0, 0.4)
    bridge_and_arms = (np.abs(Y + 4) < 0.5 + thickness_mm / 2) & (np.abs(X) < 80)
    frame = skin.blur((outside_mm >= 0) & ((outside_mm < thickness_mm) | bridge_and_arms), 0.4)
    x_mm, y_mm = rng.choice([-1, 1]) * rng.uniform(6, 14), rng.uniform(-9, 7)
    glare = np.exp(-((((across * np.sign(X) - x_mm) / rng.uniform(3, 7)) ** 2 + ((down - y_mm) / 3.5) ** 2) ** 2))
    return lenses, frame, glare * lenses


def _losing_depth(subject: Subject, where: Array) -> Subject:
    lost = _cells(subject, where)
    return replace(subject, lost_depth=lost if subject.lost_depth is None else np.maximum(lost, subject.lost_depth))


def _spectacles(subject: Subject, rng: np.random.Generator) -> Subject:
    """The depth camera sees the eyes through the lenses, but nothing in the glare or on parts of the frame."""
    lenses, frame, glare = _eyewear(subject, rng, rng.uniform(14, 19))
    subject = replace(subject, albedos=[albedo * (1 - 0.1 * lenses[..., None]) for albedo in subject.albedos])
    subject = _painted(subject, glare * rng.uniform(0.3, 0.9), np.array([0.8, 0.9, 0.95]), ACETATE)
    subject = _painted(subject, frame, skin.linear(rng.uniform(20, 60) * np.array([rng.uniform(1, 2), 1, 1])), ACETATE)
    rigid = _cells(subject, 2 * skin.blur(frame, 1.0))
    points = subject.points_mm - rigid[..., None] * np.array([0, 0, 3], np.float32)
    subject = replace(subject, points_mm=points, motions_mm=subject.motions_mm * (1 - rigid[..., None, None]))
    return _losing_depth(subject, 3 * skin.blur(glare, 2) + 2 * skin.blur(frame, 1) * (skin.noise(rng, 14) > 0.3))


def _sunglasses(subject: Subject, rng: np.random.Generator) -> Subject:
    """Dark lenses that bridge the eye sockets, and swallow much of the depth camera's light."""
    lenses, frame, glare = _eyewear(subject, rng, rng.uniform(19, 23))
    tint = skin.linear(rng.uniform(14, 34, 3)) * (1 + (Y / 40).clip(-0.5, 0.5))[..., None]
    subject = _painted(subject, lenses, tint + 0.25 * glare[..., None], DARK_GLASS)
    subject = _painted(subject, frame, skin.linear(np.full(3, rng.uniform(15, 60))), ACETATE)
    z_mm = _taut(subject, subject.points_mm[..., 2]) - 5
    subject = _shaped(subject, lenses + frame, z_mm, np.zeros_like(subject.motions_mm))
    return _losing_depth(subject, lenses * (skin.noise(rng, 12) > rng.uniform(-1, 1)))


LAYERS: dict[str, Callable[[Subject, np.random.Generator], Subject]] = {
    "beard": _beard,
    "medical_mask": _medical_mask,
    "veil": _veil,
    "spectacles": _spectacles,
    "sunglasses": _sunglasses,
}
