"""The metrics, and the example rules that promtool runs on them."""

import json
import re
import shutil
import subprocess

import pytest
from prometheus_client.parser import text_string_to_metric_families

from doubles.dashboard import MARKUP, OWN_PAGE, alerted, decided, online
from facegate.messaging.connection import Connection
from facegate.web.dashboard.server import running_dashboard
from rigs.brokers import DEVICE, ROOT, wait_for
from rigs.pages import metric

MADE_BY = {"version": "2", "config": "aa", "calibrated": "2027-01-01T00:00:00Z"}


def promtool(*arguments, **options):
    program = shutil.which("promtool")
    assert program, "run scripts/install_test_packages.sh"
    done = subprocess.run([program, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def scraped(board):
    board.take(*online(MARKUP, version="2", made_by=MADE_BY, required=["relief", "pulse"], faults={"newer": ""}))
    board.take(*online(source="simulated"), decided(1, source="simulated"))
    board.take(decided(1, "attack", "flat_face", 'a "new"\nreason', device=MARKUP), alerted(device=MARKUP))
    board.take(decided(2, device=MARKUP, capture={"frames": 1, "seconds": 6}))
    board.take(alerted("pass_withdrawn", device=MARKUP, decision="d2"))
    client = board.client()
    client.post("/mark", data={"gate": MARKUP, "id": "d1", "mark": "genuine"}, headers=OWN_PAGE)
    return client.get("/metrics").text


def test_reasons_alerts_durations_and_versions_are_counted(scraped):
    samples = [sample for family in text_string_to_metric_families(scraped) for sample in family.samples]

    def values(name, label, **labels):
        found = [each for each in samples if each.name == f"facegate_{name}" and labels.items() <= each.labels.items()]
        return {each.labels[label]: each.value for each in found}

    assert values("decisions_total", "outcome", device=MARKUP, source="camera") == {"attack": 1, "bona_fide": 1}
    assert values("reasons_total", "reason", device=MARKUP) == {"flat_face": 1, 'a "new"\nreason': 1}
    assert values("alerts_total", "kind", source="camera") == {"attack": 1, "pass_withdrawn": 1}
    assert values("open_alerts", "kind") == {"attack": 1}
    assert values("decision_duration_seconds_sum", "source") == {"camera": 8.5, "simulated": 2.5}
    buckets = values("decision_duration_seconds_bucket", "le", source="camera")
    assert [buckets[edge] for edge in ("2.0", "2.5", "5.5", "6.0", "+Inf")] == [0, 1, 1, 2, 2]
    assert values("false_alarm_ratio", "source") == {"camera": 0.5, "simulated": 0}
    assert values("gate_info", "version", config="aa", required="pulse, relief") == {"2": 1}
    assert values("gate_info", "device", source="simulated", config="") == {DEVICE: 1}
    assert values("gate_fault", "kind") == {"newer": 1}
    assert values("gate_calibrated_timestamp_seconds", "device") == {MARKUP: 1798761600}
    promtool("check", "metrics", input=scraped)


def test_the_manual_and_the_rules_name_the_metrics_that_exist(scraped):
    served = set(re.findall(r"^# TYPE (\w+)", scraped, re.MULTILINE))
    assert set(re.findall(r"`(facegate_\w+)`", (ROOT / "docs/dashboard.md").read_text())) == served
    ruled = re.findall(r"facegate_\w+", (ROOT / "systemd/prometheus-rules.yml").read_text())
    assert {name.removesuffix("_bucket") for name in ruled} <= served


def test_each_example_rule_fires_for_its_own_trouble(facegate, tmp_path):
    def fires(alert, series, **labels):
        inputs = [{"series": f"facegate_{name}", "values": values} for name, values in series.items()]
        query = 'count by (alertname, device) (ALERTS{alertstate="firing"})'
        expected = ",".join(f'{name}="{value}"' for name, value in {"alertname": f"Facegate{alert}", **labels}.items())
        check = {"expr": query, "eval_time": "25h", "exp_samples": [{"labels": f"{{{expected}}}", "value": 1}]}
        return {"interval": "5m", "input_series": inputs, "promql_expr_test": [check]}

    def ready(connected):
        return {'gate_ready{device="a"}': "0x300", 'gate_ready{device="b"}': "1x300", "dashboard_connected": connected}

    lamps = {f'decisions_total{{device="{name}",source="camera",outcome="x"}}': "0+5x300" for name in "ab"}
    lamps |= {
        f'reasons_total{{device="{n}",source="camera",reason="x"}}': f"0+{k}x300" for n, k in (("a", 2), ("b", 0.1))
    }
    slow = {"8.0": "0+1x300", "10.0": "0+9x300", "+Inf": "0+9x300"}
    tests = [
        fires("Blind", ready("0x300")),
        fires("GateNotReady", ready("1x300"), device="a"),
        fires(
            "AttackUnseen",
            {f'open_alerts{{source="{name}",kind="attack"}}': "1x300" for name in ("camera", "simulated")},
        ),
        fires("FalseAlarms", {'false_alarm_ratio{source="camera"}': "0.03x300"}),
        fires("ReasonCommon", lamps, device="a"),
        fires("Slow", {f'decision_duration_seconds_bucket{{source="camera",le="{le}"}}': v for le, v in slow.items()}),
        fires("RecordIncomplete", {'gate_missing_decisions{device="a"}': "0x294 3x6"}, device="a"),
        fires("MixedVersions", {f'gate_info{{source="camera",version="{version}"}}': "1x300" for version in "12"}),
    ]
    facegate("examples", tmp_path / "site")
    rules = tmp_path / "site/prometheus-rules.yml"
    assert len(tests) == rules.read_text().count("- alert:")
    (tmp_path / "test.yml").write_text(
        json.dumps({"rule_files": [str(rules)], "evaluation_interval": "5m", "tests": tests})
    )
    promtool("check", "rules", "--lint-fatal", rules)
    promtool("test", "rules", tmp_path / "test.yml")


def test_nothing_is_missed_while_the_dashboard_is_down(broker, tmp_path):
    def dashboard():
        return running_dashboard(broker.config("dashboard"), tmp_path / "dashboard", "127.0.0.1", 0)

    with dashboard():
        pass
    with Connection(broker.config(), "gate") as gate:
        for sequence in range(1, 1201):  # more than mosquitto would keep by default
            gate.deliver(*decided(sequence))
    broker.stop()
    broker.start()
    with dashboard() as url:
        wait_for(lambda: metric(url, "facegate_decisions_total", device=DEVICE, outcome="bona_fide") == 1200)
        assert metric(url, "facegate_gate_missing_decisions") == 0
        broker.stop()
        wait_for(lambda: metric(url, "facegate_dashboard_connected") == 0)
