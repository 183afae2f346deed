"""Fits the 1D CNNs and the SVM to TOP maps."""

import hashlib
from pathlib import Path

import numpy as np
import torch
from sklearn.svm import LinearSVC

from facegate_export.data.cache import keyed
from facegate_export.mask.network import TopCnn
from facegate_export.training.trainer import descend
from facegate_models.frame import Array

BATCH = 8
RATE, MAX_GRADIENT = 1e-3, 2.0
HEAD_GAIN = 20.0  # the classifier learns this many times as fast as the convolutions
INPUT_GAIN = 40.0  # brings a histogram's entries near 1; folded into the first layer afterwards
SVM_COST = 0.05
KNOTS = 16
BIN_STRIDE = 4  # each step sees one bin in this many, since neighbouring bins say nearly the same

# Neighbouring grey levels mean nearly the same, so the classifier's and the SVM's weights are learnt at a few knots in
# each channel and interpolated between them. With a free weight for each bin, both learn the training set by heart.
_HATS = np.maximum(1 - np.abs(np.linspace(0, KNOTS - 1, 256)[:, None] - np.arange(KNOTS)), 0)
SMOOTH = np.kron(np.eye(3), _HATS).astype(np.float32)


def fit_cnn(maps: Array, attack: Array, *, epochs: int, seed: int, checkpoints: Path, title: str) -> TopCnn:
    """Trains one plane's network on maps (n, 75, 768). A stopped run resumes if its input is the same."""
    digest = hashlib.sha256(np.ascontiguousarray(maps).data)
    digest.update(attack.tobytes())
    checkpoint = keyed(checkpoints, title, digest.hexdigest(), epochs, seed).with_suffix(".pt")

    torch.manual_seed(seed)
    cnn = TopCnn()
    for layer in cnn.layers:
        if isinstance(layer, torch.nn.Conv2d) and layer.bias is not None:
            torch.nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
            torch.nn.init.zeros_(layer.bias)
    head, smooth = torch.nn.Linear(SMOOTH.shape[1], 1), torch.from_numpy(SMOOTH) / 64

    def logits_of(batch: Array, bins: slice = np.s_[:]) -> torch.Tensor:
        features = cnn.features(torch.from_numpy(maps[batch][..., bins]).float() * INPUT_GAIN)
        with torch.autocast("cpu", enabled=False):
            logits: torch.Tensor = HEAD_GAIN * head(features.float() @ smooth[bins] * (bins.step or 1))[:, 0]
        return logits

    with torch.no_grad():  # start from logits of about half a unit either side of zero
        probe = np.arange(len(maps))[:: max(1, len(maps) // 32)]
        head.weight.fill_(1 / HEAD_GAIN)
        cnn.get_parameter("layers.17.weight").div_(2 * logits_of(probe).std() + 1e-6)
        head.bias.sub_(logits_of(probe).mean() / HEAD_GAIN)
    labels = torch.from_numpy(attack.astype(np.float32))
    entropy = torch.nn.BCEWithLogitsLoss(pos_weight=(1 - labels).sum() / labels.sum())  # a two-way softmax

    def loss(rng: np.random.Generator) -> torch.Tensor:
        batch = rng.choice(len(maps), min(BATCH, len(maps)), replace=False)
        value: torch.Tensor = entropy(logits_of(batch, np.s_[rng.integers(BIN_STRIDE) :: BIN_STRIDE]), labels[batch])
        return value

    # The paper uses SGD, and does not say for how long. AdamW gets there in the few epochs that a CPU can afford.
    steps = epochs * -(-len(maps) // BATCH)
    descend(torch.nn.ModuleList([cnn.layers, head]), loss, steps, RATE, seed, checkpoint, MAX_GRADIENT)
    with torch.no_grad():
        cnn.get_parameter("layers.0.weight").mul_(INPUT_GAIN)
        halves = HEAD_GAIN * torch.tensor([-0.5, 0.5])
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
