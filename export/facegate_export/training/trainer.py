"""The one training loop, and the SVM and calibration that follow it."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from torch import Tensor, nn
from tqdm import tqdm

from facegate.files import atomically
from facegate_models.frame import Array

SAVE_EVERY = 250
BPCER = 0.01  # on calibration people; half of the 2% that BSI TR-03121 allows


def descend(
    network: nn.Module,
    loss: Callable[[np.random.Generator], Tensor],
    steps: int,
    rate: float,
    seed: int,
    path: Path,
    max_gradient: float | None = None,
) -> None:
    """Runs AdamW for that many steps. Its state is kept at `path`, from which a stopped run goes on exactly."""
    optimizer = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    done = 0
    if path.exists():
        saved = torch.load(path, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["step"]
    network.train()
    with tqdm(range(done, steps), path.stem, total=steps, initial=done, unit="step", disable=None) as progress:
        for step in progress:
            optimizer.param_groups[0]["lr"] = rate * min((step + 1) / (0.05 * steps), 1, (steps - step) / (0.7 * steps))
            with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
                value = loss(np.random.default_rng([seed, step]))
            optimizer.zero_grad()
            value.backward()
            if max_gradient:
                nn.utils.clip_grad_norm_(network.parameters(), max_gradient)
            optimizer.step()
            progress.set_postfix(loss=f"{value.item():.3f}", refresh=False)
            if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
                state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "step": step + 1}
                with atomically(path) as partial:
                    torch.save(state, partial)
    network.eval()


def features(network: nn.Module, examples: Iterable[Array]) -> Array:
    with torch.no_grad():
        return np.array([network(torch.from_numpy(example[None]))[0].numpy() for example in examples])


def calibrated_svm(
    training: tuple[Array, Array], calibration: tuple[Array, Array], cost: float, odds: float
) -> tuple[Tensor, Tensor]:
    """From features and labels (True for a morph) to the weights and bias of a logit that is 0 at the threshold."""
    scaler = StandardScaler().fit(training[0])
    spread = scaler.scale_ + 0.1 * scaler.scale_.mean()  # a feature that hardly varies here may do so on real faces
    svm = LinearSVC(C=cost, dual=False).fit((training[0] - scaler.mean_) / spread, training[1])
    weights = svm.coef_[0] / spread
    slope, offset = calibrate(calibration[0] @ weights, calibration[1], odds, ~calibration[1])
    return torch.tensor(slope * weights, dtype=torch.float32), torch.tensor(offset, dtype=torch.float32)


def calibrate(
    scores: Array, positive: Array, odds: float, bona_fide: Array, bpcer: float = BPCER
) -> tuple[float, float]:
    """Platt's slope and offset at the given prior odds, lowered if need be until false alarms are within `bpcer`."""
    platt = LogisticRegression(class_weight="balanced").fit((scores - scores.mean())[:, None], positive)
    slope = max(float(platt.coef_[0, 0]), 0.01)
    offset = platt.intercept_[0] - slope * scores.mean() + np.log(odds)
    return slope, float(min(offset, -slope * np.quantile(scores[bona_fide], 1 - bpcer)))


class Detector(nn.Module):
    """A backbone, with its linear SVM and calibration folded into one layer."""

    def __init__(self, backbone: nn.Module, weights: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.backbone, self.svm = backbone, nn.Linear(weights.numel(), 1)
        self.svm.load_state_dict({"weight": weights.reshape(1, -1), "bias": bias.reshape(1)})

    def forward(self, example: Tensor) -> Tensor:
        logit: Tensor = self.svm(self.backbone(example))
        return logit
