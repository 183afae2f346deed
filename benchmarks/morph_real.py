"""Measures the shipped morph scores on real photographs, clips, depth pictures and scans.

python benchmarks/morph_real.py DATA_FOLDER [photographs | clips | depth | scans]...

It needs dlib's model: run `facegate models fetch` first.
"""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import numpy as np

from facegate.reference import load_reference
from facegate.scans.canonical import canonical_face
from facegate.scans.reading import load_scan
from facegate_export.morph.assess.evaluation import error_rates
from facegate_export.morph.generate.blending import PAIRINGS
from facegate_export.morph.generate.making import finished_morph
from facegate_export.morph.generate.pairs import look_alikes
from facegate_export.morph.generate.portraits import portrait_morph
from facegate_export.morph.train import matcher
from facegate_export.morph.train.matcher import MORPH, OWN, STRANGER
from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD
from facegate_models.face.embedding import Embedder, MatcherInput
from facegate_models.face.matcher import MatcherFile, dlib_network, template
from facegate_models.morph.comparison import shape_difference, shape_metric
from facegate_models.morph.scorer import MorphScorer
from rigs import real_morphs, real_scans

PARTNERS = 3
shared, bundle = Path(sys.argv[1]), Bundle.load()
networks = bundle.face


def say(name, flags):
    flags = list(flags)
    print(f"{name:<72}{sum(flags)} of {len(flags)}", flush=True)


def judged(name, pairs, scorer=None):
    """Says how many references are referred, and gives their single and differential scores."""
    scorer, pairs = scorer or MorphScorer(bundle), list(pairs)
    found = [scorer.compare(*pair) for pair in pairs]
    scores = np.array([(scorer.single(pair[0]), one.differential) for pair, one in zip(pairs, found, strict=True)])
    mismatch = np.array([not one.same_person for one in found])
    notes = f"{(scores[:, 0] >= THRESHOLD).sum()} by themselves, {mismatch.sum()} as a mismatch, by {found[0].evidence}"
    say(f"referred: {name} ({notes})", (scores >= THRESHOLD).any(axis=1) | mismatch)
    return scores


def photographs():
    """The people whom the texture network never saw, under a metric and limits that the others set."""
    embedder, rng = Embedder(dlib_network(bundle.engine), MatcherInput()), np.random.default_rng(0)
    tested = real_morphs.photographs(shared, networks, "test")
    others = {who: own for who, own in real_morphs.photographs(shared, networks).items() if who not in tested}
    metric = matcher.fitted(matcher.compared(others, embedder, networks), 0.02, "the other people")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "matcher.json")).write_text(MatcherFile(metric=metric).model_dump_json())
        scorer = MorphScorer(Bundle.load(matcher=path))
        neutral, smiling = zip(*tested.values(), strict=True)
        pairs = list(look_alikes(np.array([template(embedder, [one], False) for one in neutral]), PARTNERS))
        morphs = {
            method: [portrait_morph(neutral[a], neutral[b], method=method) for a, b in pairs] for method in PAIRINGS
        }
        for condition, chance in (("as given", None), ("passport against gate", rng)):
            print(f"{len(tested)} people, {condition}")
            live = [real_morphs.live_face(one, networks, chance) for one in smiling]
            own = [real_morphs.document(one, bundle, chance).face for one in neutral]
            bona_fide = judged("own", zip(own, live, strict=True), scorer)
            strangers = ((one, other) for a, one in enumerate(own) for b, other in enumerate(live) if a != b)
            judged("strangers", strangers, scorer)
            for method, made in morphs.items():
                faces = [real_morphs.document(one, bundle, chance).face for one in made]
                both = ((face, live[who]) for face, pair in zip(faces, pairs, strict=True) for who in pair)
                scores = judged(f"{method} morphs", both, scorer)
                single, differential = (error_rates(bona_fide[:, n], scores[:, n])[0] for n in (0, 1))
                print(f"  D-EER: differential {differential:.1%}, single picture {single:.1%}")


def clips():
    names = [path.stem for path in sorted(shared.glob("data/real_clips/*.mp4"))]
    pictures, live = zip(*(end for name in names for end in real_morphs.clip_ends(shared, name, bundle)), strict=True)
    for which in ("outermost", "calmest"):
        portraits = [load_reference(real_morphs.jpeg(one[which]), "jpg", bundle).face for one in pictures]
        scores = judged(f"clips, against the {which} frame of their other end", zip(portraits, live, strict=True))
        print("  those were:", [names[end // 2] for end in np.flatnonzero(scores.max(axis=1) >= THRESHOLD)])
    others = (
        (one, face) for a, one in enumerate(portraits) for b, face in enumerate(live) if a // 2 != b // 2 and a % 2
    )
    judged("against the other clips' portraits", others)
    judged(
        "against the 3D face of their other half",
        ((replace(live[n ^ 1], views=()), face) for n, face in enumerate(live)),
    )
    say("flagged: their live faces", (MorphScorer(bundle).live(face) >= THRESHOLD for face in live))


def depth():
    for color in (False, True):
        pairs = list(real_scans.depth_pairs(shared, networks, color))
        for name, kind in (("own", OWN), ("morphs", MORPH), ("strangers", STRANGER)):
            judged(f"depth pictures, {name}", (one[2:] for one in pairs if one[1] == kind))
    own = [(who, shape_metric().distance(shape_difference(*faces))) for who, kind, *faces in pairs if kind == OWN]
    margin = shape_metric().morph_limit / max(apart for _, apart in own)
    over = (apart > margin * max(other for name, other in own if name != who) for who, apart in own)
    say("referred by shape: own, with the limit set on the other five", over)


def scans():
    found = {
        name: canonical_face(load_scan(shared / "data/scans" / path), name, networks)
        for name, path in real_scans.SCANS.items()
    }
    scorer, head = MorphScorer(bundle), real_scans.live_mannequin(shared)
    say("flagged: real scans", (scorer.single(face) >= THRESHOLD for face in found.values()))
    say(
        "flagged: the GRID clips' live faces",
        (scorer.live(face) >= THRESHOLD for face in real_scans.live_clips(shared)),
    )
    judged("the mannequin's own scan", [(found["mannequin"], head)])
    judged(
        "its morph with james", ((finished_morph(found["mannequin"], found["james"], method=m), head) for m in PAIRINGS)
    )


for part in (photographs, clips, depth, scans):
    if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
        part()
