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

BATCH = 8
LEARNING_RATES = [1e-3, 2e-2]  # of the convolutions, and of the classifier
INPUT_GAIN = 40.0  # brings a histogram's entries near 1; folded into the first layer afterwards
SVM_COST = 0.05
KNOTS = 16

# Neighbouring grey levels mean nearly the same, so the classifier's and the SVM's weights are learnt at a few knots in
# each channel and interpolated between them. With a free weight for each bin, both learn the training set by heart.
_HATS = np.maximum(1 - np.abs(np.linspace(0, KNOTS - 1, 256)[:, None] - np.arange(KNOTS)), 0)
SMOOTH = np.kron(np.eye(3), _HATS).astype(np.float32)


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
    head, smooth = torch.nn.Linear(SMOOTH.shape[1], 1), torch.from_numpy(SMOOTH) / 64

    def logits_of(batch: Array) -> torch.Tensor:
        with _bfloat16():
            features = cnn.features(torch.from_numpy(maps[batch]).float() * INPUT_GAIN)
        logits: torch.Tensor = head(features.float() @ smooth)[:, 0]
        return logits

    with torch.no_grad():  # start from logits of about half a unit either side of zero
        probe = np.arange(len(maps))[:: max(1, len(maps) // 32)]
        head.weight.fill_(1)
        cnn.get_parameter("layers.17.weight").div_(2 * logits_of(probe).std() + 1e-6)
        head.bias.sub_(logits_of(probe).mean())
    batches = -(-len(maps) // BATCH)
    # The paper uses SGD, and does not say for how long. AdamW gets there in the few epochs that a CPU can afford.
    groups = [{"params": cnn.layers.parameters()}, {"params": head.parameters(), "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05)  # type: ignore[arg-type]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATES, epochs * batches + 2, pct_start=0.15)
    parts = {"cnn": cnn, "head": head, "optimiser": optimiser, "schedule": schedule}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        done = saved["epoch"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])  # type: ignore[attr-defined]

    labels = torch.from_numpy(attack.astype(np.float32))
    loss_of = torch.nn.BCEWithLogitsLoss(pos_weight=(1 - labels).sum() / labels.sum())  # a two-way softmax
    with tqdm(desc=title, total=epochs * batches, initial=done * batches, leave=False, disable=None) as progress:
        for epoch in range(done, epochs):
            for batch in np.array_split(np.random.default_rng([seed, epoch]).permutation(len(maps)), batches):
                loss = loss_of(logits_of(batch), labels[batch])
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
        halves = torch.tensor([-0.5, 0.5])
        cnn.classifier.weight.copy_(halves[:, None] * (head.weight @ smooth.T))
        cnn.classifier.bias.copy_(halves * head.bias)
    return cnn.eval()


@torch.no_grad()
def cnn_features(cnn: TopCnn, maps: Array) -> Array:
    """(n, 768), in full precision, as the gate computes them."""
    return np.array([cnn.features(torch.from_numpy(one[None]).float())[0].numpy() for one in maps])


def fit_svm(features: Array, attack: Array) -> tuple[Array, float]:
    """Weights and bias on the concatenated features. All share one scale, so that a rarely used bin gains no voice."""
    basis = np.kron(np.eye(features.shape[1] // len(SMOOTH)), SMOOTH)
    knots = features @ basis
    mean, scale = knots.mean(axis=0), knots.std(axis=0).max() / 3 + 1e-9
    svm = LinearSVC(C=SVM_COST, class_weight="balanced", dual=False).fit((knots - mean) / scale, attack)
    weights = svm.coef_[0] / scale
    return basis @ weights, float(svm.intercept_[0] - weights @ mean)
