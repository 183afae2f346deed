"""Error rates of ISO/IEC 30107-3, on scores that are high for an attack."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score, roc_curve

from facegate_models.frame import Array

CHANCE_EER = 0.35  # guessing gives 0.5, and can give this on a hundred samples


@dataclass(frozen=True)
class Rate:
    count: int
    total: int
    rate: float | None
    low: float
    high: float
    """The 95% Clopper-Pearson interval."""

    @classmethod
    def of(cls, flags: list[bool]) -> "Rate":
        if not flags:
            return cls(0, 0, None, 0.0, 1.0)
        interval = binomtest(sum(flags), len(flags)).proportion_ci()
        return cls(sum(flags), len(flags), sum(flags) / len(flags), float(interval.low), float(interval.high))

    def __str__(self) -> str:
        if self.rate is None:
            return "-"
        return f"{self.rate:.1%} ({self.count}/{self.total}; {self.low:.1%} to {self.high:.1%})"


def det_curve(scores: Array, attack: Array) -> tuple[Array, Array, Array]:
    """APCER, BPCER and the threshold, for each threshold at or over which a score is called an attack."""
    bpcer, caught, thresholds = roc_curve(attack, scores, drop_intermediate=False)
    return 1 - caught, bpcer, thresholds


def equal_error(scores: Array, attack: Array) -> tuple[float, float]:
    """The EER, and a threshold that gives it, midway between the scores on either side."""
    apcer, bpcer, thresholds = det_curve(scores, attack)
    best = 1 + int(np.abs(apcer - bpcer)[1:].argmin())
    return float(apcer[best] + bpcer[best]) / 2, float(thresholds[best : best + 2].mean())


def near_chance(eer: float) -> bool:
    return eer >= CHANCE_EER


def auc(scores: Array, attack: Array) -> float | None:
    return float(roc_auc_score(attack, scores)) if 0 < np.count_nonzero(attack) < len(attack) else None
