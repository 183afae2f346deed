"""Wavefront OBJ files. trimesh's reader drops a texture in silence, refuses tabs, and takes seconds for 10 MB."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from facegate.scans.companions import Companions
from facegate.scans.scan import MAX_TRIANGLES, Scan, check_corners, check_size, color_bytes, fans, parse_numbers
from facegate.scans.textures import BARE, textured_by_corner, without_coordinates
from facegate_models.frame import Array

MAX_LIBRARY_BYTES = 2**20
COLOR_MAPS = ("map_kd", "map_ka")  # the first is preferred
NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
OPTION = re.compile(
    rf"-(?:(?P<key>o|s|t|mm)(?P<numbers>(?: +{NUMBER}(?= )){{1,3}})"
    r"|(?:blendu|blendv|bm|boost|cc|clamp|colorspace|imfchan|texres|type) +\S+) +",
    re.IGNORECASE,
)

BLOCK_BYTES = 2**19  # the text is read a block at a time, which bounds the memory taken
MAX_NAMES = 200_000  # usemtl and mtllib statements
LINE_END = re.compile(rb"[^\\\r][\r\n]")
SPACE, NEWLINE, SLASH, HASH = b" \n/#"
NO_UV = np.iinfo(np.int32).min


@dataclass(frozen=True)
class ColorMap:
    file: str
    scale: tuple[float, float] = (1, 1)
    offset: tuple[float, float] = (0, 0)


def read_library(named: str, companions: Companions) -> dict[str, ColorMap | None]:
    """From what follows `mtllib`: one name, which may hold spaces, or several."""
    maps: dict[str, dict[str, str]] = {}
    for name in re.split(r"(?<=\.mtl)\s+", named, flags=re.IGNORECASE):
        if len(data := companions.read(name, "material library")) > MAX_LIBRARY_BYTES:
            raise ValueError(f"its material library {name!r} is over the limit of {MAX_LIBRARY_BYTES // 2**20} MiB")
        material = ""
        for line in re.split(r"[\r\n]+", data.decode("utf-8-sig", "replace").replace("\t", " ")):
            key, _, rest = line.strip().partition(" ")
            if key.lower() == "newmtl":
                maps[material := rest.strip()] = {}
            elif key.lower() in COLOR_MAPS and rest:
                maps.setdefault(material, {})[key.lower()] = rest
    return {name: next((_color_map(own[key]) for key in COLOR_MAPS if key in own), None) for name, own in maps.items()}


def _color_map(text: str) -> ColorMap:
    """Options come before the file's name."""
    options: dict[str, list[float]] = {}
    text, at = re.sub(r"(\.\w+) +#.*", r"\1", text).strip(), 0  # a name may hold a # too
    while option := OPTION.match(text, at):
        options[(option["key"] or "").lower()] = [float(word) for word in (option["numbers"] or "").split()]
        at = option.end()
    scale, offset = [*options.get("s", []), 1, 1], [*options.get("o", []), 0, 0]
    return ColorMap(text[at:].strip(), (scale[0], scale[1]), (offset[0], offset[1]))


