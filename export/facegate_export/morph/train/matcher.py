"""Sets a face matcher's limits on real people's pairs, and measures them on people who did not set them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy.linalg
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from facegate_export.morph.generate.blending import PAIRINGS
from facegate_export.morph.generate.pairs import at_a_gate, in_a_passport, look_alikes, refitted
from facegate_export.morph.generate.portraits import portrait_morph
from facegate_export.training.metrics import Rate, equal_error
from facegate_models.errors import InputError
from facegate_models.face.embedding import Embedder
from facegate_models.face.matcher import Metric, is_grey, template
from facegate_models.face.networks import FaceNetworks
from facegate_models.face.portrait import Portrait
from facegate_models.frame import Array

OWN, MORPH, STRANGER = range(3)

MIN_PEOPLE, MAX_PEOPLE = 20, 2000
PICTURES = 4  # of each person; more add time, and no new people
STRANGERS = 10_000  # pairs in all
FOLDS = 10
AXES = 96
OWN_FLOOR, STRANGER_FLOOR = 1.0, 0.3  # a few dozen people show only some of the ways in which faces differ
MORPH_SPREAD = 1.3  # a morph adds about this much variance to that of a person's own reference
CONDITIONS = ("as given", "passport against gate", "the same in grey")


def scatter(differences: Array, floor: float) -> Array:
    """The second moments of (n, size). `floor` times their mean variance is added, for all that they do not show."""
    moments: Array = differences.T.astype(np.float64) @ differences / len(differences)
    moments += floor * np.trace(moments) / len(moments) * np.eye(len(moments))
    return moments


def telling_axes(within: Array, between: Array, count: int) -> Array:
    """Fisher's directions, each weighted as in the log-likelihood ratio of two people against one (PLDA)."""
    ratios, directions = scipy.linalg.eigh(between, within)
    axes: Array = (directions * np.sqrt(ratios / (1 + ratios))).T[::-1][:count] / count**0.5
    return axes


def metric_of(axes: Array, apart: Array, kind: Array, limit: float, set_on: str) -> Metric:
    """`apart` are distances, and `kind` says whether each is of the person's OWN reference, a MORPH or a STRANGER."""
    known, others, scale = kind != STRANGER, kind != OWN, apart[kind == OWN].std()
    platt = LogisticRegression(class_weight="balanced").fit(apart[known, None] / scale, kind[known] == MORPH)
    return Metric(
        set_on=set_on,
        morph_limit=limit,
        stranger_limit=max(equal_error(apart[others], kind[others] == STRANGER)[1], limit),
        slope=max(float(platt.coef_[0, 0]), 0.1) / scale,
        axes=axes.round(4 - int(np.log10(np.abs(axes).max()))).tolist(),
    )


@dataclass(frozen=True)
class Pairs:
    """One row for each comparison of a reference with a live face."""

    difference: Array
    kind: Array
    condition: Array
    people: Array
    """(n, 2): the live person, and the other one in the reference, or the same again."""

    def __getitem__(self, rows: Array) -> "Pairs":
        return Pairs(self.difference[rows], self.kind[rows], self.condition[rows], self.people[rows])

    def without(self, people: Array) -> "Pairs":
        return self[np.flatnonzero(~np.isin(self.people, people).any(axis=1))]

    def folds(self) -> Iterator[Array]:
        everyone = np.unique(self.people)
        return (everyone[start::FOLDS] for start in range(FOLDS))


