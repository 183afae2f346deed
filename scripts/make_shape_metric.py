"""Writes models/facegate_models/morph/shape.json, by which faces are compared when no embedding can be.

python scripts/make_shape_metric.py DATA_FOLDER RUN

Its axes come from simulated people: those that the bundle was trained on, which are cached in RUN,
and ICT-FaceKit's heads in many expressions. Its limits come from the real people in DATA_FOLDER/data/depth_faces.
"""

import contextlib
import itertools
import sys
from pathlib import Path

import numpy as np

from facegate.scans.canonical import canonical_face
from facegate.scans.scan import Scan
from facegate_export.morph.generate.captures import with_fixed_errors
from facegate_export.morph.generate.cohort import KINDS_OF_PERSON, simulated_people
from facegate_export.morph.train.matcher import OWN, metric_of, scatter, telling_axes
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.networks import face_networks
from facegate_models.morph.comparison import SHIPPED, shape_difference
from rigs.real_scans import depth_pairs

HEADS, EXPRESSIONS, AXES = 50, 4, 16
FLOOR = 0.3
MARGIN = 1.05  # over the furthest of six people

shared, run = map(Path, sys.argv[1:])
rng, networks = np.random.default_rng(0), face_networks(Engine())


def in_expressions(model):
    """One random head. Each face has about four of the muscles at work, nearly alike on both sides."""
    head = model["neutral"] + np.tensordot(rng.normal(size=len(model["identity"])), model["identity"], 1)
    names, muscle = np.unique([name.split("_")[0] for name in model["expression_names"]], return_inverse=True)
    for _ in range(EXPRESSIONS):
        weights = (rng.random(len(names)) * (rng.random(len(names)) < 0.15))[muscle] * rng.uniform(0.8, 1, len(muscle))
        points = (head + np.tensordot(weights, model["expression"], 1)).astype(np.float32)
        with contextlib.suppress(InputError):
            yield canonical_face(Scan(points, triangles=model["triangles"]), "a head", networks)


def differences(pairs):
    return np.array([shape_difference(*pair) for pair in pairs])


head = shared / "data/head_model/ict_head.npz"
people = simulated_people(run / "cache", seed=0, photos=shared / "data/photos", head=head, size=1.0).training
ict = dict(np.load(head))
noise = differences(
    (one.scans[0], with_fixed_errors(one.live, rng) if rng.random() < 0.6 else one.live) for one in people
)
moods = differences(pair for _ in range(HEADS) for pair in itertools.combinations(in_expressions(ict), 2))
others = differences((people[n - KINDS_OF_PERSON].scans[0], one.scans[1]) for n, one in enumerate(people))
axes = telling_axes(scatter(noise, FLOOR) + scatter(moods, FLOOR), scatter(others, 0), AXES)

_, kind, *faces = map(np.array, zip(*depth_pairs(shared, networks), strict=True))
apart = np.linalg.norm(differences(zip(*faces, strict=True)) @ axes.T, axis=1)
metric = metric_of(axes, apart, kind, MARGIN * apart[kind == OWN].max(), "6 people's depth pictures")
SHIPPED.write_text(metric.model_dump_json() + "\n", encoding="utf-8")
print(metric.model_dump(exclude={"axes"}))
