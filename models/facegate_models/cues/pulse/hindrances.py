"""Why a pulse may have been missed. With none of these causes, the capture was clean and the face showed no pulse."""

import numpy as np

from facegate_models.cues.pulse.blood import like_skin, skin_colour
from facegate_models.cues.pulse.patches import BROW, PATCHES, REGION, SAMPLE_HZ, Traces
from facegate_models.frame import Array

CAUSES = ("brow_covered", "head_moving", "too_dark")
MIN_BARE_PATCHES = 12  # of 71
MOVING_MM_S = 15.0  # for half of the time; real people who sit or stand still have under 8
TALKING_MM_S = 12.0  # of the lips, on average; opening the mouth once gives half of this
DARK_LEVEL = 70  # of the cheeks' green: the weakest real pulse is only just found at 65, in a camera's usual noise


def brow_is_covered(head: Array) -> bool:
    """From the colours of the head's cells (cells, 3)."""
    return bool((like_skin(head[PATCHES[REGION == BROW]], skin_colour(head)) > 0.5).sum() < MIN_BARE_PATCHES)


def causes(traces: Traces) -> tuple[str, ...]:
    head, whole = traces.mean_head, traces.whole
    speed = np.median(np.linalg.norm(np.diff(traces.pose_mm[:, :4], axis=0)[whole], axis=1)) * SAMPLE_HZ
    lips_speed = np.abs(np.diff(traces.lips_mm)[whole]).mean() * SAMPLE_HZ
    moving, dark = speed > MOVING_MM_S or lips_speed > TALKING_MM_S, np.exp(skin_colour(head)[1]) < DARK_LEVEL
    return tuple(cause for cause, holds in zip(CAUSES, (brow_is_covered(head), moving, dark), strict=True) if holds)
