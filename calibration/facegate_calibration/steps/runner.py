"""Runs a step, prints what it found, and keeps it: every run in the logbook, and a passed one in the profile."""

import json
from datetime import UTC, datetime
from pathlib import Path

import click

from facegate.config import Config
from facegate.files import write_atomically
from facegate.site.corrections import Corrections
from facegate.site.profile import PROFILE_NAME, Profile, StepResult, load_profile, save_profile
from facegate_calibration.steps import AnyStepName, CalibrationStep, Finding, check, describe
from facegate_calibration.steps.feed import StepFeed
from facegate_calibration.steps.logbook import ORDER, Logbook, Run, Standing, State, settings_of
from facegate_calibration.steps.report import REPORT_NAME, draw, keep_plot, kept_plots, write_report
from facegate_models.errors import InputError

REPLACED_PROFILE_NAME = "profile.replaced.json"


class NothingMeasured(InputError):
    """The step saw too little to judge by. Its run has been kept and reported as that."""


class StepRunner:
    def __init__(self, config: Config, serial: str | None, correct: bool, report: Path | None, as_json: bool) -> None:
        self._config, self._state_dir = config, config.state_dir
        self._correct, self._copy, self._as_json = correct, report, as_json
        self.feed = StepFeed(config, serial)
        self._keeps = bool(self.feed.serial) or self.feed.kind == "camera"
        if correct and not self._keeps:
            raise InputError("--correct changes a camera's profile; name the camera that recorded this with --serial")
        self.feed.stored = load_profile(self._state_dir) if self._keeps else None
        self.logbook = Logbook.load(self._state_dir, self.feed.stored) if self._keeps else Logbook({})

    def standings(self) -> list[Standing]:
        return self.logbook.standings(self.feed.serial or "", self._config, self.feed.stored)

    def run(self, step: CalibrationStep) -> State:
        """OUT_OF_DATE means that a correction was stored, which another run has to confirm."""
        given = self.feed.frames_given
        try:
            finding = self._measure(step)
        except InputError as error:
            if self.feed.frames_given == given:
                raise
            cause, _, remedy = str(error).removeprefix(f"{self.feed.source}: ").partition("; ")
            self._keep(step.name, Finding([check(step.name, None, cause, remedy)]))
            raise NothingMeasured(str(error)) from error
        state = State.of(_result(finding))
        if self._as_json:
            checks = [each.model_dump() for each in finding.checks]
            click.echo(json.dumps({"step": step.name, **finding.figures, "verdict": state, "checks": checks}))
        else:
            click.echo("\n".join([*map(describe, finding.checks), f"{step.name}: {state}"]))
        click.echo("\n".join(self._keep(step.name, finding)), err=True)
        return State.OUT_OF_DATE if self._keeps and self.logbook.runs[step.name].outdated_by else state

    def write_reports(self) -> Path:
        """The camera's, in the state folder and wherever else it was asked for."""
        serial, plots = self.feed.serial or "", kept_plots(self._state_dir)
        for path in filter(None, [self._state_dir / REPORT_NAME, self._copy]):
            write_report(path, f"camera {serial}", self.standings(), plots, self.feed.profile or Profile(serial=serial))
        return self._copy or self._state_dir / REPORT_NAME

    def _measure(self, step: CalibrationStep) -> Finding:
        try:
            return step.measure(self.feed)
        finally:
            if self.feed.flashed:
                self.logbook.outdate(
                    ORDER[ORDER.index(step.name) :], "the camera's own calibration was rewritten since"
                )
                self.logbook.save(self._state_dir)

    def _keep(self, step: AnyStepName, finding: Finding) -> list[str]:
        """Gives the notes for the technician."""
        result, plot, serial = _result(finding), draw(finding), self.feed.serial
        if not (self._keeps and serial):
            return self._report_alone(step, result, plot)
        before, notes = self.feed.stored, []
        profile = self.feed.profile or Profile(serial=serial)
        outdated, cause = ORDER[:0], ""
        if step == "aim":
            outdated, cause = ("site",), "the camera was aimed again since"
        elif result.passed:
            notes += self._store(profile.model_copy(update={"steps": profile.steps | {step: result}, **finding.site}))
        elif self._correct and finding.corrections and result.failed:
            try:
                corrections = profile.corrections.then(Corrections(**finding.corrections))
            except ValueError as error:
                notes.append(f"Not corrected: {error}.")
            else:  # this step and the later ones were measured on other frames than the gate will now see
                outdated, cause = ORDER[ORDER.index(step) :], f"`{step}` has corrected the camera since"
                steps = {name: kept for name, kept in profile.steps.items() if name not in outdated}
                notes += self._store(profile.model_copy(update={"steps": steps, "corrections": corrections}))
                notes.append(f"The correction is stored. Run `{step}` again to confirm it, then the steps after it.")
        in_profile = self.feed.stored.steps.get(step) if self.feed.stored and step != "aim" else None
        settings, profile_time = settings_of(step, self._config), in_profile.time if in_profile else None
        self.logbook.runs[step] = Run(result=result, serial=serial, settings=settings, profile_time=profile_time)
        self.logbook.outdate(outdated, cause)
        self.logbook.save(self._state_dir)
        keep_plot(self._state_dir, step, plot)
        page = self.write_reports()
        if self.feed.stored is before:
            return [*notes, f"The profile is unchanged. Saved {page}"]
        return [*notes, f"Saved {self._state_dir / PROFILE_NAME} and {page}"]

    def _store(self, profile: Profile) -> list[str]:
        old, notes = self.feed.stored, []
        if old and old.serial != profile.serial:
            write_atomically(self._state_dir / REPLACED_PROFILE_NAME, old.model_dump_json().encode())
            notes.append(f"The profile of camera {old.serial} is now {REPLACED_PROFILE_NAME}.")
        save_profile(self._state_dir, profile)
        self.feed.stored = profile
        return notes

    def _report_alone(self, step: AnyStepName, result: StepResult, plot: bytes | None) -> list[str]:
        notes = ["The profile is unchanged. To keep this, name the camera with --serial."]
        if self._copy:
            standings = [
                Standing(step, State.of(result), result) if each.step == step else each for each in self.standings()
            ]
            write_report(self._copy, self.feed.source, standings, {step: plot} if plot else {}, None)
            notes.append(f"Saved {self._copy}")
        return notes


def _result(finding: Finding) -> StepResult:
    return StepResult(time=datetime.now(UTC), checks=tuple(finding.checks))
