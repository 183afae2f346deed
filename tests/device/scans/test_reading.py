"""Files as MeshLab, Blender, Open3D and scanners write them, whole and damaged."""

import contextlib
import resource
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from facegate.scans import scan as limits
from facegate.scans.companions import Companions
from facegate.scans.ply import read_ply, write_ply
from facegate.scans.reading import load_scan, parse_scan
from facegate.scans.scan import Scan
from facegate_models.errors import InputError
from rigs.scan_files import assert_looks_like, cloud, glb, mesh, obj, ply, png

FORMS = ["ascii", "binary_little_endian", "binary_big_endian"]
XYZ = [("float", axis) for axis in "xyz"]
RGB = [("uchar", channel) for channel in ("red", "green", "blue")]
CORNERS = (("uchar", "int"), "vertex_indices")
CLOUD, MESH = cloud(0, 600), mesh(0, 5)
PLAIN = Scan(MESH.points, None, MESH.triangles)
PAINTED = replace(PLAIN, colors=(MESH.uv[:, [0, 1, 1]] * 255).astype(np.uint8))
ROWS = np.hstack([CLOUD.points, CLOUD.colors])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("properties", "rows"),
    [
        (XYZ + RGB, ROWS),
        ([("double", axis) for axis in "xyz"] + RGB, ROWS),  # Open3D
        (XYZ + [(kind, f"diffuse_{name}") for kind, name in RGB], ROWS),
        ([*XYZ, *RGB, ("uchar", "alpha"), ("float", "quality")], np.hstack([ROWS, ROWS[:, 3:5]])),  # MeshLab
        (XYZ + [("float", name) for _, name in RGB], ROWS / (1, 1, 1, 255, 255, 255)),
        (XYZ + [("ushort", name) for _, name in RGB], ROWS * (1, 1, 1, 257, 257, 257)),
        ((XYZ + RGB)[::-1], ROWS[:, ::-1]),
    ],
)
def test_a_cloud_is_the_same_however_its_ply_is_laid_out(form, properties, rows):
    camera = ("camera", [("float", "view_px"), (("uchar", "float"), "extra")], [(1.5, [1, 2]), (2.5, [3])])
    data = ply(form, camera, ("vertex", properties, rows), ("face", [CORNERS], []), comments=["gescannt in Köln"])
    scan = parse_scan(data, "ply", "scan")
    np.testing.assert_allclose(scan.points, CLOUD.points, atol=1e-4)
    np.testing.assert_array_equal(scan.colors, CLOUD.colors)


def test_text_from_a_windows_editor_is_the_same():
    text = ply("ascii", ("vertex", XYZ + RGB, ROWS)).decode()
    for kind, clean in (("ply", text), ("obj", obj(CLOUD))):
        scan = parse_scan(clean.replace("\n", "\r\n").encode("utf-8-sig"), kind, "scan")
        np.testing.assert_allclose(scan.points, CLOUD.points, atol=1e-4)
        np.testing.assert_array_equal(scan.colors, CLOUD.colors)


def test_unmeasured_points_and_an_exporters_grey_are_dropped():
    points = np.vstack([[np.nan, 0, 0], MESH.points, [3e38, 0, 0]])
    faces = [(corners,) for corners in [(0, 1, 2), *(MESH.triangles + 1)]]
    vertices = ("vertex", XYZ + RGB, np.hstack([points, np.full_like(points, 192)]))
    assert_looks_like(parse_scan(ply(FORMS[1], vertices, ("face", [CORNERS], faces)), "ply", "scan"), PLAIN)


