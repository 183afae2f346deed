"""Commands that judge and write recordings."""

from pathlib import Path

import click
from click.core import ParameterSource

from facegate.commands import (
    PATH,
    bundle_option,
    config_option,
    engine_option,
    head_option,
    json_option,
    photos_option,
    pulse_option,
    reference_option,
    source_option,
    state_dir_option,
    threads_option,
)
from facegate.simulator import KINDS, RHYTHMIC, TRAITS
from facegate_models.engine import EngineName


@click.command()
@click.argument("recordings", metavar="RECORDING...", nargs=-1, required=True, type=PATH)
@reference_option
@click.option("--matcher", type=PATH, metavar="FILE", help="From `facegate morph calibrate`, in place of dlib's model.")
@click.option("--config", type=PATH, metavar="FILE", help="Judge as that gate does: by its settings and its profile.")
@click.option("--lane", metavar="NAME", help="With --config, by that lane's policy.")
@pulse_option
@bundle_option
@engine_option
@threads_option
@json_option
def score(
    recordings: tuple[Path, ...],
    reference: Path | None,
    matcher: Path | None,
    config: Path | None,
    lane: str | None,
    require_pulse: bool,
    bundle: Path | None,
    engine: EngineName,
    threads: int,
    as_json: bool,
) -> None:
    """Judge recordings: folders, videos or RealSense files."""
    import itertools
    import uuid
    from dataclasses import replace

    from facegate.config import Config, load_config
    from facegate.decision.setup import GateSetup
    from facegate.decision.verdict import Decision
    from facegate.reference import read_reference
    from facegate.scoring import Scorer
    from facegate.site.profile import load_profile
    from facegate_models.errors import InputError
    from facegate_models.face.siglip import NOT_FETCHED
    from facegate_models.weights import SIGLIP, find_fetched

    def given(**options: object) -> dict[str, object]:
        source = click.get_current_context().get_parameter_source
        return {name: value for name, value in options.items() if source(name) != ParameterSource.DEFAULT}

    settings = load_config(config) if config else Config()
    gate = settings.gate.model_copy(update=given(matcher=matcher, require_pulse=require_pulse))
    chosen = settings.models.model_copy(update=given(bundle=bundle, engine=engine, threads=threads))
    settings = settings.model_copy(update={"gate": gate, "models": chosen})
    models = settings.load_bundle()
    if reference or gate.matcher:
        _ = models.matcher  # a damaged one is bad input, and not a fault in each verdict
    scan = read_reference(reference, models) if reference else None
    epoch, sequence, refused = uuid.uuid4().hex, itertools.count(1), False
    setup = GateSetup(settings, models, load_profile(settings.state_dir) if config else None)
    if setup.objection:
        click.echo(f"Warning: {setup.objection}", err=True)
    warned = not gate.appearance
    policy = replace(setup.policy(lane), appearance=gate.appearance and find_fetched(SIGLIP) is not None)
    for path, scored in zip(recordings, Scorer(settings, policy, scan, models).score_all(recordings), strict=True):
        if isinstance(scored, InputError):
            click.echo(f"Error: {scored}", err=True)
            refused = True
            continue
        if not (scored.rendered or policy.appearance or warned):
            click.echo(f"Warning: {NOT_FETCHED}", err=True)
            warned = True
        for verdict in scored.verdicts:
            decision = Decision.issue(
                verdict,
                device="score",
                epoch=epoch,
                sequence=next(sequence),
                source="recording",
                made_by=setup.provenance(),
            )
            click.echo(decision.model_dump_json() if as_json else f"{path}: {verdict.summary()}")
    if refused:
        raise SystemExit(2)


@click.command()
@click.option("-o", "--out", type=PATH, required=True, metavar="DIR", help="Gets one recording folder for each.")
@click.option("--kind", "kinds", type=click.Choice(list(KINDS)), multiple=True, help="Repeatable. [default: all]")
@click.option("--trait", "traits", type=click.Choice([*TRAITS, RHYTHMIC]), multiple=True,
              help="Everyone has it. Repeatable. The default kind is then bona_fide.")  # fmt: skip
