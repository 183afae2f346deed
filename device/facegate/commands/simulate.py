from pathlib import Path

import click

from facegate.kinds import KINDS
from facegate.options import PATH, head_option, photos_option


@click.command()
@click.option("-o", "--out", type=PATH, required=True, metavar="DIR", help="Gets one recording folder for each.")
@click.option("--kind", "kinds", type=click.Choice(list(KINDS)), multiple=True, help="Repeatable. [default: all]")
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

    from facegate.labels import BONA_FIDE, Label, write_label
    from facegate.recording import open_recording, write_recording
    from facegate.simulator.clips import give_depth
    from facegate.simulator.people import Population, portraits
    from facegate.simulator.scene import FPS, Scene

    if clip:
        video = open_recording(clip)
        write_recording(out / clip.stem, give_depth(video, seed=seed), video.fps)
        write_label(out / clip.stem, Label(kind=BONA_FIDE, person=clip.stem, simulated=True))
        click.echo(out / clip.stem)
        return
    width, height = map(int, size.split("x"))
    population = Population(head, portraits(photos) if photos else None)
    jobs = list(itertools.product(range(seed, seed + people), dict.fromkeys(kinds or KINDS)))
    for number, kind in tqdm(jobs, unit="recording", disable=None):
        scene, folder = Scene(kind, population.person(number), number, (width, height)), out / f"{kind}-{number:04d}"
        write_recording(folder, scene.frames(frames), FPS)
        write_label(folder, scene.label)
        tqdm.write(str(folder))
