"""Gets a network's weights, converts them, and keeps the result if both engines agree with the published network."""

import fcntl
import shutil
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from facegate.files import atomically
from facegate_export.fetching.published import PUBLISHED, Published
from facegate_models.engine import ENGINES, Engine, EngineName
from facegate_models.errors import InputError
from facegate_models.frame import Array
from facegate_models.weights import (
    CHECK_FILE,
    MANIFEST,
    FetchedManifest,
    fetch_folder,
    graph_file,
    open_fetched,
    sha256,
)

CHECK_PICTURES, LEAVES = 3, 400


class DownloadFailed(InputError):
    pass


class NotInFolder(InputError):
    pass


class ParityFailed(Exception):
    """An engine's embedding is not the published network's."""


def fetch_all(source: Path | None, say: Callable[[str], None]) -> None:
    """Tries every model, and then raises one error for those that failed. `source` need hold only one of them."""
    if source and not any(_held(model, source) for model in PUBLISHED):
        names = " or ".join(name for model in PUBLISHED for name in model.digests)
        raise InputError(f"{source}: holds no model; name a folder that holds {names}")
    failures: list[Exception] = []
    for model in PUBLISHED:
        try:
            say(f"{model.title} is in {fetch(model, source, say)}")
        except NotInFolder as missing:
            say(str(missing))
        except (InputError, ParityFailed) as failure:
            failures.append(failure)
    if failures:
        kind = InputError if any(isinstance(failure, InputError) for failure in failures) else ParityFailed
        raise kind(". ".join(map(str, failures)))


def fetch(model: Published, source: Path | None, say: Callable[[str], None]) -> Path:
    """From the folder `source`, or else from its maker. A sound earlier copy is kept, and a damaged one replaced."""
    folder = fetch_folder() / model.folder_name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (folder.parent / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if _is_sound(folder, say):
            say(f"{model.title} is already fetched, and gives its known answer on both engines.")
            return folder
        for litter in folder.parent.glob(".writing-*"):  # of a run that was killed
            shutil.rmtree(litter)
        with atomically(folder) as draft:
            weights_file = _in_folder(model, source) if source else download(model, draft.parent, say)
            say(f"Converting {model.title} ...")
            draft.mkdir()
            for engine, cosine in _convert(model, weights_file, draft).items():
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
        say(f"{folder} is damaged, and must be replaced.")
        return False
    return True


def _held(model: Published, source: Path) -> list[Path]:
    """The model's files in a folder. `source` may also be the file itself."""
    paths = (source if source.name == name and source.is_file() else source / name for name in model.digests)
    return [path for path in paths if path.is_file()]


def _is_pinned(model: Published, path: Path) -> bool:
    return sha256(path) == model.digests[path.name]


def _in_folder(model: Published, source: Path) -> Path:
    if not (held := _held(model, source)):
        raise NotInFolder(f"{model.title} is still missing: save {model.address} in a folder, and give that to --from")
    for path in held:
        if _is_pinned(model, path):
            return path
    raise InputError(
        f"{path}: damaged or another model: its SHA-256 is not {model.digests[path.name]}; get {model.address}"
    )


def download(model: Published, scratch: Path, say: Callable[[str], None]) -> Path:
    say(f"Fetching {model.title} ({model.size_bytes / 1e6:.0f} MB, {model.licence}) from {model.address} ...")
    remedy = f"save {model.address} in a folder and give --from"
    try:
        pinned = next((path for path in model.downloads(scratch) if _is_pinned(model, path)), None)
    except ImportError:
        raise
    except Exception as error:  # the clients' errors and their transports' have no common base
        cause = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
        raise DownloadFailed(f"{model.title} could not be downloaded ({cause}); try again, or {remedy}") from error
    if pinned is None:
        raise InputError(f"{model.title} arrived with the wrong SHA-256; check any proxy or mirror, or {remedy}")
    return pinned


def _convert(model: Published, weights_file: Path, folder: Path) -> dict[EngineName, float]:
    """Fills the folder, and returns each engine's least cosine with the published network. Raises ParityFailed."""
    published = model.convert(weights_file, folder)
    pictures = [model.as_input(dead_leaves(seed, model.side_px)) for seed in range(CHECK_PICTURES)]
    expected = np.array([published(picture) for picture in pictures])
    np.savez_compressed(folder / CHECK_FILE, input_rgb=pictures[0], output_0=expected[0])
    cosines: dict[EngineName, float] = {}
    for engine in ENGINES:
        network = Engine(engine).load(folder / graph_file(engine))
        actual = np.array([network({"rgb": picture})[0] for picture in pictures])
        lengths = np.linalg.norm(actual, axis=-1) * np.linalg.norm(expected, axis=-1)
        cosines[engine] = float((np.vecdot(actual, expected) / lengths).min())
        if not (cosines[engine] >= model.min_cosine and np.abs(actual - expected).max() <= model.tolerance):
            raise ParityFailed(
                f"{model.title} was not kept: {engine} does not agree with the published network "
                f"(cosine {cosines[engine]:.4f}); install the versions in constraints.txt"
            )
    files = {path.name: sha256(path) for path in sorted(folder.iterdir())}
    manifest = FetchedManifest(source=f"{model.address}, {model.licence}", tolerance=model.tolerance, files=files)
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return cosines


def dead_leaves(seed: int, side_px: int) -> Array:
    """A shaded pile of discs, which has a photograph's statistics (Lee, Mumford and Huang, 2001) and shows nobody."""
    rng = np.random.default_rng(seed)
    picture = np.full((side_px, side_px, 3), 128, np.uint8)
    for radius in side_px / np.arange(1, LEAVES) ** rng.uniform(0.7, 1.1):
        color = rng.uniform(20, 235) + rng.normal(0, 20, 3)
        cv2.circle(picture, rng.integers(0, side_px, 2).tolist(), int(radius), color.tolist(), -1, cv2.LINE_AA)
    shading = cv2.resize(rng.uniform(0.6, 1.1, (4, 4)), (side_px, side_px), interpolation=cv2.INTER_CUBIC)
    shaded = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 2)) * shading[..., None]
    return np.clip(shaded + rng.normal(0, 2, shaded.shape), 0, 255).astype(np.uint8)
