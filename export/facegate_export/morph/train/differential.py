"""Trains the comparison of a reference with a live face."""

from pathlib import Path

import numpy as np
import scipy.linalg
import torch
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from facegate_export.data.cache import cached
from facegate_export.morph.generate.captures import with_fixed_errors, worn
from facegate_export.morph.generate.cohort import CapturedPerson
from facegate_export.morph.generate.samples import partner, resampled, varied_morph
from facegate_export.morph.networks.heads import Detector, Differential
from facegate_export.training.trainer import BPCER, calibrate, features
from facegate_models.frame import Array
from facegate_models.morph.comparison import comparison_inputs
from facegate_models.morph.inputs import texture, texture_window

OWN, MORPH, STRANGER = range(3)
TRIPLES = 1200
MISMATCHES = 0.08  # of own scans, under errors well beyond a D435's; any fewer, and strangers are accepted
NOISE_FLOOR = 1  # times the mean variance: real sensors err in ways that the simulated ones do not


def comparisons(people: list[CapturedPerson], count: int, seed: int, detector: Detector | None) -> dict[str, Array]:
    """Each live face against its owner's scan, a morph made from that, and a stranger's scan."""
    rng, rows = np.random.default_rng(seed), []
    for number in tqdm(range(count), "comparisons", unit="face", disable=None):
        person = people[number % len(people)]
        live = with_fixed_errors(person.live, rng) if rng.random() < 0.8 else person.live
        own, again = (person.scans[index] for index in rng.permutation(len(person.scans))[:2])
        other = partner(person, people, rng).scans[0]
        for face in (
            varied_morph(own, again, rng) if rng.random() < 0.3 else own,
            varied_morph(own, other, rng),
            other,
        ):
            face = resampled(face, rng) if rng.random() < 0.1 else face
            logit = features(detector, [texture(worn(texture_window(face), rng))]).item() if detector else None
            face = with_fixed_errors(face, rng) if rng.random() < 0.15 else face
            rows.append(comparison_inputs(face, live, logit))
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def telling_directions(residuals: Array, count: int) -> Array:
    """Fisher's directions (count, places): strangers differ most along them, for the noise between own captures."""
    own, strangers = (residuals[kind::3].astype(np.float64) for kind in (OWN, STRANGER))
    within, between = own.T @ own / len(own), strangers.T @ strangers / len(strangers)
    within += NOISE_FLOOR * np.trace(within) / len(within) * np.eye(len(within))
    directions: Array = scipy.linalg.eigh(between, within)[1].T[::-1][:count]
    return directions


def train_differential(
    run: Path,
    training: list[CapturedPerson],
    calibration: list[CapturedPerson],
    detector: Detector,
    seed: int,
    size: float,
) -> Differential:
    count, network = max(round(TRIPLES * size), 12), Differential()
    residuals = cached(run / "residuals.npz", lambda: comparisons(training, count, seed, None))["residual"]
    directions = telling_directions(residuals, network.directions.out_features)
    network.directions.weight.data = torch.tensor(directions.copy(), dtype=torch.float32)

    # The texture network is too sure of the people it learnt from, so its weight is set on others.
    held_out = cached(run / "calibration-residuals.npz", lambda: comparisons(calibration, count, seed, detector))
    without_color = held_out["context"] * np.array([1, 0, 0], np.float32)
    residual, context = np.tile(held_out["residual"], (2, 1)), np.vstack([held_out["context"], without_color])
    with torch.no_grad():
        evidence = network.evidence(torch.from_numpy(residual), torch.from_numpy(context)).numpy()
        kinds = np.arange(len(evidence)) % 3
        for row, kind, odds, bpcer in ((0, MORPH, 1 / 10, BPCER), (1, STRANGER, 1, MISMATCHES)):
            used = np.isin(kinds, [kind, OWN])
            seen = evidence * (1, 1, kind == MORPH, kind == MORPH)  # a stranger is known by shape alone
            weights = LogisticRegression(max_iter=1000).fit(seen[used], kinds[used] == kind).coef_[0]
            slope, offset = calibrate(evidence[used] @ weights, kinds[used] == kind, odds, kinds[used] == OWN, bpcer)
            network.logits.weight[row], network.logits.bias[row] = torch.tensor(slope * weights), offset
    return network.eval()
