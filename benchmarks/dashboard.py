"""Measures `facegate dashboard` with a week of a fleet's decisions in its store, and a real mosquitto in front of it.

With 1,000 gates the store takes about 6 GB in the temporary folder, until the run ends.
"""

import argparse
import contextlib
import itertools
import sqlite3
import statistics
import subprocess
import tempfile
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode

import psutil

from facegate.messaging.connection import Connection
from facegate.web.dashboard import decisions, marks
from facegate.web.dashboard.store import FILE_NAME, Store
from rigs.brokers import Mosquitto, wait_for
from rigs.fleets import SimulatedGate, copy_the_hour_over_a_week, last_whole_hour_s, store_all
from rigs.pages import get
from rigs.replay import FACEGATE

HEALTH_EVERY_S = 10
REPEATS = 5
BACKLOG = 20_000


def fill(folder, gates):
    """A decision a minute from each gate, of which one has a bad lamp. Officers have marked half of the referrals."""
    folder.mkdir()
    start_s = last_whole_hour_s()
    with contextlib.closing(Store(folder)) as store:
        for minute in range(60):
            time_s, messages = start_s + 60 * minute, []
            for number, gate in enumerate(gates):
                reason = "bad_exposure" if number == 0 and minute % 3 == 0 else None
                messages += gate.traveller(time_s + 60 * number / len(gates), reason)
            store_all(store, messages)
        with store.writing() as database:
            referred = decisions.find(database, decisions.Search("camera", referred=True), 10**6)
            for kept in referred[::2]:
                marks.set_mark(database, kept, "genuine", "benchmark", "")
        copy_the_hour_over_a_week(store)
        (count,) = store.database.execute("SELECT count(*) FROM decisions").fetchone()
    size = (folder / FILE_NAME).stat().st_size
    print(f"{len(gates)} gates, {count:,} decisions: {size / 1e9:.2f} GB, {size / count:.0f} bytes each", flush=True)
    return referred[0]


def addresses(gates, kept):
    gate, days_ago = gates[0].device, (datetime.now(UTC) - timedelta(days=5)).isoformat()
    wanted = [
        ("", {}),
        ("", {"q": "gate-09", "page": 2}),
        ("", {"gate": gate}),
        ("alerts", {}),
        ("alerts", {"show": "all", "page": 500}),
        ("alerts", {"gate": gate, "kind": "attack"}),
        ("alerts", {"show": "acknowledged"}),
        ("decisions", {}),
        ("decisions", {"transaction": kept.message.transaction}),
        ("decisions", {"gate": gate, "outcome": "attack"}),
        ("decisions", {"outcome": "bona_fide", "until": days_ago}),
        ("decisions", {"reason": "no_pulse", "outcome": "attack"}),
        ("decisions", {"marked": "no"}),
        ("decisions", {"marked": "yes", "until": days_ago}),
        ("decision", {"gate": kept.device, "id": kept.message.id}),
        ("trends", {}),
        ("trends", {"period": "week"}),
        ("trends", {"period": "week", "gate": gate}),
        ("versions", {}),
        ("choose", {}),
        ("officer", {"watch": [gate.device for gate in gates[:3]]}),
        ("officer", {"every": 1}),
        ("metrics", {}),
        ("marks.csv", {}),
    ]
    return [f"/{page}?{urlencode(fields, doseq=True)}" for page, fields in wanted]


def seconds_for(url, path):
    began = time.monotonic()
    assert get(url, path)[0] == 200, path
    return time.monotonic() - began


def send(connection, messages):
    for topic, payload in messages:
        connection.deliver(topic, payload)


@contextlib.contextmanager
def usual_traffic(broker, gates):
    """From each gate, health every 10 s and a traveller a minute."""
    stop = threading.Event()

    def run():
        with Connection(broker.config(), "fleet") as connection:
            began = time.monotonic()
            for turn, gate in enumerate(itertools.cycle(gates)):
                if stop.wait(began + turn * HEALTH_EVERY_S / len(gates) - time.monotonic()):
                    return
                send(connection, gate.presence()[1:] + (gate.traveller(time.time()) if turn % 6 == 0 else []))

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def measure(broker, url, process, gates, kept, store_file):
    def cpu_s():
        return sum(process.cpu_times()[:2])

    def counted():
        with contextlib.closing(sqlite3.connect(store_file)) as database:
            return database.execute("SELECT sum(count) FROM totals").fetchone()[0]

    with Connection(broker.config(keepalive_s=600), "backlog") as connection:
        send(connection, [message for gate in gates for message in gate.presence()])
        with usual_traffic(broker, gates):
            time.sleep(2)
            before_s = cpu_s()
            time.sleep(HEALTH_EVERY_S)
            print(f"taking in the usual traffic: {(cpu_s() - before_s) / HEALTH_EVERY_S:.0%} of a core")
            for path in addresses(gates, kept):
                before_s, times = cpu_s(), [seconds_for(url, path) for _ in range(REPEATS)]
                spent = f"{(cpu_s() - before_s) / REPEATS:.2f} s of CPU"
                print(f"median {statistics.median(times):.2f} s, worst {max(times):.2f} s, {spent}: {path[:60]}")
        before = counted()
        process.suspend()
        for gate in itertools.islice(itertools.cycle(gates), BACKLOG):
            send(connection, gate.traveller(time.time()))
    began = time.monotonic()
    process.resume()
    wait_for(lambda: time.sleep(0.2) or counted() >= before + BACKLOG, 300)
    print(f"a backlog: {BACKLOG / (time.monotonic() - began):.0f} decisions a second")
    print(f"memory: {process.memory_info().rss / 1e6:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gates", type=int, default=1000)
    gates = [SimulatedGate(f"gate-{number:04d}") for number in range(parser.parse_args().gates)]
    with tempfile.TemporaryDirectory() as folder, Mosquitto(Path(folder, "broker")) as broker:
        kept = fill(Path(folder, "dashboard"), gates)
        config = Path(folder, "dashboard.toml")
        config.write_text(f'state_dir = "."\n[broker]\nurl = "{broker.url}"\nkeepalive_s = 600\n')
        command = [*FACEGATE, "dashboard", "--config", config, "--port", "0"]
        with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                url = process.stdout.readline().split()[-1]
                measure(broker, url, process, gates, kept, Path(folder, "dashboard", FILE_NAME))
            finally:
                process.resume()
                process.terminate()


if __name__ == "__main__":
    main()
