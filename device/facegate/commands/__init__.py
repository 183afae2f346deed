"""The subcommands, and the options that several share.

`facegate --help` imports every command, so each imports its libraries only when it is called.
"""

from pathlib import Path

import click

from facegate_models.engine import DEFAULT_ENGINE, ENGINES

PATH = click.Path(path_type=Path)

bundle_option = click.option("--bundle", type=PATH, metavar="DIR", help="A model bundle in place of the shipped one.")
engine_option = click.option("--engine", type=click.Choice(ENGINES), default=DEFAULT_ENGINE, help="Inference engine.")
threads_option = click.option("--threads", type=click.IntRange(1, 256), default=1, help="Threads for the engine.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
photos_option = click.option("--photos", type=PATH, metavar="DIR", help="Frontal portraits to use as simulated skin.")
head_option = click.option("--head", type=PATH, metavar="FILE", help="Another head model (.npz) for the simulator.")
reference_option = click.option(
    "--reference",
    type=PATH,
    metavar="FILE",
    help="The document's portrait (JPEG, JPEG 2000, PNG, DG2) or 3D scan (PLY, OBJ, GLB), to check for a morph.",
)
pulse_option = click.option(
    "--require-pulse/--no-require-pulse", default=True, help="Without a required pulse, flexible masks pass."
)

config_option = click.option(
    "--config", type=PATH, metavar="FILE", help="The config file.  [default: /etc/facegate/facegate.toml, if it exists]"
)
broker_option = click.option("--broker", metavar="URL", help="mqtts://HOST[:PORT], or mqtt:// on this machine.")
state_dir_option = click.option("--state-dir", type=PATH, metavar="DIR", help="Where the service keeps its data.")

source_option = click.option(
    "--source", metavar="SOURCE", help="realsense[:SERIAL], kinect, simulated or a recording.  [default: the config's]"
)
out_option = click.option("-o", "--out", type=PATH, required=True, metavar="DIR", help="Gets the results.")
