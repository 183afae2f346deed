"""Labelled presentations, wherever they come from: a site's folders or list, 3DMAD, HKBU-MARs, or the simulator."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from pydantic import ValidationError
from tqdm import tqdm

from facegate.parallel import map_in_threads
from facegate.recording import BONA_FIDE, LABEL_FILE, Label, is_recording, read_label
from facegate.sensors.sources import recorded_frames
from facegate.simulator.people import Population, portraits
from facegate.simulator.scene import Scene
from facegate_export.data.cache import fingerprint
from facegate_export.data.tables import read_rows
from facegate_models.errors import InputError, invalid
from facegate_models.frame import Frame, Intrinsics

VIDEO_ENDINGS = {".avi", ".mp4", ".mov", ".mpg", ".mpeg", ".mkv", ".webm", ".wmv", ".m4v"}
HELD_OUT_EVERY = 4  # photographs; these never reach training
UNSEEN_SEED = 1_000_000  # simulated people from here on never do either


class Sample(Protocol):
    """Small and picklable, so that it can be sent to a worker. Its repr shows every value that it holds."""

    @property
    def sources(self) -> tuple[Path, ...]:
        """The files and folders that its frames come from."""

    @property
    def name(self) -> str: ...

    def open(self) -> tuple[Label, Iterator[Frame]]: ...


def sample_keys(samples: Sequence[Sample], *depends_on: object) -> list[str]:
    """Cache keys for what is made from each sample and these values. A source that samples share is read once."""
    sources = dict.fromkeys(path for sample in samples for path in sample.sources)
    checksums = tqdm(map_in_threads(fingerprint, sources), "checksums", len(sources), disable=None, leave=False)
    contents = dict(zip(sources, checksums, strict=True))
    return [repr((depends_on, sample, [contents[path] for path in sample.sources])) for sample in samples]


@dataclass(frozen=True)
class Recorded:
    path: Path
    label: Label

    @property
    def sources(self) -> tuple[Path, ...]:
        return (self.path,)

    @property
    def name(self) -> str:
        return str(self.path)

    def open(self) -> tuple[Label, Iterator[Frame]]:
        return self.label, _3dmad_frames(self.path) if self.path.suffix == ".hdf5" else recorded_frames(self.path)


def split_portraits(photos: Path | None, *, unseen: bool) -> list[Path]:
    """Those that training may use, or the others."""
    found = portraits(photos) if photos else []
    return [path for index, path in enumerate(found) if (index % HELD_OUT_EVERY == 0) == unseen]


@cache
def _population(head: Path | None, photos: Path | None, unseen: bool) -> Population:
    return Population(head, split_portraits(photos, unseen=unseen))


@dataclass(frozen=True)
class Simulated:
    """Seeds take the built-in head and the other, painted skin and photographs, in turn."""

    kind: str
    seed: int
    frames: int
    head: Path | None = None
    photos: Path | None = None
    traits: tuple[str, ...] = ()

    @property
    def sources(self) -> tuple[Path, ...]:
        return tuple(path for path in (self.head, self.photos) if path)

    @property
    def name(self) -> str:
        return "-".join([self.kind, *self.traits, str(self.seed)])

    def open(self) -> tuple[Label, Iterator[Frame]]:
        head, photos = self.head if self.seed % 2 else None, self.photos if self.seed % 4 >= 2 else None
        person = _population(head, photos, self.seed >= UNSEEN_SEED).person(self.seed, traits=self.traits)
        scene = Scene(self.kind, person, self.seed)
        return scene.label, scene.frames(self.frames)


def find_samples(sources: Sequence[Path]) -> list[Recorded]:
    """Each source is a CSV list, or a folder that is searched for labelled recordings, 3DMAD and HKBU-MARs."""
    samples: dict[Path, Recorded] = {}
    for source in sources:
        if not (found := list(_listed(source) if source.is_file() else _in_folder(source))):
            unlabelled = f"holds no recording with a {LABEL_FILE}, and is not 3DMAD or HKBU-MARs"
            raise InputError(f"{source}: {'lists no recording' if source.is_file() else unlabelled}")
        for sample in found:
            if samples.setdefault(sample.path.resolve(), sample).label != sample.label:
                raise InputError(f"{source}: gives {sample.path} a second, different label")
    return list(samples.values())


def live_samples(folder: Path) -> list[Recorded]:
    """The videos and recordings in a folder, all taken as bona fide unless their own label says otherwise."""
    paths = [path for path in sorted(folder.glob("[!.]*")) if path.is_dir() or path.suffix.lower() in VIDEO_ENDINGS]
    labels = {
        path: read_label(path) if (path / LABEL_FILE).is_file() else Label(kind=BONA_FIDE, person=path.stem)
        for path in paths
    }
    if not (live := [Recorded(path, label) for path, label in labels.items() if not label.is_attack]):
        raise InputError(f"{folder}: holds no video or recording of a live person")
    return live


def _in_folder(folder: Path) -> Iterator[Recorded]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder or list")
    if (folder / LABEL_FILE).is_file():
        yield Recorded(folder, read_label(folder))
        return
    if is_recording(folder):
        raise InputError(f"{folder}: a recording with no {LABEL_FILE}; add one, or name it in a CSV list")
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__MACOSX")):
            continue
        if path.is_dir():
            yield from _in_folder(path)
        elif match := re.fullmatch(r"(\d\d)_(\d\d)_\d\d\.hdf5", path.name):
            yield Recorded(path, Label(kind="mask" if match[2] == "03" else BONA_FIDE, person=f"3dmad-{match[1]}"))
        elif path.suffix.lower() in VIDEO_ENDINGS and (side := folder.resolve().parent.name) in ("real", "attack"):
            yield Recorded(path, Label(kind="mask" if side == "attack" else BONA_FIDE, person=f"hkbu-{folder.name}"))


def _listed(path: Path) -> Iterator[Recorded]:
    """Columns `path`, `kind`, `person` and optionally `group`, in any order, under any title rows."""
    for line, row in read_rows(path, ["path", "kind", "person"]):
        try:
            label = Label(kind=row["kind"], person=row["person"], group=row.get("group"))
        except ValidationError as error:
            raise invalid(f"{path}, line {line}", error) from error
        recording = path.parent / row["path"].replace("\\", "/")
        if not row["path"] or not recording.exists():
            raise InputError(f"{path}, line {line}: no such recording: {recording}")
        if (recording / LABEL_FILE).is_file():
            label = label.model_copy(update=read_label(recording).model_dump(include={"simulated", "traits"}))
        yield Recorded(recording, label)


def _3dmad_frames(path: Path) -> Iterator[Frame]:
    """Colour alone, as in the paper: the depth is not registered to it, and the registration file is a pickle."""
    import h5py

    try:
        with h5py.File(path) as file:
            color = file["Color_Data"]
            if color.ndim != 4 or color.shape[1] != 3 or color.dtype != np.uint8:
                raise InputError(f"{path}: Color_Data must be uint8 (frames, 3, height, width), not {color.shape}")
            camera = Intrinsics.nominal(color.shape[3], color.shape[2])
            for index, planes in enumerate(color):
                yield Frame(np.ascontiguousarray(planes.transpose(1, 2, 0)), None, camera, index / 30)
    except (OSError, KeyError) as error:
        raise InputError(f"{path}: not a 3DMAD file: {error}") from error
