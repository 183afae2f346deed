"""Measures `facegate run`, pinned to one core, with a 640x480 camera at 30 fps and a real mosquitto on loopback.

The camera is a plug-in that replays simulated frames, so a real driver's own cost is not counted.
"""

import argparse
import contextlib
import itertools
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np
import psutil

from facegate.messaging.door import Door
from facegate.messaging.gate_client import GateClient
from facegate.messaging.messages import MAX_SCAN_BYTES, ReferenceScan
from facegate.messaging.outbox import Outbox
from facegate.scans.ply import write_ply
from facegate.simulator.scene import empty_gate, simulate
from rigs.brokers import DEVICE, Mosquitto, Subscriber, configure, wait_for
from rigs.examples import decision
from rigs.replay import write_reel
from rigs.scan_files import HOSTILE, cloud, hostile

KINDS = ["bona_fide", "flat_print", "bona_fide", "rigid_mask"]
DAY_OF_DECISIONS = 8640  # a traveller every 10 s

# The real command, but for printing when the camera delivered each frame that gave a verdict.
LAUNCHER = """
from facegate.cli import main
from facegate.gate import Gate
from rigs.replay import due_at

def step(gate, frame, real=Gate.step):
    if (outcome := real(gate, frame)).verdict:
        print(due_at(frame), flush=True)
    return outcome

Gate.step = step
main()
"""


@contextlib.contextmanager
def service(broker, folder, frames, engine, mode="free_running", appearance=False):
    """Gives the process once it has told systemd that it is ready, and how long that took.

    The appearance cue is off by default, since the reel's people are rendered.
    """
    source, environment = write_reel(folder, frames)
    sections = f'[models]\nengine = "{engine}"\n[gate]\nmode = "{mode}"\nappearance = {str(appearance).lower()}'
    (folder / "config").write_text(f'device_id = "{DEVICE}"\nstate_dir = "state"\n{sections}')
    options = ["--config", folder / "config", "--source", source, "--broker", broker.url]
    core = str(max(os.sched_getaffinity(0)))
    environment |= {"NOTIFY_SOCKET": str(folder / "notify"), "OPENBLAS_NUM_THREADS": "1"}
    os.sync()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(environment["NOTIFY_SOCKET"])
        systemd.settimeout(60)
        began, command = time.monotonic(), ["taskset", "-c", core, sys.executable, "-c", LAUNCHER, "run", *options]
        with psutil.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            try:
                while systemd.recv(4096) != b"READY=1":
                    pass
                yield process, time.monotonic() - began
            finally:
                process.terminate()


def watch(process, done):
    """The share of a core and the peak resident megabytes of the process and its children, until `done`."""
    family = [process, *process.children()]
    began, cpu_s, peak = time.monotonic(), -sum(sum(each.cpu_times()[:2]) for each in family), 0
    while not done():
        time.sleep(0.5)
        peak = max(peak, sum(each.memory_info().rss for each in family))
    cpu_s += sum(sum(each.cpu_times()[:2]) for each in family)
    return cpu_s / (time.monotonic() - began), peak / 1e6


def busy(broker, folder, engine, presentations):
    frames = itertools.chain.from_iterable(
        itertools.chain(simulate(kind, seed, 100), itertools.islice(empty_gate(seed), 20))
        for seed, kind in enumerate(KINDS)
    )
    with Subscriber(broker) as subscriber, service(broker, folder, frames, engine) as (process, ready_s):
        share, megabytes = watch(process, lambda: len(subscriber.heard("decision")) >= presentations)
        process.terminate()
        frame_times = [float(line) for line in process.stdout]
        results = [message for message in subscriber.messages if message.topic.endswith("/result")]
        heard_times = [message.timestamp for message in results if not json.loads(message.payload)["withdrawn"]]
        delays_ms = 1000 * (np.array(heard_times[:presentations]) - frame_times[:presentations])
        healths = subscriber.heard("health")
    print(f"ready in {ready_s:.2f} s")
    print(f"a traveller every 4 s: {share:.0%} of the core, {megabytes:.0f} MB resident in all processes")
    print(f"dropped frames: {healths[-1]['dropped_frames']} in {healths[-1]['uptime_s']} s")
    median, p99, worst = np.percentile(delays_ms, [50, 99, 100])
    print(
        f"deciding frame to subscriber, {presentations} results: median {median:.0f} ms, p99 {p99:.0f}, max {worst:.0f}"
    )


