"""The open peer that facegate is measured against: YuNet, then a colour anti-spoofing network, on every frame."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from facegate_models.cues import sigmoid
from facegate_models.engine import Engine
from facegate_models.face.networks import Square
from facegate_models.frame import Array
from facegate_models.geometry.fits import sample

DETECTOR_SIZE = (320, 240)
INPUT_PX, MARGIN = 128, 1.5


class Peer:
    """Loads detector.onnx and antispoof.onnx from a folder of github.com/johnraivenolazo/face-antispoof-onnx."""

    def __init__(self, folder: Path, engine: Engine) -> None:
        self._network = engine.load(folder / "antispoof.onnx")
        self._detector = cv2.FaceDetectorYN.create(str(folder / "detector.onnx"), "", DETECTOR_SIZE, 0.6)

    def score(self, color: Array) -> float | None:
        """The probability of a spoof, or None if no face is found."""
        shrink = max(color.shape[1] / DETECTOR_SIZE[0], color.shape[0] / DETECTOR_SIZE[1])
        small = sample(color, np.eye(2, 3) * shrink, DETECTOR_SIZE)
        faces = self._detector.detect(cv2.cvtColor(small, cv2.COLOR_RGB2BGR))[1]
        if faces is None:
            return None
        x, y, width, height = faces[faces[:, 2].argmax(), :4] * shrink
        square = Square(x + width / 2, y + height / 2, MARGIN * max(width, height))
        crop = sample(color, square.to_image(INPUT_PX), (INPUT_PX, INPUT_PX))
        live, spoof = self._network({"input": cv2.dnn.blobFromImage(crop, 1 / 255)})[0].ravel()
        return sigmoid(float(spoof - live))


@cache
def load_peer(folder: Path) -> Peer:
    return Peer(folder, Engine())
