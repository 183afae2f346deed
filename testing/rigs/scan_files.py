"""Simulated people as scans, and those as the files that real programs write."""

import io
import json
import struct
import zlib
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import trimesh
from PIL import Image

from facegate.scans.drawing import frontal_view
from facegate.scans.ply import write_ply
from facegate.scans.scan import MAX_POINTS, Scan
from facegate.simulator.people import Population
from facegate_models.geometry.fits import Pose

CODES = {"float": "f4", "double": "f8", "uchar": "u1", "ushort": "u2", "int": "i4", "uint": "u4"}
GLTF_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}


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


def assert_looks_like(actual, expected):
    pose = Pose.of(1, np.diag([1, -1, -1]), np.zeros(3))
    (color, z), (expected_color, expected_z) = (frontal_view(scan, pose, 2.0) for scan in (actual, expected))
    assert np.nanmedian(np.abs(z - expected_z)) < 0.01 and (np.isnan(z) != np.isnan(expected_z)).mean() < 0.01
    assert (color is None) == (expected_color is None)
    assert color is None or (error := np.abs(color.astype(int) - expected_color).mean()) < 3, error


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


class Gltf:
    """Writes a GLB file piece by piece, for the layouts that trimesh does not write."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": [], "meshes": [], "nodes": []}
        self.json |= {"images": [], "textures": [], "materials": []}
        self.binary = bytearray()

    def _add(self, kind, **entry):
        self.json[kind].append(entry)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        start = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self._add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def accessor(self, values, **more):
        """Rows are padded to four bytes, as the format asks of vertex attributes."""
        if values.ndim == 1:
            kind, view = "SCALAR", self.view(values.tobytes())
        else:
            padded = np.pad(values, [(0, 0), (0, -values[0].nbytes % 4 // values.itemsize)])
            kind, view = f"VEC{values.shape[1]}", self.view(padded.tobytes(), byteStride=padded[0].nbytes)
        component = GLTF_COMPONENTS[values.dtype.name]
        return self._add("accessors", bufferView=view, componentType=component, count=len(values), type=kind, **more)

    def material(self, picture, **use):
        """The picture is encoded bytes, or a file's name."""
        where = {"uri": picture} if isinstance(picture, str) else {"bufferView": self.view(picture)}
        texture = self._add("textures", source=self._add("images", **where))
        return self._add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture, **use}})

    def primitive(self, scan, picture=None):
        primitive = {"attributes": {"POSITION": self.accessor(scan.points.astype("f4"))}}
        primitive["indices"] = self.accessor(scan.triangles.ravel().astype("u4"))
        if scan.texture is not None:
            primitive["attributes"]["TEXCOORD_0"] = self.accessor(scan.uv.astype("f4"))
            primitive["material"] = self.material(picture or png(scan.texture))
        return primitive

    def place(self, *primitives, instances=1, **node):
        index = self._add("meshes", primitives=list(primitives))
        for _ in range(instances):
            self._add("nodes", mesh=index, **node)
        return self

    def encoded(self, **more):
        scene = {
            "buffers": [{"byteLength": len(self.binary)}],
            "scenes": [{"nodes": [*range(len(self.json["nodes"]))]}],
        }
        text = json.dumps({key: value for key, value in (self.json | scene | more).items() if value}).encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.binary)]
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


def unshared(scan):
    """Each triangle with three vertices of its own."""
    corners = scan.triangles.ravel()
    colors, uv = (None if shades is None else shades[corners] for shades in (scan.colors, scan.uv))
    return Scan(scan.points[corners], colors, np.arange(len(corners)).reshape(-1, 3), scan.texture, uv)


# Files that cost a careless reader minutes or gigabytes. Each writer takes the most bytes that it may use.


def _binary_ply(scan, face_rows, faces, lists="property list uchar int vertex_indices"):
    header = f"element face {faces}\n{lists}\nend_header\n".encode()
    return write_ply(scan).replace(b"end_header\n", header, 1) + face_rows


