"""Rebuilds the part of a face's look that all faces share: python scripts/make_mean_look.py FOLDER_OF_PORTRAITS"""

import sys
from pathlib import Path

import cv2
import numpy as np

from facegate.recording import read_picture
from facegate_models.engine import Engine
from facegate_models.face.likeness import MEAN_LOOK_FILE, frontal_map, frontal_view, pattern
from facegate_models.face.tracker import Tracker
from facegate_models.frame import Frame, Intrinsics

HEIGHT_PX = 450  # about as many pixels on the face as a gate has


def main(folder: Path) -> None:
    patterns = []
    for path in sorted(folder.glob("*.jpg")):
        picture = read_picture(path)
        shrink = HEIGHT_PX / len(picture)
        picture = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        for color in (picture, cv2.flip(picture, 1)):
            if face := Tracker(Engine()).update(Frame(color, None, Intrinsics.nominal(*color.shape[1::-1]), 0)):
                patterns.append(pattern(frontal_view(face.thumbnail, frontal_map(face))))
    mean = np.mean(patterns, axis=0)
    np.save(MEAN_LOOK_FILE, mean / np.linalg.norm(mean))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
