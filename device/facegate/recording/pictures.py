"""PNG and JPEG files, within limits."""

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from facegate.files import read_limited
from facegate_models.errors import InputError
from facegate_models.frame import MAX_SIDE_PX, Array

PICTURE_ENDINGS = {".png", ".jpg", ".jpeg"}
MAX_PICTURE_MB = 128


@contextmanager
def _decoder_muted() -> Iterator[None]:
    """libpng writes its complaints straight to standard error, without the file's name."""
    standard_error, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(standard_error, 2)
        os.close(standard_error)
        os.close(nowhere)


def read_picture(path: Path, flags: int = cv2.IMREAD_COLOR_RGB) -> Array:
    """Decodes a PNG or JPEG, once its header has shown it to be within the size limit."""
    data = read_limited(path, MAX_PICTURE_MB)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=["PNG", "JPEG"]) as header:
            width, height = header.size
            if max(width, height) > MAX_SIDE_PX:
                raise InputError(f"{path}: {width}x{height} is over the limit of {MAX_SIDE_PX} pixels a side")
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: over the limit of {MAX_SIDE_PX} pixels a side") from error
    except (OSError, SyntaxError) as error:
        raise InputError(f"{path}: truncated, or not a PNG or JPEG picture") from error
    with _decoder_muted():
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if picture is None:
        raise InputError(f"{path}: truncated or damaged")
    return picture
