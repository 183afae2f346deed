"""`facegate train --part mask`: features, one CNN a plane, the SVM, and its threshold."""

import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from facegate.recording import BONA_FIDE
from facegate_export.data.datasets import Sample, Simulated, split_portraits
from facegate_export.data.portraits import Portrait
from facegate_export.mask.features import Windows, extract
from facegate_export.mask.fitting import cnn_features, fit_cnn, fit_svm
from facegate_export.mask.network import TopCnn
from facegate_export.training.metrics import equal_error, near_chance
from facegate_export.training.svms import SvmFile
from facegate_models.bundle import MaskSpec
from facegate_models.cues import WINDOW_FRAMES
from facegate_models.errors import InputError
from facegate_models.frame import Array

# Prints and screens are left to relief. Flexible masks weigh most, since only the pulse also stops them.
TRAINED_KINDS = [BONA_FIDE] * 7 + ["flexible_mask"] * 3 + ["rigid_mask", "mannequin", "upper_half_mask"]
PRESENTATIONS = 780
COPIES, LIVE_COPIES = 3, 12
DEVELOPMENT_SHARE = 0.2
FALSE_ALARMS = 0.005  # of the 2% that a gate may have in all
LIVE_DEVIATIONS = 4.0


def simulated_samples(size: float, seed: int, photos: Path | None, head: Path | None) -> list[Sample]:
    count = round(size * PRESENTATIONS)
    numbers = range(seed * count, (seed + 1) * count)
    return [Simulated(TRAINED_KINDS[n % len(TRAINED_KINDS)], n, WINDOW_FRAMES + 5, head, photos) for n in numbers]


def portrait_samples(photos: Path | None) -> list[Sample]:
    return [Portrait(path, WINDOW_FRAMES + 5) for path in split_portraits(photos, unseen=False)]


def split_by_person(windows: Windows, seed: int) -> Array:
    """True for the development set's windows. Each side gets people of both classes."""
    people = sorted(set(windows.person), key=lambda name: zlib.crc32(f"{seed} {name}".encode()))
    kinds = {name: frozenset(windows.attack[windows.person == name]) for name in people}
    development: list[str] = []
    for kind in set(kinds.values()):
        alike = [name for name in people if kinds[name] == kind]
        development += alike[: min(int(np.ceil(DEVELOPMENT_SHARE * len(alike))), len(alike) - 1)]
    chosen = np.isin(windows.person, development)
    if any(len(set(windows.attack[side])) < 2 for side in (chosen, ~chosen)):
        raise InputError(
            f"too little to train on: {len(people)} people have {WINDOW_FRAMES} usable frames; bona fide "
            "presentations and attacks are each needed from at least two; add people, or raise --size"
        )
    return chosen


def live_threshold(margins: Array, unseen: Array) -> float:
    """Above every real live face, and above those that the spread of the ones left out of training makes likely."""
    fair = margins[unseen] if unseen.any() else margins
    return float(max(margins.max(), fair.mean() + LIVE_DEVIATIONS * fair.std()))


def _features(cnns: list[TopCnn], windows: Windows) -> Array:
    return np.hstack([cnn_features(cnn, windows.maps[:, plane]) for plane, cnn in enumerate(cnns)])


def train_mask(
    run: Path, samples: Sequence[Sample], live: Sequence[Sample], *, seed: int, epochs: int, say: Callable[[str], None]
) -> bool:
    """Writes PLANE.pt and svm.json under `run`/mask. `live` is real skin, to train on and to stay clear of.

    Returns False if the model is near chance on the people held out.
    """
    spec, folder = MaskSpec(), run / "mask"
    windows = next(extract(samples, [spec], run / "cache", COPIES))
    say(f"{len(set(windows.sample))} of {len(samples)} presentations have {WINDOW_FRAMES} usable frames")
    simulated = {label.simulated for label in windows.labels}
    real = next(extract(live, [spec], run / "cache", LIVE_COPIES))
    if live and not real.labels:
        raise InputError(f"none of the live recordings has {WINDOW_FRAMES} usable frames")
    windows += real
    held = split_by_person(windows, seed)
    training, development = windows.select(~held), windows.select(held)
    cnns = [
        fit_cnn(maps, training.attack, epochs=epochs, seed=seed, checkpoints=run / "cache", title=plane)
        for plane, maps in zip(spec.planes, training.maps.swapaxes(0, 1), strict=True)
    ]
    weights, bias = fit_svm(_features(cnns, training), training.attack)

    margins, attack = _features(cnns, development) @ weights + bias, development.attack
    slope = max(float(LogisticRegression(class_weight="balanced").fit(margins[:, None], attack).coef_[0, 0]), 0.1)
    eer, balanced = equal_error(margins, attack)
    threshold = max(balanced, float(np.quantile(margins[~attack], 1 - FALSE_ALARMS)))
    trained_on = " and ".join(sorted("simulation" if flag else "site data" for flag in simulated))
    say(f"development set ({trained_on}, {len(set(development.person))} people, {len(attack)} windows): EER {eer:.1%}")
    if live:
        needed = live_threshold(_features(cnns, real) @ weights + bias, np.isin(real.person, development.person))
        say(f"margin needed: {threshold:.2f} for it, {needed:.2f} for {len(set(real.sample))} real live recordings")
        threshold = max(threshold, needed)
    alarms = margins > threshold
    say(f"development set at the threshold: APCER {1 - alarms[attack].mean():.1%}, BPCER {alarms[~attack].mean():.1%}")

    folder.mkdir(parents=True, exist_ok=True)
    for plane, cnn in zip(spec.planes, cnns, strict=True):
        torch.save(cnn.state_dict(), folder / f"{plane}.pt")
    svm = SvmFile(
        weights=(slope * weights).tolist(), bias=slope * (bias - threshold), preprocessing=spec, trained_on=trained_on
    )
    (folder / "svm.json").write_text(svm.model_dump_json(), encoding="utf-8")
    if near_chance(eer) and len(set(development.person)) == 1:
        say("That EER is near chance, but one person is too few to judge by. Train on more people before you deploy.")
        return True
    return not near_chance(eer)
