"""What is counted and kept, for how long, and how it is found again."""

import contextlib
import shutil
import time
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doubles.dashboard import Dashboard, alerted, decided, online, text_of
from facegate.web.dashboard import alerts, decisions, fleet, marks, rates, server, store, trends, versions
from facegate.web.dashboard.alerts import AlertFilter
from facegate.web.dashboard.decisions import Search
from facegate.web.dashboard.rates import Rate
from facegate.web.dashboard.store import DAY_S, HOUR_S
from rigs.brokers import DEVICE, ROOT, wait_for
from rigs.fleets import SimulatedGate

RELEASED = ROOT / "tests/released/0.1.0"


def gates(board, source="camera"):
    return fleet.gates(board.database, source, connected=True)


def mark(board, decision_id, finding):
    with board.store.writing() as database:
        marks.set_mark(database, decisions.get(database, DEVICE, decision_id), finding, "desk-1", "")


@pytest.fixture
def clock(monkeypatch):
    """Sets the dashboard's clock that many seconds ahead of the test's start."""
    start_s = time.time()
    return lambda ahead_s: monkeypatch.setattr(time, "time", lambda: start_s + ahead_s)


@settings(max_examples=25)
@given(st.lists(st.integers(1, 25), min_size=1, max_size=40))
def test_any_order_of_arrival_gives_the_true_count_and_gaps(tmp_path_factory, arrivals):
    with contextlib.closing(Dashboard(tmp_path_factory.mktemp("store"))) as board:
        board.take(*map(decided, arrivals))
        (gate,) = gates(board)
        assert gate.tally.decisions == len(set(arrivals))
        assert fleet.discarded(board.database)["duplicate"] == len(arrivals) - len(set(arrivals))
    missing = [number for first, last in gate.gaps for number in range(first, last + 1)]
    assert missing == sorted(set(range(min(arrivals), max(arrivals))) - set(arrivals))


def test_a_new_epoch_or_a_restored_state_folder_loses_no_count_and_shows_no_gap(board):
    board.take(decided(7), decided(8), decided(8, id="again"), decided(1, epoch="new"))
    (gate,) = gates(board)
    assert (gate.tally.decisions, gate.gaps) == (4, [])


def test_rates_leave_out_other_sources_and_old_decisions(board):
    outcomes = ["attack"] * 2 + ["undetermined"] * 2 + ["newer_outcome"] + ["bona_fide"] * 95
    board.take(*(decided(number, outcome) for number, outcome in enumerate(outcomes, 1)))
    board.take(decided(101, "attack", source="recording"), decided(102, "attack", ago_s=25 * HOUR_S))
    (gate,) = gates(board)
    assert (gate.tally.alarm_rate, gate.tally.referral_rate) == (Rate(2, 100), Rate(3, 100))
    assert (gate.tally.alarm_rate.over_limit, gate.tally.referral_rate.over_limit) == (False, True)
    assert trends.histograms(board.database, "camera", rates.last_hours(24), "")["pad"] == [0, 0, 100] + [0] * 17


@pytest.mark.parametrize(
    ("healths", "asked_s", "state"),
    [
        ([(0, 0)], 34, "ready"),
        ([(0, 0)], 36, "silent"),
        ([(-600, 0)], 0, "silent"),
        ([(-600, 0), (-590, 0), (-580, 0)], 0, "silent"),
        ([(0, 0), (10, 600)], 600, "silent"),
        ([(-600, 0), (-590, 10)], 11, "ready"),
        ([(-600, 0), (-590, 10), (-589, 11)], 12, "ready"),
        ([(600, 0), (600, 40)], 40, "silent"),
    ],
    ids=["fresh", "missed", "retained", "backlog", "last word", "slow clock", "then a change", "fast clock, retained"],
)
def test_only_health_that_was_sent_lately_keeps_a_gate_ready(board, clock, healths, asked_s, state):
    sent = {sent_s: online(ago_s=-sent_s) for sent_s, _ in healths}
    for sent_s, arrived_s in healths:
        clock(arrived_s)
        board.take(*sent[sent_s])
    clock(asked_s)
    assert gates(board)[0].state == state


@pytest.mark.parametrize("name", ["decision", "alert", "status", "health"])
def test_unreadable_messages_are_counted_and_change_nothing(board, name):
    faulty = [decided(schema=2), decided(10**30), decided(1, "attack", *map(str, range(65)))]
    payloads = [b"\xff", b"[]", b"{" * 100_000, *(payload for _, payload in faulty)]
    board.take(*((f"facegate/a/{name}", payload) for payload in payloads))
    assert fleet.discarded(board.database)["unreadable"] == len(payloads)
    assert gates(board) == []


