"""Training and measuring on a folder of people's scans. Simulated scans in FaceScape's layout stand in."""

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from doubles import public_networks as public
from facegate.scans.ply import write_ply
from facegate_export.morph.assess.study import DETECTORS
from facegate_export.morph.assess.trials import real_trials
from facegate_export.morph.generate import scanned
from facegate_export.morph.generate.cohort import CapturedPerson
from facegate_export.morph.generate.scanned import ScannedPeople, scanned_people
from facegate_export.morph.train.backbones import DESIGNS, Pretraining
from facegate_export.training.svms import read_svm
from facegate_models.bundle import DEFAULT_BUNDLE, SHAPE, Bundle
from facegate_models.morph.inputs import shape_input
from rigs.scan_files import cloud, mesh, obj, png

EXPRESSIONS = {"1_neutral": 40_000, "2_smile": 30_000}


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0})


def write_people(folder, count, color=True):
    for person in range(count):
        (own := folder / str(person + 1) / "models_reg").mkdir(parents=True)
        for name, points in EXPRESSIONS.items():
            scan = cloud(person, points)
            (own / f"{name}.ply").write_bytes(write_ply(scan if color else replace(scan, colors=None)))
    return folder


@pytest.fixture(scope="module")
def facescape(tmp_path_factory):
    """Six people, and a seventh whose second scan is damaged."""
    folder = write_people(tmp_path_factory.mktemp("scans") / "FaceScape", 7)
    (folder / "7/models_reg/2_smile.ply").write_bytes(b"ply\ncut short")
    return folder


@given(st.integers(6, 200))
def test_each_person_is_in_one_split_and_each_split_can_be_morphed(count):
    people = [CapturedPerson(str(number), 0, [], None) for number in range(count)]
    split = ScannedPeople(Path(), people, "", []).split()
    assert sorted(int(one.name) for one in split.training + split.calibration + split.test) == list(range(count))
    assert min(len(split.calibration), len(split.test)) >= 2 and len(split.training) >= max(2, count / 3)


def test_a_changed_scan_or_texture_is_read_again_and_nothing_else_is(tmp_path, monkeypatch):
    folder, read, load = write_people(tmp_path / "people", 2), [], scanned.read_scan
    monkeypatch.setattr(scanned, "read_scan", lambda path: read.append(path.relative_to(folder)) or load(path))
    own = folder / "1/models_reg"
    (own / "1_neutral.ply").unlink()
    (own / "1_neutral.obj").write_text(obj(mesh(0), "1_neutral.obj.mtl"))
    (own / "1_neutral.obj.mtl").write_text("newmtl skin\nmap_Kd 1_neutral.png\n")
    (own / "1_neutral.png").write_bytes(png(mesh(0).texture))

    def again():
        read.clear()
        found = scanned_people(folder, 2, tmp_path / "cache", print)
        return found.key, next(one for one in found.people if one.name == "1").scans[0].color.mean()

    key, brightness = again()
    assert (len(read), again(), read) == (4, (key, brightness), [])
    (own / "1_neutral.png").write_bytes(png(mesh(0).texture // 2))
    darker_key, darker = again()
    assert (darker / brightness, {path.parts[0] for path in read}) == (pytest.approx(0.5, abs=0.05), {"1"})
    shutil.copy(own / "2_smile.ply", folder / "2/models_reg/2_smile.ply")
    assert (again()[0] not in (key, darker_key), read) == (True, [Path("2/models_reg/2_smile.ply")])


def test_the_live_face_is_another_scan_and_is_in_no_reference(faces, tmp_path, monkeypatch):
    monkeypatch.setattr("facegate_export.morph.assess.trials._through_a_file", lambda face, _: face)
    people = [CapturedPerson("a", 0, faces[:2], faces[1]), CapturedPerson("b", 0, faces, faces[1])]
    trials = real_trials(people, "", tmp_path).each

    def source(face):
        return int(np.argmin([np.nanmedian(np.abs(face.z_mm - other.z_mm)) for other in faces]))

    seen = [(one.person, source(one.faces["plain"]), source(one.faces["live"])) for one in trials]
    assert seen == [("a", 0, 1), ("a", 1, 0), ("b", 0, 1), ("b", 1, 2), ("b", 2, 0)]
    assert [one.reference("self_morph") is one.faces["plain"] for one in trials] == [True] * 2 + [False] * 3


def test_scans_get_the_published_widths_unless_told_otherwise(tmp_path):
    real = ScannedPeople(Path(), [], "", []).split()
    for people, chosen, widths in (
        (real, None, {1}),
        (real, 0.5, {0.5}),
        (replace(real, real=False), None, {0.25, 0.125}),
    ):
        assert set(map(Pretraining(people, tmp_path, 0, 1, chosen).width, DESIGNS)) == widths


def test_scans_train_a_bundle_that_is_tested_on_the_people_held_out(facegate, facescape, tmp_path):
    result = facegate("train", facescape, "-o", tmp_path, "--size", 0.001, status=None)
    counts = "real scans: 2 people (4 scans) to train, 2 people (4 scans) to calibrate, 2 people (4 scans) kept"
    assert counts in result.stdout and not (tmp_path / "mask").exists()
    assert f"Left out {facescape / '7/models_reg/2_smile.ply'}: unreadable scan" in result.stderr
    assert result.exit_code == bool(re.search("texture network.*near chance", result.stdout))
    assert torch.load(tmp_path / "morph/morph.pt")["shape"]["svm.weight"].shape == (1, 1024)

    facegate("export", tmp_path, "-o", tmp_path / "bundle")
    assert Bundle.load(tmp_path / "bundle").trained_on.endswith(" and real scans")
    facegate("morph", "evaluate", facescape, "--bundle", tmp_path / "bundle", "-o", tmp_path)
    report = (tmp_path / "evaluation.md").read_text()
    assert report.startswith(f"Real scans, from {facescape}.")
    assert "real scans of 2 people (4 scans), in 4 trials." in report
    assert "- person 7: has 1 of the 2 usable scans needed" in report


def test_another_bundle_is_tested_on_everyone(facegate, with_dlib, tmp_path, monkeypatch):
    monkeypatch.setattr("facegate_export.morph.assess.trials.ENOUGH_TRIALS", 2)
    said = facegate("morph", "evaluate", write_people(tmp_path / "people", 2), "-o", tmp_path).stdout
    assert "real scans of 2 people (4 scans), in 2 trials." in said
    assert "| by embedding | by shape |\n| --- | --- | --- |\n| differential | 10 | 0 |" in said
    assert "| differential, no colour | 0 | 10 |" in said


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["train", "--part", "morph"], "3 of its 3 people have 2 or more usable scans, and this needs 6"),
        (["train", "--part", "all"], "this needs 6"),
        (["morph", "study"], "this needs 6"),
        (["train", "--part", "mask"], "holds scans, which train the morph networks"),
        (["morph", "evaluate", "--head", "head.npz"], "make simulated people"),
    ],
)
def test_scans_that_cannot_serve_are_refused(facegate, people, tmp_path, command, cause):
    assert cause in facegate(*command, people, "-o", tmp_path, status=2).stderr


