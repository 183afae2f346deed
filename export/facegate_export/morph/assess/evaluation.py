"""The error rates of morph detectors on unseen people, each with every kind of scan."""

from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

import numpy as np

from facegate_export.morph.assess.trials import Trial, Trials
from facegate_export.training.metrics import Rate, det_curve, equal_error
from facegate_models.cues import THRESHOLD
from facegate_models.frame import Array
from facegate_models.morph.face import Face3D
from facegate_models.morph.scorer import Comparison, Evidence, MorphScorer

COMPARED = ("plain", "self_morph", "morph", "unseen_morph", "stranger")

Row = dict[str, str]


def error_rates(bona_fide: Array, morphs: Array) -> tuple[float, float, float]:
    """The D-EER, and the BPCER at an APCER of 5% and of 10%."""
    scores, attack = np.concatenate([bona_fide, morphs]), np.arange(len(bona_fide) + len(morphs)) >= len(bona_fide)
    apcer, bpcer, _ = det_curve(scores, attack)
    at_5, at_10 = (float(bpcer[apcer <= limit + 1e-9].min()) for limit in (0.05, 0.1))
    return equal_error(scores, attack)[0], at_5, at_10


def detection_row(detector: str, scores: Mapping[str, Array], control_off: Mapping[str, Array] | None = None) -> Row:
    """With the control on, the bona fide scans are self-morphs. `control_off` is a detector also trained without it."""
    row, off = {"detector": detector, "trials": str(len(scores["morph"]))}, control_off or scores
    for heading, bona_fide, morphs in (
        ("control on", scores["self_morph"], scores["morph"]),
        ("unseen tool", scores["self_morph"], scores["unseen_morph"]),
        ("control off", off["plain"], off["morph"]),
    ):
        row[heading] = " / ".join(f"{100 * rate:.1f}" for rate in error_rates(bona_fide, morphs))
    return row


def evaluate_bundle(scorer: MorphScorer, trials: Trials) -> list[list[Row]]:
    """Three tables: D-EER / BPCER at APCER 5% / at 10%, what is flagged at the threshold, and the evidence used."""

    def shown(face: Face3D, color: bool) -> Face3D:
        return face if color else replace(face, color=None)

    def compare(trial: Trial, kind: str, color: bool) -> Comparison:
        return scorer.compare(shown(trial.reference(kind), color), trial.faces["live"])

    kinds, evidence = list(trials.each[0].faces), []
    scores: dict[str, dict[str, Array]] = {}
    flags: dict[str, dict[str, Array]] = {}
    any_color = any(trial.faces["plain"].color is not None for trial in trials.each)
    for color in (True, False) if any_color else (False,):
        suffix = "" if color else ", no colour"
        single = {
            kind: np.array([scorer.single(shown(trial.faces[kind], color)) for trial in trials.each])
            for kind in kinds
            if kind != "stranger"
        }
        compared = {kind: [compare(trial, kind, color) for trial in trials.each] for kind in COMPARED}
        used = [one.evidence for each in compared.values() for one in each]
        counts = {f"by {name}": str(used.count(name)) for name in get_args(Evidence)}
        evidence.append({"comparisons": f"differential{suffix}"} | counts)
        differential = {kind: np.array([one.differential for one in each]) for kind, each in compared.items()}
        mismatch = {kind: np.array([not one.same_person for one in each]) for kind, each in compared.items()}
        scores |= {f"single scan{suffix}": single, f"differential{suffix}": differential}
        flags[f"single scan{suffix}"] = {kind: each >= THRESHOLD for kind, each in single.items()}
        flags[f"mismatch{suffix}"] = mismatch
        flags[f"differential or mismatch{suffix}"] = {
            kind: (each >= THRESHOLD) | mismatch[kind] for kind, each in differential.items()
        }

    pictured = np.array([not trials.real and trial.person.startswith("photo") for trial in trials.each])
    rows = [detection_row(name, each) for name, each in scores.items()]
    if 0 < pictured.sum() < len(pictured):
        for skin, chosen in (("photographed", pictured), ("painted", ~pictured)):
            rows.append(
                detection_row(f"single scan, {skin} skin", {k: v[chosen] for k, v in scores["single scan"].items()})
            )
    flagged = [
        {"flagged": kind} | {name: str(Rate.of(list(map(bool, each.get(kind, ()))))) for name, each in flags.items()}
        for kind in kinds
    ]
    return [rows, flagged, evidence]


def markdown(rows: list[Row]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(list(row.values()) for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
