"""Correlation-based intrinsic image extraction (CIIE), after Jiang, Schofield and Wyatt, ECCV 2010.

An image is shading times reflectance. Shading scales a surface's fine texture with it, so a band of luminance that
rises with local amplitude is shading, while one that moves with hue or texture is a change of material.
"""

from functools import cache

import cv2
import numpy as np

from facegate_models.arrays import Array

SHRINK = 3  # shading is smooth, so the bands are taken at a third of the resolution
OCTAVES, ORIENTATIONS = 5, 4
DC_CANDIDATES = np.array([0.6, 0.75, 0.9, 1.0, 1.15, 1.4, 2.0, 4.0], np.float32)[:, None]  # times the mean luminance
DARKEST_SHADING = 0.2  # of the mean; dividing by less would only raise noise


@cache
def steerable_bands(height: int, width: int) -> tuple[Array, Array]:
    """(bands, frequencies) over a real FFT: filters that sum to one, and the same counting mirrored frequencies twice."""
    fy, fx = np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width)[None]
    octave = np.clip(-np.log2(np.maximum(np.hypot(fx, fy), 1e-9) * 2), 0, OCTAVES - 1)
    rings = np.cos(np.pi / 2 * np.minimum(np.abs(octave - np.arange(OCTAVES)[:, None, None]), 1)) ** 2
    angles = np.arange(ORIENTATIONS)[:, None, None] * np.pi / ORIENTATIONS
    wedges = np.cos(np.arctan2(fy, fx) - angles) ** (2 * ORIENTATIONS - 2)
    bands = rings[:, None] * wedges / wedges.sum(axis=0)
    bands[..., 0, 0] = 0
    counted = bands * np.where((fx > 0) & (fx < 0.5), 2, 1)
    count = OCTAVES * ORIENTATIONS
    return bands.reshape(count, -1).astype(np.float32), counted.reshape(count, -1).astype(np.float32)


def modulations(color: Array, shrink: int = SHRINK) -> Array:
    """Luminance (LM), local amplitude (AM), texture (TM) and hue (HM), at the reduced resolution."""
    size = (color.shape[1] // shrink, color.shape[0] // shrink)
    grey = cv2.cvtColor(color, cv2.COLOR_RGB2GRAY)
    fine = cv2.convertScaleAbs(cv2.Laplacian(grey, cv2.CV_16S))
    # Taking every third pixel of a 3x3 mean is an area average, and far quicker than OpenCV's own.
    both = cv2.blur(cv2.cvtColor(color, cv2.COLOR_RGB2RGBA), (shrink, shrink))
    red, green, blue, _ = cv2.split(cv2.resize(both, size, interpolation=cv2.INTER_NEAREST_EXACT).astype(np.float32))
    amplitude = cv2.resize(cv2.blur(fine, (5, 5)), size, interpolation=cv2.INTER_NEAREST_EXACT).astype(np.float32)
    luminance = (red + green + blue) / 3 + 1
    return np.stack([luminance, amplitude, amplitude / luminance, (2 * red - green - blue) / luminance])


def shading_weights(spectra: Array, bands: Array) -> Array:
    """How much of each luminance band is shading. By Parseval, the correlations need no inverse transform."""
    spectra = spectra.reshape(4, -1)
    sums = np.concatenate([(spectra * spectra.conj()).real, (spectra[1:] * spectra[0].conj()).real]) @ bands.T
    amplitude, texture, hue = sums[4:] / np.sqrt(sums[0] * sums[1:4] + 1e-9)
    weights: Array = np.maximum(amplitude, 0) * (1 - np.maximum(texture * texture, hue * hue))
    return weights


def best_dc(luminance: Array, shading: Array) -> float:
    """Equation 3: the DC value under which I / (S + DC) is most uniform."""
    mean = cv2.mean(luminance)[0]
    trials = np.maximum(shading[::2, ::2].ravel() + mean * DC_CANDIDATES, DARKEST_SHADING * mean)
    reflectance = luminance[::2, ::2].ravel() / trials
    spread = np.einsum("ij,ij->i", reflectance, reflectance) / reflectance.sum(axis=1) ** 2
    return mean * float(DC_CANDIDATES[spread.argmin(), 0])


def estimate_shading(color: Array) -> Array:
    """Equation 1: the grey shading of an RGB uint8 picture, at the reduced resolution, about 1 on average."""
    signals = modulations(color)
    shape = signals.shape[1:]
    bands, counted = steerable_bands(*shape)
    spectra = np.fft.rfft2(signals)
    shading = np.fft.irfft2(spectra[0] * (shading_weights(spectra, counted) @ bands).reshape(shape[0], -1), shape)
    relative: Array = np.maximum(shading / best_dc(signals[0], shading) + 1, DARKEST_SHADING)
    return relative
