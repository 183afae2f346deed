"""Times the morph code on one thread, at its usual size and at ten times that.

python benchmarks/morph.py [DATA_FOLDER]

With the folder of third-party data, it measures how often morphs pass three matchers instead.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import cv2
import numpy as np

from facegate.reference import load_reference
from facegate.scans.ply import write_ply
from facegate.simulator.clips import with_landmarks
from facegate.simulator.scene import simulate
from facegate_export.data.tables import write_rows
from facegate_export.morph.assess.matchers import OWN_MATCHERS
from facegate_export.morph.generate.captures import Scanner, as_cloud
from facegate_export.morph.generate.cohort import Cohort
from facegate_export.morph.generate.making import Maker
from facegate_export.morph.generate.passports import passport_crop
from facegate_models.bundle import Bundle
from facegate_models.face.portrait import Portrait
from facegate_models.morph.scorer import MorphScorer
from rigs import real_scans
from rigs.portrait_files import encoded
from rigs.scan_files import cloud, glb, mesh

POINTS = 85_000
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{used.ru_utime + used.ru_stime:8.2f} s {used.ru_maxrss / 1024:6.0f} MB")
"""
bundle = Bundle.load()
scorer, networks = MorphScorer(bundle), bundle.face


def call(name, function, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    print(f"{name:<52}{np.median(times) * 1000:8.1f} ms")


def command(name, folder, *arguments):
    """From a small parent, since a child's peak memory starts at its parent's."""
    line = [sys.executable, "-c", MEASURE, sys.executable, "-m", "facegate", "morph", *arguments]
    print(f"{name:<52}{subprocess.check_output(line, cwd=folder, text=True)}", end="")


def speed(folder):
    frames = list(with_landmarks(list(simulate("bona_fide", 0, 75))[::5]))
    live, textured = real_scans.fused(frames), glb(mesh(0, 1))
    call("fusion of a presentation", lambda: real_scans.fused(frames), 21)
    call("live score", lambda: scorer.live(live), 21)
    scan = replace(live, views=())
    call("differential score, by embedding", lambda: scorer.compare(scan, live), 21)
    call("differential score, by shape", lambda: scorer.compare(replace(scan, color=None), live), 21)
    for name, height_px in (("a passport's", 531), ("a 12-megapixel", 3930)):
        picture = cv2.resize(
            passport_crop(Portrait(frames[0][0].color, frames[0][1])).color,
            None,
            fx=height_px / 531,
            fy=height_px / 531,
        )
        call(f"reference, {name} JPEG", lambda data=encoded(picture): load_reference(data, "jpg", bundle))  # noqa: B008
    call("reference, textured GLB", lambda: load_reference(textured, "glb", bundle))
    for times in (1, 10):
        points = POINTS * times
        for seed, name in enumerate(("a.ply", "b.ply")):
            (folder / name).write_bytes(data := write_ply(cloud(seed, points)))
        call(f"reference, {points:,} points", lambda data=data: load_reference(data, "ply", bundle), 3)
        paths = [folder / name for name in ("a.ply", "b.ply", "m.ply")]
        call(
            f"morph, file to file, {points:,} points",
            lambda paths=paths: Maker(0.5, "keypoints", False).make(*paths),
            3,
        )
        command(f"`score`, {points:,} points", folder, "score", "a.ply")
        command(f"`make`, {points:,} points", folder, "make", "a.ply", "b.ply", "-o", "m.ply")
        command(
            f"`quality`, 2 scans of {points:,} points",
            folder,
            "quality",
            "--bona-fide",
            "a.ply",
            "--morphs",
            "b.ply",
            "-o",
            ".",
        )
        scores = np.random.default_rng(0).random(54_000 * times).tolist()
        rows = [
            ("", "", s) if n % 14 else (f"m{n // 112}", "xy"[n // 14 % 2], s)
            for n, s in enumerate(scores[: 53_760 * times])
        ]
        write_rows(folder / "scores.csv", ("morph", "subject", "score"), rows)
        command(f"`vulnerability`, {len(rows):,} scores", folder, "vulnerability", "--scores", "scores.csv", "-o", ".")


def threat(shared, folder):
    """The 21 test photographs on simulated heads, and three scans of each."""
    cohort = Cohort("test", 0, shared / "data/photos", shared / "data/head_model/ict_head.npz")
    rng = np.random.default_rng(0)
    (folder / "people").mkdir()
    for number in range(21):
        scanner = Scanner(cohort.person(6 * number), networks)
        for take in range(3):
            (folder / f"people/{number}_{take}.ply").write_bytes(write_ply(as_cloud(scanner.scan(rng), POINTS, rng)))
    matchers = [f"--matcher={name}" for name in (*OWN_MATCHERS, shared.resolve() / "networks/dlib/face_resnet.onnx")]
    for arguments in (
        ["make", "--pairs", "people", "--count", "60", "-o", "morphs"],
        ["vulnerability", "--morphs", "morphs", "--people", "people", *matchers, "-o", "."],
    ):
        subprocess.run([sys.executable, "-m", "facegate", "morph", *arguments], cwd=folder, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:]:
            threat(Path(sys.argv[1]), Path(scratch))
        else:
            speed(Path(scratch))
