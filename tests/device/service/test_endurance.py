"""The whole service, with its sensor process, real models and a real broker, must not grow."""

import itertools
import statistics
import subprocess
import time
from collections import Counter

import psutil
import pytest

from facegate.simulator.scene import empty_gate, simulate
from facegate_models.face.stream import MEMORY_S
from rigs.brokers import DEVICE, Subscriber
from rigs.replay import FPS, UNPACED_FACEGATE, write_reel

KINDS = ["bona_fide", "flat_print", "rigid_mask"]
FACE_FRAMES, SPEED = 105, 2.0
EMPTY_FRAMES = round(1.2 * MEMORY_S * FPS)  # after a shorter gap, the next face would be taken for a change of face


@pytest.mark.parametrize(
    ("presentations", "seconds", "allowed_mb"), [(8, 0, 12), pytest.param(1000, 1800, 5, marks=pytest.mark.soak)]
)
def test_memory_files_and_threads_stay_flat(open_broker, tmp_path, presentations, seconds, allowed_mb):
    frames = itertools.chain.from_iterable(
        itertools.chain(simulate(kind, 2, FACE_FRAMES), itertools.islice(empty_gate(), EMPTY_FRAMES)) for kind in KINDS
    )
    source, environment = write_reel(tmp_path / "reel", frames, SPEED)
    options = [
        "--source",
        source,
        "--broker",
        open_broker.url,
        "--device-id",
        DEVICE,
        "--state-dir",
        tmp_path / "state",
    ]
    (tmp_path / "gate.toml").write_text("[gate]\nappearance = false")
    command, samples = [*UNPACED_FACEGATE, "run", "--config", tmp_path / "gate.toml", *options], []
    with (
        Subscriber(open_broker, topic=f"facegate/{DEVICE}/decision") as subscriber,
        psutil.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process,
    ):
        try:
            subscriber.wait("decision", len(KINDS), timeout_s=120)
            began, family = time.monotonic(), [process, *process.children()]
            while len(subscriber.messages) < presentations or time.monotonic() - began < seconds:
                assert time.monotonic() - began < 2 * seconds + 180
                time.sleep(0.1 + seconds / 1000)
                usage = [(each.memory_info().rss / 1e6, each.num_fds(), each.num_threads()) for each in family]
                samples.append([sum(column) for column in zip(*usage, strict=True)])
        finally:
            process.terminate()
            (tmp_path / "reel/pixels").unlink()
    assert process.returncode == 0
    decisions, quarter = subscriber.heard("decision"), len(samples) // 4
    early, late = (
        [statistics.median_low(column) for column in zip(*part, strict=True)]
        for part in (samples[quarter : 2 * quarter], samples[-quarter:])
    )
    outcomes = Counter(each["outcome"] for each in decisions)
    print(f"{outcomes} in {time.monotonic() - began:.0f} s")
    print(f"MB, files and threads: {early} in the second quarter, {late} in the last")
    assert [each["sequence"] for each in decisions] == list(range(1, len(decisions) + 1))
    assert not any("internal_fault" in each["reasons"] for each in decisions)
    if seconds:  # a short run on a busy machine may drop too many frames for either
        assert min(outcomes["bona_fide"], outcomes["attack"]) > presentations / 4
    assert late[0] - early[0] < allowed_mb
    assert late[1:] == early[1:]
