"""What each release stored and sent still opens whole. It wrote the folder that has its name: never edit those."""

import contextlib
import importlib
import json
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from doubles.record import facegate, history, overwrite_page, sql, verify
from facegate.config import load_config
from facegate.decision.verdict import Decision, Quality
from facegate.messaging.messages import TOPICS, Status
from facegate.record.history import Search, find
from facegate.record.outbox import Backlog, Outbox
from facegate.recording import open_recording, read_label
from facegate.reference import read_reference
from facegate.service.startup import check_outbox
from facegate.site.profile import load_profile
from facegate.web.dashboard.store import Store
from facegate_models.bundle import Bundle, Manifest
from facegate_models.face.matcher import MatcherFile
from facegate_models.morph.scorer import MorphScorer
from rigs.brokers import ROOT
from rigs.examples import decision, verdict

DOCUMENTED = {
    "facegate.config": ["load_config"],
    "facegate.gate": ["Gate", "Policy"],
    "facegate.messaging.door": ["Door", "read_scan"],
    "facegate.recording": ["open_recording"],
    "facegate.reference": ["read_reference"],
    "facegate.sensors.camera": ["Camera", "CameraError", "CameraInfo"],
    "facegate_export.morph.networks": ["OnnxBackbone"],
    "facegate_models.bundle": ["Bundle"],
    "facegate_models.errors": ["InputError"],
    "facegate_models.frame": ["Frame", "Intrinsics"],
}
RELEASED_TOPICS = [topic for topic in TOPICS if topic.name != "enrolment"]


@pytest.fixture(params=["0.1.0", "0.2.0"])
def stored(request, tmp_path):
    return shutil.copytree(Path(__file__).with_name(request.param), tmp_path / "stored")


unchained, chained = (pytest.mark.parametrize("stored", [release], indirect=True) for release in ("0.1.0", "0.2.0"))