def compared(people: Mapping[str, Sequence[Portrait]], embedder: Embedder, networks: FaceNetworks) -> Pairs:
    """Each person's first picture is the reference, and the others are live faces."""
    if not MIN_PEOPLE <= len(people) <= MAX_PEOPLE:
        raise InputError(f"found {len(people)} people with two pictures; it takes {MIN_PEOPLE} to {MAX_PEOPLE}")
    rng, everyone = np.random.default_rng(0), list(people.values())
    grey = any(is_grey(own[0]) for own in everyone)

    def as_reference(picture: Portrait) -> list[Array]:
        issued = in_a_passport(picture, networks, rng)
        return [template(embedder, [one], dull) for one, dull in ((picture, grey), (issued, grey), (issued, True))]

    def as_live(picture: Portrait) -> list[Array]:
        seen = [[picture], [at_a_gate(picture, networks, rng)], [at_a_gate(picture, networks, rng)]]
        return [template(embedder, one, dull) for one, dull in zip(seen, (grey, grey, True), strict=True)]

    references, live = [], []
    for first, *others in tqdm(everyone, "people", disable=None):
        references.append(as_reference(first))
        live.append([as_live(picture) for picture in others])
    trials = [(OWN, person, person, own) for person, own in enumerate(references)]
    for person in range(len(everyone)):
        others = [
            other for other in rng.permutation(len(everyone))[: STRANGERS // len(everyone)].tolist() if other != person
        ]
        trials += [(STRANGER, person, other, references[other]) for other in others]
    for first, second in tqdm(list(look_alikes(np.array(references)[:, 0], 1)), "morphs", disable=None):
        for method in PAIRINGS:
            morph = portrait_morph(everyone[first][0], everyone[second][0], method=method)
            made = as_reference(refitted(morph.color, morph, networks))
            trials += [(MORPH, first, second, made), (MORPH, second, first, made)]
    rows = [
        (reference[condition] - face[condition], kind, condition, (person, other))
        for kind, person, other, reference in trials
        for face in live[person][: 1 if kind == STRANGER else None]
        for condition in range(len(CONDITIONS))
    ]
    return Pairs(*map(np.array, zip(*rows, strict=True)))


def axes_of(pairs: Pairs) -> Array:
    own, strangers = (pairs.difference[pairs.kind == kind] for kind in (OWN, STRANGER))
    within, between = scatter(own, OWN_FLOOR), scatter(strangers, STRANGER_FLOOR)
    between *= MORPH_SPREAD * np.trace(within) / np.trace(between)
    return telling_axes(within, between, min(AXES, len(within)))


def fitted(pairs: Pairs, false_referrals: float, set_on: str) -> Metric:
    """The limits are set on distances of people whom the axes were not fitted to."""
    apart = np.empty(len(pairs.kind))
    for fold in pairs.folds():
        held = np.isin(pairs.people[:, 0], fold)
        apart[held] = np.linalg.norm(pairs.difference[held] @ axes_of(pairs.without(fold)).T, axis=1)
    limit = np.quantile(apart[pairs.kind == OWN], 1 - false_referrals)
    return metric_of(axes_of(pairs), apart, pairs.kind, float(limit), set_on)


def held_out(pairs: Pairs, false_referrals: float) -> Iterator[tuple[Array, Metric]]:
    """Each fold's people, and a metric that was fitted without them and without those they were morphed with."""
    for fold in pairs.folds():
        partners = pairs.people[(pairs.kind == MORPH) & np.isin(pairs.people[:, 0], fold)]
        rest = pairs.without(np.union1d(fold, partners))
        # With few people, the partners may be nearly everyone.
        enough = len(np.unique(rest.people)) >= MIN_PEOPLE and MORPH in rest.kind
        yield fold, fitted(rest if enough else pairs.without(fold), false_referrals, "other people")


def excess(pairs: Pairs, false_referrals: float) -> Array:
    """The share by which each distance is over a limit that was set on other people."""
    over = np.empty(len(pairs.kind))
    for fold, metric in held_out(pairs, false_referrals):
        held = np.isin(pairs.people[:, 0], fold)
        over[held] = np.linalg.norm(pairs.difference[held] @ metric.matrix.T, axis=1) / metric.morph_limit - 1
    return over


def report(pairs: Pairs, over: Array) -> list[dict[str, str]]:
    rows = []
    for condition, name in enumerate(CONDITIONS):
        own, morphs, strangers = (over[(pairs.condition == condition) & (pairs.kind == kind)] for kind in range(3))
        d_eer = equal_error(np.r_[own, morphs], np.arange(len(own) + len(morphs)) >= len(own))[0]
        rates = {"own referred": own >= 0, "morphs passed": morphs < 0, "strangers passed": strangers < 0}
        cells = {heading: str(Rate.of(flags.tolist())) for heading, flags in rates.items()}
        rows.append({"pictures": name, "D-EER": f"{d_eer:.1%}"} | cells)
    return rows
