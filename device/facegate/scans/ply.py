"""PLY files. trimesh's reader takes a cut-off text file for whole, and refuses mixed binary polygons."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from facegate.scans.scan import Scan, check_size
from facegate_models.frame import Array

MAX_HEADER_BYTES = 65_536
MAX_LIST_LENGTH = 255
BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
C_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "float": "f4"}
TYPES = C_TYPES | {np.dtype(code).name: code for code in (*C_TYPES.values(), "f8", "i8", "u8")} | {"double": "f8"}
COLOR_NAMES = [("red", "green", "blue"), ("diffuse_red", "diffuse_green", "diffuse_blue"), ("r", "g", "b")]
UV_NAMES = [("s", "t"), ("texture_u", "texture_v"), ("u", "v")]

Table = dict[str, Array]


@dataclass
class _Element:
    name: str
    count: int
    types: dict[str, str] = field(default_factory=dict)
    length_types: dict[str, str] = field(default_factory=dict)
    """For the properties that are lists."""


def read_ply(data: bytes, texture_named: Callable[[str], Array | None]) -> Scan:
    """Raises ValueError, with the cause, for a file that is not whole."""
    end = re.search(rb"^end_header[ \t]*\r?\n", data[:MAX_HEADER_BYTES], re.MULTILINE)
    header = data[: end.start() if end else 0].decode("utf-8-sig", "replace")
    if end is None or not header.lower().startswith("ply"):
        raise ValueError("it has no PLY header")
    order, elements = _parse_header(header)
    counts = {element.name: element.count for element in elements}
    check_size(counts.get("vertex", 0), max(counts.values(), default=0))
    # Text becomes a run of doubles, so that one reader serves both forms.
    body = _numbers(data[end.end() :]) if order == "=" else memoryview(data)[end.end() :]
    tables: dict[str, list[Table]] = {}
    offset = 0
    for element in elements:
        if {"vertex", "face"} & counts.keys() <= tables.keys():
            break
        tables[element.name], offset = _read_element(body, offset, element, order)

    if not tables.get("vertex") or not {"x", "y", "z"} <= tables["vertex"][0].keys():
        raise ValueError("it has no vertices with x, y and z")
    vertex = {name: np.concatenate([run[name] for run in tables["vertex"]]) for name in tables["vertex"][0]}
    points = np.column_stack([vertex[axis] for axis in "xyz"])
    colors = _colors(vertex, next(element.types for element in elements if element.name == "vertex"))
    named = re.search(r"^comment\s+TextureFile\s+(.*\S)", header, re.MULTILINE | re.IGNORECASE)
    return _surface(points, colors, vertex, tables.get("face", []), texture_named(named[1]) if named else None)


def write_ply(scan: Scan) -> bytes:
    """A cloud, as a binary file."""
    columns = [("float", name, values) for name, values in zip("xyz", scan.points.T, strict=True)]
    if scan.colors is not None:
        columns += [("uchar", name, values) for name, values in zip(COLOR_NAMES[0], scan.colors.T, strict=True)]
    rows = np.empty(len(scan.points), [(name, "<" + TYPES[kind]) for kind, name, _ in columns])
    for _, name, values in columns:
        rows[name] = values
    properties = "".join(f"property {kind} {name}\n" for kind, name, _ in columns)
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(rows)}\n{properties}end_header\n"
    return header.encode() + rows.tobytes()


def _numbers(text: bytes) -> memoryview:
    try:
        return np.fromstring(text, sep=" ").view(np.uint8).data
    except ValueError as error:
        raise ValueError("its rows hold something other than numbers, such as decimal commas") from error


def _parse_header(header: str) -> tuple[str, list[_Element]]:
    order = None
    elements: list[_Element] = []
    for line in header.split("\n")[1:]:
        match line.split():
            case ["format", form, _] if form in BYTE_ORDERS:
                order = BYTE_ORDERS[form]
            case ["element", name, count] if count.isdecimal() and all(name != seen.name for seen in elements):
                elements.append(_Element(name, int(count)))
            case ["property", kind, name] if elements and kind in TYPES:
                elements[-1].types[name] = TYPES[kind]
            case ["property", "list", length, kind, name] if elements and {length, kind} <= TYPES.keys():
                elements[-1].types[name], elements[-1].length_types[name] = TYPES[kind], TYPES[length]
            case ["format" | "element" | "property", *_]:
                raise ValueError(f"its header has a faulty line: {line.strip()[:60]!r}")
    if order is None:
        raise ValueError("its header names no format")
    return order, elements


def _read_element(body: memoryview, offset: int, element: _Element, order: str) -> tuple[list[Table], int]:
    """Gives the rows in groups whose lists are equally long (most files have one group), and where they end."""
    if not element.count or not element.types:
        return [], offset
    layout = _row_layout(body, offset, element, order)
    end = offset + element.count * layout.itemsize
    if end <= len(body):
        rows = np.frombuffer(body, layout, element.count, offset)
        if all((rows[f"{name} length"] == layout[name].shape[0]).all() for name in element.length_types):
            return [{name: rows[name] for name in element.types}], end
    if not element.length_types:
        raise ValueError(f"it is cut off within its {element.count:,} {element.name} rows")
    groups: dict[np.dtype[np.void], bytearray] = {}
    for _ in range(element.count):
        layout = _row_layout(body, offset, element, order)
        groups.setdefault(layout, bytearray()).extend(body[offset : offset + layout.itemsize])
        offset += layout.itemsize
    runs = (np.frombuffer(raw, layout) for layout, raw in groups.items())
    return [{name: rows[name] for name in element.types} for rows in runs], offset


def _row_layout(body: memoryview, offset: int, element: _Element, order: str) -> np.dtype[np.void]:
    fields: list[tuple[str, np.dtype[np.generic], tuple[int, ...]]] = []
    for name, code in element.types.items():
        kind, shape = np.dtype("f8" if order == "=" else order + code), ()
        if name in element.length_types:
            counter = np.dtype("f8" if order == "=" else order + element.length_types[name])
            length = np.frombuffer(body, counter, 1, offset)[0] if offset + counter.itemsize <= len(body) else 0
            if not 0 <= length <= MAX_LIST_LENGTH:
                raise ValueError(f"one of its {element.name} rows has a list of {length:g} values")
            fields += [(f"{name} length", counter, ()), (name, kind, (int(length),))]
            offset += counter.itemsize + kind.itemsize * int(length)
        else:
            fields.append((name, kind, shape))
            offset += kind.itemsize
    if offset > len(body):
        raise ValueError(f"it is cut off within its {element.count:,} {element.name} rows")
    return np.dtype(fields)


def _columns(table: Table, choices: list[tuple[str, str, str]] | list[tuple[str, str]]) -> tuple[str, ...]:
    return next((names for names in choices if set(names) <= table.keys()), ())


def _colors(vertex: Table, types: dict[str, str]) -> Array | None:
    if not (names := _columns(vertex, COLOR_NAMES)):
        return None
    values = np.nan_to_num(np.column_stack([vertex[name] for name in names]))
    kind, highest = types[names[0]], values.max()
    full = 1 if kind.startswith("f") and highest <= 1 else 65535 if highest > 255 else 255
    colors: Array = (values if full == 255 else np.rint(values * (255 / full))).clip(0, 255).astype(np.uint8)
    return colors


def _surface(points: Array, colors: Array | None, vertex: Table, faces: list[Table], texture: Array | None) -> Scan:
    """Cuts polygons into fans of triangles, and lays the texture on them."""
    fans: list[Array] = []
    corner_uvs = []
    for run in faces:
        corners = run.get("vertex_indices", run.get("vertex_index"))
        if corners is not None and corners.ndim == 2 and corners.shape[1] >= 3:
            if not ((corners >= 0) & (corners < len(points))).all():
                raise ValueError("one of its faces names a vertex that it does not have")
            fan = [(0, corner, corner + 1) for corner in range(1, corners.shape[1] - 1)]
            check_size(0, sum(map(len, fans)) + len(corners) * len(fan))
            fans.append(corners.astype(np.int32)[:, fan].reshape(-1, 3))
            if "texcoord" in run and run["texcoord"].size == 2 * corners.size:
                corner_uvs.append(run["texcoord"].reshape(len(corners), -1, 2)[:, fan].reshape(-1, 2))
    triangles = np.concatenate(fans) if fans else None
    if texture is not None and triangles is not None and len(corner_uvs) == len(fans):
        own_corners = np.arange(triangles.size).reshape(-1, 3)  # MeshLab gives each corner its own place in the texture
        return Scan.textured(points[triangles.ravel()], own_corners, texture, np.concatenate(corner_uvs))
    if texture is not None and (names := _columns(vertex, UV_NAMES)):
        return Scan.textured(points, triangles, texture, np.column_stack([vertex[name] for name in names]))
    return Scan(points, colors, triangles)
