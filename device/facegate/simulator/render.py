"""Draws a subject: a coarse z-buffer says which point each pixel shows, and the texture is then sampled finely."""

import zlib
from dataclasses import dataclass

import cv2
import numpy as np

from facegate.simulator import skin
from facegate.simulator.head import JAW, LEFT_MM
from facegate.simulator.people import Person
from facegate.simulator.subjects import Subject, normals
from facegate_models.frame import Array, Intrinsics
from facegate_models.geometry.projection import z_buffer

BUFFER_CELL_MM = 1.9  # wider than the grid's step, so that stretched skin leaves no gaps
MOUTH_ROWS = 36
SCATTER_RGB = np.array([0.30, 0.13, 0.09], np.float32)
PULSE_RGB = np.array([0.33, 0.77, 0.53], np.float32) / 0.77  # blood's signature (de Haan and van Leest, 2014)
PULSE_UNEVENNESS = 0.3  # deviation of the log of the pulse's size, between places 30 mm apart
PULSE_UNDER_GLOSS = 1.1  # makes up for the highlight, which has no pulse
SECOND_LAMP_SHARE = (0.0, 0.8)  # against the first lamp and the room's own light together
SECOND_LAMP_TINT = (0.25, 0.1)  # deviations of its log colour: warm or cool, and green or pink


@dataclass(frozen=True)
class Lamp:
    """A second lamp, of another colour. As the head turns, its share of the light changes the skin's colour."""

    direction: Array
    color: Array
    """Against the first lamp's."""

    @classmethod
    def draw(cls, rng: np.random.Generator, tint: float = 1.0) -> "Lamp":
        """`tint` multiplies its difference in colour."""
        direction = np.array([rng.uniform(-1.5, 1.5), rng.uniform(-1.8, 0.3), -1], np.float32)
        warmth, green = tint * rng.normal(0, SECOND_LAMP_TINT)
        color = rng.uniform(*SECOND_LAMP_SHARE) * np.exp([warmth, green, -warmth])
        return cls(direction / np.linalg.norm(direction), color.astype(np.float32))

    def on(self, normals: Array, rotation: Array) -> Array:
        """How squarely a surface faces it."""
        facing: Array = np.maximum(cv2.transform(normals, (self.direction @ rotation)[None]), 0)
        return facing

    @property
    def balance(self) -> Array:
        """The camera's gains, which give a frontal surface the colour that it would have without this lamp."""
        gains: Array = 1 / (1 - self.direction[2] * self.color)
        return gains


UNLIT = Lamp(np.array([0, 0, -1], np.float32), np.zeros(3, np.float32))


@dataclass(frozen=True)
class Light:
    direction: Array
    """Towards the lamp, in camera coordinates."""
    ambient: float
    color: Array
    """The lamp's colour times the camera's white balance and exposure."""

    @classmethod
    def draw(cls, rng: np.random.Generator, albedo: Array) -> "Light":
        direction = np.array([rng.uniform(-0.9, 0.9), rng.uniform(-0.9, 0.2), -1], np.float32)
        warmth = rng.normal(0, 0.15)
        cast = np.exp([warmth, rng.normal(0, 0.04), -warmth])
        # Automatic exposure makes up for only part of a dark face.
        exposure = rng.uniform(0.55, 1.05) * (0.4 / np.median(albedo[skin.spot(38, 35, 12, 12) > 0.5, 1])) ** 0.35
        return cls(direction / np.linalg.norm(direction), rng.uniform(0.25, 0.65), (cast * exposure).astype("f4"))

    def on(self, normals: Array, shininess: Array | float, rotation: Array) -> tuple[Array, Array, Array]:
        """For a surface turned by `rotation`: how squarely it faces the lamp, its diffuse light, and its highlight."""
        half = self.direction + np.array([0, 0, -1], np.float32)
        lamp, half = self.direction @ rotation, half / np.linalg.norm(half) @ rotation
        facing = cv2.transform(normals, lamp[None])
        diffuse = self.ambient + (1.1 - self.ambient) * np.maximum(facing, 0)
        return facing, diffuse, np.exp(shininess * (cv2.transform(normals, half[None]) - 1))


