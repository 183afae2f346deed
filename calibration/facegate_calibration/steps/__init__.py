"""The steps of `facegate calibrate`. Each measures frames, and gives a Finding."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from facegate.site.profile import Check

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MARKS = {True: "pass", False: "FAIL", None: "note"}


@dataclass(frozen=True)
class Finding:
    checks: list[Check]
    figures: Mapping[str, object]
    """For --json."""
    plot: Callable[["Axes", "Axes"], None]
    """Draws the report's two panels. It never draws a picture from the camera."""
    corrections: dict[str, Any] = field(default_factory=dict)
    """The fields of Corrections that would put a failed check right."""
    site: dict[str, Any] = field(default_factory=dict)
    """The fields of Profile that it replaces: scene, thresholds."""


def check(name: str, passed: bool | None, finding: str, remedy: str = "") -> Check:
    return Check(name=name, passed=passed, finding=finding, remedy="" if passed else remedy)


def describe(check: Check) -> str:
    line = f"{MARKS[check.passed]}  {check.name}: {check.finding}"
    return f"{line}\n      To fix: {check.remedy}" if check.remedy else line
