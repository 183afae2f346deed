"""The commands of docs/morph.md and morph-studies.md, on three simulated people."""

import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from facegate_export.data.tables import read_rows
from facegate_export.morph.assess.matchers import OWN_MATCHERS, load_matcher
from rigs.scan_files import cloud

PAGES = "".join((Path(__file__).parents[2] / f"docs/{name}.md").read_text() for name in ("morph", "morph-studies"))
TOO_LONG = re.compile(r"--photos|--point-network|\.onnx|--scores|\.jpg")  # other tests run these, on small inputs


@pytest.fixture(scope="module")
def folder(facegate, people, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(people, folder / "people")
    for name, person in (("a.ply", "1"), ("b.ply", "2")):
        shutil.copy(people / person / "models_reg/1_neutral.ply", folder / name)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for line in "".join(re.findall(r"```sh\n(.*?)```", PAGES, re.DOTALL)).splitlines():
            if line.startswith("facegate morph") and not TOO_LONG.search(line):
                facegate(*shlex.split(line, comments=True)[1:])
    return folder


def test_a_folder_of_people_gives_each_pair_from_neutral_scans(folder):
    rows = [row for _, row in read_rows(folder / "morphs/morphs.csv", ["morph"])]
    assert [row["morph"] for row in rows] == ["0001-1-2.ply", "0002-2-3.ply", "0003-1-3.ply"]
    assert all(row["first"].endswith("1_neutral.ply") for row in rows)


def test_quality_measures_every_scan(folder):
    rows = [row for _, row in read_rows(folder / "quality/quality.csv", ["kind"])]
    assert [row["kind"] for row in rows] == ["bona fide"] * 6 + ["morph"] * 3
    assert all(0 < float(row["planarity"]) < np.log(20) < float(row["l"]) for row in rows)
    assert (folder / "quality/quality.png").stat().st_size


def test_our_matchers_score_each_morph_against_other_scans(folder):
    report = json.loads((folder / "threat/vulnerability.json").read_text())["matchers"]
    assert {name: (one["morphs"], one["impostors"]) for name, one in report.items()} == dict.fromkeys(
        OWN_MATCHERS, (3, 12)
    )


@pytest.mark.parametrize("name", [*OWN_MATCHERS, "dlib"])
def test_a_matcher_knows_a_second_scan(request, faces, face_of, name):
    matcher = load_matcher(
        name if name != "dlib" else str(request.getfixturevalue("shared") / "networks/dlib/face_resnet.onnx")
    )
    gallery = np.array([matcher(face) for face in faces])
    assert [(gallery @ matcher(face_of(cloud(seed, 30_000)))).argmax() for seed in range(3)] == [0, 1, 2]


def test_evaluate_reports_every_detector(facegate, tmp_path):
    facegate("morph", "evaluate", "-o", tmp_path, "--people", 4)
    rates = re.findall(r"^\| (.*?) \| \d \| ([\d.]+) /", (tmp_path / "evaluation.md").read_text(), re.MULTILINE)
    assert len(rates) == 4 and float(dict(rates)["differential"]) <= 25
