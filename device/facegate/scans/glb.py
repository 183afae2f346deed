"""glTF 2.0 files. trimesh's reader ignores quantisation and missing textures, and reads before it counts."""

import base64
import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import numpy as np

from facegate.scans.companions import Companions
from facegate.scans.scan import Scan, check_corners, check_size, fans
from facegate.scans.textures import BARE, BARE_GREY, Picture, laid_out, without_coordinates
from facegate_models.frame import Array

MAX_JSON_VALUES = 1_000_000
MAX_PARTS = 2048  # nodes, and primitives placed by them
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
POINTS, TRIANGLES, STRIP, FAN = 0, 4, 5, 6
PICTURE_FORMATS = ("JPEG", "PNG", "WEBP")
READABLE = ("KHR_mesh_quantization", "KHR_texture_transform", "EXT_texture_webp", "KHR_materials_", "KHR_lights_")
COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco compression",
    "EXT_meshopt_compression": "meshopt compression",
    "KHR_meshopt_compression": "meshopt compression",
    "KHR_texture_basisu": "KTX2 textures",
}

Json = dict[str, Any]


@dataclass(frozen=True)
class _Part:
    """One primitive, where one node places it."""

    matrix: Array
    primitive: Json
    points: int
    triangles: int


def read_glb(data: bytes, companions: Companions) -> Scan:
    """Raises ValueError, with the cause, for a file that is not whole. It also reads glTF's text form."""
    try:
        return _Asset(data, companions).scan()
    except (LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, struct.error) as error:
        raise ValueError("it is cut off, damaged, or not GLB") from error


