"""Simulated people as a scanner and a kiosk would capture them, with real devices' faults."""

import itertools
from dataclasses import replace

import cv2
import numpy as np

from facegate.scans.canonical import correction, landmarks_mm
from facegate.scans.drawing import frontal_view
from facegate.scans.scan import Scan
from facegate.simulator import skin
from facegate.simulator.people import Person
from facegate.simulator.render import Light
from facegate.simulator.scene import Scene
from facegate_models.engine import Engine
from facegate_models.face.networks import FaceNetworks
from facegate_models.face.passport import BestFrames
from facegate_models.face.stream import FaceStream
from facegate_models.frame import Array
from facegate_models.geometry.fits import UNMOVED, Pose
from facegate_models.geometry.surfaces import normals, smoothed
from facegate_models.morph.face import STEP_MM, Face3D, grid_mm
from facegate_models.morph.fusion import FaceFusion

TISSUE_MM = 22  # the width of the swellings by which a face differs from day to day


def field(rng: np.random.Generator, shape: tuple[int, ...], cells: float) -> Array:
    """A smooth random picture of about unit deviation, with features `cells` wide."""
    coarse = rng.standard_normal((int(shape[0] / cells) + 2, int(shape[1] / cells) + 2, *shape[2:]), np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


class Scanner:
    """Scans one person again and again: each time in another light, pose and expression, with other noise."""

    def __init__(self, person: Person, networks: FaceNetworks) -> None:
        self._person, self._networks = person, networks
        solid = person.surface.solid
        cells = np.arange(solid.size).reshape(solid.shape)
        squares = np.stack([cells[:-1, :-1], cells[:-1, 1:], cells[1:, 1:], cells[1:, :-1]], axis=-1).reshape(-1, 4)
        self._triangles = squares[solid.ravel()[squares].all(axis=1)][:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)
        self._uv = ((np.argwhere(cells >= 0) + 0.5) / solid.shape)[:, ::-1]
        self._texture, self._pose = _encoded(person.albedo), UNMOVED
        if seen := correction(*self._seen(UNMOVED, 0), networks):
            self._pose = seen.pose

    def scan(self, rng: np.random.Generator) -> Face3D | None:
        """None in the rare case that the face network sees no face."""
        turn = cv2.Rodrigues(rng.normal(0, 0.025, 3))[0]
        pose = self._pose.then(Pose.of(rng.normal(1, 0.015), turn, rng.normal(0, 0.7, 3)))
        expression = np.abs(rng.normal(0, (0.02, 0.12, 0.05, 0.12)))
        surface = self._person.surface
        tissue_mm = field(rng, (*surface.solid.shape, 3), TISSUE_MM / surface.step_mm) * rng.uniform(0.05, 0.35)
        texture, z_mm = self._seen(pose, expression @ surface.motions_mm + tissue_mm)
        color = _encoded(_lit(skin.linear(texture), z_mm, rng))
        color = cv2.add(color, field(rng, color.shape, 1) * rng.uniform(0, 2), dtype=cv2.CV_8U)
        z_mm = smoothed(z_mm, rng.uniform(0.4, 1.4)) + rng.uniform(0.02, 0.15) * field(
            rng, z_mm.shape, rng.uniform(1, 4)
        )
        marks = landmarks_mm(color, z_mm, self._networks)
        return None if marks is None else Face3D(color, z_mm, marks)

    def _seen(self, pose: Pose, motion_mm: Array | float) -> tuple[Array, Array]:
        points_mm = (self._person.surface.points_mm + motion_mm).reshape(-1, 3)
        color, z_mm = frontal_view(Scan(points_mm, None, self._triangles, self._texture, self._uv), pose, STEP_MM)
        assert color is not None
        return color, z_mm


def _encoded(light: Array) -> Array:
    color: Array = cv2.convertScaleAbs(np.sqrt(light.clip(0)), alpha=255)
    return color


def _lit(albedo: Array, z_mm: Array, rng: np.random.Generator) -> Array:
    """From a studio's even light to one lamp, with a highlight and a tint."""
    lamp = np.array([rng.normal(0, 0.4), rng.normal(-0.2, 0.3), -1], np.float32)
    tint = (rng.uniform(0.5, 1.1) * np.exp(rng.normal(0, 0.08, 3))).astype(np.float32)
    _, diffuse, gloss = Light(lamp / np.linalg.norm(lamp), rng.uniform(0.3, 1), tint).on(
        normals(np.nan_to_num(z_mm, nan=90), STEP_MM), rng.uniform(10, 60), np.eye(3)
    )
    gloss *= rng.exponential(0.025) * (1 + 0.3 * field(rng, z_mm.shape, 1.3))
    light: Array = (albedo * diffuse[..., None] + gloss[..., None]) * tint
    return light


def as_cloud(face: Face3D, points: int, rng: np.random.Generator) -> Scan:
    """About that many points at random places on the face, as a scanner's cloud has them."""
    rows, columns = face.z_mm.shape
    x, y = (rng.uniform(0, side - 1, (points // 200, 200)).astype(np.float32) for side in (columns, rows))
    xyz = cv2.remap(face.points_mm(), x, y, cv2.INTER_LINEAR)
    known = np.isfinite(xyz[..., 2])
    return Scan(xyz[known], None if face.color is None else cv2.remap(face.color, x, y, cv2.INTER_CUBIC)[known])


def at_kiosk(person: Person, seed: int, frames: int, every: int) -> Face3D | None:
    """The fused face of a presentation in which the mesh runs on one frame in `every`."""
    stream, best = FaceStream(Engine()), BestFrames()
    for frame in itertools.islice(Scene("bona_fide", person, seed).frames(frames), 0, None, every):
        stream.reset()
        if tracked := stream.update(frame):
            best.add(replace(tracked, confirmed=True))
    return FaceFusion((one.frame, one.face.landmarks) for one in best.frames).result()


def with_fixed_errors(face: Face3D, rng: np.random.Generator) -> Face3D:
    """The errors of real depth that no averaging removes and the simulator lacks: gain, blur, ripple and holes."""
    z_mm, severity = face.z_mm, rng.uniform(0, 1 if rng.random() < 0.75 else 2)
    z_mm = smoothed(z_mm, (0.5 + 3 * min(severity, 1) * rng.random()) / face.step_mm) * rng.normal(1, 0.05 * severity)
    for width_mm, size_mm in ((45, 0.9), (18, 0.4), (7, 0.4)):
        z_mm = z_mm + size_mm * severity * rng.random() * field(rng, z_mm.shape, width_mm / face.step_mm)
    if severity > 1:  # a distant time-of-flight camera, whose grain gives it away
        z_mm = z_mm + 0.6 * severity * field(rng, z_mm.shape, 3 / face.step_mm)
    x, y = grid_mm(face.step_mm).transpose(2, 0, 1)
    eyes = np.exp(-(((np.abs(x) - 32) / 14) ** 2) - (y / 7) ** 2)  # lids close, and eyeballs return little light
    z_mm = z_mm + rng.normal(0, 1.5 * severity) * eyes
    z_mm[field(rng, z_mm.shape, 15 / face.step_mm) > rng.uniform(1.3, 5)] = np.nan
    return replace(face, z_mm=z_mm.astype(np.float32))


def restyled(face: Face3D, seed: int) -> Face3D:
    """Another skin on the same face: rougher or smoother, freckled, stubbled, deep-eyed. The same seed, the same skin.

    Without it, a detector learns that only faces as smooth as its few training people can be morphs.
    """
    assert face.color is not None
    rng, shape = np.random.default_rng(seed), face.z_mm.shape
    log = cv2.LUT(face.color, np.log(np.arange(256, dtype=np.float32) + 8))
    fine = log - cv2.GaussianBlur(log, (0, 0), rng.uniform(1, 4))
    hair = cv2.transform(fine, np.full((1, 3), 1 / 3))
    darker = -hair * (np.exp(rng.normal(0.1, 0.25) + 0.25 * field(rng, shape, 30)) - 1).clip(-0.5, 1.5)
    darker += rng.exponential(0.03) * field(rng, shape, rng.uniform(12, 40))
    x, y = grid_mm().transpose(2, 0, 1)
    if rng.random() < 0.35:
        darker += rng.uniform(0, 0.05) * field(rng, shape, rng.uniform(1.2, 3))
        darker += rng.uniform(0, 0.2) * np.maximum(field(rng, shape, rng.uniform(1.5, 3)) - rng.uniform(1, 2.2), 0)
    if rng.random() < 0.2:
        beard = (y - 48 + x**2 / 200 + 6 * field(rng, shape, 15)).clip(0, 8) / 8
        beard *= (np.hypot(x / 27, (y - face.landmarks_mm[14, 1]) / 11) - 1).clip(0, 0.2) * 5
        darker += rng.uniform(0.05, 0.3) * beard * np.maximum(field(rng, shape, rng.uniform(1.2, 2.2)) + 0.3, 0)
    if rng.random() < 0.35:
        darker += rng.uniform(0, 0.6) * np.exp(-(((np.abs(x) - 29) / 18) ** 2) - ((y + 3) / rng.uniform(7, 14)) ** 2)
    log -= darker[..., None] * np.array([rng.uniform(0.7, 1), 1, rng.uniform(1, 1.25)], np.float32)
    return replace(face, color=cv2.convertScaleAbs(np.maximum(cv2.exp(log) - 8, 1)))


def worn(color: Array, rng: np.random.Generator) -> Array:
    """What other cameras, scanners and programs do to a texture. None of it makes a morph or unmakes one."""
    size = color.shape[1::-1]
    if rng.random() < 0.65:
        color = _mottled(color, rng)
    if rng.random() < 0.3:
        shrink = rng.uniform(0.4, 0.95)
        small = cv2.resize(color, None, fx=shrink, fy=shrink, interpolation=int(rng.choice([1, 3])))
        color = cv2.resize(_compressed(small, rng), size, interpolation=int(rng.choice([1, 2])))
    if rng.random() < 0.5:
        color = cv2.GaussianBlur(color, (0, 0), rng.uniform(0.3, 0.8) if rng.random() < 0.8 else rng.uniform(0.8, 1.6))
    if rng.random() < 0.1:
        color = cv2.bilateralFilter(color, 5, rng.uniform(5, 30), 2)
    if rng.random() < 0.2:
        amount = rng.uniform(0.2, 1.2)
        color = cv2.addWeighted(color, 1 + amount, cv2.GaussianBlur(color, (0, 0), rng.uniform(0.7, 3)), -amount, 0)
    saturation = 0 if rng.random() < 0.05 else rng.uniform(0.6, 1.4)
    mixing = (saturation * np.eye(3) + (1 - saturation) / 3) * np.exp(rng.normal(0, 0.07, (3, 1)))
    haze = rng.uniform(0, 0.15) * (rng.random() < 0.3)
    curve = 255 * rng.uniform(0.55, 1.05) * (haze + (1 - haze) * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.25)))
    color = cv2.LUT(cv2.transform(color, mixing), curve.clip(0, 255).astype(np.uint8))
    if rng.random() < 0.35:
        grain = field(rng, (*color.shape[:2], int(rng.choice([1, 3]))), rng.uniform(1, 2)).reshape(*color.shape[:2], -1)
        color = cv2.add(color, np.broadcast_to(grain * rng.uniform(0.3, 3), color.shape), dtype=cv2.CV_8U)
    return _compressed(color, rng)


def _mottled(color: Array, rng: np.random.Generator) -> Array:
    """Blotches and harsh light, as in textures stitched from several cameras. They must not prove a face sound."""
    size, gain = color.shape[1::-1], np.ones(color.shape, np.float32)
    for cells in (rng.uniform(1.5, 3), rng.uniform(3, 7), rng.uniform(7, 18)):
        coarse = rng.standard_normal((int(size[1] / cells) + 2, int(size[0] / cells) + 2, 4), np.float32)
        blotches = coarse[..., :1] + rng.uniform(0, 0.5) * coarse[..., 1:]
        if rng.random() < 0.4:
            blotches = np.sign(coarse[..., :1]) * np.maximum(np.abs(blotches) - 1, 0) * 2.5
        gain += cv2.resize(blotches * rng.uniform(0, 0.02 + 0.003 * cells), size, interpolation=cv2.INTER_CUBIC)
    harsh = rng.uniform(-0.3, 0.9)
    around = cv2.blur(color, (int(rng.integers(3, 10)) * 2 + 1,) * 2)
    return cv2.multiply(cv2.addWeighted(color, 1 + harsh, around, -harsh, 0), gain, dtype=cv2.CV_8U)


def _compressed(color: Array, rng: np.random.Generator) -> Array:
    if rng.random() > 0.2:
        return color
    decoded = cv2.imdecode(cv2.imencode(".jpg", color, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 98))])[1], 1)
    assert decoded is not None
    return decoded
