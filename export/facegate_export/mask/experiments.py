"""The mask paper's Tables 2 to 5, under its protocol (section 4.2) and with its plain preprocessing."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from facegate_export.data.datasets import Sample
from facegate_export.mask.features import Windows, extract
from facegate_export.mask.fitting import cnn_features, fit_cnn, fit_svm
from facegate_export.training.metrics import auc, equal_error
from facegate_models.bundle import PAPER, MaskSpec, Plane
from facegate_models.cues import WINDOW_FRAMES
from facegate_models.errors import InputError
from facegate_models.frame import Array

PLANES: tuple[Plane, ...] = ("xy", "xt", "yt")
COMBINATIONS = [planes for count in (1, 2, 3) for planes in itertools.combinations(PLANES, count)]
EXPERIMENTS: dict[str, dict[str, MaskSpec]] = {
    "planes": {"-".join(planes).upper(): PAPER.model_copy(update={"planes": planes}) for planes in COMBINATIONS},
    "colors": {name: PAPER.model_copy(update={"color_space": name.lower()}) for name in ("RGB", "YCbCr", "HSV")},
    "intrinsic": {"original": PAPER.model_copy(update={"intrinsic": False}), "intrinsic": PAPER},
    "leave-one-out": {"HSV XT-YT": PAPER},
    "cross": {"HSV XT-YT": PAPER},
}
Row = dict[str, str | int | float | None]


@dataclass(frozen=True)
class Scores:
    """One for each presentation: the mean over its windows."""

    margins: Array
    kinds: Array
    attack: Array

    @classmethod
    def of(cls, margins: Array, windows: Windows) -> "Scores":
        _, first, owner = np.unique(windows.sample, return_index=True, return_inverse=True)
        kinds = np.array([windows.labels[index].kind for index in first])
        return cls(np.bincount(owner, margins) / np.bincount(owner), kinds, windows.attack[first])


@dataclass(frozen=True)
class Fold:
    name: str
    development: Scores
    test: Scores

    @property
    def alarms(self) -> Array:
        """At the threshold that gives the development set its EER."""
        return self.test.margins >= equal_error(self.development.margins, self.development.attack)[1]


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def _eer(scores: Scores) -> float | None:
    return equal_error(scores.margins, scores.attack)[0] if len(set(scores.attack)) == 2 else None


def summarise(name: str, folds: Sequence[Fold]) -> Row:
    """EER and AUC are means over the folds, as in the paper. APCER and BPCER pool every fold's decisions."""
    alarms = np.concatenate([fold.alarms for fold in folds])
    attack = np.concatenate([fold.test.attack for fold in folds])
    apcer, bpcer = _mean(list(~alarms[attack])), _mean(list(alarms[~attack]))
    return {
        "setting": name,
        "tested": len(attack),
        "dev_eer": _mean([_eer(fold.development) for fold in folds]),
        "dev_auc": _mean([auc(fold.development.margins, fold.development.attack) for fold in folds]),
        "apcer": apcer,
        "bpcer": bpcer,
        "acer": None if apcer is None or bpcer is None else (apcer + bpcer) / 2,
        "test_eer": _mean([_eer(fold.test) for fold in folds]),
        "test_auc": _mean([auc(fold.test.margins, fold.test.attack) for fold in folds]),
    }


@dataclass(frozen=True)
class Protocol:
    cache: Path
    epochs: int
    seed: int

    def run(self, experiment: str, samples: Sequence[Sample], other: Sequence[Sample] = ()) -> list[Row]:
        """`other` is the second data set of the cross-set test."""
        rows: list[Row] = []
        settings = EXPERIMENTS[experiment]
        for _, group in itertools.groupby(
            settings, lambda name: (settings[name].color_space, settings[name].intrinsic)
        ):
            specs = {name: settings[name] for name in group}
            everything = next(iter(specs.values())).model_copy(update={"planes": PLANES})
            windows = next(extract([*samples, *other], [everything], self.cache))
            splits = list(self._splits(windows, windows.sample >= len(samples)))
            folds = [self._fold(windows, specs, *split) for split in tqdm(splits, "folds", disable=None, leave=False)]
            rows += [summarise(name, [fold[name] for fold in folds]) for name in specs]
        (name,) = list(specs)[:1]
        if experiment == "leave-one-out":
            rows += [summarise(fold[name].name, [fold[name]]) for fold in folds]
        elif experiment == "cross":
            rows += self._by_species(folds[0][name])
        return rows

    @staticmethod
    def _splits(windows: Windows, foreign: Array) -> Iterator[tuple[str, Array, Array, Array]]:
        """Name, training, development and test: each person left out in turn, or else the whole second set."""
        people = sorted(set(windows.person[~foreign]))
        if len(people) < 3:
            raise InputError(f"only {len(people)} people have {WINDOW_FRAMES} usable frames; the protocol needs three")
        tests = {"cross": foreign} if foreign.any() else {name: windows.person == name for name in people}
        for name, test in tests.items():
            rest = [person for person in people if foreign.any() or person != name]
            training = np.isin(windows.person, rest[: (len(rest) + 1) // 2]) & ~test
            development = ~training & ~test
            if any(len(set(windows.attack[half])) < 2 for half in (training, development)):
                raise InputError(f"with {name} left out, a half of the people lacks bona fide presentations or attacks")
            yield name, training, development, test

    def _fold(
        self, windows: Windows, specs: dict[str, MaskSpec], name: str, training: Array, development: Array, test: Array
    ) -> dict[str, Fold]:
        features = {}
        for plane in {plane for spec in specs.values() for plane in spec.planes}:
            maps, attack = windows.maps[:, PLANES.index(plane)], windows.attack[training]
            cnn = fit_cnn(
                maps[training], attack, epochs=self.epochs, seed=self.seed, checkpoints=self.cache, title=plane
            )
            features[plane] = cnn_features(cnn, maps)
        folds = {}
        for setting, spec in specs.items():
            joined = np.hstack([features[plane] for plane in spec.planes])
            weights, bias = fit_svm(joined[training], windows.attack[training])
            scored = [Scores.of(joined[part] @ weights + bias, windows.select(part)) for part in (development, test)]
            folds[setting] = Fold(name, *scored)
        return folds

    @staticmethod
    def _by_species(fold: Fold) -> Iterator[Row]:
        test = fold.test
        for kind in sorted(set(test.kinds[test.attack])):
            kept = ~test.attack | (test.kinds == kind)
            part = Scores(test.margins[kept], test.kinds[kept], test.attack[kept])
            yield summarise(str(kind), [Fold(kind, fold.development, part)])


def table(rows: Sequence[Row]) -> str:
    def cell(value: str | int | float | None) -> str:
        return f"{value:.1%}" if isinstance(value, float) else "-" if value is None else str(value)

    lines = [list(rows[0]), *([cell(value) for value in row.values()] for row in rows)]
    return "\n".join(f"{line[0]:<16}" + "".join(f"{text:>10}" for text in line[1:]) for line in lines)
