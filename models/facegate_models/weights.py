"""Checks networks' files before they are trusted, and finds those that `facegate models fetch` has downloaded."""

import hashlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from facegate_models.engine import Engine, EngineName, Network
from facegate_models.errors import InputError

SIGLIP, DLIB = "siglip-base-patch16-224", "dlib-face-resnet-v1"
"""Folders' names. Each must change whenever the weights or the graph's interface do."""

FOLDER_VARIABLE = "FACEGATE_MODELS"
IN_RELEASE = Path("share/facegate/models")
MANIFEST, CHECK_FILE = "manifest.json", "check.npz"
REMEDY = "run `facegate models fetch`, or on a gate install the archive again"

FileName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$")]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_files(folder: Path, digests: Mapping[str, str], remedy: str) -> None:
    """Raises InputError for a file with another SHA-256, and OSError for one that cannot be read."""
    for name, digest in digests.items():
        if sha256(folder / name) != digest:
            raise InputError(f"{folder / name}: damaged: its SHA-256 is not the manifest's; {remedy}")


def known_answer_error(network: Network, check: Path) -> float:
    """The largest difference from the outputs that PyTorch gave, or infinity if they cannot be compared."""
    with np.load(check) as file:
        inputs = {key.removeprefix("input_"): file[key] for key in file if key.startswith("input_")}
        expected = [file[f"output_{index}"] for index in range(len(file) - len(inputs))]
    actual = network(inputs)
    if [np.shape(output) for output in actual] != [output.shape for output in expected]:
        return np.inf
    errors = np.array([np.abs(a - b).max() for a, b in zip(actual, expected, strict=True)])
    return float(np.where(np.isnan(errors), np.inf, errors).max())


class FetchedManifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    source: str
    """Where the weights were published, and under what licence."""
    tolerance: float = Field(gt=0)
    """How far the output may be from the float network's, in any one value."""
    files: dict[FileName, str]
    """SHA-256 by name."""


def graph_file(engine: EngineName) -> str:
    return f"{engine}.onnx"


def fetch_folder() -> Path:
    """Where `models fetch` writes."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111  (never raises)
    return Path(os.environ.get(FOLDER_VARIABLE) or cache / "facegate/models")


def find_fetched(name: str) -> Path | None:
    """In $FACEGATE_MODELS alone if that is set. Otherwise in the installed release, then in the user's cache."""
    places = [fetch_folder()] if os.environ.get(FOLDER_VARIABLE) else [sys.prefix / IN_RELEASE, fetch_folder()]
    return next((place / name for place in places if os.path.isdir(place / name)), None)  # noqa: PTH112  (never raises)


def read_fetched(folder: Path) -> FetchedManifest:
    """Reads the manifest, and checks every file against it."""
    try:
        manifest = FetchedManifest.model_validate_json((folder / MANIFEST).read_bytes())
        check_files(folder, manifest.files, REMEDY)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}; {REMEDY}") from error
    except ValidationError as error:
        raise InputError(f"{folder / MANIFEST}: damaged: not a model's manifest; {REMEDY}") from error
    return manifest


def open_fetched(folder: Path, engine: Engine) -> Network:
    """Raises InputError unless the files are sound and the network gives its known answer."""
    manifest, graph = read_fetched(folder), graph_file(engine.name)
    if missing := {graph, CHECK_FILE} - manifest.files.keys():
        raise InputError(f"{folder / MANIFEST}: does not list {min(missing)}; {REMEDY}")
    network = engine.load(folder / graph, frugal=True)
    if (error := known_answer_error(network, folder / CHECK_FILE)) > manifest.tolerance:
        raise InputError(
            f"{folder / graph}: misses its known answer by {error:.2g} on {engine.device}; try another engine or device"
        )
    return network
