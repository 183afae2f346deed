"""Times each `facegate calibrate` step on a rendered recording of the usual length, and on one ten times as long.

Then times `facegate commission` on the simulator.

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
    return itertools.chain(itertools.islice(empty_gate(), 90 * times), simulate("bona_fide", 0, 120 * times))


def run(arguments, state):
    """CPU seconds and peak megabytes, with the profile and the report written."""
    command = [sys.executable, "-m", "facegate", *arguments, f"--state-dir={state}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        _, status, usage = os.wait4(process.pid, 0)
        if not (state / "calibration.html").exists():
            sys.exit(f"{arguments} ended with {os.waitstatus_to_exitcode(status)}: {process.stderr.read().decode()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    print("| Step | Frames | CPU (s) | Memory (MB) |\n|---|---|---|---|")
    for scene, steps in [(posed_board, ["intrinsics", "align"]), (still_board, ["depth"]), (one_visitor, ["site"])]:
        for times in (1, 10):
            with tempfile.TemporaryDirectory() as folder:
                frames = write_recording(Path(folder, "recording"), scene(times), fps=30)
                for step in steps:
                    arguments = ["calibrate", step, f"--source={folder}/recording", "--serial=B"]
                    cpu_s, peak_mb = run(arguments, Path(folder, step))
                    print(f"| `{step}` | {frames} | {cpu_s:.1f} | {peak_mb:.0f} |", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        cpu_s, peak_mb = run(["commission", "--source=simulated", "--port=0"], Path(folder))
        print(f"| `commission` | simulated | {cpu_s:.1f} | {peak_mb:.0f} |")


if __name__ == "__main__":
    main()
