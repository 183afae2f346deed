"""Joins a step to its frames, and to the profile in which its result is kept."""

import contextlib
import json
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from facegate.config import Config
from facegate.files import write_atomically
from facegate.sensors.capture import Capture
from facegate.sensors.sources import parse_source, recorded_frames
from facegate.site.corrections import Corrections
from facegate.site.profile import PROFILE_NAME, STEPS, Profile, StepName, StepResult, load_profile, save_profile
from facegate_calibration.steps import Finding, describe
from facegate_calibration.steps.report import draw, update_report, write_report
from facegate_models.errors import InputError
from facegate_models.frame import Frame

REPLACED_PROFILE_NAME = "profile.replaced.json"


class StepRunner:
    """Frames come as the gate would see them: with the profile's corrections, if it is this camera's."""

    def __init__(self, config: Config, serial: str | None, correct: bool) -> None:
        self.config, self.source, self.state_dir, self._correct = config, config.source, config.state_dir, correct
        self.kind = parse_source(self.source).kind
        self.live = self.kind != "recording"
        if serial is not None and (self.kind == "camera" or not serial.strip()):
            raise InputError("--serial names the camera that made a recording; a live camera gives its own")
        self.serial = serial and serial.strip()
        kept = self.serial or self.kind == "camera"
        if correct and not kept:
            raise InputError("--correct changes a camera's profile; name the camera that recorded this with --serial")
        self._stored = load_profile(self.state_dir) if kept else None

    @property
    def profile(self) -> Profile | None:
        return self._stored if self._stored and self._stored.serial == self.serial else None

    def _capture(self) -> Capture:
        """Unopened. Another camera's profile is left out, so that the new camera can be calibrated."""
        if self.kind == "camera" and self._stored:
            with Capture(self.source) as capture:
                next(capture.frames())
                self.serial = capture.serial
        return Capture(self.source, self.profile, self.config.camera)

    @contextlib.contextmanager
    def frames(self, patience_s: float, instruction: str) -> Iterator[Iterator[Frame]]:
        """A camera's frames start with the instruction, and end after `patience_s`."""
        if not self.live:
            corrections = self.profile.corrections if self.profile else Corrections()
            yield map(corrections.apply, recorded_frames(Path(self.source)))
            return
        with self._capture() as capture:
            yield self._live_frames(capture, patience_s, instruction)

    def _live_frames(self, capture: Capture, patience_s: float, instruction: str) -> Iterator[Frame]:
        deadline = None
        for frame in capture.frames():
            self.serial = capture.serial or self.serial
            if deadline is None:
                tqdm.write(instruction, file=sys.stderr)
                deadline = time.monotonic() + patience_s
            if time.monotonic() > deadline:
                return
            yield frame

    def conclude(self, step: StepName, finding: Finding, report: Path | None, as_json: bool) -> bool:
        """Prints and keeps a step's result, and tells whether it passed."""
        result = StepResult(time=datetime.now(UTC), checks=tuple(finding.checks))
        verdict = "pass" if result.passed else "fail"
        if as_json:
            checks = [each.model_dump() for each in result.checks]
            click.echo(json.dumps({"step": step, **finding.figures, "verdict": verdict, "checks": checks}))
        else:
            click.echo("\n".join([*map(describe, result.checks), f"{step}: {verdict}"]))
        notes = self._keep(step, finding, result, report)
        click.echo("\n".join(notes), err=True)
        return result.passed

    def _keep(self, step: StepName, finding: Finding, result: StepResult, report: Path | None) -> list[str]:
        if not self.serial:
            if report:
                write_report(report, Profile(serial="of a recording", steps={step: result}), {step: draw(finding)})
            return ["The profile is unchanged. To keep this, name the camera with --serial."]
        notes, profile = [], self.profile or Profile(serial=self.serial)
        changes: dict[str, Any] = {"steps": profile.steps | {step: result}}
        if self._correct and finding.corrections and not result.passed:
            try:
                changes["corrections"] = profile.corrections.then(Corrections(**finding.corrections))
            except ValueError as error:
                notes.append(f"Not corrected: {error}.")
            else:  # later steps were measured on other frames than the gate will now see
                changes["steps"] = {s: r for s, r in changes["steps"].items() if STEPS.index(s) <= STEPS.index(step)}
                notes.append(f"The correction is stored. Run `{step}` again to confirm it, then the steps after it.")
        changes |= finding.site
        if self._stored and not self.profile:
            write_atomically(self.state_dir / REPLACED_PROFILE_NAME, self._stored.model_dump_json().encode())
            notes.append(f"The profile of camera {self._stored.serial} is now {REPLACED_PROFILE_NAME}.")
        profile = profile.model_copy(update=changes)
        save_profile(self.state_dir, profile)
        page = update_report(self.state_dir, profile, step, finding, report)
        return [*notes, f"Saved {self.state_dir / PROFILE_NAME} and {page}"]
