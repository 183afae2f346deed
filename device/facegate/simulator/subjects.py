"""What stands before the camera: a person, or an artefact made from that person."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from facegate.simulator import KINDS, skin
from facegate.simulator.head import JAW, grid_mm
from facegate.simulator.people import Person
from facegate_models.frame import Array

BLINK_STAGES = (0.5, 1.0)
FULL_JAW_RAD = 0.25


@dataclass(frozen=True)
class Material:
    """Each field is the range that one specimen is drawn from."""

    gloss: tuple[float, float]
    shininess: tuple[float, float]
    scatter: tuple[float, float]
    """Light that travels under the surface and comes out red in the shadows."""
    smoothing_mm: tuple[float, float] = (0.0, 0.0)
    """Detail that the making loses."""
    mottling: tuple[float, float] = (1.0, 1.0)
    """How much of the skin's uneven colour is copied."""

    def finish(self, rng: np.random.Generator) -> Array:
        """Gloss, shininess and scatter."""
        return np.array([rng.uniform(*span) for span in (self.gloss, self.shininess, self.scatter)], np.float32)

    def copy_of(self, albedo: Array, rng: np.random.Generator) -> Array:
        """The face's albedo as this material reproduces it. Eyes, brows and lips are painted on and stay."""
        tone = np.median(albedo[skin.spot(38, 35, 12, 12) > 0.5], axis=0)
        albedo = skin.blur(albedo, rng.uniform(*self.smoothing_mm))
        unlike_skin = np.linalg.norm(np.log((albedo + 1e-3) / (tone + 1e-3)), axis=2)
        plain = (1 - rng.uniform(*self.mottling)) * np.clip(2 - unlike_skin / 0.4, 0, 1)
        return skin.mix(albedo, tone, plain)


SKIN = Material(gloss=(0.01, 0.09), shininess=(8, 30), scatter=(0.5, 1.0))
PAPER = Material(gloss=(0.0, 0.1), shininess=(20, 200), scatter=(0, 0), smoothing_mm=(0.3, 0.7), mottling=(0.7, 1))
MASK_MATERIALS = {
    "resin": Material((0.0, 0.06), (5, 25), (0.0, 0.2), smoothing_mm=(0.7, 1.6), mottling=(0.4, 0.9)),
    "plastic": Material((0.08, 0.3), (30, 120), (0.0, 0.2), smoothing_mm=(0.3, 0.8), mottling=(0.0, 0.2)),
    "latex": Material((0.04, 0.2), (15, 70), (0.0, 0.3), smoothing_mm=(0.4, 1.2), mottling=(0.0, 0.4)),
    "silicone": Material((0.02, 0.15), (12, 60), (0.2, 0.7), smoothing_mm=(0.4, 1.0), mottling=(0.2, 0.7)),
    "gelatine": Material((0.05, 0.2), (20, 50), (0.7, 1.3), smoothing_mm=(0.8, 1.5), mottling=(0.1, 0.5)),
}


@dataclass(frozen=True)
class Subject:
    """Maps over the person's grid."""

    person: Person
    solid: Array
    points_mm: Array
    motions_mm: Array
    albedos: list[Array]
    """With the eyes open, then at each of BLINK_STAGES."""
    finish: Array
    """Gloss, shininess and scatter."""
    alive: Array
    """1 where living skin shows, and so a pulse."""
    glows: bool = False
    """A screen: it gives off light and, if `returns_depth` is false, swallows the depth camera's."""
    returns_depth: bool = True
    lost_depth: Array | None = None
    """1 where the depth camera gets nothing back, as from glare on a lens."""


def make_subject(kind: str, person: Person, rng: np.random.Generator) -> Subject:
    live = living(person, rng)
    if kind == "bona_fide":
        return live
    if not KINDS[kind]:
        return _picture(kind, live, rng)
    material = MASK_MATERIALS[rng.choice(KINDS[kind])]
    everywhere = np.ones_like(live.solid)
    if kind == "mannequin":
        return _covered(live, everywhere, material, 0, rng)
    x, y = grid_mm(person.surface.step_mm)
    marks = person.surface.landmarks_mm
    cover = ~_holes(person, rng, mouth=kind != "hinged_jaw") & (y < marks[8, 1] + 8)
    if kind == "upper_half_mask":
        cover &= y < marks[33, 1] + rng.uniform(-8, 3)
    mask = _covered(live, cover, material, rng.uniform(2, 6), rng)
    motions = mask.motions_mm
    if kind in ("flexible_mask", "gelatine_mask"):
        spread = cv2.GaussianBlur(live.motions_mm.reshape(*cover.shape, -1), (0, 0), 1.5).reshape(motions.shape)
        across_lips = np.linalg.norm((spread - live.motions_mm)[:, :, JAW], axis=-1) > 2
        follows = np.where(across_lips[..., None, None], live.motions_mm, spread)
        motions[cover] = rng.uniform(0.3, 0.8) * follows[cover]
    elif kind == "pushed_mask":
        motions[cover, JAW] = rng.uniform([-4, 4, -4], [4, 16, 0])
    elif kind == "hinged_jaw":
        width = rng.choice([rng.uniform(24, 34), 100])  # a ventriloquist's chin, or the whole jaw
        jaw = cover & (y > marks[62, 1] + 1 - rng.uniform(0, 0.4) * np.maximum(np.abs(x) - 25, 0)) & (np.abs(x) < width)
        hinge = np.array([0, rng.uniform(15, 50), rng.uniform(60, 95)])
        motions[jaw, JAW] = np.cross([FULL_JAW_RAD, 0, 0], mask.points_mm[jaw] - hinge)
    return mask


