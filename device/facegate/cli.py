"""The `facegate` command: finds subcommands, and turns bad input into one line and exit status 2."""

import errno
import os
from importlib.metadata import entry_points

import click

from facegate.commands import deploy, history, recordings, service
from facegate.processes import WorkerDied
from facegate_models.errors import InputError

COMMAND_GROUP = "facegate.commands"
OWN_COMMANDS = [
    command
    for module in (deploy, history, recordings, service)
    for command in vars(module).values()
    if isinstance(command, click.Command)
]
EXTRAS = {"pyrealsense2": "realsense"} | dict.fromkeys(
    ["torch", "onnx", "onnxscript", "safetensors", "sklearn", "scipy", "h5py", "huggingface_hub", "open3d", "skops"],
    "lab",
)


class Refusal(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Also has those that the other packages, and plug-ins, name in their entry points."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *entry_points(group=COMMAND_GROUP).names})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands and (points := entry_points(group=COMMAND_GROUP, name=cmd_name)):
            self.add_command(points[cmd_name].load(), cmd_name)
        return self.commands.get(cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise Refusal(str(error)) from error
        except OSError as error:
            if error.filename is not None:
                raise Refusal(f"{error.filename}: {error.strerror}") from error
            if error.errno in (errno.ENOSPC, errno.EDQUOT):  # a failed write names no file
                raise Refusal(f"{error.strerror}; free some space, or write to another disk") from error
            raise
        except WorkerDied as error:
            raise click.ClickException(str(error)) from error
        except ModuleNotFoundError as error:
            if (extra := EXTRAS.get(package := (error.name or "").split(".")[0])) is None:
                raise
            raise Refusal(f"this needs {package}: install facegate with its [{extra}] extra") from error


@click.group(
    cls=Commands, commands=OWN_COMMANDS, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(package_name="facegate")
def main() -> None:
    """Mask attack and 3D morph detection for RGB-D kiosks and border gates."""
    # Read when the libraries load. Our matrices and pictures are small, so worker threads would only spin; and the
    # decoders' own complaints would come on top of our one-line errors.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
