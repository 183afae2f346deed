"""Gets SigLIP's weights, converts them, and keeps the result if both engines agree with the published network."""

import fcntl
import logging
import shutil
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from facegate.files import atomically
from facegate_export.fetching import siglip
from facegate_export.fetching.int8 import write_graphs
from facegate_export.fetching.siglip import FILE, REPOSITORY, REVISION, SIDE_PX
from facegate_models.bundle import MANIFEST, sha256
from facegate_models.engine import ENGINES, Engine, EngineName
from facegate_models.errors import InputError
from facegate_models.fetched import CHECK_FILE, SIGLIP, FetchedManifest, fetch_folder, graph_file, open_fetched
from facegate_models.frame import Array

ADDRESS = f"https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{FILE}"
CHECK_PICTURES, LEAVES = 3, 400
MIN_COSINE = 0.99  # of an INT8 embedding with the float one; sound conversions give 0.999
TOLERANCE = 0.03  # in any one value of the known answer; sound conversions stay under a third of this


class DownloadFailed(InputError):
    pass


class ParityFailed(Exception):
    """An engine's embedding is not the published network's."""


def fetch_siglip(source: Path | None, say: Callable[[str], None]) -> Path:
    """From the folder `source`, or else from the hub. A sound earlier copy is kept, and a damaged one replaced."""
    folder = fetch_folder() / SIGLIP
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (folder.parent / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if _is_sound(folder, say):
            say("SigLIP is already fetched, and gives its known answer on both engines.")
            return folder
        weights_file = _in_folder(source) if source else _download(say)
        say("Converting SigLIP's image tower to INT8 ...")
        for litter in folder.parent.glob(".writing-*"):  # of a run that was killed
            shutil.rmtree(litter)
        with atomically(folder) as draft:
            draft.mkdir()
            for engine, cosine in _convert(weights_file, draft).items():
                say(f"{engine}: agrees with the published network, at a cosine of {cosine:.4f} or more")
            shutil.rmtree(folder, ignore_errors=True)
    return folder


def _is_sound(folder: Path, say: Callable[[str], None]) -> bool:
    if not folder.exists():
        return False
    try:
        for engine in ENGINES:
            open_fetched(folder, Engine(engine))
    except InputError:
        say(f"{folder} is damaged, and will be replaced.")
        return False
    return True


def _is_pinned(path: Path) -> bool:
    return path.stat().st_size == siglip.SIZE_BYTES and sha256(path) == siglip.SHA256


def _in_folder(source: Path) -> Path:
    path = source if source.is_file() else source / FILE
    if not path.is_file():
        raise InputError(f"{path}: no such file; save it there from {ADDRESS}")
    if not _is_pinned(path):
        raise InputError(f"{path}: damaged or another model: its SHA-256 is not {siglip.SHA256}; get {ADDRESS}")
    return path


def _download(say: Callable[[str], None]) -> Path:
    """Into the hub client's own cache. The client shows a progress bar, and obeys HF_HOME and HF_ENDPOINT."""
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # its advice and retries would bury our one line
    say(f"Fetching {REPOSITORY} ({siglip.SIZE_BYTES / 1e6:.0f} MB, Apache-2.0) from the Hugging Face hub ...")
    for again in (False, True):  # the client's cache may hold a damaged copy
        try:
            path = hf_hub_download(REPOSITORY, FILE, revision=REVISION, force_download=again)
        except Exception as error:  # the client's errors and its transports' have no common base
            cause = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
            raise DownloadFailed(
                f"SigLIP could not be downloaded ({cause}); try again, or save {ADDRESS} in a folder and give --from"
            ) from error
        if _is_pinned(Path(str(path))):
            return Path(str(path))
    raise InputError(f"{path}: the hub's file does not have the SHA-256 {siglip.SHA256}; check any proxy or mirror")


def _convert(weights_file: Path, folder: Path) -> dict[EngineName, float]:
    """Fills the folder, and returns each engine's least cosine with the float network. Raises ParityFailed."""
    weights = siglip.read_weights(weights_file)
    write_graphs(weights, folder)
    pictures = [dead_leaves(seed) for seed in range(CHECK_PICTURES)]
    expected = [siglip.float_embedding(weights, picture) for picture in pictures]
    np.savez_compressed(folder / CHECK_FILE, input_rgb=pictures[0], output_0=expected[0])
    cosines: dict[EngineName, float] = {}
    for engine in ENGINES:
        network = Engine(engine).load(folder / graph_file(engine))
        actual = np.array([network({"rgb": picture})[0] for picture in pictures])
        cosines[engine] = float((actual * expected).sum(axis=-1).min())
        if not (cosines[engine] >= MIN_COSINE and np.abs(actual - expected).max() <= TOLERANCE):
            raise ParityFailed(f"{engine} does not agree with the published network (cosine {cosines[engine]:.4f})")
    files = {path.name: sha256(path) for path in sorted(folder.iterdir())}
    manifest = FetchedManifest(source=f"{ADDRESS}, Apache-2.0", tolerance=TOLERANCE, files=files)
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return cosines


def dead_leaves(seed: int) -> Array:
    """A shaded pile of discs, which has a photograph's statistics (Lee, Mumford and Huang, 2001) and shows nobody."""
    rng = np.random.default_rng(seed)
    picture = np.full((SIDE_PX, SIDE_PX, 3), 128, np.uint8)
    for radius in SIDE_PX / np.arange(1, LEAVES) ** rng.uniform(0.7, 1.1):
        color = rng.uniform(20, 235) + rng.normal(0, 20, 3)
        cv2.circle(picture, rng.integers(0, SIDE_PX, 2).tolist(), int(radius), color.tolist(), -1, cv2.LINE_AA)
    shading = cv2.resize(rng.uniform(0.6, 1.1, (4, 4)), (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_CUBIC)
    shaded = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 2)) * shading[..., None]
    return np.clip(shaded + rng.normal(0, 2, shaded.shape), 0, 255).astype(np.uint8)