def idle(broker, folder, engine):
    with service(broker, folder, itertools.islice(empty_gate(), 30), engine) as (process, _):
        time.sleep(2)
        end = time.monotonic() + 20
        print(f"nobody there: {watch(process, lambda: time.monotonic() > end)[0]:.1%} of the core")


def memory(process):
    """Of each process: resident megabytes, and its proportional share, which counts a shared library once in all."""
    infos = [each.memory_full_info() for each in [process, *process.children()]]
    resident, shares = (" + ".join(f"{getattr(info, key) / 1e6:.0f}" for info in infos) for key in ("rss", "pss"))
    return f"resident {resident} MB, proportional {shares} MB"


def references(broker, folder, engine, appearance):
    """Each hostile file, as large as a command can carry, while someone stands at the gate."""
    files = {"a sound scan": ("ply", write_ply(cloud(2)))}
    files |= {name: (name[-3:], hostile(name, MAX_SCAN_BYTES - 10**5)) for name in HOSTILE}
    frames = list(simulate("bona_fide", 2, 100))
    with (
        Subscriber(broker, topic=f"facegate/{DEVICE}/health") as subscriber,
        service(broker, folder, frames + frames[::-1], engine, "command", appearance) as (process, ready_s),
    ):
        dropped_before = subscriber.wait("health", 3)[-1]["dropped_frames"]
        print(f"ready in {ready_s:.2f} s; gate, sensor and reader: {memory(process)}; load {os.getloadavg()[0]:.1f}")
        for name, (kind, data) in files.items():
            with ThreadPoolExecutor() as pool:
                began, peak = time.monotonic(), 0
                answer = pool.submit(Door(broker.config(), DEVICE).admit, ReferenceScan(format=kind, data=data))
                while not wait([answer], 0.02).done:
                    with contextlib.suppress(psutil.Error):
                        peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
            seconds, result = time.monotonic() - began, answer.result().result
            cause = result.detail or " ".join([result.outcome, *result.reasons])
            print(f"{name:32}{len(data) / 1e6:5.1f} MB {seconds:5.2f} s {peak / 1e6:4.0f} MB  {cause[:70]}")
            time.sleep(1)  # for a worker that is being replaced
        print(f"afterwards: {memory(process)}; load {os.getloadavg()[0]:.1f}")
        health = subscriber.wait("health", len(subscriber.heard("health")) + 1)[-1]
    print(f"dropped frames: {health['dropped_frames'] - dropped_before}")


def drain(broker, folder, count):
    config = configure(broker.config(), folder)
    with contextlib.closing(Outbox(folder, count)) as outbox:
        for sequence in range(1, count + 1):
            outbox.add(decision(sequence))
        began = time.monotonic()
        with GateClient(config, outbox):
            wait_for(lambda: not outbox.backlog().queued, 3600)
            seconds = time.monotonic() - began
    size = (folder / "outbox.sqlite").stat().st_size / count
    print(f"draining {count} decisions: {seconds:.1f} s, {count / seconds:.0f} a second; {size:.0f} bytes each on disk")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="openvino")
    parser.add_argument("--presentations", type=int, default=100)
    parser.add_argument("--only", choices=["busy", "idle", "drain", "references"])
    parser.add_argument("--appearance", action="store_true", help="Load its model while references are read.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Mosquitto(Path(scratch, "broker")) as broker:
        if arguments.only in (None, "drain"):  # first, while the broker has no absent subscriber to queue for
            for count in (DAY_OF_DECISIONS, 10 * DAY_OF_DECISIONS):
                drain(broker, Path(scratch, f"drain-{count}"), count)
        if arguments.only in (None, "idle"):
            idle(broker, Path(scratch, "idle"), arguments.engine)
        if arguments.only in (None, "references"):
            references(broker, Path(scratch, "references"), arguments.engine, arguments.appearance)
        if arguments.only in (None, "busy"):
            busy(broker, Path(scratch, "busy"), arguments.engine, arguments.presentations)


if __name__ == "__main__":
    main()
