"""The networks that can be fetched: what differs between them, behind one interface."""

import logging
import urllib.request
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from facegate_export.fetching import dlib, siglip
from facegate_export.fetching.dlib_graph import DlibGraph
from facegate_export.fetching.graph import write_graphs
from facegate_export.fetching.int8 import Int8Graph
from facegate_models.frame import Array
from facegate_models.weights import DLIB, SIGLIP

SILENCE_S = 60  # after which a download is given up


class Published(ABC):
    title: str
    folder_name: str
    licence: str
    size_bytes: int
    digests: Mapping[str, str]
    """SHA-256 by name, of each file that the weights come in."""
    side_px: int
    min_cosine: float
    """Of an engine's embedding with the published network's."""
    tolerance: float
    """In any one value of the embedding."""

    @property
    @abstractmethod
    def address(self) -> str:
        """Where its maker publishes the weights."""

    @abstractmethod
    def downloads(self, scratch: Path) -> Iterator[Path]:
        """Downloads the weights, and again for as long as another try could mend a damaged copy."""

    @abstractmethod
    def convert(self, weights_file: Path, folder: Path) -> Callable[[Array], Array]:
        """Writes the graphs, and returns the published network, from the graphs' input to their output."""

    def as_input(self, picture: Array) -> Array:
        return picture


class Siglip(Published):
    title, folder_name, licence = "SigLIP", SIGLIP, "Apache-2.0"
    size_bytes, digests = siglip.SIZE_BYTES, {siglip.FILE: siglip.SHA256}
    side_px = siglip.SIDE_PX
    min_cosine, tolerance = 0.99, 0.03  # sound INT8 conversions give 0.999, and stay under 0.01

    @property
    def address(self) -> str:
        return siglip.ADDRESS

    def downloads(self, scratch: Path) -> Iterator[Path]:
        """Into the hub client's own cache. The client shows a progress bar, and obeys HF_HOME and HF_ENDPOINT."""
        from huggingface_hub import hf_hub_download

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # its advice and retries would bury our one line
        for again in (False, True):  # the client's cache may hold a damaged copy
            path = hf_hub_download(siglip.REPOSITORY, siglip.FILE, revision=siglip.REVISION, force_download=again)
            yield Path(str(path))

    def convert(self, weights_file: Path, folder: Path) -> Callable[[Array], Array]:
        weights = siglip.read_weights(weights_file)
        write_graphs(partial(Int8Graph, weights), folder)
        return partial(siglip.float_embedding, weights)


class Dlib(Published):
    title, folder_name, licence = "dlib's face model", DLIB, "CC0-1.0"
    size_bytes, digests = dlib.SIZE_BYTES, dlib.SHA256
    side_px = dlib.SIDE_PX
    min_cosine, tolerance = 0.9999, 2e-3  # two people are 0.6 apart; a CPU stays under 1e-5

    @property
    def address(self) -> str:
        return dlib.ADDRESS

    def downloads(self, scratch: Path) -> Iterator[Path]:
        """Obeys https_proxy. Reads no more than the file can hold."""
        with urllib.request.urlopen(self.address, timeout=SILENCE_S) as response:
            (scratch / dlib.PACKED_FILE).write_bytes(response.read(self.size_bytes))
        yield scratch / dlib.PACKED_FILE

    def convert(self, weights_file: Path, folder: Path) -> Callable[[Array], Array]:
        weights = dlib.read_weights(weights_file)
        write_graphs(lambda _, store: DlibGraph(weights, store), folder)
        return partial(dlib.float_embedding, weights)

    def as_input(self, picture: Array) -> Array:
        return np.ascontiguousarray(picture.transpose(2, 0, 1)[None], np.float32)


PUBLISHED = (Siglip(), Dlib())
