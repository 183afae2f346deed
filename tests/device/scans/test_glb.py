"""GLB files as optimisers and scanner apps write them."""

import base64
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate.scans.reading import load_scan, parse_scan
from facegate.scans.scan import Scan
from facegate_models.errors import InputError
from rigs.portrait_files import encoded
from rigs.scan_files import Gltf, assert_looks_like, cloud, mesh, png, unshared

MESH, CLOUD = mesh(0, 5), cloud(0, 600)


def read(gltf, **more):
    return parse_scan(gltf.encoded(**more), "glb", "scan")


@pytest.mark.parametrize("normalized", [True, False])
@pytest.mark.parametrize("kind", [np.int16, np.uint16])
def test_a_quantised_mesh_is_scaled_back(kind, normalized):
    """As gltfpack writes it: the node restores the positions, and a texture transform the 12-bit uv."""
    gltf, low, top = Gltf(), MESH.points.min(axis=0), np.iinfo(kind).max
    span = float(np.ptp(MESH.points, axis=0).max())
    primitive = gltf.primitive(MESH)
    primitive["attributes"] = {
        "POSITION": gltf.accessor(np.rint((MESH.points - low) / span * top).astype(kind), normalized=normalized),
        "TEXCOORD_0": gltf.accessor(np.rint((MESH.uv + 0.5) * 2048).astype(kind), normalized=normalized),
    }
    unit = top if normalized else 1
    transform = {"offset": [-0.5, -0.5], "scale": [unit / 2048] * 2}
    primitive["material"] = gltf.material(png(MESH.texture), extensions={"KHR_texture_transform": transform})
    gltf.place(primitive, translation=low.tolist(), scale=[span / top * unit] * 3)
    assert_looks_like(read(gltf, extensionsRequired=["KHR_mesh_quantization", "KHR_texture_transform"]), MESH)


def test_a_turned_texture_on_a_second_uv_set():
    """A quarter turn takes (u, v) to (v, -u)."""
    gltf = Gltf()
    primitive = gltf.primitive(replace(MESH, uv=0 * MESH.uv))
    primitive["attributes"]["TEXCOORD_1"] = gltf.accessor((MESH.uv[:, ::-1] * (-1, 1)).astype("f4"))
    turned = {"KHR_texture_transform": {"rotation": np.pi / 2}}
    primitive["material"] = gltf.material(encoded(MESH.texture, "WEBP", lossless=True), texCoord=1, extensions=turned)
    assert_looks_like(read(gltf.place(primitive)), MESH)


@pytest.mark.parametrize("colors", [CLOUD.colors, CLOUD.colors * np.uint16(257), CLOUD.colors / np.float32(255)])
def test_colours_of_any_depth_and_sparse_values(colors):
    gltf, points = Gltf(), CLOUD.points.astype("f4")
    changes = {"indices": {"bufferView": gltf.view(bytes([7])), "componentType": 5121}, "count": 1}
    changes["values"] = {"bufferView": gltf.view(points[7].tobytes())}
    stored = gltf.accessor(points * (np.arange(600) != 7)[:, None], sparse=changes)
    scan = read(gltf.place({"mode": 0, "attributes": {"POSITION": stored, "COLOR_0": gltf.accessor(colors)}}))
    np.testing.assert_array_equal(scan.points, points)
    np.testing.assert_array_equal(scan.colors, CLOUD.colors)


@pytest.mark.parametrize(("mode", "second"), [(4, [3, 4, 5]), (5, [1, 2, 3]), (6, [0, 2, 3])])
def test_lists_strips_and_fans_without_indices(mode, second):
    gltf = Gltf()
    scan = read(gltf.place({"mode": mode, "attributes": {"POSITION": gltf.accessor(CLOUD.points.astype("f4"))}}))
    assert scan.triangles[:2].tolist() == [[0, 1, 2], second]


@given(*[st.tuples(*[st.floats(0.1, 3)] * 3)] * 3)
def test_a_node_scales_turns_and_shifts_within_its_parent(turn, scale, shift):
    gltf, angle = Gltf(), np.linalg.norm(turn)
    quaternion = [*(np.sin(angle / 2) / angle * np.array(turn)), np.cos(angle / 2)]
    gltf.place(gltf.primitive(replace(MESH, texture=None)), rotation=quaternion, scale=scale, translation=shift)
    parent = {"children": [0], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1]}
    scan = read(gltf, nodes=[*gltf.json["nodes"], parent], scenes=[{"nodes": [1]}])
    expected = 2 * (MESH.points * scale @ cv2.Rodrigues(np.array(turn))[0].T + shift) + (5, 0, 0)
    np.testing.assert_allclose(scan.points, expected, atol=1e-3)


def test_parts_keep_their_own_textures_beside_a_larger_bare_one():
    gltf, (first, second) = Gltf(), np.array_split(MESH.triangles, 2)
    mirrored = Scan(MESH.points, None, second, MESH.texture[::-1], MESH.uv * (1, -1) + (0, 1))
    body = unshared(Scan(MESH.points + 999, triangles=MESH.triangles))
    assert_looks_like(read(gltf.place(*map(gltf.primitive, (replace(MESH, triangles=first), body, mirrored)))), MESH)


def test_a_texture_outside_the_file_is_found_or_named(tmp_path):
    gltf = Gltf()
    (tmp_path / "head.glb").write_bytes(gltf.place(gltf.primitive(MESH, "my%20skin.png")).encoded())
    with pytest.raises(InputError, match=r"texture 'my skin\.png' is missing; put it"):
        load_scan(tmp_path / "head.glb")
    (tmp_path / "my skin.png").write_bytes(png(MESH.texture))
    assert_looks_like(load_scan(tmp_path / "head.glb"), MESH)
    with pytest.raises(InputError, match=r"texture 'my skin\.png' is missing; send one whole file"):
        read(gltf)
    inline = "data:image/png;base64," + base64.b64encode(png(MESH.texture)).decode()
    assert_looks_like(read(gltf, images=[{"uri": inline}]), MESH)


@pytest.mark.parametrize(
    ("extension", "name"),
    [
        ("KHR_draco_mesh_compression", "Draco"),
        ("EXT_meshopt_compression", "meshopt"),
        ("KHR_texture_basisu", "KTX2"),
        ("EXT_mesh_gpu_instancing", "an extension"),
    ],
)
def test_compression_is_refused_by_name_unless_the_plain_data_is_there_too(extension, name):
    gltf = Gltf()
    gltf.place(gltf.primitive(MESH) | {"extensions": {extension: {}}})
    assert_looks_like(read(gltf, extensionsUsed=[extension]), MESH)
    with pytest.raises(InputError, match=f"it needs {name}.*{extension}"):
        read(gltf, extensionsRequired=[extension])


def leaves(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from leaves(value[key])


@given(st.integers(0, 999), st.sampled_from([-1, 0, 1, 7, 2**40, 10**400, 0.5, None, "a", [], [[1]], {}, True]))
def test_any_wrong_value_is_refused_or_leaves_a_sound_scan(place, value):
    gltf = Gltf()
    gltf.place(gltf.primitive(MESH, png(MESH.texture[::20, ::20])), scale=[1, 1, 1])
    holders = [leaf for entries in gltf.json.values() for leaf in leaves(entries)]
    holder, key = holders[place % len(holders)]
    holder[key] = value
    try:
        scan = read(gltf, scenes=[{"nodes": [0]}])
    except InputError:
        return
    assert np.isfinite(scan.points).all() and (scan.triangles is None or scan.triangles.max() < len(scan.points))
