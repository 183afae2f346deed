"""What turns features into the calibrated logits of a bundle."""

import torch
from torch import Tensor, nn

from facegate_models.morph.comparison import places_mm


class Detector(nn.Module):
    """A backbone, with its linear SVM and calibration folded into one layer."""

    def __init__(self, backbone: nn.Module, weights: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.backbone, self.svm = backbone, nn.Linear(weights.numel(), 1)
        self.svm.load_state_dict({"weight": weights.reshape(1, -1), "bias": bias.reshape(1)})

    def forward(self, example: Tensor) -> Tensor:
        logit: Tensor = self.svm(self.backbone(example))
        return logit


class Differential(nn.Module):
    """Gives two logits from `comparison_inputs`: that the reference is a morph, and that it is a stranger.

    It measures the residual along the directions in which people differ most and captures of one person least.
    """

    BANDS = (16, 48)  # the first tells people apart; the second mostly shows how noisy the capture was
    TEXTURE_LIMITS = (-3.0, 4.0)  # however sure the texture network is, shape can overrule it

    def __init__(self) -> None:
        super().__init__()
        self.directions = nn.Linear(len(places_mm()), sum(self.BANDS), bias=False)
        self.logits = nn.Linear(len(self.BANDS) + 2, 2)

    def evidence(self, residual: Tensor, context: Tensor) -> Tensor:
        overlap, has_texture, texture = context.split(1, dim=1)
        bands = [band.square().mean(dim=1, keepdim=True) for band in self.directions(residual).split(self.BANDS, dim=1)]
        sizes = torch.cat(bands, dim=1) / overlap.clamp(min=0.05)
        return torch.cat([(sizes + 0.1).log(), has_texture, texture.clamp(*self.TEXTURE_LIMITS)], dim=1)

    def forward(self, residual: Tensor, context: Tensor) -> Tensor:
        logits: Tensor = self.logits(self.evidence(residual, context))
        return logits
