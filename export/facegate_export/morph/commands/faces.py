"""The commands that score and make morphs. They run on the base install."""

import json
from pathlib import Path

import click

from facegate.commands import PATH, bundle_option, engine_option, json_option
from facegate_models.engine import EngineName
from facegate_models.errors import InputError


@click.command()
@click.argument("scans", metavar="SCAN_OR_PORTRAIT...", nargs=-1, required=True, type=PATH)
@bundle_option
@engine_option
@json_option
def score(scans: tuple[Path, ...], bundle: Path | None, engine: EngineName, as_json: bool) -> None:
    """Score scans, portraits, or folders of either: 0 is bona fide, 1 a morph."""
    from facegate.reference import check_scorable
    from facegate.scans.portraits import PORTRAIT_KINDS
    from facegate_export.data.faces import read_face
    from facegate_export.data.scans import scans_in
    from facegate_models.bundle import Bundle
    from facegate_models.cues import THRESHOLD
    from facegate_models.face.portrait import Portrait
    from facegate_models.morph.face import Face3D
    from facegate_models.morph.scorer import MorphScorer

    loaded = Bundle.load(bundle, engine)
    scorer, faults = MorphScorer(loaded), 0
    for path in scans_in(scans, PORTRAIT_KINDS):
        try:
            found = read_face(path, loaded.face)
            check_scorable(face := Face3D.of(found) if isinstance(found, Portrait) else found, str(path), scorer)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            faults += 1
            continue
        single, evidence = scorer.single(face), "colour" if scorer.sees_color(face) else "shape"
        if as_json:
            fields = {"scan": str(path), "score": single, "threshold": THRESHOLD, "evidence": evidence}
            click.echo(json.dumps(fields))
        else:
            finding = "not flagged" if single < THRESHOLD else "morph suspected"
            basis = "by its colour" if evidence == "colour" else "by shape alone, which shows few morphs"
            click.echo(f"{path}: {single:.2f}, {finding} ({basis})")
    if faults:
        raise SystemExit(2)


@click.command()
@click.argument("scans", metavar="[A B]", nargs=-1, type=PATH)
@click.option(
    "-o", "--out", type=PATH, required=True, help="A .ply, .obj, .glb, .jpg or .png file; with --pairs, a folder."
)
@click.option("--pairs", type=PATH, metavar="CSV|DIR", help="A list (first, second), or a folder of people to pair.")
@click.option("--count", type=click.IntRange(1), help="With --pairs, stop after this many.")
@click.option("--alpha", type=click.FloatRange(0, 1), default=0.5, help="The share of the first face.")
@click.option("--method", type=click.Choice(["keypoints", "flow"]), default="keypoints", help="The paper's, or ours.")
@click.option("--side-views", is_flag=True, help="Also fill the gaps that yaw and pitch reveal.")
def make(
    scans: tuple[Path, ...],
    out: Path,
    pairs: Path | None,
    count: int | None,
    alpha: float,
    method: str,
    side_views: bool,
) -> None:
    """Morph two scans or two portraits, to train and test detectors. A scan gets a preview picture beside it."""
    if len(scans) != (0 if pairs else 2) or not 0 <= alpha <= 1:
        raise click.UsageError("name two scans or portraits, or give --pairs, and keep --alpha between 0 and 1")
    from tqdm import tqdm

    from facegate_export.morph.generate.making import LIST, Maker, pairs_from

    maker = Maker(alpha, method, side_views)
    if pairs is None:
        click.echo(f"Wrote {maker.make(scans[0], scans[1], out)}")
        return
    todo = pairs_from(pairs, count)
    faults = [str(fault) for fault in tqdm(maker.make_all(todo, out), total=len(todo), disable=None) if fault]
    click.echo(f"Wrote {len(todo) - len(faults)} of {len(todo)} morphs, listed in {out / LIST}")
    for fault in dict.fromkeys(faults):
        click.echo(f"Error: {fault}", err=True)
    if faults:
        raise SystemExit(2)
