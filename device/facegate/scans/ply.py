"""PLY files. trimesh's reader takes a cut-off text file for whole, and refuses mixed binary polygons."""

import re
import struct
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from facegate.scans.companions import Companions
from facegate.scans.scan import Scan, check_corners, check_size, color_bytes, fans, parse_numbers
from facegate.scans.textures import BARE, laid_out, textured_by_corner, without_coordinates
from facegate_models.frame import Array

MAX_HEADER_BYTES = 65_536
MAX_LIST_LENGTH = 255
MAX_LAYOUTS = 256  # of the rows of one element
FEW_LISTS, MIN_LIST_BYTES = 1_000_000, 13  # more lists than those few take at least a triangle's bytes each
BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
C_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "float": "f4"}
TYPES = C_TYPES | {np.dtype(code).name: code for code in (*C_TYPES.values(), "f8", "i8", "u8")} | {"double": "f8"}
LENGTH_TYPES = TYPES.keys() - {"int64", "uint64"}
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


def read_ply(data: bytes, companions: Companions) -> Scan:
    """Raises ValueError, with the cause, for a file that is not whole."""
    end = re.search(rb"^end_header[ \t]*\r?\n", data[:MAX_HEADER_BYTES], re.MULTILINE)
    header = data[: end.start() if end else 0].decode("utf-8-sig", "replace")
    if end is None or not header.lower().startswith("ply"):
        raise ValueError("it has no PLY header")
    order, elements = _parse_header(header)
    counts = {element.name: element.count for element in elements}
    check_size(counts.get("vertex", 0), max(counts.values(), default=0))
    lists = sum(element.count * len(element.length_types) for element in elements)
    if lists > max(FEW_LISTS, len(data) / MIN_LIST_BYTES):
        raise ValueError(f"it is cut off or damaged: it is too short for {lists:,} faces and other lists")
    # Text becomes a run of doubles, so that one reader serves both forms.
    body = parse_numbers(data[end.end() :]).view(np.uint8).data if order == "=" else memoryview(data)[end.end() :]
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
    textures = re.findall(r"^comment\s+TextureFile[ \t]+(.*\S)", header, re.MULTILINE | re.IGNORECASE)
    return _surface(points, colors, vertex, tables.get("face", []), textures, companions)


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
            case ["property", "list", length, kind, name] if elements and length in LENGTH_TYPES and kind in TYPES:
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
        raise _cut_off(element)
    starts, end = _row_starts(body, offset, element, order)
    runs = []
    for alike in starts:
        layout = _row_layout(body, alike[0], element, order)
        windows = np.lib.stride_tricks.sliding_window_view(np.frombuffer(body, np.uint8), layout.itemsize)
        runs.append(windows[alike].view(layout)[:, 0])
    return [{name: rows[name] for name in element.types} for rows in runs], end


def _row_starts(body: memoryview, offset: int, element: _Element, order: str) -> tuple[list[list[int]], int]:
    """Where the rows start, grouped by the lengths of their lists, and where the last one ends."""
    lists, gap = [], 0
    for name, code in element.types.items():
        if name in element.length_types:
            counter = _stored(element.length_types[name], order)
            unpack = struct.Struct(order + counter.char).unpack_from
            lists.append((gap, unpack, counter.itemsize, _stored(code, order).itemsize))
            gap = 0
        else:
            gap += _stored(code, order).itemsize
    starts: dict[int, list[int]] = defaultdict(list)
    try:
        for _ in range(element.count):
            start, lengths = offset, 0
            for before, unpack, counter_bytes, value_bytes in lists:
                length = int(unpack(body, offset + before)[0])
                offset += before + counter_bytes + length * value_bytes
                lengths = lengths << 8 | length
                if not 0 <= length <= MAX_LIST_LENGTH:
                    raise _faulty_list(element, length)
            offset += gap
            starts[lengths].append(start)
    except (struct.error, OverflowError) as error:
        raise _cut_off(element) from error
    if offset > len(body):
        raise _cut_off(element)
    if len(starts) > MAX_LAYOUTS:
        raise ValueError(f"its {element.name} rows are over the limit of {MAX_LAYOUTS} different lengths")
    return list(starts.values()), offset