@pytest.mark.parametrize("form", FORMS[:2])
def test_a_ply_lays_each_of_its_textures_on_its_own_faces(tmp_path, form):
    uv, numbers = (MESH.uv * (1, -1) + (0, 1))[MESH.triangles], np.arange(len(MESH.triangles)) % 2
    uv[numbers == 1, :, 1] = 1 - uv[numbers == 1, :, 1]
    rows = list(zip(MESH.triangles, uv.reshape(-1, 6), numbers, strict=True))
    faces = ("face", [CORNERS, (("uchar", "float"), "texcoord"), ("int", "texnumber")], rows)
    path, named = tmp_path / "head.ply", ["TextureFile a.png", "TextureFile b.png"]
    path.write_bytes(ply(form, ("vertex", XYZ, MESH.points), faces, comments=named))
    (tmp_path / "a.png").write_bytes(png(MESH.texture))
    with pytest.raises(InputError, match=r"texture 'b\.png' is missing"):
        load_scan(path)
    with pytest.raises(InputError, match=r"texture 'a\.png' is missing; send one whole file"):
        parse_scan(path.read_bytes(), "ply", "message")
    (tmp_path / "b.png").write_bytes(png(MESH.texture[::-1]))
    assert_looks_like(load_scan(path), MESH)
    path.write_bytes(path.read_bytes().replace(b"comment TextureFile b.png\n", b""))
    with pytest.raises(InputError, match="a texture that is not among the 1"):
        load_scan(path)


def test_a_coloured_ply_needs_no_texture_that_it_cannot_use():
    data = ply(FORMS[1], ("vertex", XYZ + RGB, ROWS), comments=["TextureFile baked.png"])
    np.testing.assert_array_equal(parse_scan(data, "ply", "scan").colors, CLOUD.colors)


@pytest.mark.parametrize("style", ["meshlab", "blender"])
def test_a_ply_finds_the_texture_that_it_names(tmp_path, style):
    uv = MESH.uv * (1, -1) + (0, 1)
    vertices, faces = ("vertex", XYZ, MESH.points), ("face", [CORNERS], [(row,) for row in MESH.triangles])
    if style == "meshlab":
        faces = (
            "face",
            [CORNERS, (("uchar", "float"), "texcoord")],
            [(row, uv[row].ravel()) for row in MESH.triangles],
        )
    else:
        vertices = ("vertex", [*XYZ, ("float", "s"), ("float", "t")], np.hstack([MESH.points, uv]))
    (tmp_path / "a skin.png").write_bytes(png(MESH.texture))
    (tmp_path / "HEAD.PLY").write_bytes(ply(FORMS[1], vertices, faces, comments=["TextureFile a skin.png"]))
    assert_looks_like(load_scan(tmp_path / "HEAD.PLY"), MESH)


@pytest.mark.parametrize(
    "named", ["peau été.png", r"C:\Users\Lab\peau été.png", "/gone/PEAU ÉTÉ.PNG", "./peau été.png"]
)
@pytest.mark.parametrize("materials", [("skin",), ("upper", "lower")])
def test_an_obj_finds_its_textures_wherever_its_exporter_had_them(tmp_path, named, materials):
    (tmp_path / "peau été.png").write_bytes(png(MESH.texture))
    library = "".join(f"newmtl {name}\nKd 0.8 0.8 0.8\nmap_Kd {named}\n" for name in materials)
    (tmp_path / "my head.mtl").write_text(library, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "my head.obj").write_text(obj(MESH, "./my head.mtl", materials), encoding="utf-8", newline="\r\n")
    assert_looks_like(load_scan(tmp_path / "my head.obj"), MESH)


def test_a_scan_cannot_name_a_file_outside_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.png").write_bytes(png(MESH.texture))
    (inner := tmp_path / "inner").mkdir()
    (inner / "head.obj").write_text(obj(MESH, "head.mtl"))
    for named in ("../private.png", tmp_path / "private.png"):
        for folder in (inner, tmp_path):
            (folder / "head.mtl").write_text(f"newmtl skin\nmap_Kd {named}\n")
        with pytest.raises(InputError, match=r"private\.png' is missing; put it in the scan's folder"):
            load_scan(inner / "head.obj")
        with pytest.raises(InputError, match=r"library 'head\.mtl' is missing; send one whole file"):
            parse_scan((inner / "head.obj").read_bytes(), "obj", "message")


@pytest.mark.parametrize("scan", [MESH, PAINTED, PLAIN, cloud(0, 9000)], ids=["textured", "painted", "plain", "cloud"])
def test_glb_and_obj_hold_any_kind_of_scan(scan):
    assert_looks_like(parse_scan(glb(scan, trimesh.transformations.euler_matrix(1, 2, 3)), "glb", "scan"), scan)
    if scan.texture is None:
        assert_looks_like(parse_scan(obj(scan).encode(), "obj", "scan"), scan)


