"""`facegate morph`. Each command imports what it needs only when called."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from facegate.commands import PATH, bundle_option, engine_option, head_option, json_option, photos_option
from facegate_models.engine import EngineName
from facegate_models.errors import InputError

if TYPE_CHECKING:
    from facegate_export.morph.assess.evaluation import Row

out_option = click.option("-o", "--out", type=PATH, required=True, metavar="DIR", help="Gets the results.")
people_option = click.option("--people", type=click.IntRange(4, 2000), default=300, help="Unseen simulated people.")


@click.group()
def morph() -> None:
    """Make 3D morphs, measure their threat, and detect them."""


@morph.command()
@click.argument("scans", metavar="SCAN...", nargs=-1, required=True, type=PATH)
@bundle_option
@engine_option
@json_option
def score(scans: tuple[Path, ...], bundle: Path | None, engine: EngineName, as_json: bool) -> None:
    """Score PLY, OBJ or GLB scans, or folders of them: 0 is bona fide, 1 a morph."""
    from facegate.reference import read_reference
    from facegate_export.data.scans import scans_in
    from facegate_models.bundle import Bundle
    from facegate_models.cues import THRESHOLD
    from facegate_models.morph.scorer import MorphScorer

    loaded, faults = Bundle.load(bundle, engine), 0
    for path in scans_in(scans):
        try:
            reference = read_reference(path, loaded)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            faults += 1
            continue
        assert reference.face is not None and reference.score is not None
        evidence = "colour" if MorphScorer(loaded).sees_color(reference.face) else "shape"
        if as_json:
            fields = {"scan": str(path), "score": reference.score, "threshold": THRESHOLD, "evidence": evidence}
            click.echo(json.dumps(fields))
        else:
            finding = "not flagged" if reference.score < THRESHOLD else "morph suspected"
            basis = "by its colour" if evidence == "colour" else "by shape alone, which shows few morphs"
            click.echo(f"{path}: {reference.score:.2f}, {finding} ({basis})")
    if faults:
        raise SystemExit(2)


@morph.command()
@click.argument("scans", metavar="[A B]", nargs=-1, type=PATH)
@click.option("-o", "--out", type=PATH, required=True, help="A .ply, .obj or .glb file; with --pairs, a folder.")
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
    """Morph two scans, to train and test detectors. A preview picture is written beside the morph."""
    if len(scans) != (0 if pairs else 2) or not 0 <= alpha <= 1:
        raise click.UsageError("name two scans or give --pairs, and keep --alpha between 0 and 1")
    from tqdm import tqdm

    from facegate_export.morph.generate.making import LIST, Maker, pairs_from, preview_of

    maker = Maker(alpha, method, side_views)
    if pairs is None:
        click.echo(f"Wrote {out} ({maker.make(scans[0], scans[1], out):,} points) and {preview_of(out)}")
        return
    todo = pairs_from(pairs, count)
    faults = [str(fault) for fault in tqdm(maker.make_all(todo, out), total=len(todo), disable=None) if fault]
    click.echo(f"Wrote {len(todo) - len(faults)} of {len(todo)} morphs, listed in {out / LIST}")
    for fault in dict.fromkeys(faults):
        click.echo(f"Error: {fault}", err=True)
    if faults:
        raise SystemExit(2)


@morph.command()
@click.option("--bona-fide", type=PATH, multiple=True, required=True, metavar="PATH", help="A scan or a folder.")
@click.option("--morphs", type=PATH, multiple=True, required=True, metavar="PATH", help="Likewise.")
@out_option
def quality(bona_fide: tuple[Path, ...], morphs: tuple[Path, ...], out: Path) -> None:
    """Compare the eight quality features of bona fide scans and morphs."""
    import numpy as np
    from tqdm import tqdm

    from facegate.scans.reading import load_scan
    from facegate_export.data.scans import scans_in
    from facegate_export.data.tables import write_rows
    from facegate_export.morph.assess import quality as features

    paths = {"bona fide": scans_in(bona_fide), "morph": scans_in(morphs)}
    groups = {
        kind: [features.quality(load_scan(path)) for path in tqdm(each, kind, disable=None)]
        for kind, each in paths.items()
    }
    out.mkdir(parents=True, exist_ok=True)
    rows = [
        (str(path), kind, *one.values()) for kind in paths for path, one in zip(paths[kind], groups[kind], strict=True)
    ]
    write_rows(out / "quality.csv", ("scan", "kind", *features.FEATURES), rows)
    features.box_plots(groups, out / "quality.png")
    click.echo(" " * 12 + "".join(f"{kind:>18}" for kind in groups))
    for feature in features.FEATURES:
        values = [features.measured(scans, feature) for scans in groups.values()]
        cells = (f"{np.mean(each):.3f} ± {np.std(each):.3f}" if each else "-" for each in values)
        click.echo(f"{feature:<12}" + "".join(f"{cell:>18}" for cell in cells))
    click.echo(f"Wrote {out / 'quality.png'} and {out / 'quality.csv'}")


@morph.command()
@click.option("--scores", type=PATH, multiple=True, metavar="CSV", help="Columns: morph, subject, score [, matcher].")
@click.option("--distances", is_flag=True, help="In those files, a lower score is more alike.")
@click.option("--morphs", type=PATH, metavar="DIR", help="Instead, run matchers on what `make --pairs` wrote here...")
@click.option("--people", type=PATH, metavar="DIR", help="...and on the scans of these people.")
@click.option("--matcher", "names", multiple=True, default=["led3d", "pointnet++"], help="Or a 2D embedding in ONNX.")
@click.option(
    "--pixels", type=click.Choice(["0..255", "0..1", "-1..1"]), default="0..255", help="A 2D matcher's input."
)
@click.option(
    "--fmr", type=click.FloatRange(0, 1, min_open=True, max_open=True), default=0.001, help="False match rate."
)
@out_option
def vulnerability(
    scores: tuple[Path, ...],
    distances: bool,
    morphs: Path | None,
    people: Path | None,
    names: tuple[str, ...],
    pixels: str,
    fmr: float,
    out: Path,
) -> None:
    """Measure how often morphs pass matchers: MMPMR, FMMPMR and MAP."""
    if bool(scores) == bool(morphs) or bool(morphs) != bool(people) or (distances and morphs) or not 0 < fmr < 1:
        raise click.UsageError("give either --scores (with --distances if need be), or --morphs with --people")
    from facegate_export.data.tables import write_rows
    from facegate_export.morph.assess import vulnerability as threat

    out.mkdir(parents=True, exist_ok=True)
    if morphs and people:
        from facegate_export.morph.assess.matchers import load_matcher, matcher_scores

        rows = list(matcher_scores(morphs, people, {name: load_matcher(name, pixels) for name in names}))
        write_rows(out / "scores.csv", threat.COLUMNS, rows)
        scores = (out / "scores.csv",)
    matchers = threat.read_scores(list(scores), distances)
    threat.check(matchers, ", ".join(map(str, scores)))
    thresholds = {name: threat.threshold_at(each.impostors, fmr) for name, each in matchers.items()}
    results = {}
    for name, each in matchers.items():
        rates = {"mmpmr": threat.mmpmr(each, thresholds[name]), "fmmpmr": threat.fmmpmr(each, thresholds[name])}
        counts = {"morphs": len(each.morphs), "impostors": len(each.impostors)}
        results[name] = rates | counts | {"threshold": -thresholds[name] if distances else thresholds[name]}
        few = f", too few for an FMR of {fmr:.2%}" if len(each.impostors) * fmr < 1 else ""
        click.echo(
            f"{name}: MMPMR {rates['mmpmr']:.1%}, FMMPMR {rates['fmmpmr']:.1%} "
            f"({len(each.morphs)} morphs; {len(each.impostors)} impostor scores{few})"
        )
    potential = threat.attack_potential(matchers, thresholds)
    for probes, shares in enumerate(potential, 1):
        click.echo(
            f"MAP, {probes} probe(s), by 1 to {len(matchers)} matchers: " + ", ".join(f"{s:.1%}" for s in shares)
        )
    report = {"format": 1, "fmr": fmr, "matchers": results, "map": potential.tolist()}
    (out / "vulnerability.json").write_text(json.dumps(report, indent=1), encoding="utf-8")
    threat.scatter_plots(matchers, thresholds, out / "vulnerability.png")
    click.echo(f"Wrote {out / 'vulnerability.png'} and {out / 'vulnerability.json'}")


@morph.command()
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


@morph.command()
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