@pytest.mark.parametrize("order", [1, -1])
def test_an_alert_takes_its_source_and_a_withdrawal_its_decision_whichever_comes_first(board, order):
    withdrawal = alerted("pass_withdrawn", "face_lost", decision="d2")
    told = [decided(1, "attack", source="recording"), alerted(decision="d1"), decided(2), withdrawal, withdrawal]
    board.take(*online(), *told[::order])
    board.take(*[*online("other", source="simulated"), alerted("clock_jump", device="other")][::order])
    counts = [alerts.count_by_kind(board.database, AlertFilter(source, show="all")) for source in fleet.SOURCES]
    assert counts == [{}, {"attack": 1}, {"clock_jump": 1}]
    assert decisions.get(board.database, DEVICE, "d2").withdrawn_for == "face_lost"
    assert fleet.discarded(board.database)["duplicate"] == 1


def test_a_decision_is_kept_byte_for_byte_in_a_third_of_the_space(board):
    gate = SimulatedGate(DEVICE)
    sent = [gate.traveller(time.time() - 1000 + number)[0] for number in range(100)]
    board.take(*sent)
    kept = decisions.find(board.database, Search("camera"), 1000)
    assert [each.payload for each in kept] == [payload for _, payload in reversed(sent)]
    (stored,) = board.database.execute("SELECT sum(length(packed)) FROM decisions").fetchone()
    assert stored < 0.34 * sum(len(payload) for _, payload in sent)


@pytest.mark.parametrize("chain", [{}, {"chain": {"seal": "ab", "salt": "pepper"}}], ids=["released", "chained"])
def test_a_transaction_that_is_erased_at_the_gate_leaves_the_dashboard_too(board, chain):
    board.take(decided(1, "attack", transaction="secret-7", **chain), decided(2, transaction="other"))
    board.take(alerted("command_refused", "secret-7 had expired", id="a1"))
    mark(board, "d1", "genuine")
    board.take(*(alerted("transaction_erased", "", decision=each) for each in ("d1", "a1", "unheard")))
    assert decisions.find(board.database, Search("camera", transaction="secret-7"), 9) == []
    kept = decisions.find(board.database, Search("camera"), 9)
    assert [(each.message.transaction, each.mark) for each in kept] == [("other", None), (None, "genuine")]
    board.close()
    left = kept[1].payload + b"".join(path.read_bytes() for path in board.folder.iterdir())
    assert (b"secret-7" in left, b"pepper" in left) == (False, False)


TRAVELLERS = st.tuples(
    st.sampled_from("ab"),
    st.sampled_from(["bona_fide", "attack", "newer"]),
    st.sets(st.sampled_from("xy")),
    st.integers(0, 3),
)


@settings(max_examples=30)
@given(
    st.lists(TRAVELLERS, min_size=5, max_size=30),
    st.sampled_from([None, ["a"], ["a", "b"]]),
    st.sampled_from(["", "attack", "newer"]),
    st.sampled_from(["", "x"]),
)
def test_turning_pages_finds_each_match_once_and_the_latest_first(tmp_path_factory, sent, devices, outcome, reason):
    start_s = int(time.time()) - 100
    with contextlib.closing(Dashboard(tmp_path_factory.mktemp("store"))) as board:
        for number, (device, own, reasons, second) in enumerate(sent, 1):
            board.take(decided(number, own, *reasons, device=device, time=start_s + second))
        found, before = [], (decisions.LATEST, 0)
        while page := decisions.find(board.database, Search("camera", devices, outcome, reason, before=before), 3):
            found += [kept.message.sequence for kept in page]
            before = page[-1].time_ms, page[-1].number
    wanted = [
        (second, number)
        for number, (device, own, reasons, second) in enumerate(sent, 1)
        if device in (devices or "ab") and outcome in ("", own) and reason in ("", *reasons)
    ]
    assert found == [number for _, number in sorted(wanted, reverse=True)]


