"""Simulated people as scans, and those as the files that real programs write."""

import io
from functools import cache

import cv2
import numpy as np
import trimesh
from PIL import Image

from facegate.scans.scan import Scan
from facegate.simulator.people import Population

CODES = {"float": "f4", "double": "f8", "uchar": "u1", "ushort": "u2", "int": "i4", "uint": "u4"}


@cache
def person(seed):
    return Population().person(seed)


@cache
def mesh(seed, stride=2):
    """Textured, in millimetres, y up and facing +z."""
    surface, albedo = person(seed).surface, person(seed).albedo
    solid, points = surface.solid[::stride, ::stride], surface.points_mm[::stride, ::stride] * (1, -1, -1)
    index = np.cumsum(solid).reshape(solid.shape) - 1
    corners = [np.s_[:-1, :-1], np.s_[1:, :-1], np.s_[1:, 1:], np.s_[:-1, 1:]]
    whole = np.all([solid[corner] for corner in corners], axis=0)
    quads = np.stack([index[corner][whole] for corner in corners], axis=1)
    uv = (np.argwhere(solid)[:, ::-1] * stride + 0.5) / surface.solid.shape[::-1]
    texture = (np.sqrt(albedo.clip(0, 1)) * 255).astype(np.uint8)
    return Scan(points[solid], None, quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3), texture, uv)


def cloud(seed, points=60_000):
    return mesh(seed).thinned(points)


def painted(seed):
    """A mesh with a colour at each vertex."""
    scan = mesh(seed, 1)
    colors = Scan(scan.points, None, None, scan.texture, scan.uv).thinned(len(scan.points)).colors
    return Scan(scan.points, colors, scan.triangles)


def ply(form, *elements, comments=()):
    """Each element is (name, [(type, property)], rows). A list's type is (length type, value type)."""
    header, body = ["ply", f"format {form} 1.0", *(f"comment {comment}" for comment in comments)], []
    order = ">" if "big" in form else "<"
    for name, properties, rows in elements:
        header.append(f"element {name} {len(rows)}")
        header += [
            f"property {kind if isinstance(kind, str) else 'list ' + ' '.join(kind)} {p}" for kind, p in properties
        ]
        for row in rows:
            cells = []
            for (kind, _), value in zip(properties, row, strict=True):
                cells += (
                    [(kind, value)]
                    if isinstance(kind, str)
                    else [(kind[0], len(value)), *((kind[1], v) for v in value)]
                )
            typed = [np.array(value, order + CODES[kind]) for kind, value in cells]
            body.append(
                (" ".join(map(str, typed)) + "\n").encode() if form == "ascii" else b"".join(c.tobytes() for c in typed)
            )
    return "\n".join([*header, "end_header\n"]).encode() + b"".join(body)


def obj(scan, library=None, materials=("skin",)):
    lines = [f"mtllib {library}"] if library else []
    shades = np.zeros((len(scan.points), 0)) if scan.colors is None else scan.colors / 255
    lines += ["v " + " ".join(f"{value:.6f}" for value in row) for row in np.hstack([scan.points, shades])]
    if scan.uv is not None:
        lines += [f"vt {u:.6f} {1 - v:.6f}" for u, v in scan.uv]
    if scan.triangles is not None:
        for material, part in zip(materials, np.array_split(scan.triangles + 1, len(materials)), strict=True):
            lines += [f"usemtl {material}"] * bool(library)
            lines += ["f " + " ".join(f"{i}" if scan.uv is None else f"{i}/{i}" for i in row) for row in part]
    return "\n".join(lines) + "\n"


def png(texture):
    return cv2.imencode(".png", texture[..., ::-1])[1].tobytes()


def glb(scan, matrix=None):
    """With a matrix, the points are stored moved, under a node that moves them back, as Blender does."""
    matrix = np.eye(4) if matrix is None else matrix
    points = trimesh.transform_points(scan.points, np.linalg.inv(matrix))
    if scan.triangles is None:
        geometry = trimesh.PointCloud(points, scan.colors)
    else:
        geometry = trimesh.Trimesh(points, scan.triangles, vertex_colors=scan.colors, process=False)
    if scan.texture is not None:
        image = Image.open(io.BytesIO(png(scan.texture)))
        geometry.visual = trimesh.visual.TextureVisuals(scan.uv * (1, -1) + (0, 1), image=image)
    scene = trimesh.Scene()
    scene.add_geometry(geometry, transform=matrix)
    return scene.export(file_type="glb")
