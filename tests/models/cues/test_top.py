import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from facegate_models.cues.reflectance.top import TopBuffer
from rigs.paper import batch_top

PLANES = ("xy", "xt", "yt")


@given(
    st.integers(1, 9), st.sampled_from([2, 4, 10]), st.integers(0, 25), st.sampled_from([2, 256]), st.integers(0, 2**32)
)
def test_streaming_equals_the_batch_definition_at_every_step(window, size, extra, levels, seed):
    frames = np.random.default_rng(seed).integers(256 - levels, 256, (window + extra, size, size, 3), np.uint8)
    buffer = TopBuffer(PLANES, window, size)
    for count, frame in enumerate(frames, start=1):
        buffer.push(frame)
        if count >= window:
            for plane in PLANES:
                np.testing.assert_array_equal(buffer.counts(plane), batch_top(frames[count - window : count], plane))


def test_at_the_papers_size_each_plane_is_75_by_768_and_normalised():
    frames = np.random.default_rng(0).integers(0, 256, (80, 150, 150, 3), np.uint8)
    buffer = TopBuffer(PLANES)
    for frame in frames:
        buffer.push(frame)
    for plane in PLANES:
        np.testing.assert_array_equal(buffer.counts(plane), batch_top(frames[5:], plane))
        np.testing.assert_allclose(buffer.histograms(plane).reshape(75, 3, 256).sum(axis=2), 1, rtol=1e-5)
