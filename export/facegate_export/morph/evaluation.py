"""The error rates of morph detectors on unseen simulated people."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from facegate_export.metrics import Rate, det_curve, equal_error
from facegate_export.morph.trials import Trial
from facegate_models.arrays import Array
from facegate_models.morph.face import Face3D
from facegate_models.morph.scorer import THRESHOLD, MorphScorer

Row = dict[str, str]
SCANS = ("plain", "self_morph", "near_mean", "morph", "unseen_morph")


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
