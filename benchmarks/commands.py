"""CPU time and peak memory of commands, at their usual size and at ten times that:  python benchmarks/commands.py"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FACEGATE = str(Path(sys.executable).with_name("facegate"))
FEATURES = """
import sys
from pathlib import Path
from facegate_export.datasets import find_samples
from facegate_export.mask.features import MaskSpec, extract
next(extract(find_samples([Path(sys.argv[1])]), [MaskSpec()], Path(sys.argv[2])))
"""


def measure(*command):
    start = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    cpu_s, wall_s = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
    return f"{cpu_s:6.2f} s CPU {wall_s:6.2f} s wall {usage.ru_maxrss >> 10:5} MB"


def main(folder):
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    print(f"{'--help':<34}{measure(FACEGATE, '--help')}")
    for times in (1, 10):
        many, long = folder / f"many{times}", folder / f"long{times}"
        simulate = [FACEGATE, "simulate", "--kind", "bona_fide"]
        rows = {
            f"simulate {2 * times} x 100 frames": [*simulate, "--people", 2 * times, "--frames", 100, "-o", many],
            f"simulate 1 x {100 * times} frames": [*simulate, "--frames", 100 * times, "-o", long],
        }
        for title, command in rows.items():
            print(f"{title:<34}{measure(*command)}", flush=True)
        rows = {
            f"score {2 * times} x 100 frames": [FACEGATE, "score", *many.iterdir()],
            f"score 1 x {100 * times} frames": [FACEGATE, "score", *long.iterdir()],
            f"features of {2 * times} recordings": [sys.executable, "-c", FEATURES, many, folder / f"features{times}"],
            f"evaluate {2 * times} recordings": [FACEGATE, "evaluate", many, "-o", folder / f"report{times}"],
        }
        for title, command in rows.items():
            print(f"{title:<34}{measure(*command)}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
