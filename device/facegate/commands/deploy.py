"""Commands that put facegate on a gate."""

from pathlib import Path

import click

from facegate.commands import PATH, bundle_option, config_option
from facegate_models.errors import InputError


@click.command()
@click.option("-o", "--output", type=PATH, metavar="FILE", help="The archive.  [default: facegate-VERSION.tar]")
@click.option("--bundle", type=PATH, metavar="DIR", help="Pack this model bundle alone, and no software.")
@click.option("--realsense/--no-realsense", default=True, help="Include the RealSense library.")
@click.option(
    "--platform",
    "machine",
    type=click.Choice(["x86_64", "aarch64"]),
    help="The gate's processor.  [default: this one's]",
)
@click.option(
    "--python",
    type=click.Choice([f"3.{minor}" for minor in range(11, 16)]),
    help="The gate's Python.  [default: this one]",
)
def package(output: Path | None, bundle: Path | None, realsense: bool, machine: str | None, python: str | None) -> None:
    """Build one archive that installs on a gate with no network.

    It holds this facegate, its libraries and models, the systemd units and an installer. pip fetches the libraries.
    Run `facegate models fetch` first.
    """
    from facegate.deploy.archive import bundle_archive, software_archive
    from facegate.deploy.installer import sha256
    from facegate.deploy.wheels import Target
    from facegate_models.weights import DLIB, SIGLIP, find_fetched

    if output and (output.suffix != ".tar" or not output.parent.is_dir()):
        raise click.BadParameter("must end in .tar, in a folder that exists", param_hint="--output")
    without = {
        SIGLIP: "the appearance cue's model, so it installs only on a gate whose config has appearance = false",
        DLIB: "dlib's face model, so a gate with no matcher of its own compares faces by shape alone",
    }
    for name, consequence in without.items():
        if not bundle and find_fetched(name) is None:
            click.echo(f"Warning: this archive will lack {consequence}; run `facegate models fetch` first", err=True)
    target = Target(python or Target.python, machine or Target.machine)
    archive = bundle_archive(output, bundle) if bundle else software_archive(output, target=target, realsense=realsense)
    if realsense and not bundle and target.machine == "aarch64":
        click.echo("Note: RealSense's library for aarch64 needs glibc 2.38 on the gate, as Ubuntu 24.04 has", err=True)
    click.echo(f"{sha256(archive)}  {archive}")


@click.command()
@click.argument("folder", type=PATH)
def examples(folder: Path) -> None:
    """Write the commented config, the systemd units, and rules for udev, mosquitto and Prometheus to a new FOLDER."""
    import shutil

    from facegate.deploy.archive import systemd_folder

    if folder.exists():
        raise InputError(f"{folder}: already exists; name a new folder")
    shutil.copytree(systemd_folder(), folder)
    for path in sorted(folder.rglob("*.*")):
        click.echo(path)


@click.command()
@config_option
@bundle_option
def selftest(config: Path | None, bundle: Path | None) -> None:
    """Check this software against a config, its bundle and its stored data.

    It changes nothing and needs neither camera nor broker, so it is safe beside a running service.
    """
    from facegate.config import load_config
    from facegate.service.startup import SelfTestFailed, self_test

    settings = load_config(config, bundle=bundle)
    try:
        for line in self_test(settings):
            click.echo(f"ok: {line}")
    except SelfTestFailed as error:
        raise click.ClickException(str(error)) from error