def _stored(code: str, order: str) -> np.dtype[np.generic]:
    return np.dtype("f8" if order == "=" else order + code)


def _cut_off(element: _Element) -> ValueError:
    return ValueError(f"it is cut off within its {element.count:,} {element.name} rows")


def _faulty_list(element: _Element, length: float) -> ValueError:
    return ValueError(f"one of its {element.name} rows has a list of {length:g} values")


def _row_layout(body: memoryview, offset: int, element: _Element, order: str) -> np.dtype[np.void]:
    fields: list[tuple[str, np.dtype[np.generic], tuple[int, ...]]] = []
    for name, code in element.types.items():
        kind, shape = _stored(code, order), ()
        if name in element.length_types:
            counter = _stored(element.length_types[name], order)
            length = np.frombuffer(body, counter, 1, offset)[0] if offset + counter.itemsize <= len(body) else 0
            if not 0 <= length <= MAX_LIST_LENGTH:
                raise _faulty_list(element, length)
            fields += [(f"{name} length", counter, ()), (name, kind, (int(length),))]
            offset += counter.itemsize + kind.itemsize * int(length)
        else:
            fields.append((name, kind, shape))
            offset += kind.itemsize
    if offset > len(body):
        raise _cut_off(element)
    return np.dtype(fields)


def _columns(table: Table, choices: list[tuple[str, str, str]] | list[tuple[str, str]]) -> tuple[str, ...]:
    return next((names for names in choices if set(names) <= table.keys()), ())


def _colors(vertex: Table, types: dict[str, str]) -> Array | None:
    if not (names := _columns(vertex, COLOR_NAMES)):
        return None
    return color_bytes(np.column_stack([vertex[name] for name in names]), types[names[0]].startswith("f"))


def _surface(
    points: Array, colors: Array | None, vertex: Table, faces: list[Table], textures: list[str], companions: Companions
) -> Scan:
    """Cuts polygons into fans of triangles, and lays the textures on them."""
    polygons = [(run, run.get("vertex_indices", run.get("vertex_index", np.empty(0)))) for run in faces]
    polygons = [(run, corners) for run, corners in polygons if corners.ndim == 2 and corners.shape[1] >= 3]
    check_size(0, sum(len(corners) * (corners.shape[1] - 2) for _, corners in polygons))
    cut, corner_uvs, numbers = [], [], []
    for run, corners in polygons:
        check_corners(corners, len(points))
        fan = fans(np.array(corners.shape[1:]))
        cut.append(corners.astype(np.int32)[:, fan].reshape(-1, 3))
        if textures and "texcoord" in run and run["texcoord"].size == 2 * corners.size:  # as MeshLab writes
            corner_uvs.append(run["texcoord"].reshape(len(corners), -1, 2)[:, fan].reshape(-1, 2))
            numbers.append(np.repeat(run.get("texnumber", np.zeros(len(corners))), len(fan)))
        elif textures:
            corner_uvs.append(np.zeros((cut[-1].size, 2), np.float32))
            numbers.append(np.full(len(cut[-1]), BARE))
    triangles = np.concatenate(cut) if cut else None
    by_corner, uv_names = any((some != BARE).any() for some in numbers), _columns(vertex, UV_NAMES)
    if not textures or (colors is not None and not by_corner and not uv_names):
        return Scan(points, colors, triangles)  # MeshLab keeps a texture's name after moving its colours to the points

    pictures = [(name, companions.read(name, "texture")) for name in textures]
    if by_corner and triangles is not None:
        checked = _texture_numbers(np.concatenate(numbers), triangles, textures)
        return textured_by_corner(points, triangles, pictures, np.concatenate(corner_uvs), checked)
    if not uv_names:
        raise without_coordinates(textures[0])
    checked = _texture_numbers(vertex.get("texnumber", np.zeros(len(points))), points, textures)
    return Scan(points, None, triangles, *laid_out(pictures, np.column_stack([vertex[n] for n in uv_names]), checked))


def _texture_numbers(numbers: Array, owners: Array, textures: list[str]) -> Array:
    if numbers.shape != (len(owners),) or not BARE <= numbers.min() <= numbers.max() < len(textures):
        raise ValueError(f"it uses a texture that is not among the {len(textures)} that its header names")
    return numbers.astype(np.int16)
