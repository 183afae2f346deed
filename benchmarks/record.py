"""Times the record's commands on an outbox at its limit, which release 0.1.0 is made to have written."""

import argparse
import contextlib
import os
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path

from facegate.record.alerts import Alert, encode
from facegate.record.tables import FILE_NAME, QUEUE_TABLES
from rigs.brokers import DEVICE
from rigs.examples import decision
from rigs.replay import FACEGATE


def rows(count):
    """Nine passes in ten messages, and the withdrawal of one of them."""
    first = decision(transaction="TRANSACTION")
    alert = Alert(device=DEVICE, kind="pass_withdrawn", detail="face_lost", decision=first.id)
    forms = [("decision", encode(first), 0)] * 9 + [("alert", encode(alert), 1)]
    for number in range(count):
        topic, payload, back = forms[number % 10]
        payload = payload.replace(first.id.encode(), b"%032x" % (number - back)).replace(
            b"TRANSACTION", b"t%d" % number
        )
        yield topic, (alert if back else first).time.timestamp(), payload


def timed(folder, label, *arguments):
    began = time.monotonic()
    process = subprocess.Popen([*FACEGATE, *arguments, "--state-dir", folder], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, busy_s = time.monotonic() - began, usage.ru_utime + usage.ru_stime
    print(f"{label}: {seconds:.1f} s ({busy_s:.1f} s of CPU), {usage.ru_maxrss >> 10} MB, status {status}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=600_000)
    count = parser.parse_args().messages
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.closing(sqlite3.connect(path := Path(folder, FILE_NAME))) as database, database:
            database.executescript(f"{QUEUE_TABLES}; PRAGMA user_version = 1")
            database.executemany("INSERT INTO messages (topic, time, payload) VALUES (?, ?, ?)", rows(count))
        timed(folder, "chaining and inspecting", "outbox", "--repair")
        print(f"{path.stat().st_size / 1e6:.0f} MB on disk", flush=True)
        for options in (["--verify"], [], ["--transaction", "t5"]):
            timed(folder, " ".join(["history", *options]), "history", *options)


if __name__ == "__main__":
    main()