@click.option("--people", type=click.IntRange(1, 100_000), default=1, help="Each gets one recording of each kind.")
@click.option("--frames", type=click.IntRange(1, 100_000), default=150)
@click.option("--size", type=click.Choice(["640x480", "848x480", "1280x720"]), default="640x480")
@click.option("--seed", type=click.IntRange(0), default=0, help="The first person's number.")
@photos_option
@head_option
@click.option("--clip", type=PATH, metavar="VIDEO", help="Instead, give this real clip depth from its landmarks.")
def simulate(
    out: Path,
    kinds: tuple[str, ...],
    traits: tuple[str, ...],
    people: int,
    frames: int,
    size: str,
    seed: int,
    photos: Path | None,
    head: Path | None,
    clip: Path | None,
) -> None:
    """Write labelled recordings of simulated people and attacks."""
    import itertools

    from tqdm import tqdm

    from facegate.files import PRIVATE
    from facegate.recording import BONA_FIDE, Label, open_recording, write_label, write_recording
    from facegate.simulator.clips import give_depth
    from facegate.simulator.people import Population, portraits
    from facegate.simulator.scene import FPS, Scene
    from facegate_models.errors import InputError

    if traits and (clip or any(kind != BONA_FIDE and not KINDS[kind] for kind in kinds)):
        raise InputError("--trait needs a simulated head: it does not go with --clip, a print, a cut-out or a screen")
    if clip:
        video = open_recording(clip)
        (out / clip.stem).mkdir(PRIVATE, parents=True, exist_ok=True)
        write_recording(out / clip.stem, give_depth(video, seed=seed))
        write_label(out / clip.stem, Label(kind=BONA_FIDE, person=clip.stem, simulated=True))
        click.echo(out / clip.stem)
        return
    width, height = map(int, size.split("x"))
    population = Population(head, portraits(photos) if photos else None)
    jobs = list(
        itertools.product(range(seed, seed + people), dict.fromkeys(kinds or ([BONA_FIDE] if traits else KINDS)))
    )
    for number, kind in tqdm(jobs, unit="recording", disable=None):
        scene = Scene(kind, population.person(number, traits=traits), number, (width, height))
        folder = out / "-".join([kind, *scene.label.traits, f"{number:04d}"])
        if photos:
            folder.mkdir(PRIVATE, parents=True, exist_ok=True)
        write_recording(folder, scene.frames(frames), FPS)
        write_label(folder, scene.label)
        tqdm.write(str(folder))


@click.command()
@source_option
@click.option("--label", "kind", required=True, metavar="KIND", help="bona_fide, or the name of an attack species.")
@click.option("--person", required=True, metavar="ID", help="Who is shown, or whom the artefact shows.")
@click.option("--group", help="A group to report errors by, such as a skin tone.")
@click.option("--seconds", type=click.FloatRange(3, 60),
              help="The longest that a recording may be.  [default: just past the deadline]")  # fmt: skip
@click.option("--count", type=click.IntRange(1), help="Presentations to record.  [default: 1, or all of a recording]")
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR", help="Gets one new folder a presentation.")
@config_option
@state_dir_option
def record(
    source: str | None,
    kind: str,
    person: str,
    group: str | None,
    seconds: float | None,
    count: int | None,
    output: Path,
    config: Path | None,
    state_dir: Path | None,
) -> None:
    """Record labelled presentations for training and evaluation.

    A presentation starts when a face appears. This stores faces, so get each person's consent.
    """
    from facegate.config import load_config
    from facegate.sensors.recorder import make_label, record_presentations

    settings = load_config(config, source=source, state_dir=state_dir)
    for folder in record_presentations(settings, make_label(kind, person, group), seconds, count, output):
        click.echo(folder)