class _Asset:
    def __init__(self, data: bytes, companions: Companions) -> None:
        self._companions = companions
        self._buffers: dict[int, memoryview] = {}
        self._images: dict[int, int] = {}
        """For each image in use, its number in the atlas."""
        self._binary = memoryview(b"")
        if data.startswith(b"glTF"):
            (length,) = struct.unpack_from("<I", data, 12)
            data, self._binary = data[20 : 20 + length], memoryview(data)[28 + length :]
        if sum(map(data.count, (b",", b"[", b"{"))) > MAX_JSON_VALUES:
            raise ValueError(f"its description is over the limit of {MAX_JSON_VALUES:,} values")
        try:
            self._json: Json = json.loads(data)
        except ValueError as error:
            raise TypeError("not JSON") from error
        for name in self._json.get("extensionsRequired", []):
            _check_readable(name)

    def scan(self) -> Scan:
        parts = list(self._parts())
        check_size(sum(part.points for part in parts), sum(part.triangles for part in parts))
        if not parts:
            raise ValueError("it holds no points or faces in the GLB format")
        meshes, clouds = [part for part in parts if part.triangles], [part for part in parts if not part.triangles]
        parts = max(meshes, clouds, key=lambda alike: sum(part.points for part in alike))
        starts = np.cumsum([0, *(part.points for part in parts)]).tolist()
        points = np.concatenate([self._points(part) for part in parts])
        triangles = None
        if parts is meshes:
            triangles = np.concatenate([self._triangles(part) + at for part, at in zip(parts, starts, strict=False)])

        # A scan has one kind of colour: the kind that more points have. The other points are grey.
        textured = sum(part.points for part in parts if self._texture_of(part))
        painted = sum(part.points for part in parts if "COLOR_0" in part.primitive["attributes"])
        if textured and textured >= painted:
            uv, numbers = zip(*map(self._texture_places, parts), strict=True)
            numbered = np.repeat(np.array(numbers, np.int16), np.diff(starts))
            return Scan(points, None, triangles, *laid_out(self._pictures(), np.vstack(uv), numbered, PICTURE_FORMATS))
        return Scan(points, np.concatenate([self._colors(part) for part in parts]) if painted else None, triangles)

    def _parts(self) -> Iterator[_Part]:
        """Walks the scene and counts, without reading any data."""
        scenes = self._json.get("scenes") or [{}]
        waiting, steps = [(np.eye(4), scenes[self._json.get("scene", 0)].get("nodes", []))], 0
        while waiting:
            outer, indices = waiting.pop()
            for node in (self._json["nodes"][index] for index in indices):
                primitives = self._json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []
                if (steps := steps + max(1, len(primitives))) > MAX_PARTS:
                    raise ValueError(f"its parts are over the limit of {MAX_PARTS:,}; join them into one mesh")
                matrix = outer @ _node_matrix(node)
                waiting.append((matrix, node.get("children", [])))
                for primitive in primitives:
                    mode, points = primitive.get("mode", TRIANGLES), self._count(primitive["attributes"]["POSITION"])
                    corners = self._count(primitive["indices"]) if "indices" in primitive else points
                    triangles = {POINTS: 0, TRIANGLES: corners // 3, STRIP: corners - 2, FAN: corners - 2}.get(mode, -1)
                    if triangles >= 0:
                        yield _Part(matrix, primitive, points, triangles)

    def _count(self, accessor: int) -> int:
        count: int = self._json["accessors"][accessor]["count"]
        if not isinstance(count, int) or count < 0:
            raise TypeError("not a count")
        return count

    def _points(self, part: _Part) -> Array:
        stored = self._attribute(part, "POSITION", 3)
        points: Array = stored @ part.matrix[:3, :3].T
        points += part.matrix[:3, 3]
        return points

    def _triangles(self, part: _Part) -> Array:
        if "indices" in part.primitive:
            corners = self._values(self._json["accessors"][part.primitive["indices"]])[:, 0]
        else:
            corners = np.arange(part.points, dtype=np.int32)
        check_corners(corners, part.points)
        corners, mode = corners.astype(np.int32), part.primitive.get("mode")
        if mode == STRIP:
            return np.lib.stride_tricks.sliding_window_view(corners, 3)
        return corners[fans(np.array([len(corners)]))] if mode == FAN else corners[: 3 * part.triangles].reshape(-1, 3)

    def _colors(self, part: _Part) -> Array:
        if "COLOR_0" not in part.primitive["attributes"]:
            return np.full((part.points, 3), BARE_GREY, np.uint8)
        shares = np.nan_to_num(self._attribute(part, "COLOR_0", 3, always_shares=True))
        colors: Array = np.rint(shares * 255).clip(0, 255).astype(np.uint8)
        return colors

    def _texture_of(self, part: _Part) -> Json | None:
        material = self._json["materials"][part.primitive["material"]] if "material" in part.primitive else {}
        glossy = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness", {})
        use: Json | None = material.get("pbrMetallicRoughness", {}).get("baseColorTexture")
        return use or glossy.get("diffuseTexture") or material.get("emissiveTexture")

    def _texture_places(self, part: _Part) -> tuple[Array, int]:
        """The uv from the bottom left, and the picture's number."""
        if not (use := self._texture_of(part)):
            return np.zeros((part.points, 2), np.float32), BARE
        texture = self._json["textures"][use["index"]]
        image = (texture.get("extensions", {}).get("EXT_texture_webp", {}) | texture)["source"]
        use = use | use.get("extensions", {}).get("KHR_texture_transform", {})
        if (name := f"TEXCOORD_{use.get('texCoord', 0)}") not in part.primitive["attributes"]:
            raise without_coordinates(self._image_name(image))
        cos, sin = np.cos(use.get("rotation", 0)), np.sin(use.get("rotation", 0))
        matrix = np.array([[cos, sin], [sin, -cos]]) * _numbers(use, "scale", (1, 1))
        offset = _numbers(use, "offset", (0, 0)) * (1, -1) + (0, 1)
        uv = self._attribute(part, name, 2) @ matrix.T.astype(np.float32) + offset.astype(np.float32)
        return uv, self._images.setdefault(image, len(self._images))

    def _pictures(self) -> list[Picture]:
        pictures: list[Picture] = []
        viewed = 0
        for index in self._images:
            image = self._json["images"][index]
            data = self._linked(image["uri"], "texture") if "uri" in image else self._view(image["bufferView"])
            viewed += 0 if "uri" in image else len(data)
            if viewed > 2 * sum(map(len, self._buffers.values())):
                raise ValueError("its textures are over the limit: they repeat the same bytes; store each once")
            pictures.append((self._image_name(index), data))
        return pictures

    def _image_name(self, index: int) -> str:
        image = self._json["images"][index]
        uri = image.get("uri", "data:")
        return str(image.get("name", f"image {index}")) if uri.startswith("data:") else unquote(uri)

    def _attribute(self, part: _Part, name: str, width: int, always_shares: bool = False) -> Array:
        """As float32, with quantised values scaled back."""
        accessor = self._json["accessors"][part.primitive["attributes"][name]]
        if accessor["count"] != part.points or WIDTHS[accessor["type"]] < width:
            raise IndexError("an attribute does not fit its vertices")
        if "bufferView" not in accessor:
            for extension in COMPRESSIONS.keys() & part.primitive.get("extensions", {}).keys():
                _check_readable(extension)
        values = self._values(accessor)[:, :width]
        if values.dtype.kind != "f" and (always_shares or accessor.get("normalized")):
            return np.maximum(values / np.float32(np.iinfo(values.dtype).max), -1, dtype=np.float32)
        return values.astype(np.float32)

    def _values(self, accessor: Json) -> Array:
        shape, code = (accessor["count"], WIDTHS[accessor["type"]]), COMPONENTS[accessor["componentType"]]
        values = self._rows(accessor, shape, code) if "bufferView" in accessor else np.zeros(shape, code)
        if sparse := accessor.get("sparse"):
            count, values = min(sparse["count"], shape[0]), values.copy()
            rows = self._rows(sparse["indices"], (count, 1), COMPONENTS[sparse["indices"]["componentType"]])
            values[rows[:, 0]] = self._rows(sparse["values"], (count, shape[1]), code)
        return values

    def _rows(self, place: Json, shape: tuple[int, int], code: str) -> Array:
        size, view = np.dtype(code).itemsize, self._view(place["bufferView"])
        stride = self._json["bufferViews"][place["bufferView"]].get("byteStride") or size * shape[1]
        offset = place.get("byteOffset", 0)
        if min(offset, stride, *shape) < 0 or offset + (shape[0] - 1) * stride + size * shape[1] > len(view):
            raise IndexError("an accessor reaches past its data")
        return np.ndarray(shape, code, view, offset, (stride, size))

    def _view(self, index: int) -> memoryview:
        view = self._json["bufferViews"][index]
        if (number := view["buffer"]) not in self._buffers:
            uri = self._json["buffers"][number].get("uri")
            self._buffers[number] = self._linked(uri, "buffer") if uri else self._binary
        data = self._buffers[number][view.get("byteOffset", 0) :][: view["byteLength"]]
        if len(data) != view["byteLength"]:
            raise IndexError("a view reaches past its buffer")
        return data

    def _linked(self, uri: str, role: str) -> memoryview:
        if uri.startswith("data:"):
            return memoryview(base64.b64decode(uri.partition(",")[2]))
        return memoryview(self._companions.read(unquote(uri), role))


def _check_readable(extension: str) -> None:
    if not extension.startswith(READABLE):
        name = COMPRESSIONS.get(extension, "an extension")
        raise ValueError(f"it needs {name} ({extension[:60]!r}), which is not read; export it without")


def _node_matrix(node: Json) -> Array:
    if "matrix" in node:
        return _numbers(node, "matrix", (0,) * 16).reshape(4, 4).T
    x, y, z, w = _numbers(node, "rotation", (0, 0, 0, 1))
    cross, matrix = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]), np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * _numbers(node, "scale", (1, 1, 1))
    matrix[:3, 3] = _numbers(node, "translation", (0, 0, 0))
    return matrix


def _numbers(holder: Json, key: str, default: tuple[int, ...]) -> Array:
    if len(numbers := holder.get(key, default)) != len(default):
        raise IndexError(f"{key} has the wrong length")
    return np.array(numbers, np.float64)
