"""Times each `facegate calibrate` step on a rendered recording of the usual length, and on one ten times as long.

python benchmarks/calibrate.py
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from facegate.recording import write_recording
from facegate.simulator.scene import empty_gate, simulate
from rigs.boards import board_frames


def posed_board(times):
    return board_frames(tilts_deg=np.random.default_rng(0).uniform(-30, 30, (15 * times, 2)))


def still_board(times):
    return board_frames(tilts_deg=[(5, 8)] * 30 * times, steady=True)


def one_visitor(times):
    return itertools.chain(itertools.islice(empty_gate(), 90 * times), simulate("bona_fide", 0, 90 * times))


def run(step, recording, state):
    """CPU seconds and peak megabytes, with the profile and the report written."""
    command = [
        sys.executable,
        "-m",
        "facegate",
        "calibrate",
        step,
        f"--source={recording}",
        "--serial=B",
        f"--state-dir={state}",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        _, status, usage = os.wait4(process.pid, 0)
        if not (state / "profile.json").exists():
            sys.exit(f"{step} ended with {os.waitstatus_to_exitcode(status)}: {process.stderr.read().decode()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    print("| Step | Frames | CPU (s) | Memory (MB) |\n|---|---|---|---|")
    for scene, steps in [(posed_board, ["intrinsics", "align"]), (still_board, ["depth"]), (one_visitor, ["site"])]:
        for times in (1, 10):
            with tempfile.TemporaryDirectory() as folder:
                frames = write_recording(Path(folder, "recording"), scene(times), fps=30)
                for step in steps:
                    cpu_s, peak_mb = run(step, Path(folder, "recording"), Path(folder, step))
                    print(f"| `{step}` | {frames} | {cpu_s:.1f} | {peak_mb:.0f} |", flush=True)


if __name__ == "__main__":
    main()
