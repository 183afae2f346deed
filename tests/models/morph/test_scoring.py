"""The shipped morph scores, through the command and the gate's own calls."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from facegate.reference import load_reference
from facegate.scans.ply import write_ply
from facegate.scans.scan import Scan
from facegate_export.morph.generate.captures import at_kiosk
from facegate_export.morph.generate.making import finished_morph
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from facegate_models.morph.scorer import MorphScorer, probability
from rigs.scan_files import cloud, glb, mesh, person

WITHOUT_THE_LAB = """
import sys
sys.modules.update(dict.fromkeys(["torch", "onnx", "scipy", "sklearn"]))
from facegate.cli import main
main()
"""


@pytest.fixture(scope="module")
def live(networks):
    """Within 0.6 m. Further away, depth noise makes a few people unlike their own scan."""
    return [at_kiosk(person(seed), seed + 10, 75, 5) for seed in range(3)]


@pytest.mark.parametrize("color", [True, False])
def test_the_live_face_tells_its_own_scan_from_a_morph_and_a_stranger(scorer, faces, live, color):
    faces = faces if color else [replace(face, color=None) for face in faces]
    for who, traveller in enumerate(live):
        own, other = faces[who], faces[who - 1]
        assert scorer.live(traveller) < 0.5 and scorer.single(own) < 0.5
        same = scorer.compare(own, traveller)
        assert same.same_person and same.differential < 0.5
        morph, stranger = (scorer.compare(face, traveller) for face in (finished_morph(own, other), other))
        assert morph.differential > (0.5 if color else 2 * same.differential)  # shape's limit spares real people
        assert not stranger.same_person and stranger.evidence == "shape"


def test_faces_with_nothing_in_common_are_never_the_same(scorer, faces):
    left, right = (replace(faces[0], z_mm=faces[0].z_mm.copy()) for _ in range(2))
    left.z_mm[:, 105:], right.z_mm[:, :105] = np.nan, np.nan
    assert not scorer.compare(left, right).same_person


def test_a_fault_is_no_low_score():
    assert np.isnan(probability(np.nan)) and 0 < probability(-1e9) < probability(1e9) < 1


def test_both_engines_give_the_same_scores(scorer, faces, live):
    other = MorphScorer(Bundle.load(engine="onnxruntime"))
    for face in (faces[1], replace(faces[1], color=None)):
        assert other.single(face) == pytest.approx(scorer.single(face), abs=1e-3)
        assert other.compare(face, live[0]).differential == pytest.approx(
            scorer.compare(face, live[0]).differential, abs=1e-3
        )


def test_a_reference_comes_from_bytes(bundle):
    reference = load_reference(glb(mesh(0)), "glb", bundle)
    assert reference.face.color is not None and 0 < reference.score < 0.5
    for kind in ("ply", "obj", "glb", "stl"):
        with pytest.raises(InputError, match=r"^the reference: "):
            load_reference(b"\x00 not a scan", kind, bundle)


def test_make_and_score_run_without_the_lab_and_past_a_bad_scan(tmp_path):
    def facegate(*arguments):
        command = [sys.executable, "-c", WITHOUT_THE_LAB, "morph", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    (tmp_path / "a.glb").write_bytes(glb(mesh(0)))
    (tmp_path / "b.ply").write_bytes(write_ply(Scan(cloud(1).points)))
    made = facegate("make", "a.glb", "b.ply", "-o", "m.ply")
    assert (made.returncode, made.stderr) == (0, "")
    scored = facegate("score", "a.glb", "gone.ply", "b.ply", "m.ply", "--json")
    assert (scored.returncode, scored.stderr) == (2, "Error: gone.ply: no such scan\n")
    lines = [json.loads(line) for line in scored.stdout.splitlines()]
    assert [(one["scan"], one["evidence"]) for one in lines] == [
        ("a.glb", "colour"),
        ("b.ply", "shape"),
        ("m.ply", "colour"),
    ]
    assert all(0 < one["score"] < 1 and one["threshold"] == 0.5 for one in lines)
