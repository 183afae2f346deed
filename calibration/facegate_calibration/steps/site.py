"""The gate where it stands: its light, its mounting, and thresholds from its own bona fide visitors."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import numpy as np
from tqdm import tqdm

from facegate.decision.verdict import Outcome, Verdict
from facegate.gate import Gate, Policy
from facegate.recording import LABEL_FILE, read_label
from facegate.sensors.sources import recorded_frames
from facegate.site.drift import SceneSample, typical_scene
from facegate.site.profile import Check, SiteThresholds, ThresholdName
from facegate_calibration.steps import Finding, check
from facegate_calibration.steps.placement import Placement
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from facegate_models.frame import Array, Frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

EMPTY_FRAMES, MIN_EMPTY_FRAMES = 90, 20
FACE_FRAMES = 90
LEAVING_FRAMES = 60  # someone who has turned away shows no face, but is still in the picture
KEPT_FACE_FRAMES = 5000
MAX_FLICKER = 0.015  # of the brightness; a pulse is about 0.002
# Visitors whom the reflectance model stopped must count, or the threshold would be set on the easy ones alone.
REFLECTANCE_ONLY = {"artificial_reflectance", "no_sign_of_life"}
THRESHOLD_CHECKS = {"reflectance": "reflectance threshold", "morph": "live morph threshold"}
WITHOUT_PULSE = Policy(require_pulse=False, appearance=False)  # visitors are known to be people, and set neither limit


@dataclass
class Survey:
    empty: list[SceneSample] = field(default_factory=list)
    """The end of the longest unbroken stretch with no face, or of the last of several long ones."""
    placements: deque[Placement] = field(default_factory=lambda: deque(maxlen=KEPT_FACE_FRAMES))
    scores: list[tuple[float, float]] = field(default_factory=list)
    """Reflectance and live morph, one pair a visitor."""
    left_out: int = 0

    def count(self, verdict: Verdict) -> bool:
        reasons = set(verdict.reasons)
        stopped_wrongly = "artificial_reflectance" in reasons and reasons <= REFLECTANCE_ONLY
        reflectance, morph = verdict.pad.cues.reflectance, verdict.morph.live
        if not (verdict.outcome == Outcome.BONA_FIDE or stopped_wrongly) or reflectance is None or morph is None:
            self.left_out += 1
            return False
        self.scores.append((reflectance, morph))
        return True


def visitors_needed(false_alarm_rate: float) -> int:
    """The next visitor scores above the highest of n with a chance of 1 / (n + 1)."""
    return math.ceil(round(1 / false_alarm_rate, 6)) - 1


def threshold_for(scores: Sequence[float], false_alarm_rate: float) -> float:
    """The split-conformal quantile, which a new visitor exceeds with at most that chance, whatever the distribution."""
    rank = math.ceil(round((len(scores) + 1) * (1 - false_alarm_rate), 6))
    return sorted(scores)[rank - 1] + 1e-6  # a score that equals its threshold may already alarm


def watch_site(
    survey: Survey, frames: Iterable[Frame], bundle: Bundle, live: bool, visitors: int, rotation: int = 0
) -> None:
    """From a camera, until it has seen that many visitors, a face, and then the empty gate."""
    gate = Gate(bundle, WITHOUT_PULSE)
    stretch: deque[SceneSample] = deque(maxlen=EMPTY_FRAMES)
    empty_for = 0
    with tqdm(frames, unit=" frames", disable=None, leave=False) as progress:
        for frame in progress:
            step = gate.step(frame)
            if step.tracked:
                survey.placements.append(Placement.of(step.tracked, rotation))
                stretch.clear()
            else:
                stretch.append(SceneSample.at(frame))
                survey.empty = max(list(stretch), survey.empty, key=len)
            empty_for = 0 if step.tracked else empty_for + 1
            if step.verdict and visitors:
                survey.count(step.verdict)
            if len(survey.scores) < visitors:
                prompt = f"Next visitor, please ({len(survey.scores)} of {visitors})"
            elif len(survey.placements) < FACE_FRAMES:
                prompt = "Stand on the floor mark and look at the screen"
            elif empty_for < LEAVING_FRAMES + EMPTY_FRAMES:
                prompt = "Step out of the picture"
            elif live:
                return
            else:
                prompt = "Reading"
            progress.set_description(prompt, refresh=False)


def score_visitors(survey: Survey, folder: Path, bundle: Bundle, needed: int) -> None:
    """One presentation for each person under `folder`: a second of the same face says little about the next visitor."""
    labels = {path.parent: read_label(path.parent) for path in sorted(folder.glob(f"**/{LABEL_FILE}"))}
    bona_fide = {path: label.person for path, label in labels.items() if not label.is_attack}
    require_visitors(len(set(bona_fide.values())), needed, f"{folder}: holds recordings of")
    counted = set()
    for path, person in tqdm(bona_fide.items(), desc="Scoring visitors", disable=None, leave=False):
        if person not in counted:
            gate = Gate(bundle, WITHOUT_PULSE)
            verdict = next(filter(None, (gate.step(frame).verdict for frame in recorded_frames(path))), None)
            if verdict is None:
                survey.left_out += 1
            elif survey.count(verdict):
                counted.add(person)


def require_visitors(count: int, needed: int, where: str) -> None:
    if count < needed:
        raise InputError(f"{where} {count} bona fide visitor(s), and this false-alarm rate needs {needed}; add more")


def band_brightness(empty: list[SceneSample]) -> Array:
    """(frames, rows), over each row's usual level. A rolling shutter turns a lamp's flicker into moving bands."""
    grey = np.array([sample.grey for sample in empty], float) + 1
    ratios = np.sort(grey / np.median(grey, axis=0), axis=2)
    quarter = ratios.shape[2] // 4  # the middle half of each row, which a passer-by does not reach
    bands: Array = ratios[..., quarter:-quarter].mean(axis=2)
    return bands


def flicker(empty: list[SceneSample]) -> float:
    """The larger of the jumps between frames and the bands within them. The camera's own slow exposure is neither."""
    rows = band_brightness(empty)
    jumps, bands = np.diff(rows, axis=0) / math.sqrt(2), rows - rows.mean(axis=1, keepdims=True)
    return max(float(np.median(change.std(axis=0))) for change in (jumps, bands))