def read_obj(data: bytes, companions: Companions) -> Scan:
    """Raises ValueError, with the cause, for a file that is not whole."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError("it is UTF-16 text; save it as UTF-8")
    model = _Model()
    for block in _blocks(data):
        model.add(_Statements(block))
    return model.scan(companions)


def _blocks(data: bytes) -> Iterator[bytes]:
    """Whole lines, with a line feed before the first and after each."""
    start = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    while start < len(data):
        cut = LINE_END.search(data, start + BLOCK_BYTES, start + 2 * BLOCK_BYTES)
        if cut is None and start + 2 * BLOCK_BYTES < len(data):
            raise ValueError(f"it is not OBJ, or has a line over the limit of {BLOCK_BYTES // 2**10} KiB")
        end = cut.end() if cut else len(data)
        block = data[start:end].replace(b"\\\r\n", b" ").replace(b"\\\n", b" ")
        yield b"\n" + block.replace(b"\r", b"\n") + b"\n"
        start = end


class _Statements:
    """The lines of a block that hold something, sorted by keyword without a loop over them."""

    def __init__(self, text: bytes) -> None:
        self._text, chars = text, np.frombuffer(text, np.uint8)
        blank, breaks = chars <= SPACE, chars == NEWLINE
        if HASH in text:
            hashes = np.cumsum(chars == HASH, dtype=np.int32)
            blank |= hashes > np.maximum.accumulate(hashes * breaks)
        self._chars = np.where(blank, np.uint8(SPACE), chars)
        words = np.flatnonzero(blank[:-1] & ~blank[1:]) + 1
        (firsts,) = np.nonzero(np.diff(np.cumsum(breaks, dtype=np.int32)[words], prepend=0))
        self._starts = words[firsts]
        self.lengths = np.diff(firsts, append=len(words)) - 1
        """The number of words after each keyword."""

    def having(self, keyword: bytes) -> Array:
        """The numbers of the statements with that keyword."""
        (found,) = np.nonzero(self._chars[self._starts] == keyword[0])
        for place, char in enumerate(keyword[1:] + b" ", 1):
            found = found[self._chars[self._starts[found] + place] == char]
        return found

    def arguments(self, keyword: bytes, statements: Array) -> Array:
        """The characters of those statements, with the keywords blanked."""
        sizes, chosen = np.diff(self._starts, append=len(self._chars)), np.zeros(len(self._starts), bool)
        chosen[statements] = True
        chars: Array = self._chars[len(self._chars) - sizes.sum() :][np.repeat(chosen, sizes)]
        for place in range(len(keyword)):
            chars[np.cumsum(sizes[statements]) - sizes[statements] + place] = SPACE
        return chars

    def names(self, keyword: bytes, statements: Array) -> list[str]:
        """The rest of each line, whole, since a name may hold a space or a #."""
        rests = (self._starts[statements] + len(keyword)).tolist()
        lines = (self._text[at : self._text.index(b"\n", at)] for at in rests)
        return [line.decode("utf-8", "replace").replace("\t", " ").strip() for line in lines]


