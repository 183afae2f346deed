"""`facegate morph`. Each command imports what it needs only when called."""

import click

from facegate_export.morph.commands import faces, measures, paper


@click.group(commands=[faces.score, faces.make, measures.quality, measures.vulnerability, paper.evaluate, paper.study])
def morph() -> None:
    """Make morphs, measure their threat, and detect them."""