def _shuffled(size):
    """A true face, whose triangles join any three of its points."""
    scan, rows = cloud(0), np.zeros(min(size // 16, 150_000), [("sides", "u1"), ("corners", "<i4", 3)])
    rows["sides"], rows["corners"] = 3, np.random.default_rng(0).integers(len(scan.points), size=(len(rows), 3))
    return _binary_ply(scan, rows.tobytes(), len(rows))


def _splinters(_):
    """A true face, crossed by triangles that are long but have no area."""
    scan = mesh(0)
    splinters = np.random.default_rng(0).integers(len(scan.points), size=(20_000, 2))[:, [0, 1, 1]]
    return glb(replace(scan, triangles=np.vstack([splinters, scan.triangles])))


def _mixed_polygons(size):
    rows = struct.pack("<B3H6x", 3, 0, 1, 2) + struct.pack("<B4H6x", 4, 0, 1, 2, 3)
    lists = "property list uchar ushort vertex_indices\nproperty float quality\nproperty ushort flags"
    pairs = (size - 20_000) // len(rows)
    return _binary_ply(cloud(0, 600), rows * pairs, 2 * pairs, lists)


def _wide_polygons(size):
    faces = min((size - 20_000) // 256, 39_000)
    return _binary_ply(
        cloud(0, 600), bytes([255, *range(255)]) * faces, faces, "property list uchar uchar vertex_indices"
    )


@cache
def _largest_texture():
    picture, file = Image.new("RGB", (8192, 8192), "tan"), io.BytesIO()
    picture.paste("brown", (0, 0, 99, 99))
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _instances(count, large_texture=False):
    gltf = Gltf()
    return gltf.place(gltf.primitive(mesh(0), large_texture and _largest_texture()), instances=count).encoded()


def _many_textures(_):
    gltf = Gltf()
    return gltf.place(*(gltf.primitive(mesh(0, 5), _largest_texture()) for _ in range(3))).encoded()


def _endless(nodes):
    return Gltf().encoded(nodes=nodes, scenes=[{"nodes": [0]}])


def _empty_accessor(_):
    accessors = [{"componentType": 5126, "count": 2**31, "type": "VEC3"}]
    return Gltf().place({"attributes": {"POSITION": 0}}).encoded(accessors=accessors)


def _empty_chunks(size):
    picture, chunk, gltf = png(mesh(0).texture), struct.pack(">I4sI", 0, b"teSt", zlib.crc32(b"teSt")), Gltf()
    padded = picture[:33] + chunk * ((size - 10**6) // len(chunk)) + picture[33:]
    return gltf.place(gltf.primitive(mesh(0, 5), padded)).encoded()


def _repeated(line):
    return lambda size: obj(cloud(0, 600)).encode() + line * ((size - 10**5) // len(line))


def _text_ply(size):
    points = min(size // 6 - 100, MAX_POINTS)
    header = ply("ascii", ("vertex", [("float", axis) for axis in "xyz"], [])).replace(b"x 0", b"x %d" % points)
    digits = np.random.default_rng(0).integers(ord("0"), ord("9") + 1, (points, 6), np.uint8)
    digits[:, 1::2] = list(b"  \n")
    return header + digits.tobytes()


HOSTILE = {
    "shuffled_triangles.ply": _shuffled,
    "mixed_polygons.ply": _mixed_polygons,
    "wide_polygons.ply": _wide_polygons,
    "short_numbers.ply": _text_ply,
    "splinters.glb": _splinters,
    "textured_instances.glb": lambda _: _instances(12, large_texture=True),
    "instances_within_the_limit.glb": lambda _: _instances(MAX_POINTS // len(mesh(0).points)),
    "instances_past_the_limit.glb": lambda _: _instances(2000),
    "many_textures.glb": _many_textures,
    "cycle.glb": lambda _: _endless([{"children": [0]}]),
    "doubling_tree.glb": lambda _: _endless([*({"children": [n + 1] * 2} for n in range(60)), {}]),
    "empty_accessor.glb": _empty_accessor,
    "empty_chunks.glb": _empty_chunks,
    "long_description.glb": lambda size: Gltf().encoded(extras=[[]] * (size // 4 - 100)),
    "short_vertices.obj": _repeated(b"v 1 2 3\n"),
    "short_faces.obj": _repeated(b"f 1 2 3\n"),
    "wide_polygons.obj": _repeated(b"f" + b" 1 2 3" * 1000 + b"\n"),
    "comments.obj": _repeated(b" #\n"),
    "materials.obj": _repeated(b"usemtl a\n"),
    "one_line.obj": _repeated(b"1 "),
}


def hostile(name, size=24_000_000):
    """The bytes of one of the HOSTILE files."""
    return HOSTILE[name](size)