def test_another_reader_agrees_with_our_ply(tmp_path):
    (tmp_path / "ours.ply").write_bytes(write_ply(CLOUD))
    theirs = trimesh.load(tmp_path / "ours.ply")
    np.testing.assert_allclose(theirs.vertices, CLOUD.points, atol=1e-4)
    np.testing.assert_array_equal(theirs.colors[:, :3], CLOUD.colors)
    written = trimesh.Trimesh(PAINTED.points, PAINTED.triangles, vertex_colors=PAINTED.colors, process=False)
    assert_looks_like(parse_scan(written.export(file_type="ply"), "ply", "scan"), PAINTED)


@given(
    st.sampled_from(FORMS),
    st.lists(st.tuples(*[st.integers(-999, 999)] * 3), min_size=6, max_size=12),
    st.lists(st.lists(st.integers(0, 5), min_size=3, max_size=6), min_size=1, max_size=8),
)
def test_any_mix_of_polygons_becomes_their_triangles(form, points, polygons):
    faces = ("face", [("uchar", "flags"), CORNERS], [(7, polygon) for polygon in polygons])
    scan = read_ply(ply(form, ("vertex", XYZ, points), faces), Companions(None))
    assert scan.points.tolist() == list(map(list, points))
    assert sorted(scan.triangles.tolist()) == sorted(
        [p[0], p[i], p[i + 1]] for p in polygons for i in range(1, len(p) - 1)
    )


SAMPLES = [
    *(("ply", ply(form, ("vertex", XYZ + RGB, ROWS), ("face", [CORNERS], [([0, 1, 2],)] * 99))) for form in FORMS[:2]),
    ("obj", obj(MESH).encode()),
    ("glb", glb(replace(MESH, texture=MESH.texture[::20, ::20]))),
]


@given(st.sampled_from([SAMPLES[0], SAMPLES[1], SAMPLES[3]]), st.floats(0, 0.99))
def test_a_cut_off_file_is_refused(sample, share):
    kind, data = sample
    with pytest.raises(InputError, match=r"^scan: unreadable"):
        parse_scan(data[: int(share * len(data))], kind, "scan")


@pytest.mark.parametrize(("kind", "data"), SAMPLES, ids=["text", "binary", "obj", "glb"])
@given(st.lists(st.tuples(st.integers(0, 400) | st.integers(0, 10**6), st.sampled_from(b"09- \n\xff/f")), max_size=4))
def test_a_damaged_file_is_refused_or_sound(kind, data, changes):
    damaged = bytearray(data)
    for place, byte in changes:
        damaged[place % len(data)] = byte
    with contextlib.suppress(InputError):
        scan = parse_scan(bytes(damaged), kind, "scan")
        assert np.isfinite(scan.points).all() and scan.points.shape[1] == 3
        assert scan.triangles is None or 0 <= scan.triangles.min() <= scan.triangles.max() < len(scan.points)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("head.stl", b"solid", "must be PLY, OBJ or GLB"),
        ("empty.ply", b"", "no PLY header"),
        ("words.obj", b"not a mesh", "OBJ"),
        ("few.ply", write_ply(cloud(0, 20)), "20 points"),
        ("comma.ply", SAMPLES[0][1].replace(b".", b",").replace(b"1,0\n", b"1.0\n", 1), "other than numbers"),
        (
            "index.ply",
            ply("ascii", ("vertex", XYZ, CLOUD.points), ("face", [CORNERS], [([0, 1, 600],)])),
            "names a vertex",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        load_scan(tmp_path / name)


def test_scans_past_the_limits_are_refused_in_little_memory(tmp_path):
    (tmp_path / "many.ply").write_bytes(write_ply(CLOUD).replace(b"vertex 600", b"vertex 4000000000"))
    (tmp_path / "many.obj").write_bytes(b"v 0 0 0\n" * (limits.MAX_POINTS + 2))
    with (tmp_path / "large.glb").open("wb") as file:
        file.truncate(20 * limits.MAX_BYTES)
    (tmp_path / "wide.glb").write_bytes(glb(replace(MESH, texture=np.zeros((1, 9000, 3), np.uint8))))
    done = subprocess.run(
        [sys.executable, "-m", "facegate", "morph", "score", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 2 and done.stdout == ""
    assert ["over the limit" in line for line in done.stderr.splitlines()] == [True] * 4, done.stderr
