"""The error rates of morph detectors on unseen simulated people, each with every kind of scan."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from facegate.scans.canonical import canonical_face
from facegate.scans.scan import Scan
from facegate_export.morph.generate.captures import Scanner, as_cloud, at_kiosk
from facegate_export.morph.generate.cohort import KINDS_OF_PERSON, NEAR_MEAN, Cohort, cached_faces
from facegate_export.morph.generate.making import finished_morph
from facegate_export.training.metrics import Rate, det_curve, equal_error
from facegate_models.cues import THRESHOLD
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.networks import face_networks
from facegate_models.frame import Array
from facegate_models.morph.face import Face3D
from facegate_models.morph.scorer import MorphScorer

KINDS = ("plain", "self_morph", "near_mean", "morph", "unseen_morph", "stranger", "live")
POINTS = (36_000, 120_000)  # the range of the paper's scans
FRAMES, EVERY = 75, 5  # as at the gate

Row = dict[str, str]
SCANS = ("plain", "self_morph", "near_mean", "morph", "unseen_morph")


@dataclass(frozen=True)
class Trial:
    pictured: bool
    """Whether the skin is from a photograph of a real person."""
    faces: dict[str, Face3D]
    """By KINDS. The morphs are of this person and the stranger; `near_mean` is someone as average as a morph."""


def trials(count: int, photos: Path | None, head: Path | None, cache: Path) -> list[Trial]:
    """People who fail any capture are left out, so there may be fewer than `count`."""
    name = f"trials-{count}-{photos and photos.name}-{head and head.stem}.npz"
    found = cached_faces(cache / name, lambda: _captured(Cohort("test", 0, photos, head), count))
    return [Trial(who.startswith("photo"), dict(zip(KINDS, faces, strict=True))) for who, _, faces in found]


def _captured(cohort: Cohort, count: int) -> Iterator[tuple[str, int, list[Face3D]]]:
    networks = face_networks(Engine())
    earlier: dict[int, tuple[str, Face3D, Face3D]] = {}
    for number in tqdm(range(count + KINDS_OF_PERSON), "test people", unit="person", disable=None):
        rng, person, kind = (
            np.random.default_rng([cohort.seed, number]),
            cohort.person(number),
            number % KINDS_OF_PERSON,
        )
        scanner = Scanner(person, networks)
        first, second = scanner.scan(rng), scanner.scan(rng)
        if first is None or second is None:
            continue
        try:
            plain = _through_a_file(first, rng)
            name, partner, stranger = earlier.get(kind, (person.name, first, plain))
            earlier[kind] = person.name, first, plain
            if name == person.name:
                continue
            average = Scanner(cohort.person(number + KINDS_OF_PERSON * count, NEAR_MEAN), networks).scan(rng)
            live = at_kiosk(person, cohort.seed + number, networks, FRAMES, EVERY)
            if average and live:
                morphs = [finished_morph(first, partner, method=method) for method in ("keypoints", "flow")]
                scans = [_through_a_file(face, rng) for face in (finished_morph(first, second), average, *morphs)]
                yield person.name, kind, [plain, *scans, stranger, live]
        except InputError:
            continue


def _through_a_file(face: Face3D, rng: np.random.Generator) -> Face3D:
    """As a cloud in some other unit and pose, in which the face must be found again."""
    cloud = as_cloud(face, int(rng.integers(*POINTS) / face.known.mean()), rng)
    points = cloud.points @ cv2.Rodrigues(rng.normal(0, 0.15, 3))[0] * 10 ** rng.uniform(-3, 1)
    if (found := canonical_face(Scan(points, cloud.colors), "a simulated scan", face_networks(Engine()))).color is None:
        raise InputError("a simulated scan lost its colour")
    return found


def error_rates(bona_fide: Array, morphs: Array) -> tuple[float, float, float]:
    """The D-EER, and the BPCER at an APCER of 5% and of 10%."""
    scores, attack = np.concatenate([bona_fide, morphs]), np.arange(len(bona_fide) + len(morphs)) >= len(bona_fide)
    apcer, bpcer, _ = det_curve(scores, attack)
    at_5, at_10 = (float(bpcer[apcer <= limit + 1e-9].min()) for limit in (0.05, 0.1))
    return equal_error(scores, attack)[0], at_5, at_10


def detection_row(detector: str, scores: Mapping[str, Array], control_off: Mapping[str, Array] | None = None) -> Row:
    """With the control on, the bona fide scans are self-morphs. `control_off` is a detector also trained without it."""
    row, off = {"detector": detector, "people": str(len(scores["morph"]))}, control_off or scores
    for heading, bona_fide, morphs in (
        ("control on", scores["self_morph"], scores["morph"]),
        ("unseen tool", scores["self_morph"], scores["unseen_morph"]),
        ("control off", off["plain"], off["morph"]),
    ):
        row[heading] = " / ".join(f"{100 * rate:.1f}" for rate in error_rates(bona_fide, morphs))
    return row


def evaluate_bundle(scorer: MorphScorer, trials: list[Trial]) -> list[list[Row]]:
    """Two tables: D-EER / BPCER at APCER 5% / at 10%, and what is flagged at the threshold."""

    def faces(kind: str, color: bool) -> list[Face3D]:
        return [trial.faces[kind] if color else replace(trial.faces[kind], color=None) for trial in trials]

    scores: dict[str, dict[str, Array]] = {}
    flags: dict[str, dict[str, Array]] = {}
    for suffix, color in (("", True), (", no colour", False)):
        single = {kind: np.array([scorer.single(face) for face in faces(kind, color)]) for kind in (*SCANS, "live")}
        compared = {
            kind: list(map(scorer.compare, faces(kind, color), faces("live", True)))
            for kind in ("plain", "self_morph", "morph", "unseen_morph", "stranger")
        }
        differential = {kind: np.array([one.differential for one in each]) for kind, each in compared.items()}
        mismatch = {kind: np.array([not one.same_person for one in each]) for kind, each in compared.items()}
        scores |= {f"single scan{suffix}": single, f"differential{suffix}": differential}
        flags[f"single scan{suffix}"] = {kind: each >= THRESHOLD for kind, each in single.items()}
        flags[f"mismatch{suffix}"] = mismatch
        flags[f"differential or mismatch{suffix}"] = {
            kind: (each >= THRESHOLD) | mismatch[kind] for kind, each in differential.items()
        }

    pictured = np.array([trial.pictured for trial in trials])
    rows = [detection_row(name, each) for name, each in scores.items()]
    if 0 < pictured.sum() < len(trials):
        for skin, chosen in (("photographed", pictured), ("painted", ~pictured)):
            rows.append(
                detection_row(f"single scan, {skin} skin", {k: v[chosen] for k, v in scores["single scan"].items()})
            )
    flagged = [
        {"flagged": kind} | {name: str(Rate.of(list(map(bool, each.get(kind, ()))))) for name, each in flags.items()}
        for kind in (*SCANS, "stranger", "live")
    ]
    return [rows, flagged]


def markdown(rows: list[Row]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(list(row.values()) for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