@pytest.mark.parametrize("search", [{}, {"devices": [DEVICE]}, {"outcome": "attack"}, {"transaction": "t5"}], ids=str)
def test_searching_and_pruning_do_no_more_work_in_a_fuller_store(board, search):
    def steps(work):
        counted = []
        board.database.set_progress_handler(lambda: counted.append(1), 10)
        work()
        board.database.set_progress_handler(None, 0)
        return len(counted)

    def find():
        assert len(decisions.find(board.database, Search("camera", **search), 1)) == 1

    def passes(numbers):
        return (decided(n, "bona_fide", "x", transaction=f"t{n}", ago_s=(300 - n) * 1000) for n in numbers)

    board.take(decided(1, "attack", ago_s=5 * DAY_S), *passes(range(2, 10)))
    few = steps(find), steps(board.store.prune)
    board.take(*passes(range(10, 300)))
    assert steps(find) < 1.5 * few[0]
    assert steps(board.store.prune) < 1.5 * few[1]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(1, 6), st.sampled_from(["genuine", "confirmed"])), max_size=12))
def test_the_false_alarm_rate_follows_the_last_mark_of_each_decision(tmp_path_factory, given_marks):
    outcomes = dict(enumerate(["attack"] * 4 + ["undetermined"] * 2 + ["bona_fide"] * 4, 1))
    with contextlib.closing(Dashboard(tmp_path_factory.mktemp("store"))) as board:
        board.take(*(decided(*each) for each in outcomes.items()))
        for number, finding in given_marks:
            mark(board, f"d{number}", finding)
        tally, standing = gates(board)[0].tally, list(marks.standing(board.database, "camera", None))
        assert rates.total(rates.by_hour(board.database, "camera", rates.last_hours(24))) == tally
    last = dict(given_marks)
    found = Counter((outcomes[number], finding) for number, finding in last.items())
    bona_fide = 10 - found["attack", "confirmed"] - found["undetermined", "confirmed"]
    assert tally.false_alarm_rate == Rate(found["attack", "genuine"], bona_fide)
    assert tally.worst_false_alarm_rate == Rate(4 - found["attack", "confirmed"], bona_fide)
    assert sorted((each.decision, each.mark) for each in standing) == sorted((f"d{n}", m) for n, m in last.items())


def test_each_thing_expires_at_its_own_age_and_totals_never_do(board, clock, monkeypatch):
    def prune(days):
        clock(days * DAY_S)
        while board.store.prune():
            pass
        names = [name for (name,) in board.database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name for name in names if board.database.execute(f"SELECT 1 FROM {name}").fetchone()}

    monkeypatch.setattr(store, "PRUNE_BATCH", 2)
    board.take(*(decided(number, "attack", "flat_face") for number in range(1, 6)))
    board.take(alerted(), alerted(detail="unseen"), alerted("clock_jump"), alerted("pass_withdrawn", decision="d1"))
    board.take(alerted("pass_committed", decision="d2"))
    mark(board, "d1", "genuine")
    with board.store.writing() as database:
        alerts.acknowledge(database, [1], "desk-1", "")
    lasting = {"dashboard", "gates", "runs", "totals", "counters"}
    assert prune(6.9) == lasting | {"samples", *store.EXPIRED} - {"seen"}
    assert decisions.get(board.database, DEVICE, "d5").message.reasons == ("flat_face",)
    assert prune(8.1) == lasting | {"alerts", "marks"}
    assert [alert.detail for alert in alerts.find(board.database, AlertFilter("camera", show="all"), 9)] == ["unseen"]
    assert prune(90.1) == lasting
    board.take(decided(1, "attack"))
    assert board.database.execute("SELECT count FROM totals").fetchall() == [(5,)]


def test_a_running_dashboard_deletes_what_has_expired_even_with_no_broker(board, open_broker, monkeypatch):
    board.take(alerted("clock_jump", ago_s=8 * DAY_S), alerted("clock_jump", ago_s=6 * DAY_S))
    open_broker.stop()
    monkeypatch.setattr(server, "PRUNE_EVERY_S", 0.01)
    with server.running_dashboard(open_broker.config(), board.folder, "127.0.0.1", 0):
        wait_for(lambda: board.database.execute("SELECT rowid FROM alerts").fetchall() == [(2,)])


