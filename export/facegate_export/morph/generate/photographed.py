"""Photographs of real people as training faces, beside the simulated scans."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from facegate.recording import read_picture
from facegate.simulator.people import portraits_by_person
from facegate_export.morph.generate.cohort import KINDS_OF_PERSON, SCANS_A_PERSON, CapturedPerson, Split, split_of
from facegate_export.morph.generate.passports import passport_crop
from facegate_models.engine import Engine
from facegate_models.face.networks import FaceNetworks, Square, face_networks
from facegate_models.face.portrait import Portrait
from facegate_models.morph.face import Face3D, grid_mm

HEIGHT_PX = (450, 900)  # of the passport pictures that a photograph is cut to


def photographed_people(photos: Path, split: Split, count: int, seed: int) -> list[CapturedPerson]:
    """About `count` of them, so each photograph serves several times. Its captures differ in size and alignment."""
    networks, rng, found = face_networks(Engine()), np.random.default_rng(seed), []
    for number, (name, own) in enumerate(portraits_by_person(photos).items()):
        for take, path in enumerate(own if split_of(number) == split else []):
            if (landmarks := networks.find(color := read_picture(path))) is not None:
                found.append((name, KINDS_OF_PERSON + take, Portrait(color, landmarks)))
    people = []
    for name, kind, portrait in found * max(round(count / max(len(found), 1)), 1):
        live, *scans = (_capture(portrait, networks, rng) for _ in range(SCANS_A_PERSON + 1))
        people.append(CapturedPerson(name, kind, scans, live))
    return people


def _capture(portrait: Portrait, networks: FaceNetworks, rng: np.random.Generator) -> Face3D:
    """On a dome, so that it can be resampled as a cloud like any scan."""
    cut = passport_crop(portrait, int(rng.integers(*HEIGHT_PX)))
    square = Square.around(cut.landmarks)
    marks = networks.mesh(cut.color, replace(square, side=square.side * rng.normal(1, 0.03), angle=rng.normal(0, 0.03)))
    x, y = grid_mm().transpose(2, 0, 1)
    face = Face3D.of(cut if marks is None else Portrait(cut.color, marks))
    return replace(face, z_mm=x**2 / 130 + (y - 25) ** 2 / 400)
