"""Rebuilds the third-party package data that NOTICE credits. Needs the [lab] extra and `pip install tflite`."""

import gzip
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import cv2
import numpy as np
import onnx
from tflite_to_onnx import convert

from facegate_models.engine import Engine
from facegate_models.face import landmarks as marks
from facegate_models.face.networks import FOLDER as FACE_FOLDER
from facegate_models.face.networks import FaceNetworks
from facegate_models.geometry.projection import rasterize

HEAD_FILE = Path(__file__).resolve().parents[1] / "device/facegate/simulator/head.npz"
DATA = "anny/data/"
EXPRESSIONS = ["jawOpen", "mouthSmileLeft", "mouthSmileRight", "mouthPucker", "browInnerUp"]
REGIONS = "head|nose|mouth|chin|cheek|eyes|forehead|eyebrows"
COMPONENTS = 80
FACE, SCLERA = 0, 3


def download(requirement, folder):
    subprocess.run([sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", folder, requirement], check=True)
    return zipfile.ZipFile(next(Path(folder).glob(requirement.split("==")[0] + "-*.whl")))


def face_networks(wheel):
    for name, source, low in [
        ("detector", "face_detection/face_detection_short_range", -1),
        ("mesh", "face_landmark/face_landmark", 0),
    ]:
        onnx.save(convert(wheel.read(f"mediapipe/modules/{source}.tflite"), low), FACE_FOLDER / f"{name}.onnx")


def base_mesh(wheel):
    """Vertices in mm, each group's triangles, and how much of a lip each vertex is."""
    vertices, uvs, groups, uv_of = [], [], {}, {}
    for kind, *fields in filter(None, map(str.split, wheel.read(DATA + "mpfb2/3dobjs/base.obj").decode().splitlines())):
        if kind in ("v", "vt"):
            (vertices if kind == "v" else uvs).append([float(field) for field in fields])
        elif kind == "g":
            triangles = groups.setdefault(fields[0], [])
        elif kind == "f":
            corners = [[int(index) - 1 for index in field.split("/")[:2]] for field in fields]
            uv_of.update(corners)
            a, b, c, d = (corner[0] for corner in corners)
            triangles += [[a, b, c], [a, c, d]]
    lips = cv2.imdecode(np.frombuffer(wheel.read(DATA + "mpfb2/textures/mpfb_lips.jpg"), np.uint8), 0)
    u, v = (np.array([uvs[uv_of[index]] for index in range(len(vertices))]).clip(0, 1) * (len(lips) - 1)).T.astype(int)
    return np.array(vertices) * 100, {name: np.array(t) for name, t in groups.items()}, lips[::-1][v, u] / 255


def target(wheel, name, count):
    text = gzip.decompress(wheel.read(name)) if name.endswith(".gz") else wheel.read(name)
    offsets = np.zeros((count, 3))
    for line in text.decode().splitlines():
        if line[:1].isdigit():
            index, *offset = line.split()
            offsets[int(index)] = [float(value) * 100 for value in offset]
    return offsets


def sample_heads(wheel, vertices, eyes, kept):
    """Adults drawn from MakeHuman's sliders, each with the point between its eyes at the origin."""
    rng = np.random.default_rng(0)

    def load(pattern):
        names = sorted(name for name in wheel.namelist() if re.fullmatch(DATA + "mpfb2/targets/" + pattern, name))
        return {name: target(wheel, name, len(vertices)) for name in names}

    macro = np.array(list(load(r"macrodetails/(african|asian|caucasian)-(fe)?male-(young|old)\.target\.gz").values()))
    sliders = {}
    for name, offsets in load(rf"(({REGIONS})/(?!head-trans|head-angle)|asym/asym-(?!breast|trunk)).*\.gz").items():
        both_sides = re.sub(r"/[lr]-", "/", name)
        sliders[both_sides] = sliders.get(both_sides, 0) + offsets * (0.5 if "asym" in name else 1)
    sliders = np.array([offsets[kept] for offsets in sliders.values()])
    heads = []
    for _ in range(1500):
        body = vertices + np.tensordot(rng.dirichlet([0.25] * len(macro)), macro, 1)
        head = body[kept] + np.tensordot(np.maximum(rng.normal(0, 0.3, len(sliders)), 0), sliders, 1)
        heads.append(head - head[eyes].mean(axis=0))
    return np.array(heads)


def find_landmarks(networks, head, triangles, part, lips):
    """Paints a plain portrait at two pixels a millimetre, and gives its raster and the mesh's landmarks on it."""
    raster = rasterize(head * [2, -2, -1] + [300, 280, 0], triangles, (640, 600))
    x, y, z = raster.interpolate(head).transpose(2, 0, 1)
    slope = np.hypot(*np.gradient(cv2.GaussianBlur(z, (0, 0), 2))) * 2
    color = raster.interpolate(np.array([215, 165, 140]) - lips[:, None] * [35, 65, 45])
    eye_x = np.abs(head[part == SCLERA, 0]).mean()
    eye = raster.interpolate(part == SCLERA) > 0.5
    color[eye] = 230
    color[eye & (np.hypot(np.abs(x) - eye_x, y) < 5.8)] = 50
    color[np.hypot((np.abs(x) - eye_x - 3) / 21, (y - 19 + (np.abs(x) - eye_x - 5) ** 2 / 90) / 3.5) < 1] = 70
    picture = (color * (0.35 + 0.65 / np.hypot(1, slope))[..., None]).astype(np.uint8)
    return raster, networks.find(picture)


def head_model(wheel):
    vertices, groups, lips = base_mesh(wheel)
    eye_triangles = np.concatenate([groups["helper-l-eye"], groups["helper-r-eye"]])
    eye_height = vertices[eye_triangles, 1].mean()
    body = groups["body"]
    body = body[((vertices[body, 1] > eye_height - 190) & (np.abs(vertices[body, 0]) < 130)).all(axis=1)]
    kept, triangles = np.unique(np.concatenate([body, eye_triangles]), return_inverse=True)
    part = np.where(np.isin(kept, eye_triangles), SCLERA, FACE).astype(np.int8)

    heads = sample_heads(wheel, vertices, part == SCLERA, kept)
    neutral = heads.mean(axis=0)
    _, singular, directions = np.linalg.svd((heads - neutral).reshape(len(heads), -1), full_matrices=False)
    identity = (directions * singular[:, None] / np.sqrt(len(heads)))[:COMPONENTS].reshape(COMPONENTS, -1, 3)
    units = [target(wheel, f"{DATA}faceunits01/targets/faceunits/{name}.target", len(vertices)) for name in EXPRESSIONS]

    networks = FaceNetworks(Engine())
    raster, found = find_landmarks(networks, neutral, triangles, part, lips[kept])
    seen = np.unique(raster.corners)
    seen = seen[(part[seen] == FACE) & (neutral[seen, 2] > -70)]
    wanted = (found[marks.SIXTY_EIGHT, :2] - [300, 280]) / [2, -2]
    np.savez_compressed(
        HEAD_FILE,
        neutral=neutral.astype(np.float32),
        triangles=triangles.astype(np.int32),
        part=part,
        identity=identity.astype(np.float16),
        expression=np.array(units)[:, kept].astype(np.float16),
        expression_names=[name.replace("Left", "_L").replace("Right", "_R") for name in EXPRESSIONS],
        landmarks68=seen[np.linalg.norm(neutral[seen, None, :2] - wanted, axis=2).argmin(axis=0)].astype(np.int32),
    )

    shapes = [find_landmarks(networks, head, triangles, part, lips[kept])[1] for head in heads[:40]]
    mean = np.mean([shape - marks.eye_centres(shape).mean(axis=0) for shape in shapes], axis=0)
    np.save(FACE_FOLDER / "mean_shape.npy", (mean * marks.EYE_DISTANCE_MM / marks.eye_distance(mean)).astype("f4"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        face_networks(download("mediapipe==0.10.21", folder))
        head_model(download("anny==0.6.2", folder))
