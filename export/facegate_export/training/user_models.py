"""Reads checkpoints that were trained elsewhere, without running any code from their files."""

import pickle
import struct
from collections.abc import Mapping
from pathlib import Path

import torch

from facegate_models.errors import InputError

# Training scripts save their accuracies beside the weights, as numpy's numbers.
NUMPY_NAMES = [
    *(f"numpy.{core}.multiarray.{name}" for core in ("core", "_core") for name in ("scalar", "_reconstruct")),
    "numpy.dtype",
    "numpy.ndarray",
]


class _Skipped:
    """Stands in for a numpy object, so that not even numpy is run on the file's bytes."""

    def __init__(self, *_: object) -> None:
        pass

    def __setstate__(self, _: object) -> None:
        pass


def read_weights(path: Path) -> dict[str, torch.Tensor]:
    """A state dictionary, bare or under one of the usual keys."""
    try:
        with torch.serialization.safe_globals([(_Skipped, name) for name in NUMPY_NAMES]):
            saved = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, ValueError, struct.error) as error:
        raise InputError(f"{path}: not a weights-only checkpoint; save it with torch.save(net.state_dict())") from error
    if isinstance(saved, Mapping):
        saved = next((saved[key] for key in ("state_dict", "model_state_dict", "model_state") if key in saved), saved)
    if not isinstance(saved, Mapping) or not all(isinstance(value, torch.Tensor) for value in saved.values()):
        raise InputError(f"{path}: holds something other than named tensors; save net.state_dict()")
    return {str(name).removeprefix("module."): value for name, value in saved.items()}
