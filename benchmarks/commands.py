"""Times each command and documented Python call, at the usual size and at ten times that, with start-up.

python benchmarks/commands.py [WORD...]

Words choose rows by their titles. It needs mosquitto, the [lab] and [dev] extras, and the fetched models.
Time and memory are those of all the command's processes together. The pages, `history`, `outbox`, the calibration steps
and `morph` have benchmarks of their own. `package` without `--bundle` and `models fetch` without `--from` would
download, so they are left out.
"""

import contextlib
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from importlib import metadata
from pathlib import Path

import cv2
from PIL import Image

from facegate.recording import open_recording
from facegate.scans.ply import write_ply
from facegate.simulator.scene import simulate
from facegate_export.fetching.dlib import FILE as DLIB_FILE
from facegate_models.bundle import DEFAULT_BUNDLE
from rigs.brokers import DEVICE, Mosquitto, Subscriber, wait_for
from rigs.replay import FACEGATE, write_reel
from rigs.scan_files import cloud

FRAMES, POINTS, SEED = 100, 60_000, 1  # the person of this seed passes in 90 frames
FEW_FRAMES = 30  # for the commands that take longest over each
SAMPLE_EVERY_S = 0.05
FIGURES = ["Wall (s)", "CPU (s)", "Memory (MB)"]
HEADINGS = ["Command or call", "Usual size", *FIGURES, *(f"Ten times: {figure}" for figure in FIGURES)]

GATE = """
from facegate.gate import Gate
from facegate.recording import open_recording
from facegate_models.bundle import Bundle
bundle = Bundle.load()
"""
DOOR = """
from facegate.config import load_config
from facegate.messaging.door import Door, read_scan
config = load_config(Path("door.toml"))
door = Door(config.broker, config.device_id)
"""
CALLS = {
    "load_config": "from facegate.config import load_config\nload_config(Path('gate.toml'))",
    "Bundle.load": "from facegate_models.bundle import Bundle\nBundle.load()",
    "open_recording": "from facegate.recording import open_recording\nfor frame in open_recording(path): pass",
    "Gate.judge": GATE + "list(Gate(bundle).judge(open_recording(path)))",
    "Gate.step": GATE + "gate = Gate(bundle)\nfor frame in open_recording(path): gate.step(frame)",
    "Gate.explain": GATE
    + """
gate = Gate(bundle)
list(gate.judge(open_recording(path)))
gate.explain().write_picture(Path("explanation.png"))
""",
    "read_reference": GATE + "from facegate.reference import read_reference\nread_reference(path, bundle)",
    "Door.admit": DOOR + "assert door.admit(read_scan(path)).result",
    "Door.enrol": DOOR + "assert door.enrol().result",
    "extract": """
from facegate_export.data.datasets import find_samples
from facegate_export.mask.features import MaskSpec, extract
next(extract(find_samples([path]), [MaskSpec()], path.with_suffix(".features")))
""",
}


def call(name, path=""):
    return [sys.executable, "-c", f"from pathlib import Path\npath = Path({path!r})\n{CALLS[name]}"]


def facegate(line):
    return [*FACEGATE, *line.split()]


def peak_mb(pid):
    """The sum of the peaks of a process and its live descendants."""
    try:
        own_kb = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
        children = [
            child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
        ]
    except (OSError, IndexError):  # it has just ended
        return 0
    return own_kb / 1024 + sum(map(peak_mb, children))


def measure(command, statuses=(0,), serves=False):
    """A command that `serves` is stopped once it has printed its address."""
    peaks, ended, began_s = [0], threading.Event(), time.perf_counter()
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as process:

        def watch():
            while not ended.wait(SAMPLE_EVERY_S):
                peaks.append(peak_mb(process.pid))

        threading.Thread(target=watch).start()
        try:
            if serves:
                wait_for(lambda: b"http://" in os.pread(log.fileno(), 10_000, 0))
                ready_s = time.perf_counter()
                process.terminate()
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            ended.set()
        wall_s = (ready_s if serves else time.perf_counter()) - began_s
        if os.waitstatus_to_exitcode(status) not in statuses:
            sys.exit(f"{command} failed:\n{os.pread(log.fileno(), 10_000, 0).decode()}")
    return [f"{wall_s:.1f}", f"{usage.ru_utime + usage.ru_stime:.1f}", f"{max(peaks):.0f}"]