def perfusion(person: Person) -> Array:
    """The pulse's size over the person's grid: uneven, about 1 on brow and cheeks, and 0 on hair and spectacles."""
    rng = np.random.default_rng(zlib.crc32(person.name.encode()))
    cheeks = skin.spot(38, 35, 16, 14) > 0.5
    measured = cheeks | (skin.spot(0, -42, 36, 12) > 0.5)
    tone = np.median(person.albedo[cheeks], axis=0)
    unlike_skin = np.linalg.norm(np.log((person.albedo + 1e-3) / (tone + 1e-3)), axis=2)
    scalp = (np.hypot(skin.X / 74, (skin.Y - 10) / 95) > 1) & (skin.Y < 15)
    size = np.exp(PULSE_UNEVENNESS * skin.noise(rng, 30)) * np.clip(2 - unlike_skin / 0.6, 0, 1) * ~scalp
    size *= PULSE_UNDER_GLOSS / size[measured].mean()
    cells: Array = cv2.resize(size.astype(np.float32), person.surface.solid.shape[::-1], interpolation=cv2.INTER_AREA)
    return cells


class Renderer:
    def __init__(
        self, subject: Subject, intrinsics: Intrinsics, light: Light, distance_m: float, lamp: Lamp = UNLIT
    ) -> None:
        self._subject, self._intrinsics, self._light = subject, intrinsics, light
        self._lamp = UNLIT if subject.glows else lamp
        self._step_mm = subject.person.surface.step_mm
        self._pixel_mm = distance_m * 1000 / intrinsics.fx

        def with_mouth(cells: Array) -> Array:
            return np.concatenate([cells, np.zeros_like(cells[:MOUTH_ROWS])])

        mouth_points, mouth_solid, mouth_albedo = self._inside_of_mouth()
        solid = np.concatenate([subject.solid, mouth_solid])
        self._points = np.concatenate([subject.points_mm, mouth_points])[solid].T.astype(np.float32).copy()
        self._motions = with_mouth(subject.motions_mm)[solid].transpose(1, 2, 0).reshape(-1, self._points.size).copy()
        self._cells = np.array(np.nonzero(solid)[::-1], np.float32)

        z_mm = subject.points_mm[..., 2]
        self._normals = np.concatenate([normals(z_mm, self._step_mm), np.tile([0, 0, -1], (*mouth_solid.shape, 1))])
        self._normals = self._normals.astype(np.float32)
        hollow = np.clip(z_mm - cv2.GaussianBlur(z_mm, (0, 0), 6 / self._step_mm), 0, 12)
        self._open_sky = 1 - with_mouth(hollow) / 20
        self._gloss, self._shininess, self._scatter = with_mouth(subject.finish).transpose(2, 0, 1).copy()
        self._alive = with_mouth(subject.alive * perfusion(subject.person))
        self._textures = [
            (np.sqrt(skin.blur(np.concatenate([albedo, mouth_albedo]), 0.35 * self._pixel_mm).clip(0, 1)) * 255)
            for albedo in subject.albedos
        ]

    def _inside_of_mouth(self) -> tuple[Array, Array, Array]:
        """Teeth and darkness behind the lips, as extra rows under the subject's grid."""
        subject, step = self._subject, self._step_mm
        columns = subject.solid.shape[1]
        lips = subject.person.surface.landmarks_mm[62]
        x, below = np.meshgrid(LEFT_MM + (np.arange(columns) + 0.5) * step, np.arange(MOUTH_ROWS) * step - 6)
        z = lips[2] + 12 + 0.025 * x**2 + 0.9 * np.maximum(below - 4, 0)
        points = np.stack([x, lips[1] + below, z], axis=-1)
        if subject.glows:
            centre = subject.points_mm[:, columns // 2]
            points[..., :2] *= np.ptp(centre[:, 1]) / (len(centre) - 1) / step
            points[..., 2] = 1
        solid = (np.abs(x) < 27) & (np.abs(subject.motions_mm[:, :, JAW]).max() > 0)
        teeth = (below < 4) * np.exp(-((x / 20) ** 2)) * (0.85 + 0.15 * np.cos(x * 0.8))
        albedo = skin.mix(np.array([0.035, 0.008, 0.01]), np.array([0.5, 0.45, 0.36]), teeth)
        return points, solid, cv2.resize(albedo, (skin.SHAPE[1], round(MOUTH_ROWS * step / skin.TEXEL_MM)))

    def _shade(self, rotation: Array, pulse: float, brightness: float) -> Array:
        """For each cell, the light that multiplies the albedo (RGB), and the highlight that is added to it."""
        light = self._light
        if self._subject.glows:
            diffuse, through, highlight = np.ones_like(self._gloss), self._scatter, self._gloss
        else:
            facing, diffuse, highlight = light.on(self._normals, self._shininess, rotation)
            diffuse, highlight = self._open_sky * diffuse, self._gloss * highlight
            through = self._scatter * np.maximum(1 - np.abs(facing), 0) * (1 - light.ambient)
        second, gains = self._open_sky * self._lamp.on(self._normals, rotation), light.color * self._lamp.balance
        channels = [
            ((diffuse + tint * second) * (1 + (pulse * blood) * self._alive) + scatter * through) * (brightness * gain)
            for scatter, blood, tint, gain in zip(SCATTER_RGB, PULSE_RGB, self._lamp.color, gains, strict=True)
        ]
        shade: Array = cv2.merge([*channels, highlight * (brightness * float(light.color[1]) * 255**2)])
        return shade

    def draw(
        self, pose: tuple[Array, Array], expression: Array, blink: int, pulse: float, brightness: float
    ) -> tuple[tuple[slice, slice], Array, Array, Array] | None:
        """The arguments of `Camera.shoot`, or None if the subject is out of view."""
        rotation, position = pose
        camera = self._intrinsics
        x, y, z = rotation @ (self._points + (expression @ self._motions).reshape(3, -1)) + position[:, None]
        x, y = x / z * camera.fx + np.float32(camera.cx), y / z * camera.fy + np.float32(camera.cy)
        left, right = max(int(x.min()) - 6, 0), min(int(x.max()) + 4, camera.width)
        top, bottom = max(int(y.min()) - 3, 0), min(int(y.max()) + 4, camera.height)
        size = (right - left, bottom - top)
        if min(size) < 8:
            return None
        x, y = x - left, y - top

        coarse = [max(2, round(side * float(position[2]) / camera.fx / BUFFER_CELL_MM)) for side in size]
        shrink_x, shrink_y = coarse[0] / size[0], coarse[1] / size[1]
        index = z_buffer((x + 0.5) * shrink_x - 0.5, (y + 0.5) * shrink_y - 0.5, z, (coarse[1], coarse[0]))
        ranks = index.astype(np.float32)
        gaps = (index < 0) & (cv2.morphologyEx(ranks, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)) >= 0)
        index[gaps] = cv2.dilate(ranks, np.ones((3, 3), np.uint8))[gaps]

        # Near its winning point, a pixel's place on the grid differs from its place in the picture by a constant.
        cells_a_pixel = float(position[2]) / camera.fx / self._step_mm
        offsets = [self._cells[0][index] - x[index] * cells_a_pixel, self._cells[1][index] - y[index] * cells_a_pixel]
        u, v, depth_mm = (
            cv2.resize(image, size, interpolation=cv2.INTER_NEAREST_EXACT)
            for image in (*offsets, z[index] * (index >= 0))
        )
        u += np.arange(size[0], dtype=np.float32) * cells_a_pixel
        v += np.arange(size[1], dtype=np.float32)[:, None] * cells_a_pixel

        texels = self._step_mm / skin.TEXEL_MM
        albedo = cv2.remap(self._textures[blink], (u + 0.5) * texels - 0.5, (v + 0.5) * texels - 0.5, cv2.INTER_LINEAR)
        light = cv2.remap(self._shade(rotation, pulse, brightness), u, v, cv2.INTER_LINEAR)
        highlight = cv2.cvtColor(cv2.extractChannel(light, 3), cv2.COLOR_GRAY2RGB)
        color = cv2.convertScaleAbs(cv2.sqrt(albedo * albedo * cv2.cvtColor(light, cv2.COLOR_RGBA2RGB) + highlight))
        depth_m = depth_mm * np.float32(0.001 * self._subject.returns_depth)
        if self._subject.lost_depth is not None:
            depth_m *= cv2.remap(self._subject.lost_depth, u, v, cv2.INTER_NEAREST) < 0.5
        return (slice(top, bottom), slice(left, right)), color, depth_m, (depth_mm > 0).view(np.uint8)