class _Model:
    def __init__(self) -> None:
        self._points: list[Array] = []
        self._colors: list[Array | None] = []
        self._uv: list[Array] = []
        self._triangles: list[Array] = []
        self._uv_corners: list[Array] = []
        self._material_numbers: list[Array] = []
        self._materials: dict[str | None, int] = {None: 0}
        self._libraries: dict[str, None] = {}
        self._material = self._point_count = self._uv_count = self._triangle_count = self._name_count = 0

    def add(self, lines: _Statements) -> None:
        v, vt, f, usemtl, mtllib = map(lines.having, (b"v", b"vt", b"f", b"usemtl", b"mtllib"))
        self._triangle_count += int(np.maximum(lines.lengths[f] - 2, 0).sum())
        self._name_count += len(usemtl) + len(mtllib)
        check_size(self._point_count + len(v), self._triangle_count)
        if self._name_count > MAX_NAMES or self._uv_count + len(vt) > 3 * MAX_TRIANGLES:
            raise ValueError("its material names or texture coordinates are over the limit; thin the scan")
        self._libraries |= dict.fromkeys(filter(None, lines.names(b"mtllib", mtllib)))
        used = [self._materials.setdefault(name, len(self._materials)) for name in lines.names(b"usemtl", usemtl)]
        in_force = np.array([self._material, *used], np.int32)
        if len(f):
            sides = lines.lengths[f]
            corners, uv_corners = _corners(lines.arguments(b"f", f), sides.sum())
            cut = fans(sides)
            self._triangles.append(_from_zero(corners, self._point_count + np.searchsorted(v, f), sides)[cut])
            self._uv_corners.append(_from_zero(uv_corners, self._uv_count + np.searchsorted(vt, f), sides)[cut])
            self._material_numbers.append(np.repeat(in_force[np.searchsorted(usemtl, f)], np.maximum(sides - 2, 0)))
        if len(v):
            rows = _rows(lines.arguments(b"v", v), lines.lengths[v], 6 if lines.lengths[v].min() >= 6 else 3)
            self._points.append(rows[:, :3].copy())
            self._colors.append(rows[:, 3:].astype(np.float32) if rows.shape[1] == 6 else None)
        if len(vt):
            self._uv.append(_rows(lines.arguments(b"vt", vt), lines.lengths[vt], 2).astype(np.float32))
        self._material = int(in_force[-1])
        self._point_count, self._uv_count = self._point_count + len(v), self._uv_count + len(vt)

    def scan(self, companions: Companions) -> Scan:
        if not self._points:
            raise ValueError("it holds no points or faces in the OBJ format")
        points, painted = np.concatenate(self._points), [some for some in self._colors if some is not None]
        colors = color_bytes(np.concatenate(painted), True) if len(painted) == len(self._colors) else None
        if not self._triangle_count:
            return Scan(points, colors)
        triangles = np.concatenate(self._triangles)
        check_corners(triangles, len(points))
        mapped = any((some != NO_UV).any() for some in self._uv_corners)
        library: dict[str, ColorMap | None] = {}
        for name in self._libraries:
            if mapped or (colors is None and companions.find(name)):  # a library can texture only faces that have uv
                library |= read_library(name, companions)
        maps = self._color_maps(library)
        if not (files := list(dict.fromkeys(one.file for one in maps if one))):
            return Scan(points, colors, triangles)
        pictures = [(name, companions.read(name, "texture")) for name in files]
        if not mapped:
            raise without_coordinates(files[0])
        return textured_by_corner(points, triangles, pictures, *self._texture_places(maps, files))

    def _color_maps(self, library: dict[str, ColorMap | None]) -> list[ColorMap | None]:
        """For each material. Faces that name none, or an unknown one, get the library's only texture."""
        offered = set(filter(None, library.values()))
        in_use = np.bincount(np.concatenate(self._material_numbers), minlength=len(self._materials)) > 0
        maps: list[ColorMap | None] = []
        for name, used in zip(self._materials, in_use, strict=True):
            if not used or name in library:
                maps.append(library[str(name)] if used else None)
            else:
                maps.append(next(iter(offered)) if len(offered) == 1 else None)
        if len(offered) > 1 and not any(maps) and not library.keys() & self._materials.keys():
            raise ValueError(f"its material library has {len(offered)} textures, and no usemtl line chooses one")
        return maps

    def _texture_places(self, maps: list[ColorMap | None], files: list[str]) -> tuple[Array, Array]:
        """The uv of each corner, and the number of each triangle's picture."""
        corners, materials = np.concatenate(self._uv_corners), np.concatenate(self._material_numbers)
        numbers = np.array([files.index(one.file) if one else BARE for one in maps], np.int16)[materials]
        bare = (corners == NO_UV).any(axis=1)
        numbers[bare], corners[bare] = BARE, 0
        check_corners(corners, self._uv_count)
        uv = np.concatenate(self._uv)[corners]
        uv *= np.array([one.scale if one else (1, 1) for one in maps], np.float32)[materials, None]
        uv += np.array([one.offset if one else (0, 0) for one in maps], np.float32)[materials, None]
        return uv.reshape(-1, 2), numbers


def _rows(chars: Array, lengths: Array, width: int) -> Array:
    """The first numbers of each statement."""
    if lengths.min() < width or len(numbers := parse_numbers(chars.tobytes())) != lengths.sum():
        raise ValueError("it is cut off or damaged: one of its vertices lacks a coordinate")
    rows: Array = numbers[(np.cumsum(lengths) - lengths)[:, None] + np.arange(width)]
    return rows


def _corners(chars: Array, count: int) -> tuple[Array, Array]:
    """The vertex and uv number of each corner, written as v, v/vt, v//vn or v/vt/vn. A corner with no uv gets 0."""
    gap = (chars == SPACE) | (chars == SLASH)
    (before,) = np.nonzero(gap[:-1] & ~gap[1:])
    is_vertex = chars[before] == SPACE
    is_uv = ~is_vertex & ~gap[before - 1] & np.roll(is_vertex, 1)
    numbers = parse_numbers(np.where(gap, np.uint8(SPACE), chars).tobytes(), np.int64)
    if len(numbers) != len(before) or is_vertex.sum() != count:
        raise ValueError("it is cut off or damaged: one of its faces lacks a vertex")
    uv = np.zeros(count, np.int64)
    uv[np.cumsum(is_vertex)[is_uv] - 1] = numbers[is_uv]
    return numbers[is_vertex], uv


def _from_zero(numbers: Array, counts_so_far: Array, sides: Array) -> Array:
    """OBJ counts from 1, or backwards from the face's own line."""
    places = np.where(numbers < 0, numbers + np.repeat(counts_so_far, sides), numbers - 1).clip(-1, 2**31 - 1)
    return np.where(numbers == 0, NO_UV, places).astype(np.int32)
