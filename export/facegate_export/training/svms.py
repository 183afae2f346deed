"""Linear SVMs in files: our JSON, or scikit-learn's saved with skops. No code from a file is run."""

import zipfile
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC, NuSVC

from facegate.files import read_json
from facegate_models.bundle import MaskSpec
from facegate_models.errors import InputError, invalid

BONA_FIDE_LABELS = (0, -1, "bona_fide", "bona fide", "bonafide")
ACCEPTED = "give a LinearSVC, or an SVC with a linear kernel, alone or after a StandardScaler in a Pipeline"


class SvmFile(BaseModel):
    """A linear SVM. The score is sigmoid(weights . features + bias), so the margin is 0 at the threshold."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: Literal[1] = 1
    weights: list[float]
    bias: float
    preprocessing: MaskSpec | None = None
    """For 1D CNNs."""
    feature: str | None = None
    """For a point network: which of its outputs, where their lengths do not tell."""
    trained_on: str | None = None


def read_svm(path: Path, *sizes: int) -> SvmFile:
    """`sizes` are the numbers of features that the network can give."""
    saved_by_skops = path.suffix.lower() == ".skops" or zipfile.is_zipfile(path)
    if path.suffix.lower() in (".pkl", ".pickle", ".joblib") and not saved_by_skops:
        raise InputError(f"{path}: a pickle can run code, so it is not opened; save the SVM with skops.io.dump")
    try:
        svm = _folded(_load_skops(path), path) if saved_by_skops else SvmFile.model_validate(read_json(path))
    except ValidationError as error:
        raise invalid(path, error) from error
    if len(svm.weights) not in sizes:
        given = " or ".join(map(str, dict.fromkeys(sizes)))
        raise InputError(f"{path}: has {len(svm.weights)} weights, but the network gives {given} features")
    return svm


def _load_skops(path: Path) -> Any:
    import skops.io  # it imports all of scikit-learn

    try:
        if not (unknown := skops.io.get_untrusted_types(file=path)):
            return skops.io.load(path)
    except OSError:
        raise
    except Exception as error:  # a damaged archive can fail anywhere in the reader
        raise InputError(f"{path}: not a model saved with skops.io.dump") from error
    raise InputError(f"{path}: holds {', '.join(unknown)}, which is not trusted; {ACCEPTED}")


def _folded(model: Any, path: Path) -> SvmFile:
    """Its margin as one set of weights, positive for an attack."""
    steps = [step for _, step in model.steps] if isinstance(model, Pipeline) else [model]
    *scalers, svm = [step for step in steps if step not in (None, "passthrough")] or [None]
    for step, allowed in [*((scaler, (StandardScaler,)) for scaler in scalers), (svm, (LinearSVC, SVC, NuSVC))]:
        if type(step) not in allowed:
            raise InputError(f"{path}: holds a {type(step).__name__}; {ACCEPTED}")
        if not hasattr(step, "n_features_in_"):
            raise InputError(f"{path}: its {type(step).__name__} has not been fitted")
    if getattr(svm, "kernel", "linear") != "linear":
        raise InputError(f"{path}: has the kernel {svm.kernel}; {ACCEPTED}")
    labels = svm.classes_.tolist()
    bona_fide = [label in BONA_FIDE_LABELS for label in labels]
    if sorted(bona_fide) != [False, True]:
        raise InputError(f"{path}: has the classes {labels}; fit it with 0 for bona fide and 1 for an attack")
    weights, bias = np.ravel(svm.coef_), float(np.ravel(svm.intercept_)[0])
    for scaler in reversed(scalers):
        weights = weights / scaler.scale_ if scaler.with_std else weights
        bias -= float(weights @ scaler.mean_) if scaler.with_mean else 0
    sign = 1 if bona_fide[0] else -1
    return SvmFile(weights=(sign * weights).tolist(), bias=sign * bias)
