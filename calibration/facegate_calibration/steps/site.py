"""The gate where it stands: its light and mounting, thresholds from its own visitors, and a real presentation."""

import math
import sys
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import numpy as np
from tqdm import tqdm

from facegate.decision.verdict import Outcome, Verdict
from facegate.gate import Gate, Policy
from facegate.recording import LABEL_FILE, read_label
from facegate.sensors.sources import recorded_frames
from facegate.site.drift import SceneSample, typical_scene
from facegate.site.profile import Check, Profile, SiteThresholds, ThresholdName
from facegate_calibration.steps import CalibrationStep, Finding, check
from facegate_calibration.steps.feed import StepFeed
from facegate_calibration.steps.placement import FLAW_ADVICE, Placement, without_face
from facegate_calibration.steps.presentation import check_presentation, policy_to_meet, present
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.quality import Flaw
from facegate_models.frame import Array, Frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PATIENCE_S, PATIENCE_A_VISITOR_S = 120, 300
SHOW_THE_SITE = "Stand on the floor mark, {mark} from the camera, and look at the screen. Step away when asked."
CHECKS_ABOVE_FIRST = "pass the checks above first"
EMPTY_FRAMES, MIN_EMPTY_FRAMES = 90, 20
FACE_FRAMES = 90
LEAVING_FRAMES = 60  # someone who has turned away shows no face, but is still in the picture
KEPT_FACE_FRAMES = 5000
MAX_FLICKER = 0.015  # of the brightness; a pulse is about 0.002
TELLING_GREY = (10, 250)  # a black or a clipped picture cannot waver
# Visitors whom the reflectance model stopped must count, or the threshold would be set on the easy ones alone.
REFLECTANCE_ONLY = {"artificial_reflectance", "no_sign_of_life"}
THRESHOLD_CHECKS = {"reflectance": "reflectance threshold", "morph": "live morph threshold"}
WITHOUT_PULSE = Policy(require_pulse=False, appearance=False)  # visitors are known to be people, and set neither limit


@dataclass(frozen=True)
class Site(CalibrationStep):
    name = "site"
    bundle: Bundle
    false_alarm_rate: float | None = None
    visitors: Path | None = None
    """A folder of recordings to take them from, in place of live ones."""

    def measure(self, feed: StepFeed) -> Finding:
        survey, rate = Survey(), self.false_alarm_rate
        needed = visitors_needed(rate) if rate else 0
        if self.visitors:
            score_visitors(survey, self.visitors, self.bundle, needed)
            needed = 0
        patience_s, rotation = PATIENCE_S + PATIENCE_A_VISITOR_S * needed, feed.config.camera.rotation * feed.live
        with feed.frames(patience_s, SHOW_THE_SITE, lambda kiosk: kiosk.visit(needed)) as frames:
            watch_site(survey, frames, self.bundle, feed.live, needed, rotation, feed.meter_on)
        profile = feed.profile or Profile(serial=feed.source)
        finding = check_site(survey, self.bundle, rate, profile.thresholds, feed.source, feed.nearest_m)
        policy = policy_to_meet(feed, self.bundle, profile.model_copy(update=finding.site))
        verdict = present(feed, self.bundle, policy)
        figures = {**finding.figures, "presentation": verdict and verdict.model_dump(mode="json")}
        shown = check_presentation(verdict, policy)
        if any(each.passed is False for each in finding.checks):  # they name the cause better than a verdict does
            shown = [check(each.name, each.passed, each.finding, CHECKS_ABOVE_FIRST) for each in shown]
        return replace(finding, checks=[*finding.checks, *shown], figures=figures)


@dataclass
class Survey:
    empty: list[SceneSample] = field(default_factory=list)
    """The end of the longest unbroken stretch with no face, or of the last of several long ones."""
    placements: deque[Placement] = field(default_factory=lambda: deque(maxlen=KEPT_FACE_FRAMES))
    scores: list[tuple[float, float]] = field(default_factory=list)
    """Reflectance and live morph, one pair a visitor."""
    left_out: int = 0
    last_frame: Frame | None = None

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
    survey: Survey,
    frames: Iterable[Frame],
    bundle: Bundle,
    live: bool,
    visitors: int,
    rotation: int = 0,
    meter_on: Callable[[int | None, TrackedFrame | None], None] = lambda *_: None,
) -> None:
    """From a camera, until it has seen that many visitors, a face, and then the empty gate."""
    gate = Gate(bundle, WITHOUT_PULSE)
    stretch: deque[SceneSample] = deque(maxlen=EMPTY_FRAMES)
    empty_for, shown = 0, ""
    with tqdm(frames, unit=" frames", disable=None, leave=False) as progress:
        for frame in progress:
            step, survey.last_frame = gate.step(frame), frame
            meter_on(step.track, step.tracked)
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
                continue
            if live and prompt != shown:
                tqdm.write(f"  {(shown := prompt)}", file=sys.stderr)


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
        remedy = "ask for a higher rate, improve the light, or train a bundle on this site's recordings"
        checks.append(check(THRESHOLD_CHECKS[name], wanted <= high, finding, remedy))
    site = SiteThresholds(bundle_id=bundle.id, false_alarm_rate=false_alarm_rate, visitors=len(survey.scores), **values)
    return site, checks


def check_site(
    survey: Survey,
    bundle: Bundle,
    false_alarm_rate: float | None,
    old_thresholds: SiteThresholds | None,
    source: str,
    nearest_m: float | None = None,
) -> Finding:
    if not survey.placements:
        if survey.last_frame is None:
            raise InputError(f"{source}: gave no frames")
        unseen = without_face(survey.last_frame, nearest_m).check
        raise InputError(f"{source}: {unseen.finding}; {unseen.remedy}")
    if false_alarm_rate:
        require_visitors(len(survey.scores), visitors_needed(false_alarm_rate), f"{source}: gave scores of")
    checks, thresholds, depth = Placement.typical(survey.placements).checks(nearest_m), None, None
    scene = typical_scene(survey.empty) if len(survey.empty) >= MIN_EMPTY_FRAMES else None
    if scene is None:
        checks.append(check("flicker", None, "the gate was never empty", "step out of the picture for five seconds"))
    elif not TELLING_GREY[0] <= np.median(scene.grey) <= TELLING_GREY[1]:
        remedy = "light the space behind the mark, and keep windows and lamps out of the picture"
        checks.append(check("flicker", None, "the empty gate is all but black or white", remedy))
    else:
        depth = flicker(survey.empty)
        finding = f"the light wavers by {depth:.1%}, limit {MAX_FLICKER:.1%}"
        checks.append(check("flicker", depth <= MAX_FLICKER, finding, FLAW_ADVICE[Flaw.FLICKER].text))
    if false_alarm_rate and all(each.passed for each in checks):
        thresholds, threshold_checks = set_thresholds(survey, bundle, false_alarm_rate)
        checks += threshold_checks
    elif false_alarm_rate:
        checks.append(check("thresholds", None, "not set", CHECKS_ABOVE_FIRST))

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
