"""Small files that ask for much work."""

import tracemalloc

import pytest

from facegate.scans.reading import parse_scan
from facegate_models.errors import InputError
from rigs.scan_files import hostile


def read(name, size=6_000_000):
    return parse_scan(hostile(name, size), name[-3:], "scan")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("instances_past_the_limit.glb", "points are over the limit"),
        ("empty_accessor.glb", "2,147,483,648 points are over the limit"),
        ("cycle.glb", "parts are over the limit"),
        ("doubling_tree.glb", "parts are over the limit"),
        ("long_description.glb", "description is over the limit"),
        ("many_textures.glb", "3.0 times the pixels allowed"),
        ("empty_chunks.glb", "segments are over the limit"),
        ("materials.obj", "material names .* over the limit"),
        ("one_line.obj", "line over the limit"),
    ],
)
def test_the_work_is_counted_before_it_is_done(name, cause):
    data = hostile(name, 6_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            parse_scan(data, name[-3:], "scan")
        assert tracemalloc.get_traced_memory()[1] < 40e6
    finally:
        tracemalloc.stop()


def test_instances_share_one_reduced_texture():
    assert read("textured_instances.glb").texture.shape == (4096, 4096, 3)


def test_triangles_that_lie_too_thick_are_not_drawn(face_of):
    with pytest.raises(InputError, match="deep, which is over the limit of 100"):
        face_of(read("splinters.glb"))
    with pytest.raises(InputError, match="no face found"):
        face_of(read("shuffled_triangles.ply"))