def test_recordings_are_not_ignored_by_the_morph_training(facegate, person, recorded, tmp_path):
    assert "holds no" in facegate("train", recorded(person[:2]), "--part", "morph", "-o", tmp_path, status=2).stderr


@pytest.mark.soak
def test_scans_without_colour_train_the_shape_network_alone(facegate, tmp_path):
    folder = write_people(tmp_path / "people", 7, color=False)
    result = facegate("train", folder, "-o", tmp_path, "--size", 0.001, "--width", 0.125, status=None)
    assert "No texture network is trained" in result.stdout
    assert result.exit_code == ("near chance" in result.stdout)
    facegate("export", tmp_path, "-o", tmp_path / "bundle")
    assert (tmp_path / "bundle/morph_texture.bin").read_bytes() == (DEFAULT_BUNDLE / "morph_texture.bin").read_bytes()
    said = facegate("morph", "evaluate", folder, "--bundle", tmp_path / "bundle", "-o", tmp_path).stdout
    assert ("| single scan, no colour | 4 |" in said, "| single scan | 4 |" in said) == (True, False)


@pytest.mark.soak
def test_the_study_of_scans_keeps_people_apart_and_exports_what_it_measured(facegate, facescape, tmp_path):
    public.pointnet(weights := public.Weights(), np.eye(3, dtype=np.float32))
    torch.save(weights.state, tmp_path / "public.pth")
    options = ("--size", 0.001, "--width", 0.25, "--backbone", tmp_path / "public.pth")
    said = facegate("morph", "study", facescape, "-o", tmp_path, *options).stdout
    assert "Real scans, from" in said and re.search(r"^\| own-public \| 4 \|.*\| 4096 \|", said, re.MULTILINE)
    points = np.load(tmp_path / "morph/clouds.npz")["points"]
    for name in (*DETECTORS, "own-public"):
        table, svm = (
            np.load(tmp_path / f"morph/{name}-features.npz"),
            read_svm(tmp_path / f"morph/{name}.json", 40, 256, 4096),
        )
        assert len(set(zip(table["person"], table["split"], strict=True))) == len(set(table["person"])) == 6
        bundle = Bundle.load(tmp_path / f"morph/{name}-bundle")
        takes = bundle.manifest.morph.shape_input
        (logit,) = bundle.networks[SHAPE]({takes: shape_input(points[-1], takes)[None]})
        assert logit.item() == pytest.approx(table["features"][-1] @ svm.weights + svm.bias, abs=1e-3)
