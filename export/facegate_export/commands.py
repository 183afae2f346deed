"""`train`, `export`, `evaluate` and `models`. Each needs the [lab] extra, and imports it only when called."""

from collections.abc import Callable
from pathlib import Path

import click

from facegate.commands import PATH, bundle_option, head_option, photos_option, pulse_option
from facegate_export.morph.commands.paper import read_scans, width_option
from facegate_models.errors import InputError

EXPERIMENTS = ["planes", "colors", "intrinsic", "leave-one-out", "cross"]

data_argument = click.argument("data", nargs=-1, type=PATH)
seed_option = click.option("--seed", type=click.IntRange(0, 500), default=0)
epochs_option = click.option("--epochs", type=click.IntRange(1), default=12, help="For each 1D CNN.")


@click.command()
@data_argument
@click.option("-o", "--out", "run", type=PATH, required=True, metavar="RUN", help="Call again with it to resume.")
@click.option("--part", type=click.Choice(["mask", "appearance", "morph", "all"]),
              help="mask includes appearance. [default: what DATA is for, else all]")  # fmt: skip
@click.option("--size", type=click.FloatRange(0, 100),
              help="Of the simulated masks, and of the morph training. [default: 1; no masks with DATA]")  # fmt: skip
@width_option
@click.option("--live", type=PATH, metavar="DIR", help="Recordings or videos of more real people, to train on.")
@click.option(
    "--resnet", type=PATH, metavar="FILE", help="ResNet18 weights for the morph texture network to start from."
)
@photos_option
@head_option
@epochs_option
@seed_option
def train(
    data: tuple[Path, ...],
    run: Path,
    part: str | None,
    size: float | None,
    width: float | None,
    live: Path | None,
    resnet: Path | None,
    photos: Path | None,
    head: Path | None,
    epochs: int,
    seed: int,
) -> None:
    """Train on simulation, or on DATA.

    DATA is labelled recordings or CSV lists for the mask model, and a folder of people's scans for the morph networks.
    The exit status is 1 if a model ends near chance on the people held out.
    """
    from facegate_export.data.datasets import find_samples, live_samples
    from facegate_export.mask.training import portrait_samples, simulated_samples, train_mask
    from facegate_export.morph.generate.cohort import simulated_people
    from facegate_export.morph.generate.scanned import MIN_TO_SPLIT
    from facegate_export.morph.train.run import train_morph
    from facegate_export.training.probe import NoProbe, train_probe

    scans = [path for path in data if part == "morph" or _holds_only_scans(path)]
    recordings = find_samples([path for path in data if path not in scans])
    if scans and part in ("mask", "appearance"):
        raise InputError(f"{scans[0]}: holds scans, which train the morph networks; give --part morph, or leave it out")
    if len(scans) > 1:
        raise InputError(f"{scans[1]}: the morph networks take one folder of scans, with a subfolder for each person")
    part = part or ("all" if bool(recordings) == bool(scans) else "morph" if scans else "mask")
    simulator = (photos, head) if part == "morph" else (None, None)  # the mask model has a use for them
    scanned = read_scans(scans[0], MIN_TO_SPLIT, run, *simulator) if scans else None
    learnt = {}
    if part in ("mask", "all"):
        simulated = simulated_samples(float(not recordings) if size is None else size, seed, photos, head)
        real = [*(live_samples(live) if live else []), *portrait_samples(photos)]
        learnt["mask"] = train_mask(run, [*recordings, *simulated], real, seed=seed, epochs=epochs, say=click.echo)
    if part == "appearance" or recordings:
        try:
            train_probe(run, [*recordings, *(live_samples(live) if live else [])], seed=seed, say=click.echo)
        except NoProbe as error:
            if part == "appearance":
                raise InputError(f"no appearance probe was fitted: {error}") from error
            click.echo(f"No appearance probe was fitted: {error}")
    if part in ("morph", "all"):
        size, cache = size or 1.0, run / "cache"
        people = scanned.split() if scanned else simulated_people(cache, seed=seed, photos=photos, head=head, size=size)
        learnt["morph"] = train_morph(run, people, seed=seed, size=size, width=width, resnet=resnet, say=click.echo)
    if failed := [name for name, did in learnt.items() if not did]:
        raise click.ClickException(
            f"the {' and the '.join(failed)} training ended near chance on the people held out, so do not deploy "
            f"{run}; check the labels, add people, or train for longer"
        )
    click.echo(f"Trained. Next: facegate export {run} -o BUNDLE")


def _holds_only_scans(path: Path) -> bool:
    from facegate_export.data.datasets import find_samples
    from facegate_export.data.scans import scans_in

    def finds(search: Callable[[list[Path]], object]) -> bool:
        try:
            return bool(search([path]))
        except InputError:
            return False

    return path.is_dir() and not finds(find_samples) and finds(scans_in)


@click.command()
@click.argument("run", type=PATH, required=False)
@click.option("-o", "--out", type=PATH, required=True, metavar="BUNDLE", help="A new folder.")
@click.option("--base", type=PATH, metavar="DIR", help="Supplies the parts not given. [default: the shipped bundle]")
@click.option("--mask-cnn", type=(click.Choice(["xy", "xt", "yt"]), PATH), multiple=True, metavar="PLANE FILE",
              help="Your own 1D CNN for a plane: a weights-only checkpoint, or ONNX.")  # fmt: skip
