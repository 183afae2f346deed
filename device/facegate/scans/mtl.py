"""The material libraries of OBJ files: which picture colours each material."""

import re
from dataclasses import dataclass

from facegate.scans.companions import Companions

MAX_LIBRARY_BYTES = 2**20
COLOR_MAPS = ("map_kd", "map_ka")  # the first is preferred
NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
OPTION = re.compile(
    rf"-(?:(?P<key>o|s|t|mm)(?P<numbers>(?: +{NUMBER}(?= )){{1,3}})"
    r"|(?:blendu|blendv|bm|boost|cc|clamp|colorspace|imfchan|texres|type) +\S+) +",
    re.IGNORECASE,
)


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
