"""What turns features into the calibrated logits of a bundle."""

from torch import Tensor, nn


class Detector(nn.Module):
    """A backbone, with its linear SVM and calibration folded into one layer."""

    def __init__(self, backbone: nn.Module, weights: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.backbone, self.svm = backbone, nn.Linear(weights.numel(), 1)
        self.svm.load_state_dict({"weight": weights.reshape(1, -1), "bias": bias.reshape(1)})

    def forward(self, example: Tensor) -> Tensor:
        logit: Tensor = self.svm(self.backbone(example))
        return logit