class Table:
    def __init__(self, words):
        self.words = words
        print(f"| {' | '.join(HEADINGS)} |\n{'|---' * len(HEADINGS)}|", flush=True)

    def wants(self, *titles):
        return not self.words or any(word in title for word in self.words for title in titles)

    def row(self, title, size, command, **how):
        if self.wants(title):
            self.add(title, size, command, **how)

    def add(self, title, size, command, **how):
        """`command` is a list, or a function that gives one for 1 and for 10 times the size."""
        commands = [command(1), command(10)] if callable(command) else [command]
        cells = [cell for each in commands for cell in measure(each, **how)]
        print(f"| {' | '.join([title, size, *cells, *[''] * (6 - len(cells))])} |", flush=True)


def make_inputs(broker):
    """A name ends in its frames, or in 1 or 10 for its size. All the folders repeat the files of one recording."""
    made = facegate(f"simulate --kind bona_fide --seed {SEED} --frames {FRAMES} -o many1")
    one = Path(subprocess.run(made, check=True, capture_output=True, text=True).stdout.strip())
    pictures = [frame.color for frame in open_recording(one)]
    for number in range(10):
        shutil.copytree(one, f"many10/{number}", copy_function=os.link)
    for frames in (FEW_FRAMES, 10 * FEW_FRAMES, FRAMES, 10 * FRAMES):
        folder = shutil.copytree(one, Path(f"folder{frames}"), ignore=shutil.ignore_patterns("*.png"))
        for kind, index in itertools.product(("color", "depth"), range(frames)):
            os.link(one / f"{kind}/{index % FRAMES:05d}.png", folder / f"{kind}/{index:05d}.png")
    for frames in (FEW_FRAMES, 10 * FEW_FRAMES, FRAMES):
        video = cv2.VideoWriter(f"clip{frames}.mp4", cv2.VideoWriter.fourcc(*"mp4v"), 30, (640, 480))
        for picture in itertools.islice(itertools.cycle(pictures), frames):
            video.write(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
        video.release()
    for times in (1, 10):
        Path(f"scan{times}.ply").write_bytes(write_ply(cloud(SEED, POINTS * times)))
        size = [round(side * times**0.5) for side in (640, 480)]
        Image.fromarray(pictures[0]).resize(size).save(f"portrait{times}.jpg", quality=90)
    common = f'device_id = "{DEVICE}"\nstate_dir = "state"\nsource = "simulated"\n[broker]\nurl = "{broker.url}"\n'
    Path("gate.toml").write_text(common)
    Path("door.toml").write_text(f'{common}[gate]\nmode = "command"\nallow_enrolment = true\nappearance = false\n')


def recordings(table):
    one, few = f"1 recording of {FRAMES} frames", f"{FEW_FRAMES} frames"
    simulate_one = f"simulate --kind bona_fide --frames {FRAMES}"
    table.row("`simulate`", one, lambda n: facegate(f"{simulate_one} --people {n} -o simulated{n}"))
    table.row("`simulate --clip`", few, lambda n: facegate(f"simulate --clip clip{FEW_FRAMES * n}.mp4 -o deep"))
    table.row("`score`, folders", one, lambda n: [*FACEGATE, "score", *Path(f"many{n}").iterdir()])
    table.row("`score`, videos, with appearance", one, lambda n: facegate("score" + f" clip{FRAMES}.mp4" * n))
    scored = f"score folder{FRAMES} --reference"
    table.row("`score --reference`, a scan", f"{POINTS:,} points", lambda n: facegate(f"{scored} scan{n}.ply"))
    table.row("`score --reference`, a portrait", "0.3 megapixels", lambda n: facegate(f"{scored} portrait{n}.jpg"))
    record = "record --config gate.toml --label bona_fide --person p --seconds 60 -o recorded"
    table.row("`record`, from a folder", few, lambda n: facegate(f"{record} --source folder{FEW_FRAMES * n}"))
    table.row("`enrol`", "1 person", facegate("enrol --config gate.toml -o enrolled"))


def lab(table):
    one = f"1 recording of {FRAMES} frames"
    table.row("`evaluate`", one, lambda n: facegate(f"evaluate many{n} -o report{n}"))
    table.row("`evaluate --simulated`", "1 presentation", lambda n: facegate(f"evaluate --simulated {n} -o sim{n}"))
    table.row("Feature extraction", one, lambda n: call("extract", f"many{n}"))
    if table.wants("`train`", "`export`"):
        site = facegate("simulate -o site --people 3 --kind bona_fide --kind flexible_mask --frames 76")
        subprocess.run(site, check=True, capture_output=True)
        table.add("`train`, one epoch", "6 recordings of 76 frames", facegate("train site -o run --epochs 1"))
        table.add("`export`", "The mask model", facegate("export run -o bundle"))
    dlib = next(file for file in metadata.files("face_recognition_models") if file.name == DLIB_FILE).locate()
    fetch = ["env", "FACEGATE_MODELS=fetched", *facegate("models fetch --from"), dlib]
    table.row("`models fetch --from`", "dlib's model alone", fetch)
    table.row("`package --bundle`", "", [*facegate("package -o models.tar --bundle"), DEFAULT_BUNDLE])


def gate(table, broker):
    table.row("`examples`", "", facegate("examples examples"))
    table.row("`calibrate board`", "", facegate("calibrate board"))
    table.row("`selftest`", "", facegate("selftest --config gate.toml"))
    table.row("`doctor`", "", facegate("doctor --config gate.toml"), statuses=(0, 1))
    table.row("`demo`", "3 presentations", facegate("demo"))
    played, few = "run --config gate.toml --source", f"{FEW_FRAMES} frames"
    table.row("`run`, a folder in real time", few, lambda n: facegate(f"{played} folder{FEW_FRAMES * n}"))
    for name in ("dashboard", "screen"):
        table.row(f"`{name}`, until it serves", "", facegate(f"{name} --config gate.toml --port 0"), serves=True)
    if table.wants("`door`", "`Door.admit`", "`Door.enrol`"):
        with gate_in_command_mode(broker):
            table.row("`door`", "1 traveller", facegate("door --config door.toml"), statuses=(0, 1))
            table.row("`Door.admit`", f"1 traveller, {POINTS:,} points", lambda n: call("Door.admit", f"scan{n}.ply"))
            table.row("`Door.enrol`", "1 traveller", call("Door.enrol"))


@contextlib.contextmanager
def gate_in_command_mode(broker):
    """Its own work is not counted: a door's wall time is mostly the traveller's."""
    source, environment = write_reel(Path("reel").absolute(), simulate("bona_fide", SEED))
    command = facegate(f"run --config door.toml --state-dir door-state --source {source}")
    with Subscriber(broker) as heard, subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as service:
        try:
            wait_for(lambda: heard.heard("status")[-1:] == ["online"])
            yield
        finally:
            service.terminate()


def python_calls(table):
    for name in ("load_config", "Bundle.load"):
        table.row(f"`{name}`", "", call(name))
    for name in ("open_recording", "Gate.judge", "Gate.step"):
        table.row(f"`{name}`", f"{FRAMES} frames", lambda n, name=name: call(name, f"folder{FRAMES * n}"))
    table.row("`Gate.judge`, then `explain`", f"{FRAMES} frames", call("Gate.explain", f"folder{FRAMES}"))
    table.row("`read_reference`", f"{POINTS:,} points", lambda n: call("read_reference", f"scan{n}.ply"))


def main(words):
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        Mosquitto(Path(scratch, "broker")) as broker,
    ):
        make_inputs(broker)
        table = Table(words)
        table.row("`--help`", "", facegate("--help"))
        recordings(table)
        lab(table)
        gate(table, broker)
        python_calls(table)


if __name__ == "__main__":
    main(sys.argv[1:])
