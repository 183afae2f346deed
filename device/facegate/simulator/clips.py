"""Gives depth to real colour footage."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from facegate.simulator.camera import DepthSensor
from facegate_models.engine import Engine
from facegate_models.face import landmarks as marks
from facegate_models.face.networks import Square, face_networks
from facegate_models.face.views import mesh_triangles
from facegate_models.frame import Array, Frame
from facegate_models.geometry.projection import rasterize

DepthShape = Literal["face", "flat", "cylinder"]
CYLINDER_RADIUS_M = 0.1
WALL_BEHIND_M = 1.0


def with_landmarks(frames: Iterable[Frame]) -> Iterator[tuple[Frame, Array | None]]:
    networks, landmarks = face_networks(Engine()), None
    for frame in frames:
        if landmarks is not None:
            landmarks = networks.mesh(frame.color, Square.around(landmarks))
        if landmarks is None:
            landmarks = networks.find(frame.color)
        yield frame, landmarks


def give_depth(frames: Iterable[Frame], shape: DepthShape = "face", seed: int = 0) -> Iterator[Frame]:
    """Depth as a sensor would report it, of the face's own landmarks or of a print of it, with a 63 mm eye distance."""
    sensor = None
    for frame, landmarks in with_landmarks(frames):
        size, focal = frame.color.shape[:2], frame.intrinsics.fx
        sensor = sensor or DepthSensor(np.random.default_rng(seed), frame.intrinsics)
        if landmarks is None:
            yield replace(frame, depth_m=np.zeros(size, np.float32))
            continue
        metres_a_pixel = marks.EYE_DISTANCE_MM / 1000 / marks.eye_distance(landmarks)
        eyes = marks.eye_centres(landmarks).mean(axis=0)
        if shape == "face":
            raster = rasterize(landmarks, mesh_triangles(), size)
            relief_m = raster.interpolate((landmarks[:, 2] - eyes[2]) * metres_a_pixel, WALL_BEHIND_M)
        else:
            across_m = np.broadcast_to((np.arange(size[1]) - eyes[0]) * metres_a_pixel, size)
            bend_m = CYLINDER_RADIUS_M - np.sqrt(np.maximum(CYLINDER_RADIUS_M**2 - across_m**2, 0))
            relief_m = bend_m * (shape == "cylinder")
        yield replace(frame, depth_m=sensor.measure((focal * metres_a_pixel + relief_m).astype(np.float32)))
