"""A linear probe on SigLIP's embedding, fitted to a site's own masks, with limits from its own real people."""

import io
import itertools
import re
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.linear_model import LogisticRegression

from facegate.files import write_atomically
from facegate.recording import is_rendered
from facegate_export.data.cache import cached_map
from facegate_export.data.datasets import Recorded, sample_keys
from facegate_export.training.metrics import auc
from facegate_models.cues.appearance import ViewChooser, cut
from facegate_models.engine import Engine, Network
from facegate_models.errors import InputError
from facegate_models.face.siglip import LIMIT_DEVIATIONS, ONSET_DEVIATIONS, PROBE_FILE, WIDTH, Probe
from facegate_models.face.stream import tracks
from facegate_models.frame import Array
from facegate_models.weights import SIGLIP, find_fetched, open_fetched, read_fetched

MAX_VIEWS = 3  # of one recording: all that the gate would take of its first track
MIN_REAL_PEOPLE, MIN_MASKED_PEOPLE = 5, 2
FOLDS = 5
INVERSE_PENALTY = 10.0  # the embeddings have unit length, and faces differ by about half of it
MIN_AUC = 0.8  # a weaker probe would cost real people a stronger pulse, for little
PICTURES = re.compile(r"print|screen|replay|photo|video|cut_out")  # these show real skin, and relief stops them


class NoProbe(InputError):
    """The data cannot support a probe."""


@cache
def _siglip(folder: Path) -> Network:
    return open_fetched(folder, Engine())


def embed_views(sample: Recorded) -> bytes:
    """The embeddings of the views that the gate would choose, as an .npy file."""
    folder = find_fetched(SIGLIP)
    assert folder is not None
    views = (
        view
        for track in tracks(sample.open()[1], Engine())
        for view in map(ViewChooser().offer, (tracked for tracked in track if tracked.usable))
        if view
    )
    embeddings = [_siglip(folder)({"rgb": cut(view)})[0] for view in itertools.islice(views, MAX_VIEWS)]
    np.save(file := io.BytesIO(), np.reshape(embeddings, (-1, WIDTH)))
    return file.getvalue()


def _require_people(attack: Array, person: Array) -> None:
    real, masked = len(set(person[~attack])), len(set(person[attack]))
    if real < MIN_REAL_PEOPLE or masked < MIN_MASKED_PEOPLE:
        raise NoProbe(
            f"it needs camera recordings of {MIN_REAL_PEOPLE} real people and of {MIN_MASKED_PEOPLE} people's masks, "
            f"and has {real} and {masked}"
        )


def folds_by_person(attack: Array, person: Array, seed: int) -> Array:
    """Each view's fold. People with masks are dealt out first, so that every fold leaves some to train on."""
    masked = set(person[attack])
    people = sorted(set(person), key=lambda name: (name not in masked, zlib.crc32(f"{seed} {name}".encode()), name))
    return np.array([people.index(name) % FOLDS for name in person])


def _bound(highest: Array, deviations: float) -> float:
    """As rare for a new person as `deviations` would be if mean and spread were known: wider, the fewer the people."""
    count = len(highest)
    widened = stats.t.isf(stats.norm.sf(deviations), count - 1) * np.sqrt(1 + 1 / count)
    return float(highest.mean() + widened * highest.std(ddof=1))


def fit_probe(embeddings: Array, attack: Array, person: Array, seed: int) -> tuple[Probe, Array]:
    """The mean of the folds' probes, and each view's level on the one that never saw its person. Raises NoProbe."""
    _require_people(attack, person)
    fold, scores = folds_by_person(attack, person, seed), np.zeros(len(attack))
    directions, origins = [], []
    for held in (fold == number for number in range(FOLDS)):
        fit = LogisticRegression(C=INVERSE_PENALTY, class_weight="balanced").fit(embeddings[~held], attack[~held])
        directions.append(direction := fit.coef_[0] / max(np.linalg.norm(fit.coef_), 1e-12))
        origins.append(origin := (embeddings[~held & ~attack] @ direction).mean())
        scores[held] = embeddings[held] @ direction - origin
    if (separation := auc(scores, attack) or 0) < MIN_AUC:
        raise NoProbe(f"on people left out of its training, its AUC is only {separation:.2f}; record more masks")
    highest = np.array([scores[~attack & (person == name)].max() for name in set(person[~attack])])
    # Where the masks lie far from every real person, the limits move towards them, which costs no detection.
    gap = max(float(scores[attack].min() - highest.max()), 0.0)
    onset = max(_bound(highest, ONSET_DEVIATIONS), highest.max() + gap / 4 if gap else -np.inf)
    limit = max(_bound(highest, LIMIT_DEVIATIONS), highest.max() + gap / 2, onset + 1e-3)
    shift = np.mean(origins)
    probe = Probe(direction=np.mean(directions, axis=0).tolist(), onset=onset + shift, limit=limit + shift)
    return probe, (scores - onset) / (limit - onset)


def train_probe(run: Path, samples: Sequence[Recorded], *, seed: int, say: Callable[[str], None]) -> None:
    """Writes the probe into `run`. Raises NoProbe, and then leaves none there from an earlier call."""
    (run / PROBE_FILE).unlink(missing_ok=True)
    samples = [
        sample
        for sample in samples
        if not is_rendered(sample.path) and ("mask" in sample.label.kind or not PICTURES.search(sample.label.kind))
    ]
    attack, person = np.array([s.label.is_attack for s in samples], bool), np.array([s.label.person for s in samples])
    _require_people(attack, person)
    if (siglip := find_fetched(SIGLIP)) is None:
        raise NoProbe("its model has not been fetched; run `facegate models fetch`")
    paths = cached_map(embed_views, samples, sample_keys(samples, read_fetched(siglip)), run / "cache", "appearance")
    views = [np.load(path) for path in paths]
    attack, person = (np.repeat(column, [len(found) for found in views]) for column in (attack, person))
    probe, levels = fit_probe(np.concatenate(views), attack, person, seed)
    say(f"appearance probe, on people left out of its training: AUC {auc(levels, attack):.3f}")
    for name, side in {"masks": attack, "real people": ~attack}.items():
        counts = f"{(levels[side] > 0).sum()} raise suspicion and {(levels[side] > 1).sum()} are over the limit"
        say(f"  of {side.sum()} views of {len(set(person[side]))} {name}, {counts}")
    write_atomically(run / PROBE_FILE, probe.model_dump_json().encode())
