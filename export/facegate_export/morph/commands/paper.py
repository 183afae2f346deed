"""The commands that measure detectors: a bundle's, and the morph paper's."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from facegate.commands import PATH, bundle_option, head_option, out_option, photos_option
from facegate_models.errors import InputError

if TYPE_CHECKING:
    from facegate_export.morph.assess.evaluation import Row
    from facegate_export.morph.generate.scanned import ScannedPeople

scans_argument = click.argument("scans", type=PATH, required=False)
people_option = click.option("--people", type=click.IntRange(4, 2000), default=300, help="The most people to test on.")
width_option = click.option(
    "--width",
    type=click.FloatRange(1 / 8, 1),
    help="Of the point networks. [default: 1, as published, on scans; narrow on simulated people]",
)


def read_scans(folder: Path, at_least: int, out: Path, photos: Path | None, head: Path | None) -> "ScannedPeople":
    from facegate_export.morph.generate.scanned import scanned_people

    if photos or head:
        raise InputError(f"--photos and --head make simulated people, but {folder} gives real ones; drop one or other")
    return scanned_people(folder, at_least, out / "cache", partial(click.echo, err=True))


@click.command()
@scans_argument
@out_option
@people_option
@click.option("--everyone", is_flag=True, help="Test on all of SCANS, although the bundle was trained on real scans.")
@bundle_option
@photos_option
@head_option
def evaluate(
    scans: Path | None,
    out: Path,
    people: int,
    everyone: bool,
    bundle: Path | None,
    photos: Path | None,
    head: Path | None,
) -> None:
    """Measure a bundle's morph scores on SCANS, a folder of people's scans, or else on simulated people."""
    from facegate_export.morph.assess.evaluation import evaluate_bundle
    from facegate_export.morph.assess.trials import real_trials, simulated_trials
    from facegate_export.morph.generate.scanned import MIN_PEOPLE, MIN_TO_SPLIT
    from facegate_export.training.bundling import REAL_SCANS
    from facegate_models.bundle import Bundle
    from facegate_models.morph.scorer import MorphScorer

    loaded, scanned = Bundle.load(bundle), None
    lines = [f"Bundle {loaded.id}, trained on {loaded.trained_on}."]
    if scans:
        held_out = REAL_SCANS in loaded.trained_on and not everyone
        scanned = read_scans(scans, MIN_TO_SPLIT if held_out else MIN_PEOPLE, out, photos, head)
        tested = scanned.split().test if held_out else scanned.people
        trials = real_trials(tested[:people], scanned.key, out / "cache")
        if held_out:
            lines.append("Only the people whom training holds out are tested. For another folder, give --everyone.")
    else:
        trials = simulated_trials(people, photos, head, out / "cache")
    lines.append(f"Tested on {trials.summary}.")
    _report(lines, scanned, evaluate_bundle(MorphScorer(loaded), trials), out / "evaluation.md")


@click.command()
@scans_argument
@out_option
@click.option("--size", type=click.FloatRange(0.001, 100), default=1.0, help="Of the training.")
@width_option
@click.option(
    "--backbone", type=PATH, multiple=True, metavar="FILE", help="Also fit an SVM to your ONNX network or checkpoint."
)
@people_option
@photos_option
@head_option
def study(
    scans: Path | None,
    out: Path,
    size: float,
    width: float | None,
    backbone: tuple[Path, ...],
    people: int,
    photos: Path | None,
    head: Path | None,
) -> None:
    """Train, export and compare PointNet, PointNet++ and SimpleView; train the 3D matchers.

    SCANS is a folder of people's scans. Without it, the people are simulated.
    """
    from facegate_export.morph.assess.matchers import OWN_MATCHERS
    from facegate_export.morph.assess.study import DETECTORS, Study
    from facegate_export.morph.assess.trials import real_trials, simulated_trials
    from facegate_export.morph.generate.cohort import simulated_people
    from facegate_export.morph.generate.scanned import MIN_TO_SPLIT
    from facegate_export.morph.train.backbones import Pretraining
    from facegate_export.morph.train.checkpoints import open_backbone
    from facegate_export.morph.train.run import FOLDER

    if len({path.stem for path in backbone}) < len(backbone):
        raise InputError("two --backbone files have the same name, and so would their results; rename one")
    own, cache, scanned = [open_backbone(path) for path in backbone], out / "cache", None
    if scans:
        scanned = read_scans(scans, MIN_TO_SPLIT, out, photos, head)
        subjects = scanned.split()
        trials = real_trials(subjects.test[:people], scanned.key, cache)
    else:
        subjects = simulated_people(cache, seed=0, photos=photos, head=head, size=size)
        trials = simulated_trials(people, photos, head, cache)
    work = Study(out / FOLDER, Pretraining(subjects, cache, 0, size, width), trials)
    for name in OWN_MATCHERS:
        click.echo(f"Wrote {work.matcher(name)}")
    rows = [*map(work.detector, DETECTORS), *map(work.own_backbone, own)]
    _report([f"Trained on {subjects}.", f"Tested on {trials.summary}."], scanned, [rows], out / "study.md")


def _report(lines: list[str], scanned: "ScannedPeople | None", tables: "list[list[Row]]", path: Path) -> None:
    from facegate_export.morph.assess.evaluation import markdown

    heading = [f"Real scans, from {scanned.folder}." if scanned else "Simulated people.", *lines]
    heading.append("Error rates in percent: D-EER / BPCER at APCER 5% / BPCER at APCER 10%.\n")
    parts = ["\n".join(heading), *map(markdown, tables)]
    if scanned and scanned.left_out:
        parts.append("Left out:\n" + "".join(f"- {cause}\n" for cause in scanned.left_out))
    path.write_text(text := "\n".join(parts), encoding="utf-8", errors="replace")
    click.echo(f"{text}\nWrote {path}")
