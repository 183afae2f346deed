"""The command that sets a face matcher's limits."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from facegate.commands import PATH, out_option
from facegate_models.errors import InputError

if TYPE_CHECKING:
    from facegate_models.face.embedding import PixelRange

FILE, NETWORK, REPORT = "matcher.json", "matcher.onnx", "report.md"

pixels_option = click.option(
    "--pixels", type=click.Choice(["0..255", "0..1", "-1..1"]), default="0..255", help="A 2D matcher's RGB range."
)


@click.command()
@click.argument("people", type=PATH)
@out_option
@click.option("--matcher", "network", type=PATH, metavar="ONNX", help="Your own face embedding. [default: dlib's]")
@pixels_option
@click.option(
    "--false-referrals",
    type=click.FloatRange(0.0001, 0.5),
    default=0.02,
    help="The share of people who may be referred.",
)
def calibrate(people: Path, out: Path, network: Path | None, pixels: "PixelRange", false_referrals: float) -> None:
    """Set a matcher's limits on PEOPLE: a folder with each person's reference and later pictures."""
    import shutil

    from facegate.files import write_atomically
    from facegate_export.data.faces import pictures_by_person
    from facegate_export.morph.assess.evaluation import markdown
    from facegate_export.morph.assess.matchers import matcher_input
    from facegate_export.morph.train import matcher
    from facegate_export.morph.train.matcher import STRANGER
    from facegate_models.engine import Engine
    from facegate_models.face.embedding import Embedder, MatcherInput
    from facegate_models.face.matcher import MatcherFile, OwnNetwork, dlib_network
    from facegate_models.face.networks import face_networks
    from facegate_models.weights import sha256

    if (out / FILE).exists():
        raise InputError(f"{out}: already holds a matcher; name a new folder")
    takes, networks = matcher_input(network, pixels) if network else MatcherInput(), face_networks(Engine())
    embedder = Embedder(Engine().load(network) if network else dlib_network(Engine()), takes)
    pictures = pictures_by_person(
        people, matcher.PICTURES, networks, lambda fault: click.echo(f"Left out: {fault}", err=True)
    )
    pairs = matcher.compared(pictures, embedder, networks)
    rows = matcher.report(pairs, over := matcher.excess(pairs, false_referrals))
    click.echo(text := f"{len(pictures)} people, each judged by limits set on others.\n\n{markdown(rows)}")
    if not (over[pairs.kind == STRANGER] >= 0).mean() > 0.5:
        raise click.ClickException(
            "most strangers would pass, so nothing was written; check --pixels and the people's names"
        )
    out.mkdir(parents=True, exist_ok=True)
    own = network and OwnNetwork(file=NETWORK, sha256=sha256(Path(shutil.copyfile(network, out / NETWORK))))
    metric = matcher.fitted(pairs, false_referrals, f"{len(pictures)} people in {people.resolve().name}")
    file = MatcherFile(network=own, takes=takes, metric=metric)
    write_atomically(out / REPORT, text.encode())
    write_atomically(out / FILE, file.model_dump_json().encode() + b"\n")
    click.echo(f"Wrote {out / FILE}. Name it as `matcher` under [gate] in the config.")
