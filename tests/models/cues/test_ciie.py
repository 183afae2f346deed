import cv2
import numpy as np
import pytest

from facegate_models.bundle import MaskSpec
from facegate_models.cues.reflectance import reflectance
from facegate_models.cues.reflectance.ciie import SHRINK, estimate_shading, steerable_bands
from rigs.paper import plain_shading


def smooth_field(rng, cells):
    return cv2.resize(rng.standard_normal((cells, cells)), (150, 150), interpolation=cv2.INTER_CUBIC)


def scene(seed):
    """A textured surface with patches of other colours, under uneven light. Returns picture, shading and albedo."""
    rng = np.random.default_rng(seed)
    albedo = np.tile(rng.uniform(0.4, 0.7, 3), (150, 150, 1))
    for x, y in rng.integers(0, 150, (4, 2)):
        cv2.circle(albedo, (int(x), int(y)), int(rng.integers(8, 22)), rng.uniform(0.2, 0.8, 3).tolist(), -1)
    albedo *= 1 + 0.1 * smooth_field(rng, 110)[..., None]
    shading = np.exp(0.35 * smooth_field(rng, int(rng.integers(3, 8))))
    shading /= shading.max()
    return np.clip(255 * albedo * shading[..., None], 0, 255).astype(np.uint8), shading, albedo.mean(axis=2)


def lmse(truth, estimate, window=20, step=10):
    """Local mean squared error (Grosse et al., 2009): each window at its own best scale, against estimating zero."""
    error = total = 0.0
    for y in range(0, len(truth) - window + 1, step):
        for x in range(0, len(truth) - window + 1, step):
            a, b = (image[y : y + window, x : x + window] for image in (truth, estimate))
            error += ((a - b * (a * b).sum() / (b * b).sum()) ** 2).sum()
            total += (a * a).sum()
    return error / total


def lmse_of_ciie_and_of_constant_shading(seed):
    picture, shading, albedo = scene(seed)
    estimates = (cv2.resize(estimate_shading(picture), (150, 150)), np.ones((150, 150)))
    return [(lmse(shading, guess) + lmse(albedo, picture.mean(axis=2) / guess)) / 2 for guess in estimates]


def test_beats_constant_shading_on_scenes_with_known_truth():
    ours, constant = np.transpose([lmse_of_ciie_and_of_constant_shading(seed) for seed in range(30)])
    assert ours.mean() < 0.8 * constant.mean()
    assert (ours < constant).sum() >= 24


@pytest.mark.parametrize("seed", range(3))
def test_frequency_domain_shortcut_equals_the_plain_method(seed):
    picture = scene(seed)[0]
    np.testing.assert_allclose(estimate_shading(picture), plain_shading(picture, SHRINK), atol=2e-3)


def test_bands_add_up_to_everything_but_the_mean():
    frequencies = np.fft.fftfreq(49)
    np.testing.assert_allclose(steerable_bands(frequencies[:, None], frequencies).sum(axis=0), np.arange(49 * 49) > 0)


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_picture_has_no_shading(level):
    np.testing.assert_allclose(estimate_shading(np.full((150, 150, 3), level, np.uint8)), 1, atol=1e-3)


def test_balance_takes_out_cast_and_exposure():
    picture, spec = scene(0)[0], MaskSpec()
    tinted = np.rint(picture * [0.9, 0.7, 0.55]).astype(np.uint8)
    assert np.abs(reflectance(picture, spec).astype(int) - reflectance(tinted, spec)).mean() < 4
