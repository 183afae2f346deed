"""Forms, filters, limits and the export, without a browser."""

import contextlib
import csv
import io
import re
import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doubles.dashboard import MARKUP, OWN_PAGE, Dashboard, alerted, decided, online, text_of
from facegate.web.dashboard import alerts
from facegate.web.dashboard.links import Query
from facegate.web.dashboard.pages import PAGES
from rigs.brokers import DEVICE


@pytest.fixture
def client(board):
    return board.client()


def post(client, path, **fields):
    return client.post(path, data=fields, headers=OWN_PAGE)


def ids(response):
    return re.findall(r"decision\?[^\"]*id=(\w+)", response.text)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", ["d3", "d2", "d1"]),
        ("transaction=+t%261+", ["d1"]),
        ("transaction=t4", ["d4"]),
        ("transaction=t", []),
        ("gate=other", ["d3"]),
        ("outcome=attack", ["d2"]),
        ("reason=no_pulse", ["d3"]),
        ("marked=no", ["d3"]),
        ("marked=yes", ["d2"]),
        ("marked=yes&reason=flat_face", ["d2"]),
        ("source=simulated", ["d4"]),
    ],
)
def test_decisions_are_found_by_each_filter(board, client, query, found):
    board.take(decided(1, transaction="t&1", ago_s=30), decided(2, "attack", "flat_face", ago_s=20))
    board.take(decided(3, "undetermined", "no_pulse", device="other"), decided(4, source="simulated", transaction="t4"))
    post(client, "/mark", gate=DEVICE, id="d2", mark="confirmed")
    assert ids(client.get(f"/decisions?{query}")) == found


def test_acknowledging_all_of_a_kind_spares_other_kinds_and_what_came_after_the_page(board, client):
    board.take(
        *online(), alerted("clock_jump"), alerted("clock_jump"), alerted(), alerted("sensor_fault", state="cleared")
    )
    up_to = re.search(r'name="up_to" value="(\d+)">Acknowledge all 2<', client.get("/alerts?kind=clock_jump").text)[1]
    board.take(alerted("clock_jump"))
    post(client, "/acknowledge", up_to=up_to, kind="clock_jump", source="camera", note="first")
    post(client, "/acknowledge", alert=1, note="second")
    assert [each.rowid for each in alerts.find(board.database, alerts.AlertFilter("camera"), 9)] == [3, 5]
    assert alerts.get(board.database, 1).note == "first"
    assert text_of(client.get("/alerts?show=acknowledged")).count("Acknowledged by this machine") == 2


@pytest.mark.parametrize(
    ("path", "fields", "status", "said"),
    [
        ("/mark", {"id": "d2", "note": "x" * 501}, 400, "at most 500 characters"),
        ("/mark", {"id": "d2", "note": "x" * 70_000}, 413, "Too Large"),
        ("/mark", {"id": "d2", "mark": "alarms = 0, genuine"}, 400, "genuine"),
        ("/mark", {"id": "d1"}, 400, "That traveller passed"),
        ("/mark", {"id": "d9"}, 404, "no longer kept"),
        ("/acknowledge", {}, 400, "Tick the alerts"),
        ("/acknowledge", {"up_to": 9, "source": "camera"}, 400, "Tick the alerts"),
        ("/acknowledge", {"alert": 2**70}, 400, "less than"),
    ],
)
def test_a_form_past_its_limits_is_refused_and_changes_nothing(board, client, path, fields, status, said):
    board.take(decided(1), decided(2, "attack"), alerted())
    changes = board.database.total_changes
    response = post(client, path, **{"gate": DEVICE, "mark": "genuine"} | fields)
    assert (response.status_code, said in response.text, board.database.total_changes) == (status, True, changes)


def test_a_mark_that_cannot_be_stored_says_so_and_leaves_no_half(board, client):
    board.take(decided(1, "attack"))
    board.database.set_authorizer(lambda action, *_: sqlite3.SQLITE_DENY * (action == sqlite3.SQLITE_INSERT))
    assert post(client, "/mark", gate=DEVICE, id="d1", mark="genuine").status_code == 503
    assert "with 1 not marked" in text_of(client.get("/"))


def test_unmarked_alarms_keep_the_false_alarm_rate_from_being_called_sound(board, client):
    board.take(*(decided(number, "attack" if number <= 4 else "bona_fide") for number in range(1, 102)))
    post(client, "/mark", gate=DEVICE, id="d1", mark="genuine")
    post(client, "/mark", gate=DEVICE, id="d2", mark="confirmed")
    assert "False alarms 1.00% 1 of 100: may be over 2%. Up to 3.00%, with 2 not marked" in text_of(client.get("/"))


