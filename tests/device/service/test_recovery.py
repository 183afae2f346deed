"""The whole service, with a real broker, while its sensor process is killed, frozen and deprived of its camera."""

import os
import signal
import subprocess

from rigs.brokers import Subscriber, wait_for
from rigs.replay import UNPACED_FACEGATE

PATIENCE_S = 180


def test_the_gate_recovers_from_each_fault_and_passes_nobody_meanwhile(plugins, open_broker, tmp_path):
    holds, unplugged = tmp_path / "holds", tmp_path / "unplugged"
    (tmp_path / "gate.toml").write_text("[gate]\nappearance = false")
    options = {"config": tmp_path / "gate.toml", "source": f"visitors:{tmp_path}", "broker": open_broker.url}
    command = [*UNPACED_FACEGATE, "run", *(f"--{name}={value}" for name, value in options.items())]

    def outcomes():
        return [(decision["outcome"], *decision["reasons"]) for decision in subscriber.heard("decision")]

    with Subscriber(open_broker) as subscriber, subprocess.Popen(command) as service:
        try:
            for fault in (signal.SIGKILL, signal.SIGSTOP, None):
                holds.write_text("")
                wait_for(lambda: "True" in holds.read_text(), PATIENCE_S)  # a presentation has begun
                before = len(outcomes())
                os.kill(int((tmp_path / "pid").read_text()), fault) if fault else unplugged.touch()
                wait_for(lambda n=before: any("sensor_fault" in outcome for outcome in outcomes()[n:]), PATIENCE_S)
                if not fault:
                    tries = (tmp_path / "opened").read_text().count("\n")
                    wait_for(lambda n=tries: (tmp_path / "opened").read_text().count("\n") >= n + 2, PATIENCE_S)
                assert [outcome[0] for outcome in outcomes()[before:]] == ["undetermined"]
                unplugged.unlink(missing_ok=True)
                wait_for(lambda n=before: ("bona_fide",) in outcomes()[n:], PATIENCE_S)
            assert len(subscriber.wait("alert", 3, kind="sensor_fault")) >= 3
        finally:
            service.terminate()
    assert service.returncode == 0
