"""CPU time and memory taken to read, or refuse, hostile scans and things that are no faces: python scans.py"""

import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

from facegate.scans.canonical import canonical_face
from facegate.scans.reading import load_scan
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.networks import face_networks
from rigs.objects import OBJECTS, thing
from rigs.scan_files import HOSTILE, glb, hostile


def measure(path):
    resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
    networks, start = face_networks(Engine()), time.process_time()
    try:
        canonical_face(load_scan(path), "", networks)
        result = "a face"
    except InputError as error:
        result = str(error).rpartition(": ")[2].partition(";")[0]
    peak_mb = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1000
    size_mb = path.stat().st_size / 1e6
    print(f"{path.name:32}{size_mb:5.1f} MB {time.process_time() - start:5.2f} s {peak_mb:4.0f} MB  {result}")


def main(names):
    with tempfile.TemporaryDirectory() as folder:
        for name in names or [*HOSTILE, *(f"{kind}.glb" for kind in OBJECTS)]:
            path = Path(folder, name)
            path.write_bytes(hostile(name) if name in HOSTILE else glb(thing(path.stem, 0)))
            reader = multiprocessing.get_context("spawn").Process(target=measure, args=[path])
            reader.start()
            reader.join()


if __name__ == "__main__":
    main(sys.argv[1:])
