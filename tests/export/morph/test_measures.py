"""Error rates, vulnerability and quality, against small cases that can be followed on paper."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate.scans.scan import Scan
from facegate_export.data.tables import read_rows, write_rows
from facegate_export.morph.assess.evaluation import error_rates
from facegate_export.morph.assess.matchers import MOST_IMPOSTORS, impostor_pairs
from facegate_export.morph.assess.quality import local_shape, quality
from facegate_export.morph.assess.vulnerability import threshold_at
from facegate_models.errors import InputError
from rigs.scan_files import mesh, unshared

# The threshold is 5 for both. Probes accepted, of the two contributors:   A        B
MORPHS = {
    "m1": {"A": ([6, 7], [8, 9]), "B": ([6, 6], [6, 1])},  #              2, 2     2, 1
    "m2": {"A": ([6, 1], [1, 6]), "B": ([9, 9], [5, 5])},  #              1, 1     2, 0
    "m3": {"A": ([9, 9], [1, 2]), "B": ([1, 1], [1, 1])},  #              2, 0     0, 0
    "m4": {"A": ([7, 2], [7, 2]), "B": ([7, 7], [7, 7])},  #              1, 1     2, 2
}


def score_rows(sign=1):
    rows = [(matcher, "", "", sign * score) for matcher in "AB" for score in [8, 5, *np.linspace(0, 4, 998).tolist()]]
    for morph, matchers in MORPHS.items():
        for matcher, probes in matchers.items():
            rows += [
                (matcher, morph, who, sign * score) for who, own in zip("xy", probes, strict=True) for score in own
            ]
    return rows


@pytest.mark.parametrize("style", ["plain", "distances", "spreadsheet"])
def test_mmpmr_fmmpmr_and_map(facegate, tmp_path, style):
    sign, path = -1 if style == "distances" else 1, tmp_path / "scores.csv"
    write_rows(path, ["matcher", "morph", "subject", "score"], score_rows(sign))
    if style == "spreadsheet":
        path.write_text(path.read_text().replace(",", ";").replace(".", ","), encoding="utf-8-sig", newline="\r\n")
    facegate("morph", "vulnerability", "--scores", path, "-o", tmp_path, *["--distances"] * (sign < 0))
    report = json.loads((tmp_path / "vulnerability.json").read_text())
    counts = {"morphs": 4, "impostors": 1000, "threshold": 5 * sign}
    assert report["matchers"] == {
        "A": {"mmpmr": 3 / 4, "fmmpmr": 3 / 8} | counts,
        "B": {"mmpmr": 2 / 4, "fmmpmr": 3 / 8} | counts,
    }
    assert report["map"] == [[3 / 4, 2 / 4], [2 / 4, 0]]
    assert (tmp_path / "vulnerability.png").stat().st_size


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("m,x,1\nm,y,high\n", "line 3: the score 'high'"),
        ("m,x,1\nm,y,1\n", "no impostor scores"),
        (",,1\nm,x,1\n", "only one contributor"),
        (",,0,5\n", "line 2: has more cells"),
    ],
)
def test_a_bad_score_file_is_named(facegate, tmp_path, rows, cause):
    (tmp_path / "s.csv").write_text("morph,subject,score\n" + rows)
    assert cause in facegate("morph", "vulnerability", "--scores", tmp_path / "s.csv", "-o", tmp_path, status=2).stderr


@given(st.lists(st.integers(0, 30), min_size=1, max_size=200), st.floats(0.001, 0.9))
def test_the_threshold_is_the_lowest_that_keeps_the_fmr(impostors, fmr):
    threshold = threshold_at(impostors, fmr)
    assert np.mean(np.array(impostors) > threshold) <= fmr + 1e-9 < np.mean(np.array(impostors) >= threshold) + 2e-9


def test_impostors_are_different_people_and_bounded():
    assert impostor_pairs(["a", "a", "b"]).tolist() == [[0, 2], [1, 2]]
    pairs = impostor_pairs([str(number // 2) for number in range(5000)])
    assert len(pairs) <= MOST_IMPOSTORS and (pairs[:, 0] // 2 != pairs[:, 1] // 2).all()


def test_detection_error_rates():
    """Bona fide 1 to 20, morphs 17.5 to 36.5. At 19, two of each are wrong; at 18.5, two bona fide and one morph."""
    assert error_rates(np.arange(1, 21), np.arange(17.5, 37)) == pytest.approx((0.1, 0.1, 0.05))
    assert error_rates(np.arange(4), np.arange(4) + 9) == (0, 0, 0)


def test_shape_features_of_a_box():
    """Ten points whose covariance has the eigenvalues 72, 32 and 8."""
    box = np.array([(x, y, z) for x in (3, -3) for y in (2, -2) for z in (1, -1)] + [(0, 0, 0)] * 2, float)
    expected = {
        "linearity": 40 / 72,
        "planarity": 24 / 72,
        "sphericity": 8 / 72,
        "anisotropy": 64 / 72,
        "curvature": 8 / 112,
    }
    assert {name: values[0] for name, values in local_shape(box).items()} == pytest.approx(expected)


def test_entropies():
    plane = np.random.default_rng(0).random((1000, 3)) * (1, 1, 0)
    found = quality(Scan(plane, np.tile([[200, 30, 30], [20, 90, 200]], (500, 1)).astype(np.uint8)))
    assert [found[name] for name in "LAB"] == pytest.approx([np.log(2)] * 3)
    assert found["curvature"] == found["sphericity"] == 0 and 2 < found["linearity"] < np.log(20)
    assert quality(Scan(plane))["L"] is None


def test_unshared_vertices_do_not_change_the_quality():
    shared = quality(mesh(0, 5))
    assert quality(unshared(mesh(0, 5))) == pytest.approx(shared, abs=0.03) and shared["linearity"] > 1


CELL = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELL | st.just("=1+1"), CELL), max_size=5))
def test_a_table_reads_back_and_holds_no_formula(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    write_rows(path, ["first", "second"], rows)
    assert [tuple(row.values()) for _, row in read_rows(path, ["first"])] == rows
    assert "\n=" not in path.read_text(encoding="utf-8")
    with pytest.raises(InputError, match="no header row"):
        list(read_rows(path, ["third one"]))
