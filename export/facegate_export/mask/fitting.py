"""Fits the 1D CNNs and the SVM to TOP maps."""

import hashlib
from pathlib import Path

import numpy as np
import torch
from sklearn.svm import LinearSVC
from tqdm import tqdm

from facegate_export.mask.network import TopCnn
from facegate_export.workers import atomically
from facegate_models.arrays import Array

BATCH = 16
LEARNING_RATE = 2e-3
INPUT_GAIN = 40.0  # brings a histogram's entries near 1; folded into the first layer afterwards
SVM_COST = 0.01


def _bfloat16() -> torch.autocast:
    """Three times as fast where the processor has it, and far slower where it has not."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


def fit_cnn(maps: Array, attack: Array, *, epochs: int, seed: int, checkpoints: Path, title: str) -> TopCnn:
    """Trains one plane's network on maps (n, 75, 768). Resumes from the last epoch done with the same input."""
    digest = hashlib.sha256(np.ascontiguousarray(maps).data)
    digest.update(attack.tobytes() + repr((epochs, seed)).encode())
    checkpoint = checkpoints / f"{digest.hexdigest()[:24]}.pt"

    torch.manual_seed(seed)
    cnn = TopCnn()
    for layer in cnn.layers:
        if isinstance(layer, torch.nn.Conv2d) and layer.bias is not None:
            torch.nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
            torch.nn.init.zeros_(layer.bias)
    torch.nn.init.zeros_(cnn.classifier.weight)
    batches = -(-len(maps) // BATCH)
    # The paper uses SGD, and does not say for how long. AdamW gets there in the few epochs that a CPU can afford.
    optimiser = torch.optim.AdamW(cnn.parameters(), LEARNING_RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, epochs * batches + 2, pct_start=0.15)
    parts = {"cnn": cnn, "optimiser": optimiser, "schedule": schedule}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        done = saved["epoch"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])  # type: ignore[attr-defined]

    labels = torch.from_numpy(attack.astype(np.int64))
    loss_of = torch.nn.CrossEntropyLoss(len(labels) / labels.bincount(minlength=2).clamp(1), label_smoothing=0.02)
    with tqdm(desc=title, total=epochs * batches, initial=done * batches, leave=False, disable=None) as progress:
        for epoch in range(done, epochs):
            for batch in np.array_split(np.random.default_rng([seed, epoch]).permutation(len(maps)), batches):
                with _bfloat16():
                    logits = cnn(torch.from_numpy(maps[batch]).float() * INPUT_GAIN)
                loss = loss_of(logits.float(), labels[batch])
                optimiser.zero_grad()
                loss.backward()
                torch.nn.utils.clip_grad_norm_(cnn.parameters(), 2.0)
                optimiser.step()
                schedule.step()
                progress.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
                progress.update()
            with atomically(checkpoint) as partial:
                torch.save({"epoch": epoch + 1} | {k: v.state_dict() for k, v in parts.items()}, partial)  # type: ignore[attr-defined]
    with torch.no_grad():
        cnn.get_parameter("layers.0.weight").mul_(INPUT_GAIN)
    return cnn.eval()


@torch.no_grad()
def cnn_features(cnn: TopCnn, maps: Array) -> Array:
    """(n, 768), in full precision, as the gate computes them."""
    return np.array([cnn.features(torch.from_numpy(one[None]).float())[0].numpy() for one in maps])


def fit_svm(features: Array, attack: Array) -> tuple[Array, float]:
    """Weights and bias on the raw features. All bins share one scale, so that a rarely used one gains no voice."""
    mean, scale = features.mean(axis=0), features.std(axis=0).max() + 1e-9
    svm = LinearSVC(C=SVM_COST, class_weight="balanced", dual=False).fit((features - mean) / scale * 3, attack)
    weights = svm.coef_[0] / scale * 3
    return weights, float(svm.intercept_[0] - weights @ mean)