def living(person: Person, rng: np.random.Generator) -> Subject:
    surface = person.surface
    albedos = [person.albedo, *(skin.close_eyes(person.albedo, surface, stage) for stage in BLINK_STAGES)]
    finish = np.tile(SKIN.finish(rng), (*surface.solid.shape, 1))
    oiliness = 1 + 0.25 * skin.noise(rng, 2.5) + 0.25 * skin.noise(rng, 25)
    finish[..., 0] *= cv2.resize(oiliness.clip(0.2), surface.solid.shape[::-1])
    alive = np.ones(surface.solid.shape, np.float32)
    return Subject(person, surface.solid, surface.points_mm, surface.motions_mm, albedos, finish, alive)


def _holes(person: Person, rng: np.random.Generator, *, mouth: bool = True, nose: bool = False) -> Array:
    x, y = grid_mm(person.surface.step_mm)
    marks = person.surface.landmarks_mm
    holes = np.zeros_like(person.surface.solid)
    for outline, cut in [(marks[36:42], True), (marks[42:48], True), (marks[48:60], mouth), (marks[28:36], nose)]:
        low, high = outline[:, :2].min(axis=0), outline[:, :2].max(axis=0)
        centre, radius = (low + high) / 2, (high - low) / 2 + rng.uniform(1, 5)
        holes |= cut & (np.hypot((x - centre[0]) / radius[0], (y - centre[1]) / radius[1]) < 1)
    return holes


def _covered(live: Subject, cover: Array, material: Material, thickness_mm: float, rng: np.random.Generator) -> Subject:
    """A still shell over part of the face. The rest goes on blinking and talking."""
    shell, seen = material.copy_of(live.albedos[0], rng), skin.texels(cover)
    rim_shadow = 1 - 0.5 * np.clip(2 * skin.blur(seen, 1.5) * (1 - seen), 0, 1)[..., None]
    return replace(
        live,
        points_mm=live.points_mm - cover[..., None] * np.array([0, 0, thickness_mm], np.float32),
        motions_mm=live.motions_mm * ~cover[..., None, None],
        albedos=[skin.mix(albedo * rim_shadow, shell, seen) for albedo in live.albedos],
        finish=np.where(cover[..., None], material.finish(rng), live.finish),
        alive=(~cover).astype(np.float32),
    )


def normals(z_mm: Array, step_mm: float) -> Array:
    down, right = np.gradient(z_mm, step_mm)
    normal: Array = np.stack([right, down, -np.ones_like(z_mm)], axis=-1)
    normal /= np.linalg.norm(normal, axis=-1, keepdims=True)
    return normal


def _picture(kind: str, live: Subject, rng: np.random.Generator) -> Subject:
    """A portrait, with the light that it was taken in, on paper or on a screen."""
    surface = live.person.surface
    x, y = grid_mm(surface.step_mm)
    lit = 0.45 + 0.6 * (normals(surface.z_mm, surface.step_mm) @ [rng.uniform(-0.5, 0.5), -0.3, -0.9]).clip(0)
    backdrop = skin.linear(rng.uniform(150, 240) + rng.uniform(-15, 15, 3))
    portraits = [skin.mix(backdrop, a * skin.texels(lit)[..., None], skin.texels(live.solid)) for a in live.albedos]

    sheet = np.zeros_like(surface.z_mm)
    if kind == "bent_print" or (kind == "cut_out" and rng.random() < 0.7):
        along = x * np.cos(turn := rng.normal(0, 0.15)) + y * np.sin(turn)
        sheet += along**2 / (2 * rng.uniform(90, 400)) + 0.3 * cv2.resize(skin.noise(rng, 60), sheet.shape[::-1])
    points = live.points_mm * np.array([1, 1, 0], np.float32) * (1 if kind == "cut_out" else rng.uniform(0.7, 1.2))
    points[..., 2] = sheet
    whole = np.ones_like(live.solid)
    if kind == "screen":
        motions = live.motions_mm * np.array([1, 1, 0], np.float32)
        points[..., 2] += 0.01 * surface.z_mm  # only so that the chin hides the neck
        finish = np.zeros_like(live.finish)
        return Subject(live.person, whole, points, motions, portraits, finish, live.alive, True, rng.random() < 0.7)

    cover = ~_holes(live.person, rng, nose=rng.random() < 0.5) if kind == "cut_out" else whole
    if kind == "cut_out":
        points[..., 2] += np.percentile((surface.z_mm - sheet)[cover & live.solid], 0.5)
        cover = cover & live.solid & (y < surface.landmarks_mm[rng.choice([8, 8, 33]), 1] + 5)
    paper = _covered(replace(live, albedos=portraits), cover, PAPER, 0, rng)
    solid = live.solid if kind == "cut_out" else whole
    return replace(paper, solid=solid, points_mm=np.where(cover[..., None], points, live.points_mm))


def half_on(before: Subject, after: Subject, fraction: float) -> Subject:
    """`after` pulled down over `before`, by that fraction of the head's height."""

    def join(old: Array, new: Array) -> Array:
        rows = round(fraction * len(old))
        return np.concatenate([new[:rows], old[rows:]])

    maps = ("solid", "points_mm", "motions_mm", "finish", "alive")
    solid, points, motions, finish, alive = (join(getattr(before, name), getattr(after, name)) for name in maps)
    albedos = [join(old, new) for old, new in zip(before.albedos, after.albedos, strict=True)]
    return Subject(after.person, solid, points, motions, albedos, finish, alive)
