"""Paints a head's albedo, procedurally or from a photograph. Textures are linear RGB over `grid_mm(TEXEL_MM)`."""

import cv2
import numpy as np

from facegate.simulator.head import Surface, grid_mm, to_cells
from facegate_models.frame import Array

TEXEL_MM = 0.625
X, Y = grid_mm(TEXEL_MM)
SHAPE = (Y.size, X.size)
GAMMA = 2.0  # near enough to sRGB, and a square root is quick
TONE_GROUPS = ["I", "II", "III", "IV", "V", "VI"]
TONES = np.array([[236, 196, 176], [224, 176, 148], [200, 150, 118], [168, 118, 84], [124, 82, 56], [80, 54, 42]])
"""Typical sRGB of the six Fitzpatrick groups."""


def linear(color: Array | float) -> Array:
    light: Array = (np.asarray(color, np.float32) / 255) ** GAMMA
    return light


def blur(image: Array, sigma_mm: float) -> Array:
    return cv2.GaussianBlur(image.astype(np.float32), (0, 0), sigma_mm / TEXEL_MM)


def noise(rng: np.random.Generator, width_mm: float, height_mm: float | None = None) -> Array:
    """A smooth random field of about unit deviation, with features of the given size."""
    cells = (int(SHAPE[0] * TEXEL_MM / (height_mm or width_mm)) + 2, int(SHAPE[1] * TEXEL_MM / width_mm) + 2)
    return cv2.resize(rng.standard_normal(cells, np.float32), SHAPE[::-1], interpolation=cv2.INTER_CUBIC)


def patch(outline_mm: Array, soft_mm: float, width_mm: float | None = None) -> Array:
    """A filled polygon or, given a width, a stroke along it: 0 to 1."""
    mask = np.zeros(SHAPE, np.uint8)
    points = [np.rint(to_cells(outline_mm[:, :2], TEXEL_MM) * 8).astype(np.int32)]
    if width_mm is None:
        cv2.fillPoly(mask, points, 255, cv2.LINE_AA, shift=3)
    else:
        cv2.polylines(mask, points, False, 255, max(1, round(width_mm / TEXEL_MM)), cv2.LINE_AA, shift=3)
    return blur(mask, soft_mm) / 255


def spot(x_mm: float, y_mm: float, width_mm: float, height_mm: float) -> Array:
    """A soft blob, and its mirror image."""
    blob: Array = np.exp(-(((np.abs(X) - abs(x_mm)) / width_mm) ** 2)) * np.exp(-(((Y - y_mm) / height_mm) ** 2))
    return blob.astype(np.float32)


def mix(under: Array, over: Array, cover: Array) -> Array:
    mixed: Array = under + (over - under) * np.clip(cover, 0, 1)[..., None]
    return mixed.astype(np.float32)


def texels(cells: Array) -> Array:
    return cv2.resize(cells.astype(np.float32), SHAPE[::-1])


def paint(surface: Surface, tone: Array, rng: np.random.Generator, *, bare: bool = False) -> Array:
    """A whole head of the given skin colour. `bare` leaves off the stubble and thin spectacles that some have."""
    marks = surface.landmarks_mm
    hair = linear(np.array([1, 0.78, 0.6]) * rng.uniform(30, 60 + 160 * tone[1]) if rng.random() < 0.85 else 150)
    albedo = _skin(marks, tone, rng)
    albedo = mix(albedo, tone * rng.uniform([0.7, 0.42, 0.5], [0.9, 0.62, 0.7]), patch(marks[48:60], 0.9))
    albedo = mix(albedo, tone * 0.2, patch(marks[[48, 61, 62, 63, 54]], 0.6, 1.0) * 0.8)
    albedo = mix(albedo, tone * 0.15, spot(9, marks[33, 1] - 2.5, 4, 2) * 0.9)
    albedo = _eyes(albedo, surface, tone, rng)

    strands = noise(rng, 1.0, 4)
    brows = sum(patch(marks[side] + (0, 2, 0), 1.3, rng.uniform(3, 6)) for side in (slice(17, 22), slice(22, 27)))
    albedo = mix(albedo, hair * 0.7, brows * (rng.uniform(0.6, 1) + 0.2 * strands))
    if rng.random() < 0.3:
        jaw = np.clip((Y - marks[33, 1] - 2 + np.abs(X) ** 2 / 160) / 12, 0, 1) * (marks[8, 1] + 10 > Y)
        stubble = rng.uniform(0.15, 0.8) * (1 + 0.35 * noise(rng, 1.2))
        albedo = mix(albedo, hair, jaw * (1 - patch(marks[48:60], 1.5)) * stubble * (not bare))
    if rng.random() < 0.2:
        rim = np.hypot((np.abs(X) - 32) / 25, (Y - 3) / 17)
        bridge = (np.abs(Y + 3) < 1) & (rim > 1) & (np.abs(X) < 72)
        albedo = mix(albedo, linear(rng.uniform(20, 110, 3)), blur((np.abs(rim - 1) < 0.05) | bridge, 0.4) * (not bare))
    hairline = np.hypot(X / rng.uniform(62, 74), np.minimum(Y - 10, 0) / rng.uniform(62, 95)) + 0.03 * strands
    return mix(albedo, hair * (1 + 0.25 * strands[..., None]).clip(0.3), (hairline - 1) * 14 * (Y < 15))


