"""The mask paper's 1D CNN (Table 1), and its exported form with the SVM folded in."""

import torch
from torch import Tensor, nn

from facegate_models.cues import WINDOW_FRAMES
from facegate_models.cues.reflectance.top import BINS

WIDTH = 64


class TopCnn(nn.Module):
    """Convolves along a TOP map's 75 rows, with the same filters for each of its 768 bins."""

    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for inputs in (1, WIDTH, WIDTH, WIDTH, WIDTH):  # rows: 75, 37, 18, 9, 4, 2
            layers += [nn.Conv2d(inputs, WIDTH, (3, 1), padding=(1, 0)), nn.ReLU(), nn.AvgPool2d((2, 1))]
        # Table 1 gives layer 18 64 filters, but the text's 768x1 output needs one.
        self.layers = nn.Sequential(*layers, nn.Conv2d(WIDTH, WIDTH, (2, 1)), nn.ReLU(), nn.Conv2d(WIDTH, 1, 1))
        self.classifier = nn.Linear(BINS, 2)

    def columns(self, columns: Tensor) -> Tensor:
        """Histogram columns (75, n) to one feature each."""
        features: Tensor = self.layers(columns[None, None].contiguous(memory_format=torch.channels_last))
        return features.flatten()

    def features(self, maps: Tensor) -> Tensor:
        """Maps (batch, 75, 768) to the outputs of layer 18 (batch, 768). Empty bins share one evaluation."""
        used = maps.any(dim=1)
        found = self.columns(torch.cat([maps.new_zeros(1, WINDOW_FRAMES), maps.transpose(1, 2)[used]]).T)
        return found[:1].expand(used.shape).masked_scatter(used, found[1:])

    def forward(self, maps: Tensor) -> Tensor:
        logits: Tensor = self.classifier(self.features(maps))
        return logits


class PlaneScorer(nn.Module):
    """One plane's share of the calibrated SVM margin: a sum over the given bins, and the margin of an empty map."""

    weights: Tensor
    empty: Tensor
    offset: Tensor

    def __init__(self, cnn: TopCnn, weights: Tensor, bias: float) -> None:
        super().__init__()
        self.cnn = cnn
        with torch.no_grad():
            empty = cnn.columns(torch.zeros(WINDOW_FRAMES, 1))
        self.register_buffer("weights", weights.float())
        self.register_buffer("empty", empty)
        self.register_buffer("offset", (weights.double().sum() * empty + bias).float())

    def forward(self, columns: Tensor, bins: Tensor) -> tuple[Tensor, Tensor]:
        terms = (self.weights[bins] * (self.cnn.columns(columns) - self.empty)).sum(0, keepdim=True)
        return terms, self.offset + 0 * terms
