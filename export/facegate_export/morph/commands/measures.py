"""The commands that measure the quality of morphs, and their threat to matchers."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from facegate.commands import PATH, out_option
from facegate_export.morph.commands.matcher import pixels_option

if TYPE_CHECKING:
    from facegate_models.face.embedding import PixelRange


@click.command()
@click.option("--bona-fide", type=PATH, multiple=True, required=True, metavar="PATH", help="A scan or a folder.")
@click.option("--morphs", type=PATH, multiple=True, required=True, metavar="PATH", help="Likewise.")
@out_option
def quality(bona_fide: tuple[Path, ...], morphs: tuple[Path, ...], out: Path) -> None:
    """Compare the eight quality features of bona fide scans and morphs."""
    import numpy as np
    from tqdm import tqdm

    from facegate_export.data.scans import read_scan, scans_in
    from facegate_export.data.tables import write_rows
    from facegate_export.morph.assess import quality as features

    paths = {"bona fide": scans_in(bona_fide), "morph": scans_in(morphs)}
    groups = {
        kind: [features.quality(read_scan(path)) for path in tqdm(each, kind, disable=None)]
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


@click.command()
@click.option("--scores", type=PATH, multiple=True, metavar="CSV", help="Columns: morph, subject, score [, matcher].")
@click.option("--distances", is_flag=True, help="In those files, a lower score is more alike.")
@click.option("--morphs", type=PATH, metavar="DIR", help="Instead, run matchers on what `make --pairs` wrote here...")
@click.option("--people", type=PATH, metavar="DIR", help="...and on the scans of these people.")
@click.option("--matcher", "names", multiple=True, default=["led3d", "pointnet++"], help="Or a 2D embedding in ONNX.")
@pixels_option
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
    pixels: "PixelRange",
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
