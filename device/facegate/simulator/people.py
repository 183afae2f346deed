"""Simulated people: the same seed always gives the same person."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facegate.recording import PICTURE_ENDINGS, person_id, read_picture
from facegate.simulator import RHYTHMIC, TRAITS, skin
from facegate.simulator.head import DEFAULT_HEAD, HeadModel, Surface
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.landmarks import SIXTY_EIGHT
from facegate_models.face.networks import face_networks
from facegate_models.frame import Array

CELL_MM = 1.25


@dataclass(frozen=True)
class Person:
    name: str
    group: str
    """The nearest Fitzpatrick skin type."""
    surface: Surface
    albedo: Array
    """Linear RGB over `grid_mm(skin.TEXEL_MM)`."""
    traits: tuple[str, ...] = ()
    """Of TRAITS, or RHYTHMIC. A scene adds them: the surface and albedo are those of a bare adult."""


def person_in(portrait: Path) -> str:
    """A file's name up to its first underscore says who it shows."""
    return "photo-" + person_id(portrait.stem.split("_")[0])


def portraits_by_person(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in PICTURE_ENDINGS and not path.name.startswith("."):
            found.setdefault(person_in(path), []).append(path)
    if not found:
        raise InputError(f"{folder}: holds no PNG or JPEG portraits")
    return found


def portraits(folder: Path) -> list[Path]:
    """One photograph for each person."""
    return [own[0] for own in portraits_by_person(folder).values()]


class Population:
    """People with heads from one model, and skin that is painted or, given photographs, taken from those in turn."""

    def __init__(self, head: Path | None = None, photos: list[Path] | None = None) -> None:
        self._head, self._photos = HeadModel(head or DEFAULT_HEAD), photos

    def person(self, seed: int, *, spread: float = 1.0, step_mm: float = CELL_MM, traits: Iterable[str] = ()) -> Person:
        """`spread` scales the head's distance from the mean head."""
        traits = tuple(sorted(set(traits), key=(*TRAITS, RHYTHMIC).index))
        rng = np.random.default_rng([seed, 1])
        surface = self._head.surface(spread * rng.standard_normal(self._head.components).clip(-2.5, 2.5), step_mm)
        if self._photos:
            path = self._photos[seed % len(self._photos)]
            photo = read_picture(path)
            if (marks := face_networks(Engine()).find(photo)) is None:
                raise InputError(f"{path}: shows no face")
            name, albedo = person_in(path), skin.from_photo(surface, photo, marks[SIXTY_EIGHT], rng)
        else:
            shade = rng.uniform(-0.5, len(skin.TONES) - 0.5)
            tone = np.array([np.interp(shade, range(len(skin.TONES)), channel) for channel in skin.TONES.T])
            tone = skin.linear(tone * rng.normal(1, 0.02, 3))
            bare = bool(set(traits) - {"seated", RHYTHMIC})
            name, albedo = f"person-{seed}", skin.paint(surface, tone, rng, bare=bare)
        cheek = np.median(albedo[skin.spot(38, 35, 12, 12) > 0.5, 1])
        group = skin.TONE_GROUPS[int(np.abs(np.log(skin.linear(skin.TONES[:, 1]) / cheek)).argmin())]
        return Person(name, group, surface, albedo, traits)
