"""Measures `facegate run` with every model loaded, pinned to one core, at 640x480 and 30 fps, with a real mosquitto.

The camera is a plug-in that replays frames, so a real driver's own cost is not counted.
Run `facegate models fetch` first.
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
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np
import psutil

from facegate.messaging.door import Door
from facegate.messaging.gate_client import GateClient
from facegate.messaging.messages import MAX_SCAN_BYTES, ReferenceScan
from facegate.record.outbox import Outbox
from facegate.scans.ply import write_ply
from facegate.simulator.scene import empty_gate, simulate
from facegate_models.bundle import Bundle
from rigs import real
from rigs.brokers import DEVICE, Mosquitto, Subscriber, configure, wait_for
from rigs.examples import decision
from rigs.footage import at_size, back_and_forth, give_pulse
from rigs.replay import FPS, write_reel
from rigs.scan_files import HOSTILE, cloud, hostile

SIZE, REEL_FRAMES = (640, 480), 300
REEL_BPM = 72  # a whole number of beats, so that the pulse goes on evenly where the reel starts again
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
def service(broker, folder, frames, engine):
    """Gives the process once it has told systemd that it is ready, and how long that took."""
    source, environment = write_reel(folder, frames)
    sections = f'[models]\nengine = "{engine}"\n[gate]\nmode = "command"'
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


def megabytes(process):
    """Resident in the process and its children: with each page counted once, and summed as `ps` would."""
    own, files, summed = 0, Counter(), 0
    for each in [process, *process.children()]:
        for part in each.memory_maps():
            own, summed = own + part.anonymous, summed + part.rss
            files[part.path] = max(files[part.path], part.rss - part.anonymous)
    return np.array([own + files.total(), summed]) / 1e6


def memory_text(sizes):
    return f"{sizes[0]:.0f} MB resident ({sizes[1]:.0f} MB with shared pages counted in each process)"


def watch(process, done):
    """The share of a core and the peak megabytes of the process and its children, until `done`."""
    family = [process, *process.children()]
    began, cpu_s, peak = time.monotonic(), -sum(sum(each.cpu_times()[:2]) for each in family), 0
    while not done():
        time.sleep(1)
        peak = np.maximum(peak, megabytes(process))
    cpu_s += sum(sum(each.cpu_times()[:2]) for each in family)
    return cpu_s / (time.monotonic() - began), peak


def reels(shared):
    """Real footage, played back and forth. The people are given a pulse, since playing backwards spoils their own."""
    for name in ("phone_spectacles", "speech_1"):
        frames = list(at_size(real.real_clip(shared, name, at_least=REEL_FRAMES), SIZE))[: REEL_FRAMES // 2 + 1]
        yield name, list(give_pulse(back_and_forth(frames, REEL_FRAMES, FPS), REEL_BPM, rms=0.003))
    yield "mannequin", list(at_size(real.mannequin(shared, count=48), SIZE))


def portrait_of(frames):
    return ReferenceScan(format="jpeg", data=real.portrait_of(frames))


def scan_of(frames):
    return ReferenceScan(format="ply", data=real.own_scan(frames, Bundle.load()))


REFERENCES = {"portrait": portrait_of, "scan": scan_of}


def transactions(broker, folder, engine, frames, count, reference):
    """A door asks again as soon as it has its answer, each time with the reference. Gives each result's delay."""
    door = Door(broker.config(), DEVICE)
    with (
        Subscriber(broker) as subscriber,
        service(broker, folder, frames, engine) as (process, ready_s),
        ThreadPoolExecutor(1) as pool,
    ):
        dropped_before = subscriber.wait("health", 3)[-1]["dropped_frames"]
        answers = [pool.submit(door.admit, reference) for _ in range(count)]
        share, peak = watch(process, answers[-1].done)
        health = subscriber.wait("health", len(subscriber.heard("health")) + 1)[-1]
        process.terminate()
        decided_at = [float(line) for line in process.stdout]
        results = [message for message in subscriber.messages if message.topic.endswith("/result")]
    heard_at = [message.timestamp for message in results if not json.loads(message.payload)["withdrawn"]]
    outcomes = Counter(str(answer.result().result.outcome) for answer in answers)
    print(f"{folder.name}: {dict(outcomes)}; ready in {ready_s:.1f} s; {share:.0%} of the core; {memory_text(peak)}")
    print(f"  dropped frames: {health['dropped_frames'] - dropped_before} in {health['uptime_s']} s", flush=True)
    return [1000 * (min(heard for heard in heard_at if heard > decided) - decided) for decided in decided_at]


def busy(broker, folder, engine, shared, count, reference_of):
    delays_ms = []
    for name, frames in reels(shared):
        delays_ms += transactions(broker, folder / name, engine, frames, count, reference_of(frames))
    spread = "median {:.0f} ms, p99 {:.0f}, max {:.0f}".format(*np.percentile(delays_ms, [50, 99, 100]))
    print(f"deciding frame to subscriber, {len(delays_ms)} results: {spread}")


def idle(broker, folder, engine):
    with service(broker, folder, itertools.islice(empty_gate(), 30), engine) as (process, _):
        time.sleep(2)
        end = time.monotonic() + 20
        print(f"nobody there: {watch(process, lambda: time.monotonic() > end)[0]:.1%} of the core")


def references(broker, folder, engine):
    """Each hostile file, as large as a command can carry, while someone stands at the gate."""
    files = {"a sound scan": ("ply", write_ply(cloud(2)))}
    files |= {name: (name[-3:], hostile(name, MAX_SCAN_BYTES - 10**5)) for name in HOSTILE}
    frames = list(simulate("bona_fide", 2, 100))
    with (
        Subscriber(broker, topic=f"facegate/{DEVICE}/health") as subscriber,
        service(broker, folder, frames + frames[::-1], engine) as (process, ready_s),
    ):
        dropped_before = subscriber.wait("health", 3)[-1]["dropped_frames"]
        print(f"ready in {ready_s:.2f} s; {memory_text(megabytes(process))}; load {os.getloadavg()[0]:.1f}")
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
        print(f"afterwards: {memory_text(megabytes(process))}; load {os.getloadavg()[0]:.1f}")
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
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--engine", default="openvino")
    parser.add_argument("--transactions", type=int, default=34, help="For each of the three reels.")
    parser.add_argument("--reference", choices=REFERENCES, default="portrait", help="What those transactions bring.")
    parser.add_argument("--only", choices=["busy", "idle", "drain", "references"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Mosquitto(Path(scratch, "broker")) as broker:
        if arguments.only in (None, "drain"):  # first, while the broker has no absent subscriber to queue for
            for count in (DAY_OF_DECISIONS, 10 * DAY_OF_DECISIONS):
                drain(broker, Path(scratch, f"drain-{count}"), count)
        if arguments.only in (None, "idle"):
            idle(broker, Path(scratch, "idle"), arguments.engine)
        if arguments.only in (None, "references"):
            references(broker, Path(scratch, "references"), arguments.engine)
        if arguments.only in (None, "busy"):
            folder, reference_of = Path(scratch, "busy"), REFERENCES[arguments.reference]
            busy(broker, folder, arguments.engine, arguments.data, arguments.transactions, reference_of)


if __name__ == "__main__":
    main()
