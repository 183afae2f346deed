"""Correlation-based intrinsic image extraction (CIIE), after Jiang, Schofield and Wyatt, ECCV 2010.

An image is shading times reflectance. Shading scales a surface's fine texture with it, so a band of luminance that
rises with local amplitude is shading, while one that moves with hue or texture is a change of material.
"""

from functools import cache

import cv2
import numpy as np

from facegate_models.frame import Array

SHRINK = 3  # shading is smooth, so the bands are taken at a third of the resolution
OCTAVES, ORIENTATIONS = 5, 4
DC_CANDIDATES = np.array([0.6, 0.75, 0.9, 1.0, 1.15, 1.4, 2.0, 4.0], np.float32)[:, None]  # times the mean luminance
DARKEST_SHADING = 0.2  # of the mean; dividing by less would only raise noise


# Luminance, and the numerator of a hue that runs from blue-green to red.
OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3, 1], [2, -1, -1, 0]], np.float32)


def steerable_bands(fy: Array, fx: Array) -> Array:
    """(bands, frequencies): rings an octave wide times wedges of orientation, which sum to one but at zero."""
    fy, fx = (frequencies.ravel() for frequencies in np.broadcast_arrays(fy, fx))
    radius = np.hypot(fx, fy)
    octave = np.clip(-np.log2(np.maximum(radius, 1e-9) * 2), 0, OCTAVES - 1)
    rings = np.cos(np.pi / 2 * np.minimum(np.abs(octave - np.arange(OCTAVES)[:, None]), 1)) ** 2
    angles = np.arange(ORIENTATIONS)[:, None] * np.pi / ORIENTATIONS
    wedges = np.cos(np.arctan2(fy, fx) - angles) ** (2 * ORIENTATIONS - 2)
    bands: Array = rings[:, None] * wedges / wedges.sum(axis=0) * (radius > 0) * (np.maximum(abs(fx), abs(fy)) < 0.5)
    return bands.reshape(OCTAVES * ORIENTATIONS, -1)


@cache
def _packed_bands(height: int, width: int) -> Array:
    """The bands over OpenCV's packed real transform, which lays each frequency's two parts side by side."""
    rows, columns = np.indices((height, width))
    fy = np.where(columns == 0, (rows + 1) // 2 / height, np.fft.fftfreq(height)[:, None])
    return steerable_bands(fy, (columns + 1) // 2 / width).astype(np.float32)


def modulations(color: Array, shrink: int = SHRINK) -> Array:
    """Luminance (LM), local amplitude (AM), texture (TM) and hue (HM), at the reduced resolution."""
    height, width = color.shape[0] // shrink, color.shape[1] // shrink

    def reduced(image: Array, window: int) -> Array:
        mean = cv2.resize(cv2.blur(image, (window, window)), (width, height), interpolation=cv2.INTER_NEAREST_EXACT)
        return mean.astype(np.float32)

    signals = np.empty((4, height, width), np.float32)
    signals[0], signals[3] = cv2.split(cv2.transform(reduced(color, shrink), OPPONENTS))
    signals[1] = reduced(cv2.convertScaleAbs(cv2.Laplacian(cv2.cvtColor(color, cv2.COLOR_RGB2GRAY), cv2.CV_16S)), 5)
    np.divide(signals[1::2], signals[0], out=signals[2:])
    return signals


def shading_weights(spectra: Array, bands: Array) -> Array:
    """How much of each luminance band is shading. By Parseval, the correlations need no inverse transform."""
    spectra = spectra.reshape(4, -1)
    sums = np.concatenate([spectra * spectra, spectra[1:] * spectra[0]]) @ bands.T
    amplitude, texture, hue = sums[4:] / np.sqrt(sums[0] * sums[1:4] + 1e-9)
    weights: Array = np.maximum(amplitude, 0) * (1 - np.maximum(texture * texture, hue * hue))
    return weights


def best_dc(luminance: Array, shading: Array) -> float:
    """Equation 3: the DC value under which I / (S + DC) is most uniform."""
    mean = cv2.mean(luminance)[0]
    trials = np.maximum(shading[::2, ::2].ravel() + mean * DC_CANDIDATES, DARKEST_SHADING * mean)
    reflectance = luminance[::2, ::2].ravel() / trials
    spread = np.vecdot(reflectance, reflectance) / reflectance.sum(axis=1) ** 2
    return mean * float(DC_CANDIDATES[spread.argmin(), 0])


def estimate_shading(color: Array) -> Array:
    """Equation 1: the grey shading of an RGB uint8 picture, at the reduced resolution, about 1 on average."""
    signals = modulations(color)
    bands, spectra = _packed_bands(*signals.shape[1:]), np.empty_like(signals)
    for signal, spectrum in zip(signals, spectra, strict=True):
        cv2.dft(signal, spectrum)
    kept = spectra[0] * (shading_weights(spectra, bands) @ bands).reshape(spectra.shape[1:])
    shading = cv2.idft(kept, flags=cv2.DFT_SCALE | cv2.DFT_REAL_OUTPUT)
    relative: Array = np.maximum(shading / best_dc(signals[0], shading) + 1, DARKEST_SHADING)
    return relative
