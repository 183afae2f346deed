"""Cuts a source into presentations, and writes each as a labelled recording."""

import contextlib
import itertools
import pickle
import re
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import click
import numpy as np
from pydantic import ValidationError
from tqdm import tqdm

from facegate.config import Config
from facegate.files import PRIVATE, atomically
from facegate.recording import Label, is_simulated, write_label, write_recording
from facegate.sensors.capture import Capture
from facegate.sensors.sources import parse_source, recorded_frames
from facegate.site.profile import load_profile
from facegate_models.engine import Engine
from facegate_models.errors import InputError, invalid
from facegate_models.face.stream import FaceStream
from facegate_models.frame import Frame

MIN_LIVE_S = 2.5  # a shorter presentation cannot pass, and can simply be made again
MIN_RECORDED_S = 0.3
MAX_LOST_SHARE = 0.2  # of a camera's frames; an attack that has lost more might fail for that alone
SPARE_S = 0.5  # past the deadline, since a replay may find the face a few frames later


def make_label(kind: str, person: str, group: str | None) -> Label:
    try:
        return Label(kind=kind, person=person, group=group)
    except ValidationError as error:
        raise invalid("--label and --person", error) from error


class Spool:
    """One presentation's frames, uncompressed, in a nameless file. Encoding them is slower than the camera."""

    def __init__(self, folder: Path, *, live: bool) -> None:
        self.times_s: list[float] = []
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115  (not in /tmp, which may be memory)
        self._writer, self._writes, self._live = ThreadPoolExecutor(1, "spool"), deque[Future[None]](), live

    def add(self, frame: Frame) -> None:
        """A camera cannot wait, so its frames queue in memory for as long as the disk is behind."""
        self.times_s.append(frame.time_s)
        self._writes.append(self._writer.submit(pickle.dump, frame, self._file, protocol=5))
        while self._writes and (self._writes[0].done() or not self._live):
            self._writes.popleft().result()

    def keep_first(self, count: int) -> None:
        del self.times_s[count:]

    def __len__(self) -> int:
        return len(self.times_s)

    def __iter__(self) -> Iterator[Frame]:
        while self._writes:
            self._writes.popleft().result()
        self._file.seek(0)
        return (pickle.load(self._file) for _ in self.times_s)

    def close(self) -> None:
        self._writer.shutdown(cancel_futures=True)
        self._file.close()


def presentations(
    frames: Iterable[Frame], engine: Engine, seconds: float, capture: Capture | None, folder: Path
) -> Iterator[Spool]:
    """The start of each track, which as at a gate outlasts a moment out of sight. Each is gone when the next begins."""
    stream = FaceStream(engine)
    followed = ((frame, stream.update(frame)) for frame in frames)
    for track, run in itertools.groupby(followed, lambda _: stream.track):
        if track is None:
            continue
        with contextlib.closing(Spool(folder, live=capture is not None)) as kept:
            with_face = 0
            for frame, tracked in run:
                if capture and tracked:
                    capture.hold(True, tracked.face.box)
                if kept and frame.time_s - kept.times_s[0] > seconds - 1e-3:
                    with_face = len(kept)
                    break
                kept.add(frame)
                with_face = len(kept) if tracked else with_face
            if capture:
                capture.hold(False)
            kept.keep_first(with_face)
            yield kept


def write_presentation(output: Path, frames: Spool, label: Label) -> Path:
    """Moves the folder into place once it is whole. Only its owner can read it."""
    stem = re.sub(r"[^\w-]+", "_", f"{label.person[:30]}-{label.kind[:30]}").lstrip("-")
    folder = next(path for number in itertools.count(1) if not (path := output / f"{stem}-{number:03}").exists())
    with atomically(folder) as draft:
        draft.mkdir(PRIVATE)
        write_recording(draft, tqdm(frames, desc="Writing", disable=None, leave=False))
        write_label(draft, label)
    return folder


def record_presentations(
    config: Config, label: Label, seconds: float | None, count: int | None, output: Path
) -> Iterator[Path]:
    """Without `seconds`, each runs to the longest deadline of the gate and its lanes."""
    deadline_s = max([config.gate.deadline_s, *(lane.deadline_s for lane in config.lanes.values())])
    kind = parse_source(config.source).kind
    label = label.model_copy(update={"simulated": kind == "simulated" or is_simulated(Path(config.source))})
    engine, written, capture = Engine(config.models.engine, config.models.threads, config.models.device), 0, None
    output.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        if kind == "recording":
            frames = recorded_frames(Path(config.source))
        else:
            capture = stack.enter_context(Capture(config.source, load_profile(config.state_dir), config.camera))
            frames, count = capture.frames(), count or 1
            click.echo(
                "Look at the camera, open your mouth, then keep still. Step away once it has been written.", err=True
            )
        for kept in presentations(frames, engine, seconds or deadline_s + SPARE_S, capture, output):
            intervals_s = np.diff(kept.times_s)
            if intervals_s.sum() < (MIN_LIVE_S if capture else MIN_RECORDED_S):
                click.echo(f"Left out: the face was there for only {intervals_s.sum():.1f} s.", err=True)
            elif capture and np.median(intervals_s) < (1 - MAX_LOST_SHARE) * intervals_s.mean():
                click.echo("Left out: frames were lost. Stop other busy programs, step away and come back.", err=True)
            else:
                if (length_s := intervals_s.sum() + intervals_s.mean()) < deadline_s - 1e-3:
                    short = f"{length_s:.1f} s is short of the deadline of {deadline_s:g} s"
                    click.echo(f"Warning: {short}, so `evaluate` may not be able to count it.", err=True)
                yield write_presentation(output, kept, label)
                written += 1
                if written == count:
                    return
    if not written:
        raise InputError(f"{config.source}: holds no presentation of a face")
