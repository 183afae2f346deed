"""Trains the texture detector."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from facegate_export.data.cache import cached
from facegate_export.morph.generate.captures import worn
from facegate_export.morph.generate.cohort import CapturedPerson
from facegate_export.morph.generate.passports import issued
from facegate_export.morph.generate.samples import samples
from facegate_export.morph.networks.pictures import TextureNet
from facegate_export.training.trainer import Detector, calibrated_svm, descend, features
from facegate_export.training.user_models import read_weights
from facegate_models.errors import InputError
from facegate_models.frame import Array
from facegate_models.geometry.fits import sample
from facegate_models.morph.inputs import TEXTURE_PX, texture, texture_window

SAMPLES, STEPS, BATCH, RATE = 16_000, 6_500, 32, 8e-4
SVM_COST = 1e-3
RESTYLED = 0.6
ISSUED = 0.35
CROP_PX = 96


def windows(people: list[CapturedPerson], count: int, seed: int) -> dict[str, Array]:
    made = tqdm(
        samples(people, count, np.random.default_rng(seed), restyle=RESTYLED),
        "morphs",
        count,
        unit="face",
        disable=None,
    )
    colors, labels = np.empty((count, TEXTURE_PX, TEXTURE_PX, 3), np.uint8), np.empty(count, bool)
    for index, one in enumerate(made):
        colors[index], labels[index] = texture_window(one.face), one.is_morph
    return {"color": colors, "is_morph": labels}


def _aged(color: Array, rng: np.random.Generator) -> Array:
    """Both classes go through the same cameras, printers and codecs."""
    if rng.random() < ISSUED:
        return issued(worn(color, rng) if rng.random() < 0.4 else color, rng)
    return worn(color, rng)


def _crop(color: Array, rng: np.random.Generator) -> Array:
    side = round(CROP_PX * rng.uniform(0.85, 1.2)) if rng.random() < 0.5 else CROP_PX
    left, top = rng.integers(TEXTURE_PX - side + 1, size=2)
    to_window = np.array([[side / CROP_PX, 0, left], [0, side / CROP_PX, top]])
    crop = sample(color, to_window, (CROP_PX, CROP_PX), cv2.INTER_CUBIC)
    return texture(_aged(crop if rng.random() < 0.5 else np.ascontiguousarray(crop[:, ::-1]), rng))


def _start_from(resnet: Path, backbone: TextureNet) -> None:
    """Takes ImageNet's weights, and keeps its stem as it is."""
    weights = read_weights(resnet)
    for name, own in backbone.state_dict().items():
        if name not in weights or weights[name].shape != own.shape:
            raise InputError(f"{resnet}: not a ResNet18: it has no {name} of shape {tuple(own.shape)}")
    backbone.load_state_dict(weights, strict=False)
    nn.ModuleList([backbone.conv1, backbone.bn1]).requires_grad_(False)


def train_texture(
    run: Path,
    training: list[CapturedPerson],
    calibration: list[CapturedPerson],
    resnet: Path | None,
    seed: int,
    size: float,
) -> Detector:
    count = max(round(SAMPLES * size**1.3), BATCH)
    data = cached(run / "windows.npz", lambda: windows(training, count, seed))
    backbone, head = TextureNet(), nn.Conv2d(TextureNet.FEATURES, 1, 1)
    if resnet is not None:
        _start_from(resnet, backbone)
    both = nn.ModuleList([backbone, head]).to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def loss(rng: np.random.Generator) -> Tensor:
        """Each place is asked too, so that the network does not lean on one part of the face."""
        chosen = rng.integers(count, size=BATCH)
        crops = np.array([_crop(data["color"][index], rng).transpose(1, 2, 0) for index in chosen])
        places = head(backbone.places(torch.from_numpy(crops).permute(0, 3, 1, 2))).float().flatten(1)
        labels = torch.from_numpy(data["is_morph"][chosen]).float()
        entropy = nn.functional.binary_cross_entropy_with_logits
        return entropy(2 * places.mean(dim=1), labels) + 0.5 * entropy(places, labels[:, None].expand_as(places))

    descend(both, loss, max(round(STEPS * size**1.6), 2), RATE, seed, run / "texture-steps.pt")

    def seen(made: dict[str, Array], most: int) -> tuple[Array, Array]:
        rng = np.random.default_rng(seed)
        return features(backbone, (texture(_aged(color, rng)) for color in made["color"][:most])), made["is_morph"][
            :most
        ]

    backbone.eval()
    held_out = cached(run / "calibration-windows.npz", lambda: windows(calibration, max(count // 10, BATCH), seed))
    return Detector(
        backbone, *calibrated_svm(seen(data, max(count // 5, BATCH)), seen(held_out, count), SVM_COST, odds=1)
    )
