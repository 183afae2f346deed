"""Each person's pictures in a folder of portraits or coloured scans."""

from collections.abc import Callable
from pathlib import Path

from facegate.reference import read_portrait
from facegate.scans.portraits import PORTRAIT_KINDS
from facegate_export.data.scans import people_in
from facegate_models.errors import InputError
from facegate_models.face.networks import FaceNetworks
from facegate_models.morph.portrait import Portrait


def pictures_by_person(folder: Path, networks: FaceNetworks, say: Callable[[str], None]) -> dict[str, list[Portrait]]:
    """Those who have two or more, the reference first. What is left out is said."""
    people = {}
    for name, paths in people_in(folder, PORTRAIT_KINDS).items():
        pictures = []
        for path in paths:
            try:
                pictures.append(read_portrait(path, networks))
            except InputError as error:
                say(str(error))
        people[name] = pictures
    return people
