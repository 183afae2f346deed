import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from facegate.cli import main
from facegate.decision.verdict import Fault
from facegate.deploy.demo import free_port
from facegate.messaging.inbox import parse_command
from facegate.messaging.messages import TOPICS
from facegate.record.alerts import AlertKind
from rigs.brokers import ROOT

INTEGRATION = (ROOT / "docs/integration.md").read_text()


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, flags=re.MULTILINE | re.DOTALL)


def test_the_integration_guide_works_as_typed(tmp_path):
    *setting_up, transaction = blocks(INTEGRATION, "sh")
    door, holding_door, core = (f"python - <<'END'\n{block}END\n" for block in blocks(INTEGRATION, "python"))
    with_python = [re.sub(r"facegate door .*\n", lambda _, own=own: own, transaction) for own in (door, holding_door)]
    script = "".join(["trap 'kill $(jobs -p)' EXIT\n", *setting_up, transaction, *with_python, core])
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}:/usr/sbin"}
    port = free_port()
    command = ["bash", "-e", "-c", script.replace("8883|&", f"[0-9]*|listener {port}").replace("8883", str(port))]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    result, recorded, *_ = (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{"))
    assert (result["id"], result["outcome"]) == (recorded["id"], "bona_fide")
    assert None not in result["morph"].values()
    assert done.stdout.count("stay shut: the source is recording") == 2
    assert done.stdout.splitlines()[-1].startswith("bona_fide")


def test_the_integration_guide_lists_every_topic_and_alert_and_its_commands_parse():
    assert all(f"| `{name}` |" in INTEGRATION for name in [*AlertKind, *Fault, *(topic.name for topic in TOPICS)])
    commands = re.split(r"\n(?=\{)", blocks(INTEGRATION, "json")[1].replace("…", "Ec").strip())
    assert [parse_command(command.encode()).action for command in commands] == [
        "start",
        "reference",
        "commit",
        "cancel",
    ]


@pytest.mark.parametrize("page", ["deployment.md", "dashboard.md"])
def test_commands_for_an_installed_gate_have_real_options(page):
    """test_systemd.py runs them, as root under systemd."""
    script = "".join(blocks((ROOT / "docs" / page).read_text(), "sh"))
    lines = re.findall(r"^(?:sudo )?facegate ([^>\n]*)", script, flags=re.MULTILINE)
    assert lines
    for name, *arguments in map(shlex.split, lines):
        main.get_command(None, name).make_context(name, arguments)