@click.option("--mask-svm", type=PATH, metavar="FILE", help="Their SVM, as JSON or saved with skops.")
@click.option("--point-network", type=PATH, metavar="FILE", help="Your own or a public point network, likewise.")
@click.option("--point-svm", type=PATH, metavar="FILE", help="Its SVM.")
def export(
    run: Path | None,
    out: Path,
    base: Path | None,
    mask_cnn: tuple[tuple[str, Path], ...],
    mask_svm: Path | None,
    point_network: Path | None,
    point_svm: Path | None,
) -> None:
    """Write a bundle in ONNX and OpenVINO IR, checked against PyTorch."""
    from facegate_export.mask.exporting import export_mask
    from facegate_export.morph.train.exporting import export_morph
    from facegate_export.training.bundling import BundleWriter, EngineMismatch
    from facegate_models.bundle import DEFAULT_BUNDLE
    from facegate_models.face.siglip import PROBE_FILE

    if bool(mask_cnn) != bool(mask_svm) or bool(point_network) != bool(point_svm):
        raise InputError(
            "a network needs its SVM: give --mask-cnn with --mask-svm, and --point-network with --point-svm"
        )
    cnns = dict(mask_cnn)
    if run and not mask_svm and (run / "mask/svm.json").is_file():
        cnns, mask_svm = {path.stem: path for path in (run / "mask").glob("*.pt")}, run / "mask/svm.json"
    morph_run = run if run and (run / "morph").is_dir() else None
    probe = run / PROBE_FILE if run and (run / PROBE_FILE).is_file() else None
    if not (mask_svm or morph_run or point_network or probe):
        raise InputError(f"{run}: holds no trained model" if run else "name a training run, or your own networks")

    writer = BundleWriter(out, base or DEFAULT_BUNDLE)
    assert writer.base is not None
    mask, morph, trained_on = writer.base.mask, writer.base.morph, writer.base.trained_on
    try:
        if mask_svm:
            mask, trained_on = export_mask(writer, cnns, mask_svm)
        if morph_run or point_network:
            morph = export_morph(writer, morph_run, point_network, point_svm)
    except EngineMismatch as error:
        raise click.ClickException(f"no bundle was written: {error}") from error
    if probe:
        writer.add_probe(probe)
    writer.finish(mask, morph, trained_on)
    for name, errors in writer.errors.items():
        click.echo(f"{name}: " + ", ".join(f"{engine} within {error:.1e}" for engine, error in errors.items()))
    click.echo(f"Wrote {out}")


@click.command()
@data_argument
@click.option("-o", "--out", type=PATH, required=True, metavar="DIR", help="Gets the report, and a cache for resuming.")
@click.option("--simulated", type=click.IntRange(0, 1_000_000), default=0, help="Add this many unseen simulated ones.")
@pulse_option
@click.option("--peer", type=PATH, metavar="DIR", help="Also score the open peer, from its two ONNX files.")
@click.option("--experiment", type=click.Choice(EXPERIMENTS), help="Instead, run one of the mask paper's on DATA.")
@click.option("--test-on", type=PATH, multiple=True, metavar="DATA", help="The second data set of `cross`.")
@bundle_option
@photos_option
@head_option
@epochs_option
@seed_option
def evaluate(
    data: tuple[Path, ...],
    out: Path,
    simulated: int,
    require_pulse: bool,
    peer: Path | None,
    experiment: str | None,
    test_on: tuple[Path, ...],
    bundle: Path | None,
    photos: Path | None,
    head: Path | None,
    epochs: int,
    seed: int,
) -> None:
    """Measure error rates on DATA: labelled recordings or CSV lists."""
    import json

    from facegate.decision.policy import Policy
    from facegate_export.data.datasets import find_samples
    from facegate_export.evaluation import report
    from facegate_export.evaluation.summary import summarise
    from facegate_export.evaluation.trials import run_trials, unseen_samples
    from facegate_models.bundle import Bundle
    from facegate_models.weights import SIGLIP, find_fetched

    samples = [*find_samples(data), *unseen_samples(simulated, seed, photos, head)]
    if not samples:
        raise InputError("nothing to evaluate: name DATA, or give --simulated COUNT")
    if (experiment == "cross") != bool(test_on):
        raise InputError("--experiment cross and --test-on go together")
    if experiment:
        from facegate_export.mask.experiments import Protocol, table

        rows = Protocol(out / "cache", epochs, seed).run(experiment, samples, find_samples(test_on))
        (out / f"{experiment}.json").write_text(json.dumps(rows, indent=1), encoding="utf-8")
        click.echo(table(rows))
        return
    policy = Policy(require_pulse=require_pulse, appearance=find_fetched(SIGLIP) is not None)
    trials = run_trials(samples, Bundle.load(bundle), policy, peer, out / "cache")
    summary = summarise(trials, policy, with_peer=bool(peer))
    (out / "report.json").write_text(summary.model_dump_json(indent=1), encoding="utf-8")
    (out / "report.html").write_text(report.html(summary), encoding="utf-8")
    click.echo("\n".join([*report.lines(summary), f"Wrote {out / 'report.html'} and {out / 'report.json'}"]))


@click.group()
def models() -> None:
    """Get the large networks that facegate does not ship."""


@models.command()
@click.option("--from", "source", type=PATH, metavar="FOLDER",
              help="Holds model.safetensors, dlib's .dat or .dat.bz2, or both. No download.")  # fmt: skip
def fetch(source: Path | None) -> None:
    """Download SigLIP for the appearance cue and dlib's model for comparing faces, and convert them for both engines.

    They go to $FACEGATE_MODELS, or else ~/.cache/facegate/models, where every command finds them. No other command
    downloads a model.
    """
    from facegate_export.fetching.fetch import ParityFailed, fetch_all

    try:
        fetch_all(source, click.echo)
    except ParityFailed as error:
        raise click.ClickException(str(error)) from error