def test_one_bad_lamp_stands_out_and_a_fleets_usual_reason_does_not(board):
    for device in "abcd":
        board.take(*(decided(n, device=device, ago_s=20 * HOUR_S) for n in range(1, 41)))
        board.take(*(decided(n, "undetermined", "no_pulse", device=device) for n in range(41, 47)))
    board.take(*(decided(n, "undetermined", "bad_exposure", "no_pulse", device="c") for n in range(47, 48)))
    board.take(*(decided(n, "undetermined", "bad_exposure", device="c") for n in range(48, 59)))
    assert trends.outliers(board.database, "camera") == [
        trends.Outlier("c", "bad_exposure", Rate(12, 18), Rate(0, 178))
    ]
    hours = rates.last_hours(24)
    ranked = trends.reasons(board.database, "camera", hours, "c", rates.by_hour(board.database, "camera", hours, "c"))
    assert {reason: trend.overall for reason, trend in ranked.items()} == {
        "bad_exposure": Rate(12, 58),
        "no_pulse": Rate(7, 58),
    }
    assert next(iter(ranked.values())).in_steps(12) == [Rate(0, 40), Rate(12, 18)]


def test_the_time_to_a_decision(board):
    seconds = [3.2] * 10 + [4.0] * 8 + [10.0, 1e300]
    board.take(*(decided(n, capture={"frames": 75, "seconds": each}) for n, each in enumerate(seconds, 1)))
    durations = trends.histograms(board.database, "camera", rates.last_hours(24), DEVICE)[trends.DURATION]
    assert [trends.decided_within_s(durations, share) for share in (0.5, 0.9, 0.95, 1)] == [3.5, 4, 10, None]


def test_gates_that_differ_from_most_are_odd_but_not_for_what_an_old_gate_leaves_unsaid(board):
    def told(device, days=1, required=("pulse", "relief"), config="aa", **changes):
        made_by = {"version": "2", "config": config, "calibrated": days and time.time() - days * DAY_S}
        return online(device, **{"version": "2", "made_by": made_by, "required": required} | changes)

    board.take(*told("a"), *told("b", required=["relief", "pulse"]), *told("c", config="bb", required=["relief"]))
    board.take(*told("d", days=400), *told("e", days=None, bundle={"id": "other", "trained_on": ""}), *online("old"))
    installations, counts = versions.survey(gates(board))
    assert [(each.device, each.odd) for each in installations] == [
        ("c", {"config", "required"}),
        ("d", {"calibration"}),
        ("e", {"bundle", "calibration"}),
        ("old", {"version"}),
        ("a", set()),
        ("b", set()),
    ]
    assert counts["config"] == {"aa": 4, "bb": 1}


@pytest.mark.parametrize(
    ("name", "typed"), [("Zürich", "ZURICH"), ("Zurich", "zu\u0308rich"), ("Łódź 2", "lodz"), ("Straße", "strasse")]
)
def test_a_search_ignores_case_and_accents(name, typed):
    views = [fleet.GateView(name, "ready"), fleet.GateView("Bern", "ready")]
    assert fleet.matching(views, typed) == views[:1]


def test_repeated_failures_stay_above_later_alerts(board):
    board.take(alerted("repeated_failures", ago_s=600), *(alerted("clock_jump") for _ in range(5)))
    assert [each.kind for each in alerts.find(board.database, AlertFilter("camera"), 1)] == ["repeated_failures"]


def test_the_released_store_shows_its_figures_and_goes_on_counting_released_messages(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1798846660.0)  # just after it was written
    shutil.copy(RELEASED / "dashboard.sqlite", tmp_path)
    with contextlib.closing(Dashboard(tmp_path)) as board:
        shown = text_of(board.client().get("/"))
        assert all(part in shown for part in ["1 of 3", "1 missing: 3", "no RealSense camera found", "1 fault"])
        assert [(each.kind, each.urgent) for each in alerts.find(board.database, AlertFilter("camera"), 9)] == [
            ("attack", True)
        ]
        board.take(*((f"facegate/{DEVICE}/{path.name}", path.read_bytes()) for path in RELEASED.glob("messages/*")))
        board.take(decided(2, id="427c9dc4f5a148919b59c267d7638b85"))
    with contextlib.closing(Dashboard(tmp_path)) as board:
        (gate,) = gates(board)
        assert (gate.tally[:3], gate.gaps) == ((4, 1, 1), [])
        assert rates.total(rates.by_hour(board.database, "camera", rates.last_hours(24))) == gate.tally
        assert fleet.discarded(board.database) == {"duplicate": 3, "unreadable": 1}
        page = board.client().get(f"/decision?gate={DEVICE}&id=bd598bce95bc4475a2407e85fec03948")
        assert "Sign of life 1.00 over 0.50" in text_of(page)
