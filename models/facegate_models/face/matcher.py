"""Compares two faces by their embeddings: dlib's, or those of an operator's own matcher."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Self

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from facegate_models.engine import Engine, Network
from facegate_models.errors import InputError, invalid
from facegate_models.face.embedding import Embedder, MatcherInput
from facegate_models.face.landmarks import mean_shape_mm
from facegate_models.face.portrait import Portrait
from facegate_models.frame import Array
from facegate_models.weights import DLIB, FileName, find_fetched, open_fetched, sha256

SHIPPED_MATCHER = Path(__file__).with_name("dlib.json")
NO_MATCHER = "a portrait can only be compared by a face matcher; run `facegate models fetch`, or name your own"
MAX_GREY_SPREAD = 2.0  # of a picture's two chroma channels; sepia and a scanner's tint count as grey


class Metric(BaseModel):
    """How far apart two faces are, and the limits on that. Embeddings and shapes each have one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    set_on: str
    morph_limit: float = Field(gt=0)
    """Few people are further than this from their own reference."""
    stranger_limit: float = Field(gt=0)
    """Beyond it, a stranger is likelier than a morph."""
    slope: float = Field(gt=0)
    """The log odds of a morph grow by this for each unit of distance."""
    axes: list[list[float]] = Field(min_length=1)
    """The directions in which people differ most, for how much captures of one person do."""

    @model_validator(mode="after")
    def _measures_something(self) -> Self:
        if not self.matrix.any():
            raise ValueError("its axes are all zero")
        return self

    @cached_property
    def matrix(self) -> Array:
        return np.array(self.axes)

    def distance(self, difference: Array) -> float:
        return float(np.linalg.norm(self.matrix @ difference))

    def logit(self, distance: float) -> float:
        """0 at the morph limit."""
        return self.slope * (distance - self.morph_limit)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class OwnNetwork(Record):
    file: FileName
    """ONNX, in the same folder."""
    sha256: str


class MatcherFile(Record):
    """What `facegate morph calibrate` writes."""

    facegate_matcher: Literal[1] = 1
    network: OwnNetwork | None = None
    """None for dlib's."""
    takes: MatcherInput = MatcherInput()
    metric: Metric


class View(NamedTuple):
    picture: Portrait
    grey: bool
    mouth: bool

    def embed(self, embedder: Embedder) -> Array:
        return embedder.bare(self.picture.color, self.picture.landmarks, grey=self.grey, mouth=self.mouth)


Embedded = dict[View, Array]


def views_of(pictures: Sequence[Portrait], grey: bool) -> list[View]:
    """With and without the mouth. Several pictures take turns, so each costs one embedding."""
    return [View(one, grey, n % 2 == 0) for n, one in enumerate([*pictures] * (1 + len(pictures) % 2))]


def template(embedder: Embedder, pictures: Sequence[Portrait], grey: bool, ready: Embedded | None = None) -> Array:
    """The mean over the views, of which those in `ready` are not embedded again."""
    views = views_of(pictures, grey)
    mean: Array = np.mean([ready[view] if ready and view in ready else view.embed(embedder) for view in views], axis=0)
    return mean


def is_grey(picture: Portrait) -> bool:
    x, y = np.rint(picture.landmarks[:, :2]).astype(np.intp).T
    samples = picture.color[y.clip(0, len(picture.color) - 1), x.clip(0, picture.color.shape[1] - 1)]
    return bool(cv2.cvtColor(samples[None], cv2.COLOR_RGB2YCrCb)[0, :, 1:].std(axis=0).max() < MAX_GREY_SPREAD)


class Matcher:
    def __init__(self, path: Path, engine: Engine) -> None:
        """Raises InputError if the file or its network is missing or damaged."""
        try:
            file = MatcherFile.model_validate_json(path.read_bytes().decode("utf-8-sig", "replace"))
            if file.network and sha256(path.parent / file.network.file) != file.network.sha256:
                raise InputError(f"{path}: was calibrated for another {file.network.file}; calibrate this one")
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from error
        except ValidationError as error:
            raise invalid(path, error) from error
        network = engine.load(path.parent / file.network.file) if file.network else dlib_network(engine)
        self.name = file.network.file if file.network else "dlib"
        self.metric = file.metric
        self._embedder = Embedder(network, file.takes)
        blank = Portrait(np.zeros((1, 1, 3), np.uint8), mean_shape_mm())
        try:
            self.metric.distance(self.difference([blank], [blank]))
        except Exception as error:  # neither engine has a base class of its own for its errors
            raise InputError(f"{path}: does not fit its network; run `facegate morph calibrate` again") from error

    def template(self, pictures: Sequence[Portrait]) -> Array:
        return template(self._embedder, pictures, is_grey(pictures[0]))

    def prepare(self, reference: Sequence[Portrait], live: Sequence[Portrait], ready: Embedded) -> Embedded:
        """What `ready` holds of these live pictures, and one more of the views that `difference` will need."""
        ready = {view: embedding for view, embedding in ready.items() if view.picture in live}
        views = views_of(live, is_grey(reference[0]) or is_grey(live[0]))
        return ready | {view: view.embed(self._embedder) for view in [one for one in views if one not in ready][:1]}

    def difference(
        self,
        reference: Sequence[Portrait],
        live: Sequence[Portrait],
        known: Array | None = None,
        ready: Embedded | None = None,
    ) -> Array:
        """If either is grey, both are seen so. `known` is the reference's `template`, where that was made before."""
        grey = is_grey(reference[0]) or is_grey(live[0])
        if known is None or grey != is_grey(reference[0]):
            known = template(self._embedder, reference, grey)
        difference: Array = known - template(self._embedder, live, grey, ready)
        return difference


def dlib_network(engine: Engine) -> Network:
    if (folder := find_fetched(DLIB)) is None:
        raise InputError("dlib's face model has not been fetched; run `facegate models fetch`")
    return open_fetched(folder, engine)
