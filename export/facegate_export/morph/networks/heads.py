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

    BANDS = (16, 32, 48)
    TEXTURE_LIMIT = 4.0  # however sure the texture network is, shape can overrule it

    def __init__(self) -> None:
        super().__init__()
        self.directions = nn.Linear(len(places_mm()), sum(self.BANDS), bias=False)
        self.logits = nn.Linear(len(self.BANDS) + 5, 2)

    def evidence(self, residual: Tensor, context: Tensor) -> Tensor:
        overlap, reference_roughness, live_roughness, has_texture, texture = context.split(1, dim=1)
        bands = [band.square().mean(dim=1, keepdim=True) for band in self.directions(residual).split(self.BANDS, dim=1)]
        sizes = torch.cat([*bands, residual.square().mean(dim=1, keepdim=True)], dim=1) / overlap.clamp(min=0.05)
        roughness = torch.cat([reference_roughness, live_roughness], dim=1)
        texture = texture.clamp(-self.TEXTURE_LIMIT, self.TEXTURE_LIMIT)
        return torch.cat([(sizes + 0.02).log(), (roughness + 0.02).log(), has_texture, texture], dim=1)

    def forward(self, residual: Tensor, context: Tensor) -> Tensor:
        logits: Tensor = self.logits(self.evidence(residual, context))
        return logits
