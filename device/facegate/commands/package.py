from pathlib import Path

import click

from facegate.options import PATH


@click.command()
@click.option("-o", "--output", type=PATH, metavar="FILE", help="The archive.  [default: facegate-VERSION.tar]")
@click.option("--bundle", type=PATH, metavar="DIR", help="Pack this model bundle alone, and no software.")
@click.option("--realsense/--no-realsense", default=True, help="Include the RealSense library.")
def package(output: Path | None, bundle: Path | None, realsense: bool) -> None:
    """Build one archive that installs on a gate with no network.

    It holds this facegate, its libraries and models, the systemd unit and an installer. Build it with the gate's Python
    version and processor type. pip fetches the libraries.
    """
    from facegate.deploy.archive import bundle_archive, software_archive
    from facegate.deploy.installer import sha256

    if output and (output.suffix != ".tar" or not output.parent.is_dir()):
        raise click.BadParameter("must end in .tar, in a folder that exists", param_hint="--output")
    archive = bundle_archive(output, bundle) if bundle else software_archive(output, realsense=realsense)
    click.echo(f"{sha256(archive)}  {archive}")
