"""Reads models that were trained elsewhere, without running any code from their files."""

import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import torch
from pydantic import BaseModel, ConfigDict, ValidationError

from facegate.files import read_json
from facegate_models.bundle import MaskSpec
from facegate_models.errors import InputError, invalid


class SvmFile(BaseModel):
    """A linear SVM. The score is sigmoid(weights . features + bias), so the margin is 0 at the threshold."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: Literal[1] = 1
    weights: list[float]
    bias: float
    preprocessing: MaskSpec | None = None
    """For 1D CNNs."""
    trained_on: str | None = None


def read_svm(path: Path, features: int) -> SvmFile:
    try:
        svm = SvmFile.model_validate(read_json(path))
    except ValidationError as error:
        raise invalid(path, error) from error
    if len(svm.weights) != features:
        raise InputError(f"{path}: has {len(svm.weights)} weights, but the network gives {features} features")
    return svm


def read_weights(path: Path) -> dict[str, torch.Tensor]:
    """A state dictionary, bare or under one of the usual keys."""
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, KeyError, IndexError, ValueError) as error:
        raise InputError(f"{path}: not a weights-only checkpoint; save it with torch.save(net.state_dict())") from error
    if isinstance(saved, Mapping):
        saved = next((saved[key] for key in ("state_dict", "model_state_dict", "model_state") if key in saved), saved)
    if not isinstance(saved, Mapping) or not all(isinstance(value, torch.Tensor) for value in saved.values()):
        raise InputError(f"{path}: holds something other than named tensors; save net.state_dict()")
    return {str(name).removeprefix("module."): value for name, value in saved.items()}
