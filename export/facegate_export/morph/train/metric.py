"""Fits a metric to the differences between references and live faces."""

import numpy as np
import scipy.linalg
from sklearn.linear_model import LogisticRegression

from facegate_export.training.metrics import equal_error
from facegate_models.frame import Array
from facegate_models.morph.metric import Metric

OWN, MORPH, STRANGER = range(3)


def scatter(differences: Array, floor: float) -> Array:
    """The second moments of (n, size). `floor` times their mean variance is added, for all that they do not show."""
    moments: Array = differences.T.astype(np.float64) @ differences / len(differences)
    moments += floor * np.trace(moments) / len(moments) * np.eye(len(moments))
    return moments


def telling_axes(within: Array, between: Array, count: int) -> Array:
    """Fisher's directions, each weighted as in the log-likelihood ratio of two people against one (PLDA)."""
    ratios, directions = scipy.linalg.eigh(between, within)
    axes: Array = (directions * np.sqrt(ratios / (1 + ratios))).T[::-1][:count] / count**0.5
    return axes


def metric_of(axes: Array, apart: Array, kind: Array, limit: float, set_on: str) -> Metric:
    """`apart` are distances, and `kind` says whether each is of the person's OWN reference, a MORPH or a STRANGER."""
    known, others, scale = kind != STRANGER, kind != OWN, apart[kind == OWN].std()
    platt = LogisticRegression(class_weight="balanced").fit(apart[known, None] / scale, kind[known] == MORPH)
    return Metric(
        set_on=set_on,
        morph_limit=limit,
        stranger_limit=max(equal_error(apart[others], kind[others] == STRANGER)[1], limit),
        slope=max(float(platt.coef_[0, 0]), 0.1) / scale,
        axes=axes.round(4 - int(np.log10(np.abs(axes).max()))).tolist(),
    )
