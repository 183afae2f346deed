"""Tells a face from a helmet, a pepper or an egg, in whose dents and stains the face networks see one too."""

import numpy as np

from facegate_models.frame import Array
from facegate_models.geometry.surfaces import filled, lookup, smoothed
from facegate_models.morph.face import WIDTH_MM, to_cells

TIPS_MM = np.mgrid[-8:9:2, 10:45:2].reshape(2, -1).T  # where the tip of the nose may be in a nearly canonical view
BLUR_MM = 1.6
BESIDE_MM, ALONG_MM = 22, 16  # from the tip
# Real scans give about 28, 20 and 12; flat faces in noisy depth give as little as 14, 4 and 5.
MIN_HEIGHT_MM, MIN_CREASE_MM, MIN_END_MM = 12.0, 3.0, 4.0


def has_nose(z_mm: Array) -> bool:
    """Whether the middle of the view holds a ridge that ends, and stands out between cheeks that fall away."""
    step_mm = WIDTH_MM / z_mm.shape[1]
    z_mm = smoothed(z_mm, BLUR_MM / step_mm)
    z_mm = filled(z_mm, np.isfinite(z_mm))

    def behind_tip(x_mm: float, y_mm: float) -> Array:
        """For each possible tip, how far behind it the surface lies at that offset and at the opposite one."""
        places = TIPS_MM + np.array([[[0, 0]], [[x_mm, y_mm]], [[-x_mm, -y_mm]]])
        depths = lookup(z_mm, to_cells(places, step_mm))
        behind: Array = depths[1:] - depths[0]
        return behind

    beside, cheeks, along = behind_tip(BESIDE_MM, 0), behind_tip(2 * BESIDE_MM, 0), behind_tip(0, ALONG_MM)
    fall = (cheeks - beside).mean(axis=0)
    stands_out = beside.min(axis=0) > MIN_HEIGHT_MM
    creased = beside.mean(axis=0) - fall > MIN_CREASE_MM  # an egg only gets steeper towards its sides
    ends = along.mean(axis=0) > MIN_END_MM  # a crest or a lobe runs on
    on_a_rise = fall > 0  # a stalk stands in a hollow
    return bool((stands_out & creased & ends & on_a_rise).any())
