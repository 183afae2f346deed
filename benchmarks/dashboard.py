"""Measures whether `facegate dashboard` keeps up with a fleet, each gate on its own connection to a real mosquitto."""

import argparse
import contextlib
import itertools
import random
import resource
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil

from facegate.messaging.connection import Connection
from facegate.messaging.messages import ALERT, DECISION, HEALTH, STATUS, Alert, encode
from rigs.brokers import Mosquitto, wait_for
from rigs.examples import decision, health, verdict
from rigs.replay import FACEGATE

HEALTH_EVERY_S = 10


def fetch(url):
    began = time.monotonic()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        return response.read().decode(), time.monotonic() - began


def counted(url):
    lines = fetch(f"{url}metrics")[0].splitlines()
    return round(sum(float(line.split()[-1]) for line in lines if line.startswith("facegate_decisions_total")))


def send_traveller(connection, device, sequence, chance):
    outcome = chance.choices(["bona_fide", "undetermined", "attack"], [97.5, 2, 0.5])[0]
    attack = outcome == "attack"
    judged = verdict(outcome, pad=chance.betavariate(*((12, 2) if attack else (2, 14))), live=chance.betavariate(2, 10))
    connection.publish(DECISION.of(device), encode(decision(sequence, judged, device=device)), qos=1)
    if attack:
        connection.publish(ALERT.of(device), encode(Alert(device=device, kind="attack", detail="flat_face")), qos=1)


def measure(broker, url, process, gates, every_s, seconds):
    chance, sent = random.Random(0), 0
    with contextlib.ExitStack() as stack:
        fleet = {}
        for device in (f"gate-{number:04d}" for number in range(gates)):
            fleet[device] = stack.enter_context(Connection(broker.config(keepalive_s=600), device))
            fleet[device].deliver(STATUS.of(device), b"online", retain=True)
        began, cpu_s, health_due = time.monotonic(), sum(process.cpu_times()[:2]), dict.fromkeys(fleet, 0)
        for sequence, (device, connection) in itertools.product(range(1, int(seconds / every_s) + 1), fleet.items()):
            time.sleep(max(began + sent * every_s / gates - time.monotonic(), 0))
            send_traveller(connection, device, sequence, chance)
            if time.monotonic() >= health_due[device]:
                connection.publish(HEALTH.of(device), encode(health(device)), qos=1, retain=True)
                health_due[device] = time.monotonic() + HEALTH_EVERY_S
            connection.poll(0)
            sent += 1
        ended, cpu_s = time.monotonic(), sum(process.cpu_times()[:2]) - cpu_s
        wait_for(lambda: counted(url) == sent, 120)
        print(
            f"{gates} gates, a traveller every {every_s:g} s: {sent} decisions at {sent / (ended - began):.0f}/s, "
            f"all counted {time.monotonic() - ended:.2f} s after the last; {cpu_s / (ended - began):.0%} of a core, "
            f"{process.memory_info().rss / 1e6:.0f} MB; page in {fetch(url)[1]:.2f} s"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gates", type=int, default=1000)
    gates = parser.parse_args().gates
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    for every_s in (10, 1):
        with tempfile.TemporaryDirectory() as folder, Mosquitto(Path(folder, "broker")) as broker:
            command = [*FACEGATE, "dashboard", "--broker", broker.url, "--state-dir", folder, "--port", "0"]
            with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
                try:
                    measure(broker, process.stdout.readline().split()[-1], process, gates, every_s, seconds=30)
                finally:
                    process.terminate()


if __name__ == "__main__":
    main()
