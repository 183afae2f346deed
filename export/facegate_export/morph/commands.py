"""`facegate morph`. Each command imports what it needs only when called."""

import click


@click.group()
def morph() -> None:
    """Make 3D morphs, measure their threat, and detect them."""
