"""From trials to the figures of ISO/IEC 30107-3."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, ConfigDict

from facegate.decision.policy import CUES, Policy
from facegate.decision.verdict import BundleInfo, Outcome
from facegate.simulator import COVERINGS
from facegate_export.evaluation.trials import Trial
from facegate_export.training.metrics import Rate, auc
from facegate_models.frame import Array


class Row(BaseModel):
    """Of an attack species, `passed` is the APCER. Of bona fide people, `alarmed` is the BPCER."""

    passed: Rate
    not_passed: Rate
    alarmed: Rate
    undetermined: Rate
    """The non-response rate."""
    peer_passed: Rate | None
    passed_without: dict[str, Rate]
    """By cue: what would have passed had that cue been left out."""
    reasons: dict[str, int]
    too_short: int
    """Recordings that ended undecided before the deadline. They are in none of the rates."""


class StatedPolicy(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    deadline_s: float
    require_pulse: bool
    require_sign_of_life: bool
    reflectance_threshold: float
    appearance: bool
    """False if its model had not been fetched."""


class Summary(BaseModel):
    format: int = 1
    bundle: BundleInfo
    policy: StatedPolicy
    data: str
    people: int
    presentations: int
    too_short: int
    without_depth: int
    """These cannot pass, whatever they show."""
    rendered: int
    """The appearance cue does not judge these."""
    bona_fide: Row
    """Without those who are `covered`."""
    covered: int
    """Bona fide presentations with a covered face. They cannot pass, so they count only in their coverings' rows."""
    species: dict[str, Row]
    worst_apcer: float | None
    groups: dict[str, Row]
    """Bona fide presentations, by the labels' group."""
    traits: dict[str, Row]
    """Bona fide presentations, by each of the labels' traits."""
    attacks_by_group: dict[str, Row]
    seconds_to_pass: dict[str, float]
    seconds_to_decision: dict[str, float]
    auc: dict[str, float | None]
    trials: list[Trial]


def _row(recordings: Sequence[Trial], with_peer: bool) -> Row:
    trials = [trial for trial in recordings if not trial.too_short]

    def rate(*outcomes: Outcome) -> Rate:
        return Rate.of([trial.verdict.outcome in outcomes for trial in trials])

    return Row(
        passed=rate(Outcome.BONA_FIDE),
        not_passed=rate(Outcome.ATTACK, Outcome.UNDETERMINED),
        alarmed=rate(Outcome.ATTACK),
        undetermined=rate(Outcome.UNDETERMINED),
        peer_passed=Rate.of([trial.peer is not None and trial.peer < 0.5 for trial in trials]) if with_peer else None,
        passed_without={cue.name: Rate.of([cue.name in trial.passes_without for trial in trials]) for cue in CUES},
        reasons=dict(Counter(str(reason) for trial in trials for reason in trial.verdict.reasons).most_common()),
        too_short=len(recordings) - len(trials),
    )


def is_covered(trial: Trial) -> bool:
    return not trial.label.is_attack and any(trait in COVERINGS for trait in trial.label.traits)


def _trait_rows(trials: Sequence[Trial], with_peer: bool) -> dict[str, Row]:
    """A veiled child counts under `veil` alone, or children would seem to fail."""
    having: dict[str, list[Trial]] = {}
    for trial in trials:
        for trait in set(trial.label.traits):
            if not trial.label.is_attack and (trait in COVERINGS or not is_covered(trial)):
                having.setdefault(trait, []).append(trial)
    return {trait: _row(having[trait], with_peer) for trait in sorted(having, key=lambda t: (t in COVERINGS, t))}


def scores(trials: Sequence[Trial]) -> dict[str, tuple[Array, Array]]:
    """For the PAD score, each cue and the peer: the scores that were measured, and which are of attacks."""
    trials = [trial for trial in trials if not is_covered(trial)]
    columns = {"PAD score": [trial.verdict.pad.score for trial in trials]}
    columns |= {cue.name: [getattr(trial.verdict.pad.cues, cue.name) for trial in trials] for cue in CUES}
    columns["peer"] = [trial.peer for trial in trials]
    attack = np.array([trial.label.is_attack for trial in trials])
    values = {name: np.array(column, float) for name, column in columns.items()}
    return {name: (v[np.isfinite(v)], attack[np.isfinite(v)]) for name, v in values.items() if np.isfinite(v).any()}


def _times(trials: Sequence[Trial]) -> dict[str, float]:
    seconds = [trial.verdict.capture.seconds for trial in trials if not trial.too_short]
    points = {"median": 50, "90th percentile": 90, "longest": 100}
    return {name: float(np.percentile(seconds, point)) for name, point in points.items() if seconds}


def summarise(trials: list[Trial], policy: Policy, *, with_peer: bool) -> Summary:
    def rows(chosen: list[Trial], field: str) -> dict[str, Row]:
        names = sorted({getattr(trial.label, field) for trial in chosen} - {None})
        return {name: _row([t for t in chosen if getattr(t.label, field) == name], with_peer) for name in names}

    attacks = [trial for trial in trials if trial.label.is_attack]
    people = [trial for trial in trials if not trial.label.is_attack and not is_covered(trial)]
    species, simulated = rows(attacks, "kind"), sum(trial.label.simulated for trial in trials)
    mixed = f"{simulated} simulated and {len(trials) - simulated} real"
    return Summary(
        bundle=trials[0].verdict.bundle,
        policy=StatedPolicy.model_validate(policy),
        data={0: "real", len(trials): "simulated"}.get(simulated, mixed),
        people=len({trial.label.person for trial in trials}),
        presentations=len(trials),
        too_short=sum(trial.too_short for trial in trials),
        without_depth=sum(not trial.has_depth for trial in trials),
        rendered=sum(trial.rendered for trial in trials),
        bona_fide=_row(people, with_peer),
        covered=sum(map(is_covered, trials)),
        species=species,
        worst_apcer=max((row.passed.rate for row in species.values() if row.passed.rate is not None), default=None),
        groups=rows(people, "group"),
        traits=_trait_rows(trials, with_peer),
        attacks_by_group=rows(attacks, "group"),
        seconds_to_pass=_times([trial for trial in people if trial.verdict.outcome == Outcome.BONA_FIDE]),
        seconds_to_decision=_times([*people, *attacks]),
        auc={name: auc(*measured) for name, measured in scores(trials).items()},
        trials=trials,
    )