def test_the_export_has_each_standing_mark_and_no_formula(board, client):
    board.take(
        decided(1, "attack", "flat_face", "depth_mismatch", device=MARKUP, transaction="@t"), decided(2, "attack")
    )
    post(client, "/mark", gate=MARKUP, id="d1", mark="confirmed")
    post(client, "/mark", gate=MARKUP, id="d1", mark="genuine", note='=1+1, "é"\nnext')
    post(client, "/mark", gate=DEVICE, id="d2", mark="confirmed")
    first, second = csv.DictReader(io.StringIO(client.get("/marks.csv").data.decode("utf-8-sig"), newline=""))
    assert all(re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]{12}Z", first.pop(name)) for name in ("time", "mark.time"))
    assert first == {
        "device": f"'{MARKUP}",
        "source": "camera",
        "id": "d1",
        "transaction": "'@t",
        "outcome": "attack",
        "reasons": "flat_face depth_mismatch",
        "mark.finding": "genuine",
        "mark.by": "this machine",
        "mark.note": '\'=1+1, "é"\nnext',
    }
    assert (second["id"], second["mark.finding"]) == ("d2", "confirmed")
    assert len(client.get(f"/marks.csv?watch={DEVICE}").text.splitlines()) == 2
    assert "Earlier: Confirmed attack" in text_of(client.get("/decision", query_string={"gate": MARKUP, "id": "d1"}))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with contextlib.closing(Dashboard(tmp_path_factory.mktemp("shared"))) as board:
        board.take(*online(), decided(1, "attack", "flat_face"), alerted(decision="d1"))
        yield board, board.client()


ODD = st.sampled_from(
    ["1", "-1", "9" * 30, "' OR 1 --", "\0", "0001-01-01T00:00+23:00", "9999-12-31T23:59", MARKUP, DEVICE]
)


@settings(max_examples=100)
@given(
    st.sampled_from([*PAGES, "/marks.csv"]),
    st.dictionaries(st.sampled_from(list(Query.model_fields)), ODD | st.text(), max_size=3),
)
def test_any_address_gets_a_page_or_a_refusal_and_stays_text(shared, path, query):
    response = shared[1].get(path, query_string=query)
    assert response.status_code in (200, 400, 404)
    assert "<img" not in response.text


@settings(max_examples=20)
@given(
    st.text(min_size=1, max_size=20).map(lambda text: f"<img{text}"),
    st.sampled_from(["0001-01-01T00:00Z", "9999-12-31T23:59Z"]),
)
def test_any_text_from_a_gate_reaches_every_page_as_text(shared, text, moment):
    board, client = shared
    made_by = {"version": text, "config": text, "matcher": text, "camera_model": text, "calibrated": moment}
    device, named = text.replace("/", ""), {"made_by": made_by, "source": text}
    board.take(*online(device, state=text, faults={text: text}, mode=text, required=[text], **named))
    pad = {"threshold": 0, "cues": {text: 1}}
    board.take(decided(1, text, text, device=device, id=text, transaction=text, lane=text, pad=pad, **named))
    board.take(alerted(text, text, device=device, state=text, decision=text, time=moment))
    for path in sorted(set(PAGES) - {"/alert"}):
        for query in ({"source": text, "every": 1}, {"source": text, "gate": device, "id": text}):
            response = client.get(path, query_string=query)
            assert (response.status_code, "<img" in response.text) == (200, False)
        assert "&lt;img" in response.text


def test_a_pass_is_shown_as_issued_with_how_it_ended_and_its_hashes_are_erased_with_its_id(board, client):
    board.take(*(decided(number, hold_s=10, reference_sha256="cd" * 32) for number in (1, 2, 3)))
    board.take(alerted("pass_committed", decision="d1"), alerted("pass_withdrawn", "face_lost", decision="d2"))
    pages = [text_of(client.get(f"/decision?gate={DEVICE}&id=d{number}")) for number in (1, 2, 3)]
    for page, ending in zip(pages, ["Pass committed", "Pass withdrawn: Face left", "Not committed"], strict=True):
        assert ending in page and '"outcome": "bona_fide"' in page and "cd" * 32 in page
    assert re.findall(r"Committed|Withdrawn|Not committed", client.get("/decisions").text) == [
        "Not committed",
        "Withdrawn",
        "Committed",
    ]
    assert board.database.execute("SELECT count(*) FROM alerts").fetchone() == (0,)
    board.take(alerted("transaction_erased", decision="d1"))
    assert "cd" * 32 not in client.get(f"/decision?gate={DEVICE}&id=d1").text
