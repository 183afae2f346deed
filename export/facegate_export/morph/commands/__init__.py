"""`facegate morph`. Each command imports what it needs only when called."""

import click

from facegate_export.morph.commands import faces, matcher, measures, paper


@click.group(
    commands=[
        faces.score,
        faces.make,
        matcher.calibrate,
        measures.quality,
        measures.vulnerability,
        paper.evaluate,
        paper.study,
    ]
)
def morph() -> None:
    """Make morphs, measure their threat, and detect them."""
