"""A model bundle: a folder of networks under a manifest, and with them every other network that judging takes."""

import hashlib
import json
import logging
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from facegate_models.engine import DEFAULT_ENGINE, Engine, EngineName, Network
from facegate_models.errors import InputError, invalid
from facegate_models.face.matcher import SHIPPED_MATCHER, Matcher
from facegate_models.face.networks import FaceNetworks, face_networks
from facegate_models.face.siglip import NOT_FETCHED, PROBE_FILE, Siglip, read_probe, shipped_probe
from facegate_models.weights import (
    DLIB,
    MANIFEST,
    SIGLIP,
    FileName,
    check_files,
    find_fetched,
    known_answer_error,
    open_fetched,
)

ColorSpace = Literal["hsv", "rgb", "ycbcr"]
Plane = Literal["xy", "xt", "yt"]

TEXTURE, SHAPE = "morph_texture", "morph_shape"
"""The names of the bundle's networks. Each gives logits that are 0 at the threshold."""

ShapeInput = Literal["points", "views"]

DEFAULT_BUNDLE = Path(__file__).with_name("default_bundle")
FORMAT = 1
NETWORK_FILES = (".onnx", ".xml", ".bin", ".check.npz")
TOLERANCE = 1e-3

Threshold = Annotated[float, Field(gt=0, lt=1)]

log = logging.getLogger(__name__)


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
    """Each network is loaded once, when it is first asked for. That raises InputError if its files are damaged."""

    def __init__(self, path: Path, engine: Engine, matcher: Path | None = None) -> None:
        self.path, self.engine, self.manifest = path, engine, read_manifest(path)
        self.matcher_file = matcher or (SHIPPED_MATCHER if find_fetched(DLIB) else None)
        """An operator's own, or else dlib's if its model has been fetched."""
        self.id = short_hash(self.manifest.model_dump_json(exclude_unset=True).encode())
        self.trained_on, self.site_limits = self.manifest.trained_on, self.manifest.site_limits
        self.networks = Networks(path, self.manifest, engine)
        for name in {*self.networks, *self.manifest.mask.networks} - {*self.manifest.lazy}:
            self.networks[name]

    @cached_property
    def face(self) -> FaceNetworks:
        return face_networks(self.engine)

    @cached_property
    def matcher(self) -> Matcher | None:
        return Matcher(self.matcher_file, self.engine) if self.matcher_file else None

    @cached_property
    def siglip(self) -> Siglip | None:
        """None, with a warning, if it has not been fetched. A site's probe comes beside the shipped one."""
        if (folder := find_fetched(SIGLIP)) is None:
            log.warning(NOT_FETCHED)
            return None
        own = [read_probe(self.path / PROBE_FILE)] if PROBE_FILE in self.manifest.files else []
        return Siglip(open_fetched(folder, self.engine), [shipped_probe(), *own])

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
