import csv
import io

import cv2
import h5py
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from facegate.recording import Label, person_id, write_label
from facegate.simulator import KINDS
from facegate_export.data.datasets import UNSEEN_SEED, Simulated, find_samples
from facegate_export.evaluation.trials import unseen_samples
from facegate_models.errors import InputError

CLEAN = "path,kind,person,group\nété/a,bona_fide,007,I\nété/b,latex_mask,8,\n"
EXPECTED = [("a", "bona_fide", "007", "I"), ("b", "latex_mask", "8", None)]


@pytest.fixture
def listed(tmp_path):
    for name in "ab":
        (tmp_path / "été" / name).mkdir(parents=True)

    def read(text, encoding="utf-8"):
        (tmp_path / "list.csv").write_bytes(text.encode(encoding))
        samples = find_samples([tmp_path / "list.csv"])
        return [(s.path.name, s.label.kind, s.label.person, s.label.group) for s in samples]

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("/", "\\"),
        "Recordings of March,,,\n\n" + CLEAN + ",,,\n\n",
        'Person,Notes,"Kind",PATH,Group\n007,"first, good",Bona Fide,été/a,I\n8,,latex-mask,été/b\n',
    ],
)
def test_lists_as_spreadsheets_save_them(listed, text):
    assert listed(text) == EXPECTED


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        (CLEAN, "cp1252", "not UTF-8"),
        (CLEAN, "utf-16", "not UTF-8"),
        (CLEAN.replace("person", "who"), "utf-8", "no header row"),
        (CLEAN.replace("été/b", "été/c"), "utf-8", "line 3: no such recording"),
        (CLEAN.replace("007", ""), "utf-8", "line 2: person"),
        (CLEAN.replace("bona_fide", "Real"), "utf-8", "line 2: .*would count as an attack"),
        (CLEAN.replace("bona_fide", "bonna fide"), "utf-8", "line 2: .*would count as an attack"),
        (CLEAN.splitlines()[0], "utf-8", "lists no recording"),
        (CLEAN.replace("été/b", "été/a"), "utf-8", "second, different label"),
    ],
)
def test_doubtful_lists_name_the_cause(listed, text, encoding, message):
    with pytest.raises(InputError, match=message):
        listed(text, encoding)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), st.sampled_from(",;\t"))
def test_any_name_survives_a_spreadsheet(listed, person, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([["path", "kind", "person"], ["été/a", "bona_fide", person]])
    assert listed(text.getvalue()) == [("a", "bona_fide", person_id(person), None)]


def test_3dmad_as_distributed(tmp_path):
    (tmp_path / "Data").mkdir()
    color = np.random.default_rng(0).integers(0, 256, (3, 3, 480, 640), np.uint8)
    for name in ("01_01_01", "01_03_05", "17_02_01"):
        with h5py.File(tmp_path / f"Data/{name}.hdf5", "w") as file:
            file.update(Color_Data=color, Depth_Data=np.full((3, 1, 480, 640), 2047, "u2"), Eye_Pos=np.zeros((3, 4)))
    samples = find_samples([tmp_path])
    assert [(s.label.person[-2:], s.label.is_attack) for s in samples] == [("01", False), ("01", True), ("17", False)]
    frames = list(samples[0].open()[1])
    np.testing.assert_array_equal([frame.color for frame in frames], color.transpose(0, 2, 3, 1))
    assert frames[0].depth_m is None

    samples[1].path.write_bytes(b"cut off")
    with pytest.raises(InputError, match=r"01_03_05\.hdf5: not a 3DMAD file"):
        list(samples[1].open()[1])


def test_hkbu_mars_as_distributed(tmp_path):
    for name in ("real/01/01_01.avi", "attack/01/01_01.AVI", "attack/08/08_02.avi"):
        (tmp_path / name).parent.mkdir(parents=True)
        writer = cv2.VideoWriter(str(tmp_path / name), cv2.VideoWriter.fourcc(*"MJPG"), 30, (1280, 720))
        writer.write(np.zeros((720, 1280, 3), np.uint8))
        writer.release()
    samples = find_samples([tmp_path])
    assert [(s.label.person[-2:], s.label.is_attack) for s in samples] == [("01", True), ("08", True), ("01", False)]
    assert next(samples[1].open()[1]).color.shape == (720, 1280, 3)


@pytest.mark.parametrize("sign", ["intrinsic.json", "camera_intrinsic.json", "rgb.txt"])
def test_an_unlabelled_recording_is_not_skipped_in_silence(tmp_path, sign):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / sign).touch()
    write_label(tmp_path / "a", Label(kind="bona_fide", person="1"))
    with pytest.raises(InputError, match=r"b: a recording with no label\.json"):
        find_samples([tmp_path])


def test_training_and_evaluation_share_no_photographed_person(shared):
    def people(first):
        seeds = range(first + 2, first + 90, 4)
        return {Simulated("bona_fide", seed, 1, photos=shared / "data/photos").open()[0].person for seed in seeds}

    unseen = people(UNSEEN_SEED)
    assert len(unseen) == 21
    assert not unseen & people(0)


def test_each_unseen_kind_meets_every_population_and_many_photographs():
    samples = unseen_samples(1050, 0, None, None)
    for kind in KINDS:
        seeds = [sample.seed for sample in samples if sample.kind == kind]
        assert len({seed % 4 for seed in seeds}) == 4
        assert len({seed % 21 for seed in seeds}) > 12
