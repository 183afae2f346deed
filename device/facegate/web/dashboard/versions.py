"""What runs where, and which gates differ from the rest."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from facegate.web.dashboard.fleet import GateView
from facegate.web.dashboard.heard import HeardHealth
from facegate.web.dashboard.store import DAY_S

PARTS = {
    "version": "Software",
    "bundle": "Bundle",
    "config": "Config",
    "matcher": "Matcher",
    "required": "Required cues",
}
OLD_CALIBRATION_S = 365 * DAY_S


def parts_of(health: HeardHealth) -> dict[str, str | None]:
    """None for what the gate does not report."""
    made_by = health.made_by
    return {
        "version": health.version,
        "bundle": health.bundle.id,
        "config": made_by.config if made_by else None,
        "matcher": (made_by.matcher or "none") if made_by else None,
        "required": None if health.required is None else ", ".join(sorted(health.required)) or "none",
    }


def calibrated_at(health: HeardHealth) -> float | None:
    return health.made_by.calibrated.timestamp() if health.made_by and health.made_by.calibrated else None


@dataclass(frozen=True)
class Installation:
    device: str
    parts: dict[str, str | None]
    calibrated_at: float | None
    odd: set[str]
    """The parts that differ from the fleet's commonest, and `calibration` if a camera's is old or lacking."""


def survey(gates: Sequence[GateView]) -> tuple[list[Installation], dict[str, Counter[str]]]:
    """Each gate that has sent health, the odd ones first; and how many gates have each value of each part."""
    healths = {gate.device: gate.health for gate in gates if gate.health}
    parts = {device: parts_of(health) for device, health in healths.items()}
    counts = {part: Counter(value for own in parts.values() if (value := own[part]) is not None) for part in PARTS}
    usual = {part: _commonest(values) for part, values in counts.items()}
    found = []
    for device, health in healths.items():
        odd = {part for part, value in parts[device].items() if value not in (None, usual[part])}
        at = calibrated_at(health)
        if health.made_by and health.source == "camera" and (at is None or time.time() - at > OLD_CALIBRATION_S):
            odd.add("calibration")
        found.append(Installation(device, parts[device], at, odd))
    return sorted(found, key=lambda each: (not each.odd, each.device)), counts


def _commonest(values: Counter[str]) -> str | None:
    """None in a tie, where either side may be the wrong one."""
    top = values.most_common(2)
    return top[0][0] if top and (len(top) == 1 or top[0][1] > top[1][1]) else None
