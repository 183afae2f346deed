"""The `facegate` command: finds subcommands, and turns bad input into one line and exit status 2."""

import importlib
import os
import pkgutil
from importlib.metadata import entry_points

import click

from facegate import commands
from facegate_models.errors import InputError

COMMAND_GROUP = "facegate.commands"
EXTRAS = {"pyrealsense2": "realsense"} | dict.fromkeys(
    ["torch", "onnx", "onnxscript", "safetensors", "sklearn", "scipy", "h5py"], "lab"
)


class Refusal(click.ClickException):
    exit_code = 2


def own_commands() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*own_commands(), *entry_points(group=COMMAND_GROUP).names})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command: click.Command | None = None
        if cmd_name in own_commands():
            command = getattr(importlib.import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)
        elif points := entry_points(group=COMMAND_GROUP, name=cmd_name):
            command = points[cmd_name].load()
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise Refusal(str(error)) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise Refusal(f"{error.filename}: {error.strerror}") from error
        except ModuleNotFoundError as error:
            if (extra := EXTRAS.get(package := (error.name or "").split(".")[0])) is None:
                raise
            raise Refusal(f"this needs {package}: install facegate with its [{extra}] extra") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="facegate")
def main() -> None:
    """Mask attack and 3D morph detection for RGB-D kiosks and border gates."""
    # Read when the libraries load. Our matrices are small, so worker threads would only spin; and the decoders' own
    # complaints would come on top of our one-line errors.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
