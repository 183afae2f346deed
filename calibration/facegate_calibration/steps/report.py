"""The commissioning report: one HTML file with its plots inside, and no picture from the camera."""

import base64
import io
from pathlib import Path

from jinja2 import Environment, PackageLoader

from facegate.files import write_atomically
from facegate.site.corrections import Corrections
from facegate.site.profile import STEPS, Profile, StepName
from facegate_calibration.steps import MARKS, Finding

REPORT_NAME = "calibration.html"
PLOTS_FOLDER = "calibration"


def draw(finding: Finding) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.4), layout="constrained")
    panels = figure.subplots(1, 2)
    finding.plot(*panels)
    for panel in panels:
        panel.set_visible(panel.has_data())
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return picture.getvalue()


def write_report(path: Path, profile: Profile, plots: dict[StepName, bytes]) -> None:
    template = Environment(loader=PackageLoader(__package__), autoescape=True).get_template("report.html")
    page = template.render(
        profile=profile,
        steps=STEPS,
        marks=MARKS,
        corrected=profile.corrections != Corrections(),
        plots={step: base64.b64encode(plot).decode() for step, plot in plots.items()},
    )
    write_atomically(path, page.encode())


def update_report(state_dir: Path, profile: Profile, step: StepName, finding: Finding, copy: Path | None) -> Path:
    """Each step leaves its plot in the state folder, so that the report can show all of them."""
    write_atomically(state_dir / PLOTS_FOLDER / f"{step}.png", draw(finding))
    files = {name: state_dir / PLOTS_FOLDER / f"{name}.png" for name in profile.steps}
    plots = {name: file.read_bytes() for name, file in files.items() if file.is_file()}
    for path in filter(None, [state_dir / REPORT_NAME, copy]):
        write_report(path, profile, plots)
    return state_dir / REPORT_NAME