def holds(new, old):
    """Formats may gain fields, but keep every old one."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return new == old


def whole(model, path):
    return holds(json.loads(model.model_dump_json()), json.loads(path.read_bytes()))


def test_the_manifest(stored):
    assert whole(Manifest.model_validate_json((stored / "manifest.json").read_bytes()), stored / "manifest.json")


def test_the_profile(stored):
    assert whole(load_profile(stored), stored / "profile.json")


def test_the_config(stored):
    config = load_config(stored / "facegate.toml")
    assert (config.state_dir, config.models.bundle) == (Path("/var/lib/facegate"), Path("/opt/facegate/bundle"))


def test_the_recording_and_its_label(stored):
    frames = list(open_recording(stored / "recording"))
    assert [frame.time_s for frame in frames] == pytest.approx([0, 0.04, 0.08])
    assert (frames[0].color.shape, frames[0].intrinsics.fy) == ((12, 16, 3), 15.5)
    assert 0 < frames[2].depth_m.max() < 16
    assert whole(read_label(stored / "recording"), stored / "recording/label.json")


@unchained
def test_the_outbox_keeps_its_queue_history_and_open_transaction(stored):
    history = [json.loads(payload) for payload in find(stored, Search(("decision",)))]
    assert [each["sequence"] for each in history] == [1, 2, 3, 4]
    with contextlib.closing(Outbox(stored, 100)) as outbox:
        assert outbox.backlog() == Backlog(queued=3, set_aside=1)
        assert outbox.next_place() == (history[0]["epoch"], 5)
        assert without_link(outbox.first("decision").payload) == history[2]
        assert json.loads(outbox.first("alert").payload)["kind"] == "attack"
        assert outbox.open_transactions() == ["t5"]
        assert outbox.requeue_set_aside() == 1
        assert without_link(outbox.first("decision").payload) == history[1]
    assert [without_link(payload) for payload in find(stored, Search())] == history


def without_link(payload):
    return {key: value for key, value in json.loads(payload).items() if key != "chain"}


@unchained
def test_its_messages_are_chained_by_the_upgrade(stored):
    assert "the last 5 messages have no link" in facegate("history", "--state-dir", stored, "--verify").stdout
    with contextlib.closing(Outbox(stored, 100)) as outbox:
        assert outbox.untold_loss() is None
    verified = facegate("history", "--state-dir", stored, "--verify")
    assert (verified.exit_code, "note: 5 were written by release 0.1.0" in verified.stdout) == (0, True)


@unchained
def test_a_damaged_outbox_of_that_release_keeps_its_messages(stored):
    before = list(map(without_link, find(stored, Search(("decision", "alert")))))
    overwrite_page(stored, 1)
    assert "5 messages without a link were saved" in facegate("outbox", "--state-dir", stored, "--repair").stdout
    assert list(map(without_link, find(stored, Search(("decision", "alert"))))) == before


@unchained
def test_a_damaged_outbox_of_that_release_does_not_block_the_upgrade_that_can_repair_it(stored):
    overwrite_page(stored, 2)
    assert "will be repaired" in check_outbox(stored)
    assert "is damaged" in facegate("outbox", "--state-dir", stored, "--repair").stdout
    assert "is readable, with 3 messages queued" in check_outbox(stored)


@chained
def test_the_chained_outbox_verifies_and_goes_on(stored):
    shown = [(each["transaction"], each["outcome"], each.get("withdrawn_for")) for each in history(stored)]
    assert shown == [
        ("t1", "bona_fide", "face_lost"),
        ("t2", "attack", None),
        (None, "undetermined", None),
        ("t4", "bona_fide", None),
    ]
    with contextlib.closing(Outbox(stored, 100)) as outbox:
        assert (outbox.backlog(), outbox.open_transactions(), outbox.untold_loss()) == (Backlog(3), ["t5"], None)
        outbox.add(decision(5))
        assert sql(stored, "PRAGMA user_version") == [(1,)]  # so that an upgrade that fails can be rolled back
        outbox.add(decision(6, verdict().model_copy(update={"reference_sha256": "ab" * 32})))
    assert (sql(stored, "PRAGMA user_version"), verify(stored)[1][:22]) == ([(2,)], "ok: 11 messages verify")


@chained
def test_its_export_verifies_as_the_outbox_does(stored):
    assert verify(stored, stored / "export.jsonl") == verify(stored) == (0, mock.ANY)


@chained
def test_the_matcher_file_and_the_enrolment(stored, with_dlib):
    assert whole(MatcherFile.model_validate_json((stored / "matcher.json").read_bytes()), stored / "matcher.json")
    assert Bundle.load(matcher=stored / "matcher.json").matcher.metric.morph_limit == 0.4
    record = json.loads((stored / "enrolment/enrolment.json").read_bytes())
    files = record.pop("enrolment")
    assert holds(Decision.model_validate(record).model_dump(mode="json"), record)
    assert Quality.model_validate(files["quality"]).model_dump() == files["quality"]
    bundle = Bundle.load()
    portrait, scan = (read_reference(stored / "enrolment" / files[part], bundle).face for part in ("portrait", "scan"))
    assert MorphScorer(bundle).compare(portrait, scan).same_person


def test_the_dashboards_store_keeps_every_row(stored):
    with contextlib.closing(sqlite3.connect(stored / "dashboard.sqlite")) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        cursors = {table: database.execute(f"SELECT * FROM {table}") for table in tables}
        before = {
            f"SELECT {', '.join(column[0] for column in cursor.description)} FROM {table}": cursor.fetchall()
            for table, cursor in cursors.items()
        }
    assert sum(map(bool, before.values())) >= 8
    with contextlib.closing(Store(stored)) as store:
        assert {query: store.database.execute(query).fetchall() for query in before} == before


@pytest.mark.parametrize("topic", RELEASED_TOPICS, ids=lambda topic: topic.name)
def test_a_message_of_each_topic(stored, topic):
    path = stored / "messages" / topic.name
    if topic.message is Status:
        assert Status(path.read_text()) == Status.ONLINE
    else:
        assert whole(topic.message.model_validate_json(path.read_bytes()), path)


@pytest.mark.parametrize("module", DOCUMENTED)
def test_the_names_in_its_docs_keep_their_homes(module):
    assert set(DOCUMENTED[module]) <= set(dir(importlib.import_module(module)))


def test_every_import_in_todays_docs_works():
    pages = "\n".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    imports = re.findall(r"^from facegate\S* import .*", pages, re.MULTILINE)
    assert len(imports) > 5
    exec("\n".join(imports), {})


def test_the_service_loads_no_library_that_only_other_commands_need():
    script = "import sys, facegate.cli, facegate.service.startup; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "paho" in loaded
    assert not {"amqtt", "matplotlib", "prometheus_client", "flask"} & set(loaded)
