import itertools
import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from facegate import parallel
from facegate.parallel import map_in_processes, map_in_threads, read_ahead
from facegate.processes import WorkerDied
from rigs.brokers import wait_for

WAITS_FOR_EVER = """
import time
from facegate.parallel import map_in_processes
try:
    for _ in map_in_processes(time.sleep, [0, 600, 600, 600], 2):
        print("working", flush=True)
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 4)


def test_results_come_in_order_when_a_later_one_is_ready_first():
    second_done = threading.Event()

    def work(number):
        assert number or second_done.wait(60)
        second_done.set()
        return number

    assert list(map_in_threads(work, range(20))) == list(range(20))


@pytest.mark.parametrize("ahead", [lambda items: map_in_threads(abs, items, 3), lambda items: read_ahead(items, 3)])
def test_only_a_few_items_are_taken_ahead_and_no_thread_outlasts_the_reader(ahead):
    items, before = itertools.count(), set(threading.enumerate())
    results = ahead(items)
    assert [next(results), next(results)] == [0, 1]
    results.close()
    wait_for(lambda: set(threading.enumerate()) <= before)
    assert next(items) <= 5


@pytest.mark.parametrize("ahead", [lambda items: map_in_threads(abs, items), lambda items: read_ahead(items, 8)])
def test_a_source_that_fails_does_so_after_its_sound_items(ahead):
    results = ahead(map(int, "12x4"))
    assert [next(results), next(results)] == [1, 2]
    with pytest.raises(ValueError, match="'x'"):
        next(results)


def test_processes_give_results_and_errors_in_order():
    results = map_in_processes(int, "123xy", 2)
    assert list(itertools.islice(results, 3)) == [1, 2, 3]
    with pytest.raises(ValueError, match="'x'"):
        next(results)


def test_a_worker_that_dies_is_an_error_and_not_a_hang():
    with pytest.raises(WorkerDied):
        list(map_in_processes(os._exit, [1, 1], 2))


@pytest.mark.parametrize("ending", ["Ctrl-C", "killed"])
def test_workers_end_quietly_with_their_parent(ending):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    as_at_a_terminal = {"process_group": 0, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with psutil.Popen([sys.executable, "-c", WAITS_FOR_EVER], **as_at_a_terminal, **pipes) as parent:
        assert parent.stdout.readline() == "working\n"
        if ending == "killed":
            parent.kill()
        else:
            os.killpg(parent.pid, signal.SIGINT)
        output = parent.communicate(timeout=60)  # the workers hold the pipes too
    assert ending == "killed" or output == ("interrupted\n", "")
