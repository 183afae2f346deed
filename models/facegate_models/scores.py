"""Between evidence on an open scale and scores from 0 to 1."""

import math


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def logit(score: float) -> float:
    score = min(max(score, 1e-12), 1 - 1e-12)
    return math.log(score / (1 - score))


def shortfall(value: float, limit: float, sharpness: float = 4.0) -> float:
    """0.5 when a positive measure is at its limit, nearing 1 as it falls to zero and 0 as it grows."""
    return float(1 / (1 + (max(value, 0.0) / limit) ** sharpness))
