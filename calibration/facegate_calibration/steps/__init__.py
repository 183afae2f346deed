"""The steps of `facegate calibrate`, and their one interface: each measures a camera's frames, and gives a Finding."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from facegate.site.profile import Check, StepName

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from facegate_calibration.steps.feed import StepFeed

AnyStepName = Literal["aim", StepName]
"""`aim` has no place in the profile, since `site` repeats its checks."""
MARKS = {True: "pass", False: "FAIL", None: "not measured"}


@dataclass(frozen=True)
class Finding:
    checks: list[Check]
    figures: Mapping[str, object] = field(default_factory=dict)
    """For --json."""
    plot: Callable[["Axes", "Axes"], None] | None = None
    """Draws the report's two panels. It never draws a picture from the camera."""
    corrections: dict[str, Any] = field(default_factory=dict)
    """The fields of Corrections that would put a failed check right."""
    site: dict[str, Any] = field(default_factory=dict)
    """The fields of Profile that it replaces if it has passed: scene, thresholds."""


class CalibrationStep(ABC):
    name: ClassVar[AnyStepName]

    @abstractmethod
    def measure(self, feed: "StepFeed") -> Finding:
        """Raises InputError, as "cause; remedy", where the frames show too little to judge by."""


def check(name: str, passed: bool | None, finding: str, remedy: str = "") -> Check:
    return Check(name=name, passed=passed, finding=finding, remedy="" if passed else remedy)


def describe(check: Check, marks: Mapping[bool | None, str] = MARKS) -> str:
    line = f"{marks[check.passed]}  {check.name}: {check.finding}"
    return f"{line}\n      To fix: {check.remedy}" if check.remedy else line
