"""Things of about a head's size and shape that are no faces."""

import cv2
import numpy as np

from facegate.scans.scan import Scan

ROWS, COLUMNS = 96, 128
OBJECTS = ("egg", "pepper", "helmet", "potato", "vase")
TONES = np.array([(225, 180, 155), (200, 40, 30), (150, 105, 75), (230, 190, 50), (70, 130, 60), (215, 215, 210)])


def thing(kind, seed, colored=True):
    """A closed mesh. Each seed gives other proportions, dents and stains."""
    rng = np.random.default_rng([OBJECTS.index(kind), seed])
    down, around = np.meshgrid(np.linspace(0, np.pi, ROWS), np.linspace(-np.pi, np.pi, COLUMNS), indexing="ij")
    ball = np.dstack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)])

    def patch(towards, width):
        return np.exp(-(((ball - np.divide(towards, np.linalg.norm(towards))) / width) ** 2).sum(axis=2))

    def waves(count, frequency):
        return np.cos(ball @ rng.normal(0, frequency, (3, count)) + rng.uniform(0, 7, count)).sum(axis=2) / count**0.5

    dark = np.zeros_like(down)
    if kind == "egg":
        radius = 1 - rng.uniform(0, 0.12) * np.sin(2 * down) * np.sin(down) + rng.uniform(0, 0.008) * waves(20, 6)
    elif kind == "pepper":
        lobes = np.abs(np.cos(rng.integers(3, 6) / 2 * (around + np.pi) + 0.25 * waves(6, 1.5))) ** 0.6
        radius = 1 + rng.uniform(0.1, 0.3) * lobes * np.sin(down) ** 0.5 + 0.12 * np.sin(2 * down) ** 2
        radius += 0.03 * waves(12, 3) - 0.4 * patch((0, 1, 0), 0.4) - 0.25 * patch((0, -1, 0), 0.3)
        radius += 0.7 * (dark := patch((0.03, 1, 0), 0.1))
    elif kind == "helmet":
        height, opening = rng.uniform(1.2, 1.6), rng.uniform(0.12, 0.35)
        dark = np.exp(-((((down - height) / opening) ** 2 + (around / rng.uniform(0.7, 1.2)) ** 2) ** 3))
        radius = 1 + rng.uniform(-0.2, 0.04) * dark + rng.uniform(0, 0.3) * patch((0, -0.7, 1), rng.uniform(0.25, 0.6))
        radius += rng.uniform(0, 0.1) * np.exp(-((ball[..., 0] / 0.12) ** 2)) + 0.01 * waves(20, 7)
        radius += rng.uniform(0, 0.25) * np.exp(-(((down - height + opening) / 0.08) ** 2) - (around / 1.1) ** 4)
        radius += rng.uniform(0, 0.15) * (patch((1, -0.2, 0), 0.3) + patch((-1, -0.2, 0), 0.3))
    elif kind == "potato":
        dark = sum(patch(rng.normal(size=3), rng.uniform(0.08, 0.25)) for _ in range(rng.integers(4, 20)))
        radius = 1 + rng.uniform(0.04, 0.12) * waves(16, rng.uniform(2, 5)) - 0.08 * dark
    else:
        radius = 1 + sum(rng.normal(0, 0.12) * np.cos(turns * down) * np.sin(down) for turns in range(2, 8))
    points = ball * radius[..., None] * (80, rng.uniform(90, 120), rng.uniform(75, 100))
    shade = (1 - 0.8 * dark.clip(0, 1)) * (1 + 0.1 * waves(20, 5)) * (1 + radius - cv2.blur(radius, (9, 9))) ** 4
    colors = (shade[..., None] * rng.choice(TONES)).clip(0, 255).astype(np.uint8).reshape(-1, 3)
    corner = np.arange(ROWS * COLUMNS).reshape(ROWS, COLUMNS)[:-1, :-1].reshape(-1, 1, 1)
    triangles = (corner + np.array([[0, COLUMNS, COLUMNS + 1], [0, COLUMNS + 1, 1]])).reshape(-1, 3)
    return Scan(points.reshape(-1, 3), colors if colored else None, triangles)
