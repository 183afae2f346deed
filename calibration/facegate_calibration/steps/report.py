"""The commissioning report: one HTML file with its plots inside, and no picture from the camera."""

import base64
import io
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from facegate.files import write_atomically
from facegate.site.corrections import Corrections
from facegate.site.profile import Profile
from facegate_calibration.steps import AnyStepName, Finding
from facegate_calibration.steps.logbook import FOLDER, Standing, overall, summary

REPORT_NAME = "calibration.html"


def draw(finding: Finding) -> bytes | None:
    if finding.plot is None:
        return None
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.4), layout="constrained")
    panels = figure.subplots(1, 2)
    finding.plot(*panels)
    for panel in panels:
        panel.set_visible(panel.has_data())
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return picture.getvalue()


def keep_plot(state_dir: Path, step: AnyStepName, plot: bytes | None) -> None:
    """Each step leaves its plot in the state folder, so that the report can show all of them."""
    path = state_dir / FOLDER / f"{step}.png"
    if plot:
        write_atomically(path, plot)
    else:
        path.unlink(missing_ok=True)


def kept_plots(state_dir: Path) -> dict[str, bytes]:
    return {path.stem: path.read_bytes() for path in (state_dir / FOLDER).glob("*.png")}


def write_report(
    path: Path, subject: str, standings: list[Standing], plots: dict[str, bytes], applied: Profile | None
) -> None:
    """`applied` is what the gate uses with this camera. None leaves that out, for a run that concerns no gate."""
    templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    page = templates.get_template("report.html").render(
        subject=subject,
        written=datetime.now(UTC),
        verdict=overall(standings),
        summary=summary(standings),
        standings=standings,
        profile=applied,
        corrected=applied and applied.corrections != Corrections(),
        plots={step: base64.b64encode(plot).decode() for step, plot in plots.items()},
    )
    write_atomically(path, page.encode())
