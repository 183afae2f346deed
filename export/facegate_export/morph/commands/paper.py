"""The commands that measure detectors: a bundle's, and the morph paper's."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from facegate.commands import PATH, bundle_option, head_option, out_option, photos_option

if TYPE_CHECKING:
    from facegate_export.morph.assess.evaluation import Row

people_option = click.option("--people", type=click.IntRange(4, 2000), default=300, help="Unseen simulated people.")


@click.command()
@out_option
@people_option
@bundle_option
@photos_option
@head_option
def evaluate(out: Path, people: int, bundle: Path | None, photos: Path | None, head: Path | None) -> None:
    """Measure a bundle's morph scores on unseen simulated people."""
    from facegate_export.morph.assess.evaluation import evaluate_bundle, trials
    from facegate_models.bundle import Bundle
    from facegate_models.morph.scorer import MorphScorer

    scorer = MorphScorer(Bundle.load(bundle))
    _report(evaluate_bundle(scorer, trials(people, photos, head, out)), out / "evaluation.md")


@click.command()
@out_option
@click.option("--size", type=click.FloatRange(0.001, 100), default=1.0, help="Of the training.")
@click.option("--backbone", type=PATH, multiple=True, metavar="ONNX", help="Also fit an SVM to your point network.")
@people_option
@photos_option
@head_option
def study(
    out: Path, size: float, backbone: tuple[Path, ...], people: int, photos: Path | None, head: Path | None
) -> None:
    """Train, export and compare PointNet, PointNet++ and SimpleView; train the 3D matchers."""
    from facegate_export.morph.assess.evaluation import trials
    from facegate_export.morph.assess.matchers import OWN_MATCHERS
    from facegate_export.morph.assess.study import DETECTORS, Study
    from facegate_export.morph.networks import OnnxBackbone
    from facegate_export.morph.train.run import FOLDER, people_of

    own = [OnnxBackbone(path) for path in backbone]
    training = people_of(out / FOLDER, seed=0, photos=photos, head=head, size=size)
    work = Study(out / FOLDER, training, trials(people, photos, head, out), 0, size)
    for name in OWN_MATCHERS:
        click.echo(f"Wrote {work.matcher(name)}")
    _report([[*map(work.detector, DETECTORS), *map(work.own_backbone, own)]], out / "study.md")


def _report(tables: "list[list[Row]]", path: Path) -> None:
    from facegate_export.morph.assess.evaluation import markdown

    heading = "Simulated people. Error rates in percent: D-EER / BPCER at APCER 5% / BPCER at APCER 10%.\n"
    text = "\n".join([heading, *map(markdown, tables)])
    path.write_text(text, encoding="utf-8")
    click.echo(f"{text}\nWrote {path}")
