"""The engines' names, apart from the engines so that the command line and the config load without them."""

from typing import Literal, get_args

EngineName = Literal["openvino", "onnxruntime"]
ENGINES: tuple[EngineName, ...] = get_args(EngineName)
DEFAULT_ENGINE: EngineName = "openvino"
