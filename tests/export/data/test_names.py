"""One person's name, however it was typed or stored, is one person wherever people are named."""

import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from facegate.recording import Label, person_id, write_label
from facegate.simulator.people import portraits_by_person
from facegate_export.data.datasets import find_samples, live_samples, split_portraits
from facegate_export.data.scans import people_in

SPELLINGS = ["Zoë Weiß", "zoë\u00a0weiß", "ZOË  WEISS", "Zoe\u0308 Weiß", "ZoëWeiß\u200b", "\uff3aoë Weiß"]
ZOE = "zoëweiss"


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()


@given(st.text(st.characters(categories=["L", "M", "N", "Z"])), st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]))
def test_an_id_is_its_own_id_and_that_of_every_form(name, form):
    other = unicodedata.normalize(form, f"\u00a0{name} ".replace(" ", "\u202f "))
    assert person_id(other) == person_id(person_id(name)) == person_id(name)


def test_other_letters_are_other_people_and_a_name_must_show():
    assert len({person_id(name) for name in ("Zoë", "Zoe", "p7", "p07", "p-7")}) == 5
    with pytest.raises(ValidationError, match="no visible character"):
        Label(kind="latex", person="\u200b")


def test_what_an_export_leaves_in_a_cell_makes_no_new_person_or_group():
    assert Label(kind="latex", person="p7\0", group="type\u00a0IV") == Label(kind="latex", person="p7", group="type IV")
    assert Label(kind="latex", person="p7", group=" ").group is None


def test_labels_lists_and_live_folders(tmp_path):
    rows = "path,kind,person\n"
    for number, name in enumerate(SPELLINGS):
        touch(label := tmp_path / f"labelled/{number}/label.json")
        label.write_text(json.dumps({"kind": "bona_fide", "person": name}))
        touch(tmp_path / f"live/{name}.mp4")
        rows += f"live/{name}.mp4,bona_fide,{name}\n"
    (tmp_path / "list.csv").write_text(rows, encoding="utf-8")
    (tmp_path / "live/monday").mkdir()
    write_label(tmp_path / "live/monday", Label(kind="bona_fide", person=SPELLINGS[1]))
    samples = [*find_samples([tmp_path / "labelled", tmp_path / "list.csv"]), *live_samples(tmp_path / "live")]
    assert [sample.label.person for sample in samples] == [ZOE] * 19


@pytest.mark.parametrize("layout", ["{name}/{number}.ply", "{name}_{number}.ply"])
def test_scan_folders(tmp_path, layout):
    for number, name in enumerate([*SPELLINGS, "Ann"]):
        touch(tmp_path / layout.format(name=name, number=number))
    assert {person_id(name): len(scans) for name, scans in people_in(tmp_path).items()} == {"ann": 1, ZOE: 6}


def test_photo_folders(tmp_path):
    for number, name in enumerate([*SPELLINGS, "Ann"]):
        touch(tmp_path / f"{name}_{number}.jpg")
    assert {name: len(own) for name, own in portraits_by_person(tmp_path).items()} == {
        "photo-ann": 1,
        f"photo-{ZOE}": 6,
    }
    assert [len(split_portraits(tmp_path, unseen=unseen)) for unseen in (True, False)] == [1, 1]