def set_thresholds(survey: Survey, bundle: Bundle, false_alarm_rate: float) -> tuple[SiteThresholds, list[Check]]:
    values, checks = {}, []
    for name, scores in zip(get_args(ThresholdName), zip(*survey.scores, strict=True), strict=True):
        (low, high), wanted = bundle.site_limits[name], threshold_for(scores, false_alarm_rate)
        values[name] = min(max(wanted, low), high)
        finding = (
            f"{values[name]:.3f}; {len(scores)} visitors ({survey.left_out} more left out) ask for {wanted:.3f} at "
            f"{100 * false_alarm_rate:g}% false alarms, and the bundle allows {low:g} to {high:g}"
        )
        remedy = (
            "false alarms will stay above that rate; improve the light, or train a bundle on this site's recordings"
        )
        checks.append(check(THRESHOLD_CHECKS[name], wanted <= high, finding, remedy))
    site = SiteThresholds(bundle_id=bundle.id, false_alarm_rate=false_alarm_rate, visitors=len(survey.scores), **values)
    return site, checks


def check_site(
    survey: Survey, bundle: Bundle, false_alarm_rate: float | None, old_thresholds: SiteThresholds | None, source: str
) -> Finding:
    if not survey.placements:
        raise InputError(f"{source}: no face was seen; run `facegate calibrate aim`, then stand on the floor mark")
    if false_alarm_rate:
        require_visitors(len(survey.scores), visitors_needed(false_alarm_rate), f"{source}: gave scores of")
    checks, scene, thresholds, depth = Placement.typical(survey.placements).checks(), None, None, None
    if len(survey.empty) >= MIN_EMPTY_FRAMES:
        scene, depth = typical_scene(survey.empty), flicker(survey.empty)
        finding = f"the light wavers by {depth:.1%}, limit {MAX_FLICKER:.1%}"
        remedy = "check mains_hz in the config; use flicker-free lamps, and no dimmer"
        checks.append(check("flicker", depth <= MAX_FLICKER, finding, remedy))
    else:
        checks.append(check("flicker", None, "the gate was never empty", "step out of the picture for five seconds"))
    if false_alarm_rate and all(each.passed is not False for each in checks):
        thresholds, threshold_checks = set_thresholds(survey, bundle, false_alarm_rate)
        checks += threshold_checks
    elif false_alarm_rate:
        checks.append(check("thresholds", None, "not set", "put the failed checks right first"))

    def plot(light: "Axes", people: "Axes") -> None:
        if scene:
            picture = light.imshow(
                100 * (band_brightness(survey.empty).T - 1), cmap="RdBu", vmin=-5, vmax=5, aspect="auto"
            )
            light.set(title="Flicker at the empty gate", xlabel="frame", ylabel="row of the picture", yticks=[])
            light.figure.colorbar(picture, label="brightness (%)")
        if thresholds:
            people.plot(*np.transpose(survey.scores), ".", label="visitors")
            people.axvline(thresholds.reflectance, color="C3", label="thresholds")
            people.axhline(thresholds.morph, color="C3")
            people.set(title="Visitors' scores", xlabel="reflectance", ylabel="live morph", xlim=(0, 1), ylim=(0, 1))
            people.legend()
        else:
            people.plot(*np.transpose([(100 * p.right, 100 * p.down) for p in survey.placements]), ".")
            people.set(title="Where the face was", xlabel="% from the middle", xlim=(-50, 50), ylim=(50, -50))
            people.grid()

    figures = {"flicker": depth, "visitors": len(survey.scores), "thresholds": thresholds and thresholds.model_dump()}
    site: dict[str, object] = {"scene": scene} if scene else {}
    # Thresholds took many visitors, so they outlast a new survey, unless they are for another bundle.
    if thresholds or (old_thresholds and old_thresholds.bundle_id != bundle.id):
        site["thresholds"] = thresholds
    return Finding(checks, figures, plot, site=site)
