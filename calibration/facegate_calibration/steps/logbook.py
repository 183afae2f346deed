"""Each step's latest run, whatever came of it, and whether it still holds. The profile keeps passed steps alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self, get_args

from pydantic import AwareDatetime, Field, TypeAdapter, ValidationError

from facegate.config import Config
from facegate.files import read_json, write_atomically
from facegate.site.profile import Profile, Record, StepResult
from facegate_calibration.steps import AnyStepName
from facegate_models.errors import InputError, invalid

FOLDER = "calibration"
LOGBOOK_NAME = "runs.json"
ORDER: tuple[AnyStepName, ...] = get_args(AnyStepName)


class State(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    INCOMPLETE = "incomplete"
    """No check failed, but one could not be measured."""
    OUT_OF_DATE = "out of date"
    NOT_RUN = "not run"

    @classmethod
    def of(cls, result: StepResult) -> "State":
        return cls.PASS if result.passed else cls.FAIL if result.failed else cls.INCOMPLETE


class Run(Record):
    result: StepResult
    serial: str
    settings: dict[str, int | bool] = Field(default_factory=dict)
    """Those of the config that the result depends on."""
    outdated_by: str = ""
    profile_time: AwareDatetime | None = None
    """Of the profile's result for this step when this run ended. A newer run has replaced any other."""


RUNS = TypeAdapter(dict[AnyStepName, Run])


@dataclass(frozen=True)
class Standing:
    step: AnyStepName
    state: State
    result: StepResult | None = None
    cause: str = ""
    """Why it is out of date."""


def requires_pulse(config: Config) -> bool:
    return config.gate.require_pulse or any(lane.require_pulse for lane in config.lanes.values())


def settings_of(step: AnyStepName, config: Config) -> dict[str, int | bool]:
    settings: dict[str, int | bool] = {"rotation": config.camera.rotation}
    if step == "site":
        settings |= {"mains_hz": config.camera.mains_hz, "require_pulse": requires_pulse(config)}
    return settings


def overall(standings: list[Standing]) -> State:
    states = {each.state for each in standings}
    return State.PASS if states == {State.PASS} else State.FAIL if State.FAIL in states else State.INCOMPLETE


def summary(standings: list[Standing]) -> str:
    """Names every step that stands in the way of a pass."""
    headings = {
        State.FAIL: "failed",
        State.INCOMPLETE: "not fully measured",
        State.OUT_OF_DATE: "out of date",
        State.NOT_RUN: "not run",
    }
    steps = {state: ", ".join(each.step for each in standings if each.state == state) for state in headings}
    return "; ".join(f"{headings[state]}: {names}" for state, names in steps.items() if names) or "every step passed"


class Logbook:
    def __init__(self, runs: dict[AnyStepName, Run]) -> None:
        self.runs = runs

    @classmethod
    def load(cls, state_dir: Path, profile: Profile | None) -> Self:
        """Also takes in the profile's steps that it did not see being run, as in a profile that was copied here."""
        path = state_dir / FOLDER / LOGBOOK_NAME
        try:
            runs = RUNS.validate_python(read_json(path)) if path.exists() else {}
        except (InputError, ValidationError) as error:
            cause = invalid(path, error) if isinstance(error, ValidationError) else error
            raise InputError(f"{cause}; remove the file") from error
        if profile:
            for step, result in profile.steps.items():
                if step not in runs or runs[step].profile_time != result.time:
                    runs[step] = Run(result=result, serial=profile.serial, profile_time=result.time)
        return cls(runs)

    def save(self, state_dir: Path) -> None:
        write_atomically(state_dir / FOLDER / LOGBOOK_NAME, RUNS.dump_json(self.runs))

    def outdate(self, steps: Iterable[AnyStepName], cause: str) -> None:
        for step in self.runs.keys() & steps:
            self.runs[step] = self.runs[step].model_copy(update={"outdated_by": cause})

    def standings(self, serial: str, config: Config, profile: Profile | None) -> list[Standing]:
        """For the camera with that serial, in order. `aim` is optional, since `site` repeats its checks."""
        aim, *others = (self._standing(step, serial, config, profile) for step in ORDER)
        superseded = others[-1].state == State.PASS and aim.state != State.PASS
        return others if superseded or aim.state == State.NOT_RUN else [aim, *others]

    def _standing(self, step: AnyStepName, serial: str, config: Config, profile: Profile | None) -> Standing:
        if (run := self.runs.get(step)) is None:
            return Standing(step, State.NOT_RUN)
        now = settings_of(step, config)
        changed = [name for name, value in run.settings.items() if now.get(name) != value]
        kept = step == "aim" or (profile and profile.serial == serial and profile.steps.get(step) == run.result)
        if run.serial != serial:
            cause = f"it was run on camera {run.serial}"
        elif changed:
            cause = f"{' and '.join(changed)} changed in the config since"
        elif run.result.passed and not kept:
            cause = run.outdated_by or "the profile no longer holds it"
        else:
            cause = run.outdated_by
        return Standing(step, State.OUT_OF_DATE if cause else State.of(run.result), run.result, cause)
