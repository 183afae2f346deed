"""The command-line option that names a source."""

import click

source_option = click.option(
    "--source", metavar="SOURCE", help="realsense[:SERIAL], kinect, simulated or a recording.  [default: the config's]"
)
