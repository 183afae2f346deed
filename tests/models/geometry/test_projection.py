import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from facegate_models.geometry import projection
from facegate_models.geometry.fits import apply, similarity_2d, similarity_3d

seeds = st.integers(0, 2**32)


@given(seeds)
def test_each_pixel_shows_its_nearest_point(seed):
    x, y, depth = np.random.default_rng(seed).uniform(-2, 8, (3, 200))
    index = projection.z_buffer(x, y, depth, (5, 6))
    for (row, column), winner in np.ndenumerate(index):
        here = np.flatnonzero((np.rint(x) == column) & (np.rint(y) == row))
        assert winner == (here[depth[here].argmin()] if len(here) else -1)


@given(seeds)
def test_interpolating_the_vertices_own_positions_gives_each_pixels(seed):
    vertices = np.random.default_rng(seed).uniform(-5, 25, (12, 3))
    raster = projection.rasterize(vertices, np.arange(12).reshape(4, 3), (20, 20))
    found = raster.interpolate(vertices[:, :2])[raster.covered]
    np.testing.assert_allclose(found, np.argwhere(raster.covered)[:, ::-1], atol=0.01)


def test_the_nearer_triangle_wins_across_batches(monkeypatch):
    monkeypatch.setattr(projection, "CANDIDATES_A_BATCH", 10)
    vertices = np.array([[x, y, z] for z in (5, 2, 7) for x, y in ((0, 0), (30, 0), (0, 30))], float)
    depth = projection.rasterize(vertices, np.arange(9).reshape(3, 3), (10, 10)).interpolate(vertices[:, 2])
    np.testing.assert_allclose(depth, 2, rtol=1e-5)


@given(seeds)
def test_similarities_are_recovered(seed):
    rng = np.random.default_rng(seed)
    points, scale, shift = rng.normal(size=(10, 3)), rng.uniform(0.2, 5), rng.normal(size=3)
    rotation = cv2.Rodrigues(rng.normal(size=3))[0]
    for found, true in zip(
        similarity_3d(points, scale * points @ rotation.T + shift), (scale, rotation, shift), strict=True
    ):
        np.testing.assert_allclose(found, true, atol=1e-8)
    flat = cv2.getRotationMatrix2D(shift[:2], rng.uniform(0, 360), scale)
    np.testing.assert_allclose(similarity_2d(points[:, :2], apply(flat, points[:, :2])), flat, atol=1e-8)
