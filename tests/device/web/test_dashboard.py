import contextlib
import time
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate.messaging.connection import Connection
from facegate.messaging.messages import Alert, encode, now
from facegate.web.dashboard import fleet
from facegate.web.dashboard.server import running_dashboard
from facegate.web.dashboard.store import Store
from rigs.brokers import DEVICE, wait_for
from rigs.examples import decision, health, verdict
from rigs.pages import get, metric

MARKUP = '<img src=x onerror="document.title=1">&amp;\'\\'


@pytest.fixture
def dashboard(broker, tmp_path):
    return lambda: running_dashboard(broker.config("dashboard"), tmp_path / "dashboard", "127.0.0.1", 0)


@pytest.fixture
def store(tmp_path):
    with contextlib.closing(Store(tmp_path)) as opened:
        yield opened


def take(store, *decisions):
    for each in decisions:
        store.take_in(f"facegate/{each.device}/decision", encode(each))


@given(st.lists(st.integers(1, 25), min_size=1, max_size=40))
def test_any_order_of_arrival_gives_the_true_count_and_gaps(tmp_path_factory, arrivals):
    decisions = {sequence: decision(sequence) for sequence in arrivals}
    with contextlib.closing(Store(tmp_path_factory.mktemp("store"))) as store:
        take(store, *(decisions[sequence] for sequence in arrivals))
        (gate,) = fleet.gates(store.database, "camera")
        assert gate.alarms.of == len(decisions)
        assert fleet.discarded(store.database)["duplicate"] == len(arrivals) - len(decisions)
    missing = [number for first, last in gate.gaps for number in range(first, last + 1)]
    assert missing == sorted(set(range(min(arrivals), max(arrivals))) - set(arrivals))


def test_a_new_epoch_or_a_restored_state_folder_loses_no_count_and_shows_no_gap(store):
    take(store, decision(7), decision(8), decision(8), decision(1, epoch="new"))
    (gate,) = fleet.gates(store.database, "camera")
    assert (gate.alarms.of, gate.gaps) == (4, [])


def test_rates_leave_out_other_sources_and_old_decisions(store):
    outcomes = ["attack"] * 2 + ["undetermined"] * 3 + ["bona_fide"] * 95
    take(store, *(decision(n, verdict(outcome, pad=1.0)) for n, outcome in enumerate(outcomes, 1)))
    take(store, decision(101, verdict("attack"), source="recording"))
    take(store, decision(102, verdict("attack")).model_copy(update={"time": now() - timedelta(hours=25)}))
    (gate,) = fleet.gates(store.database, "camera")
    assert (gate.alarms, gate.referrals) == (fleet.Rate(2, 100), fleet.Rate(3, 100))
    assert (gate.alarms.over_limit, gate.referrals.over_limit) == (False, True)
    assert fleet.histograms(store.database, "camera")["pad"] == [0] * 19 + [100]


def test_a_gate_falls_silent_without_health_and_leaves_when_its_status_is_cleared(store, monkeypatch):
    store.take_in("facegate/a/status", b"online")
    store.take_in("facegate/a/health", encode(health()))
    assert fleet.gates(store.database, "camera")[0].state == "ready"
    monkeypatch.setattr(fleet, "SILENT_S", -1)
    assert fleet.gates(store.database, "camera")[0].state == "silent"
    store.take_in("facegate/a/status", b"")
    assert fleet.gates(store.database, "camera") == []


@pytest.mark.parametrize("name", ["decision", "alert", "status", "health"])
def test_unreadable_messages_are_counted_and_change_nothing(store, name):
    newer = encode(decision()).replace(b'"schema":1', b'"schema":2')
    payloads = [b"\xff", b"[]", b"{" * 100_000, newer, encode(decision(10**30))]
    for payload in payloads:
        store.take_in(f"facegate/a/{name}", payload)
    assert fleet.discarded(store.database)["unreadable"] == len(payloads)
    assert fleet.gates(store.database, "camera") == []


def test_nothing_is_missed_while_the_dashboard_is_down(dashboard, broker):
    with dashboard():
        pass
    with Connection(broker.config(), "gate") as gate:
        for sequence in range(1, 1501):  # more than mosquitto would keep by default
            gate.deliver(f"facegate/{DEVICE}/decision", encode(decision(sequence)))
    broker.stop()
    broker.start()
    with dashboard() as url:
        wait_for(lambda: metric(url, "facegate_decisions_total", device=DEVICE, outcome="bona_fide") == 1500)
        assert metric(url, "facegate_gate_missing_decisions") == 0
        broker.stop()
        wait_for(lambda: metric(url, "facegate_dashboard_connected") == 0)
        assert "The broker is not reached" in get(url, "/")[1]


def test_a_request_under_another_name_or_path_is_refused(dashboard):
    with dashboard() as url:
        assert get(url, "/", Host="elsewhere.example")[0] == 421
        assert get(url, "/../dashboard.sqlite")[0] == 404
        assert get(url, "/?source=x&gate=%00'")[0] == 200


def test_the_page_is_live_in_a_browser_and_markup_stays_text(dashboard, observer, browser):
    def text(selector):
        return browser.execute_script("return document.querySelector(arguments[0])?.innerText ?? ''", selector)

    with dashboard() as url:
        browser.get(url)
        assert "No gate has been heard yet" in text("#gates")
        messages = [
            ("status", b"online"),
            ("health", encode(health(MARKUP, state="fault", faults={"sensor_fault": "<b>no camera</b>"}))),
            *(("decision", encode(decision(sequence, verdict("attack")))) for sequence in (1, 2, 6)),
            ("alert", encode(Alert(device=MARKUP, kind="attack", detail="<script>document.title=2</script>"))),
        ]
        for name, payload in messages:
            observer.send(name, payload, device=MARKUP)
        wait_for(lambda: "<script>document.title=2</script>" in text("#alerts") or time.sleep(0.2))
        assert text("#gates a") == MARKUP
        assert "sensor fault: <b>no camera</b>" in text("#gates")
        assert "3 missing: 3\u20135" in text("#gates")
        assert "100.00%" in text("#alarms")
        assert (browser.title, text("main img")) == ("Fleet · facegate", "")
        loaded = browser.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
        assert {urlsplit(address).netloc for address in loaded} == {urlsplit(url).netloc}
        browser.get(browser.execute_script("return document.querySelector('#gates a').href"))
        assert (text("h1 bdi"), browser.get_log("browser")) == (MARKUP, [])
        assert metric(url, "facegate_decisions_total", device=MARKUP) == 3
    wait_for(lambda: browser.find_element("id", "stale").is_displayed())