def _skin(marks: Array, tone: Array, rng: np.random.Generator) -> Array:
    """Skin's colour varies with two pigments: melanin, which darkens blue most, and blood, which darkens green."""
    unevenness = rng.uniform(0.5, 1.5)
    melanin = unevenness * (0.04 * noise(rng, 30) + 0.025 * noise(rng, 7) + 0.03 * noise(rng, 2.5))
    melanin += 0.04 * noise(rng, 1.0) + rng.uniform(0, 0.5) * np.maximum(noise(rng, 2) - 2, 0)
    melanin += rng.uniform(0.05, 0.35) * spot(28, 6, 16, 12)
    for wing, corner in ((31, 48), (35, 54)):
        side = np.sign(marks[corner, 0])
        fold = np.array([marks[wing] + (7 * side, -5, 0), marks[corner] + (6 * side, -8, 0)])
        melanin += rng.uniform(0.05, 0.3) * patch(fold, 1.8, 2.0)
    blood = unevenness * (0.04 * noise(rng, 22) + 0.03 * noise(rng, 6))
    blood += rng.uniform(0, 0.25) * spot(42, 36, 20, 18) + rng.uniform(0, 0.2) * spot(0, 32, 14, 14)
    absorbed = melanin[..., None] * np.array([0.8, 1, 1.25], "f4") + blood[..., None] * np.array([0.2, 1, 0.8], "f4")
    albedo: Array = tone * np.exp(-absorbed)
    return albedo


def _eyes(albedo: Array, surface: Surface, tone: Array, rng: np.random.Generator) -> Array:
    opening = blur(texels(surface.eyeball), 0.4)
    iris = linear(np.array([70, 45, 30]) if rng.random() > tone[1] else rng.uniform(70, 130, 3))
    eyes = np.full_like(albedo, rng.uniform(0.45, 0.65))
    for side in (slice(36, 42), slice(42, 48)):
        x, y, _ = surface.landmarks_mm[side].mean(axis=0)
        distance = np.hypot(X - x, Y - y + 0.7)
        eyes = mix(mix(eyes, iris, 6.3 - distance), np.float32(0.006) + 0 * iris, 2.8 - distance)
    lashes = np.roll(opening, -3, axis=0)
    return mix(mix(albedo, tone * 0.08, lashes * 0.85), eyes, opening)


def close_eyes(albedo: Array, surface: Surface, closed: float) -> Array:
    """Draws the upper lids `closed` of the way down."""
    for side in (slice(36, 42), slice(42, 48)):
        eye = surface.landmarks_mm[side]
        cover = np.clip(3 * patch(eye, 1.2), 0, 1)
        edge = eye[:, 1].min() + closed * np.ptp(eye[:, 1])
        column, row = to_cells(eye[:, :2].mean(axis=0) + np.array([0, 14]), TEXEL_MM).astype(int)
        lid = albedo[row - 3 : row + 3, column - 6 : column + 6].mean(axis=(0, 1)) * 0.8
        albedo = mix(albedo, lid, cover * (edge > Y))
        albedo = mix(albedo, lid * 0.15, cover * np.exp(-((Y - edge) ** 2)))
    return albedo


def from_photo(surface: Surface, photo: Array, photo_marks: Array, rng: np.random.Generator) -> Array:
    """Lays an RGB portrait over the head, by a thin-plate spline through their 68 landmarks."""
    used = np.r_[0:17:2, 17:60, 62]
    source, target = surface.landmarks_mm[used, :2].astype(np.float64), photo_marks[used, :2].copy()
    target[:9] += 0.06 * (photo_marks[30, :2] - target[:9])  # keeps the backdrop off the jaw

    def basis(points: Array) -> Array:
        squared = ((points[:, None] - source) ** 2).sum(axis=2) / 1e4
        return np.column_stack([squared * np.log(squared + 1e-12), np.ones(len(points)), points / 100])

    system = np.zeros((len(source) + 3,) * 2)
    system[:-3] = basis(source) + 2e-3 * np.eye(len(source), len(source) + 3)
    system[-3:, :-3] = system[:-3, -3:].T
    weights = np.linalg.solve(system, np.vstack([target, np.zeros((3, 2))]))
    coarse = np.stack(np.broadcast_arrays(*grid_mm(4 * TEXEL_MM)), axis=-1)
    where = texels((basis(coarse.reshape(-1, 2)) @ weights).reshape(coarse.shape))
    laid = linear(cv2.remap(photo, where[..., 0], where[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))

    tone = np.median(laid[spot(38, 35, 12, 12) > 0.5], axis=0)
    brow = np.array([[62, -45, 0], [35, -75, 0], [-35, -75, 0], [-62, -45, 0]])
    return mix(paint(surface, tone, rng), laid, 2 * patch(np.vstack([surface.landmarks_mm[:17], brow]), 3) - 0.6)
