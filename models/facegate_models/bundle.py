"""A model bundle: a folder of networks under a manifest, checked before it is trusted."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from facegate_models.engine import DEFAULT_ENGINE, Engine, EngineName, Network
from facegate_models.errors import InputError, invalid

ColorSpace = Literal["hsv", "rgb", "ycbcr"]
Plane = Literal["xy", "xt", "yt"]

TEXTURE, SHAPE = "morph_texture", "morph_shape"
"""The names of the bundle's networks. Each gives logits that are 0 at the threshold."""

ShapeInput = Literal["points", "views"]

DEFAULT_BUNDLE = Path(__file__).with_name("default_bundle")
MANIFEST = "manifest.json"
FORMAT = 1
NETWORK_FILES = (".onnx", ".xml", ".bin", ".check.npz")
TOLERANCE = 1e-3

FileName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$")]
Threshold = Annotated[float, Field(gt=0, lt=1)]


class MaskSpec(BaseModel):
    """The preprocessing that a bundle's 1D CNNs were trained with."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    planes: tuple[Plane, ...] = Field(default=("xt", "yt"), min_length=1)
    color_space: ColorSpace = "hsv"
    intrinsic: bool = True
    """Divide out the shading."""
    balance: bool = True
    """Bring each face to one mean colour, so that cast, exposure and skin tone have no say."""
    floor: float = Field(default=4e-4, ge=0, lt=1)
    """A bin that holds less than this share of its channel counts as empty."""

    @property
    def networks(self) -> list[str]:
        return [f"mask_{plane}" for plane in self.planes]


PAPER = MaskSpec(balance=False, floor=0)
"""The paper's own preprocessing."""


class MorphSpec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    uses_color: bool = True
    """Whether the texture network scores faces that have colour. If not, the shape network scores all."""
    shape_input: ShapeInput = "points"
    """What the shape network takes: a cloud, or SimpleView's six depth pictures of it."""


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    trained_on: str
    mask: MaskSpec
    morph: MorphSpec
    site_limits: dict[Literal["reflectance", "morph"], tuple[Threshold, Threshold]] = Field(min_length=2)
    """How far `calibrate site` may move each threshold from 0.5."""
    lazy: tuple[str, ...] = ()
    """Networks that are compiled on first use."""
    files: dict[FileName, str]
    """SHA-256 by name."""


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_files(folder: Path, digests: Mapping[str, str], remedy: str) -> None:
    """Raises InputError for a file with another SHA-256, and OSError for one that cannot be read."""
    for name, digest in digests.items():
        if sha256(folder / name) != digest:
            raise InputError(f"{folder / name}: damaged: its SHA-256 is not the manifest's; {remedy}")


def short_hash(data: bytes) -> str:
    """Enough of its SHA-256 to tell one version of something from another."""
    return hashlib.sha256(data).hexdigest()[:16]


def read_manifest(folder: Path) -> Manifest:
    """Reads the manifest, and checks every file against it."""
    path = folder / MANIFEST
    try:
        fields = json.loads(path.read_bytes())
        if isinstance(fields, dict) and fields.get("format", FORMAT) != FORMAT:
            raise InputError(f"{path}: has format {fields['format']}, but this facegate reads {FORMAT}; upgrade it")
        manifest = Manifest.model_validate(fields)
        check_files(folder, manifest.files, "copy the bundle again")
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}; this is not a whole bundle") from error
    except ValidationError as error:
        raise invalid(path, error) from error
    except ValueError as error:
        raise InputError(f"{path}: not valid JSON: {error}") from error
    return manifest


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


class Networks(Mapping[str, Network]):
    """Compiles each network when it is first asked for, and makes it give its known answer."""

    def __init__(self, folder: Path, manifest: Manifest, engine: Engine) -> None:
        self._folder, self._files, self._engine = folder, manifest.files, engine
        self._loaded: dict[str, Network] = {}

    def __iter__(self) -> Iterator[str]:
        return (name.removesuffix(".onnx") for name in self._files if name.endswith(".onnx"))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> Network:
        if name not in self._loaded:
            if missing := [name + ending for ending in NETWORK_FILES if name + ending not in self._files]:
                raise InputError(f"{self._folder / MANIFEST}: does not list {missing[0]}")
            path = self._folder / (name + self._engine.suffix)
            network = self._engine.load(path)
            if (error := known_answer_error(network, self._folder / f"{name}.check.npz")) > TOLERANCE:
                raise InputError(f"{path}: misses its known answer by {error:.2g} on {self._engine.name}")
            self._loaded[name] = network
        return self._loaded[name]


class Bundle:
    def __init__(self, path: Path, engine: Engine, matcher: Path | None = None) -> None:
        self.path, self.engine, self.manifest = path, engine, read_manifest(path)
        self.matcher = matcher
        """The file of an operator's own face matcher, which goes with the bundle's networks."""
        self.id = short_hash(self.manifest.model_dump_json(exclude_unset=True).encode())
        self.trained_on, self.site_limits = self.manifest.trained_on, self.manifest.site_limits
        self.networks = Networks(path, self.manifest, engine)
        for name in {*self.networks, *self.manifest.mask.networks} - {*self.manifest.lazy}:
            self.networks[name]

    @classmethod
    def load(
        cls,
        path: Path | None = None,
        engine: EngineName = DEFAULT_ENGINE,
        threads: int = 1,
        device: str = "CPU",
        matcher: Path | None = None,
    ) -> "Bundle":
        """Loads the bundle at `path`, or the shipped one. Raises InputError if it is damaged."""
        return cls(path or DEFAULT_BUNDLE, Engine(engine, threads, device), matcher)
