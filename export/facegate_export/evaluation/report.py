"""The evaluation as one HTML page that loads nothing from elsewhere, and as lines for the terminal."""

import base64
import io
from collections.abc import Iterator

import numpy as np
from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure
from scipy.stats import norm

from facegate.decision.verdict import Outcome
from facegate_export.evaluation.summary import Row, Summary, is_covered, scores
from facegate_export.training.metrics import det_curve

TICKS = np.array([0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95])


def _plots(summary: Summary) -> str:
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    det, times = figure.subplots(1, 2)
    for name, (values, attack) in scores(summary.trials).items():
        if summary.auc[name] is not None:
            apcer, bpcer, _ = det_curve(values, attack)
            det.plot(
                *norm.ppf(np.clip([apcer, bpcer], 5e-4, 0.99)), label=name, linewidth=3 if name == "PAD score" else 1.3
            )
    for axis in (det.xaxis, det.yaxis):
        axis.set_ticks(norm.ppf(TICKS), [f"{100 * tick:g}" for tick in TICKS])
    det.set(title="DET curves, all species together", xlabel="APCER (%)", ylabel="BPCER (%)")
    det.grid(alpha=0.3)
    if det.lines:
        det.legend()
    verdicts = [trial.verdict for trial in summary.trials if not (is_covered(trial) or trial.too_short)]
    seconds = [[verdict.capture.seconds for verdict in verdicts if verdict.outcome == o] for o in Outcome]
    times.hist(seconds, 30, stacked=True, label=list(Outcome), color=["#2e8b57", "#c0392b", "#999999"])
    times.set(title="Time to a decision", xlabel="seconds", ylabel="presentations")
    times.legend()
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return base64.b64encode(picture.getvalue()).decode()


def _conditions(summary: Summary) -> Iterator[str]:
    """What a reader must know before the rates."""
    policy, required = summary.policy, {True: "required", False: "not required"}
    appearance = "on" if policy.appearance else "off (run `facegate models fetch`)"
    if policy.appearance and summary.rendered:
        appearance += f", but not for the {summary.rendered} rendered"
    yield (
        f"Policy: deadline {policy.deadline_s:g} s, pulse {required[policy.require_pulse]}, sign of life "
        f"{required[policy.require_sign_of_life]}, reflectance limit {policy.reflectance_threshold:g}, "
        f"appearance cue {appearance}."
    )
    if summary.too_short:
        yield (
            f"Too short: {summary.too_short} of {summary.presentations} ended before the deadline with no pass and no "
            "alarm, and are in no rate. The rates then favour quick decisions: record to the deadline."
        )
    if summary.without_depth:
        yield (
            f"No depth: {summary.without_depth} of {summary.presentations} cannot pass, whatever they show. "
            "They say nothing about the APCER: read their alarms."
        )


def html(summary: Summary) -> str:
    templates = Environment(loader=PackageLoader("facegate_export.evaluation", "."), autoescape=True)
    page = templates.get_template("report.html")
    return page.render(summary=summary, conditions=_conditions(summary), plots=_plots(summary))


def _line(name: str, row: Row) -> str:
    peer = f"   peer passed {row.peer_passed.count}" if row.peer_passed else ""
    short = f" too short {row.too_short:<4}" if row.too_short else ""
    counts = f"alarmed {row.alarmed.count:<4} undetermined {row.undetermined.count:<4}"
    return f"{name:<16} passed {row.passed!s:<36} {counts}{short}{peer}"


def lines(summary: Summary) -> Iterator[str]:
    yield f"{summary.presentations} presentations ({summary.data}) of {summary.people} people"
    yield from _conditions(summary)
    for kind, row in {"bona_fide": summary.bona_fide, **summary.species}.items():
        yield _line(kind, row)
    if summary.traits:
        yield "Bona fide presentations by trait:"
        yield from (_line(trait, row) for trait, row in summary.traits.items())
    if summary.covered:
        yield f"A covered face cannot pass, so the bona_fide row leaves out the {summary.covered} with one."
