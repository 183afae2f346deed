"""The mask paper's method written plainly, with no thought for speed. The streaming code is held to it."""

import numpy as np

from facegate_models.cues.reflectance.ciie import DARKEST_SHADING, best_dc, modulations, steerable_bands


def batch_top(frames, plane):
    """Equations 5 to 7, on frames (time, y, x, channel)."""
    slices = {"xy": frames, "xt": frames.swapaxes(0, 1)[::2], "yt": frames.transpose(2, 0, 1, 3)[::2]}[plane]
    return np.array([np.concatenate([np.bincount(s[..., c].ravel(), minlength=256) for c in range(3)]) for s in slices])


def plain_shading(color, shrink):
    """Equation 1, with one inverse transform for every band of every signal."""
    signals = modulations(color, shrink).astype(np.float64)
    shape = signals.shape[1:]
    spectra, shading = np.fft.rfft2(signals), np.zeros(shape)
    for band in steerable_bands(np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1])).reshape(
        -1, *spectra.shape[1:]
    ):
        luminance, *others = np.fft.irfft2(spectra * np.sqrt(band), shape).reshape(4, -1)
        amplitude, texture, hue = (
            luminance @ other / np.sqrt((luminance @ luminance) * (other @ other) + 1e-12) for other in others
        )
        shading += max(amplitude, 0) * (1 - max(texture**2, hue**2)) * np.fft.irfft2(spectra[0] * band, shape)
    return np.maximum(shading / best_dc(signals[0], shading) + 1, DARKEST_SHADING)
