"""Files as Open3D writes them, through the gate's readers and the lab's."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import open3d
import pytest
from open3d.utility import Vector2dVector, Vector3dVector, Vector3iVector

from facegate_export.data.scans import people_in, read_scan, scans_in
from facegate_models.errors import InputError
from rigs.scan_files import assert_looks_like, cloud, mesh

CLOUD, MESH = cloud(0, 2000), mesh(0, 5)
PAINTED = replace(MESH, texture=None, uv=None, colors=(MESH.uv[:, [0, 1, 1]] * 255).astype(np.uint8))


def written(path, scan, **options):
    if scan.triangles is None:
        points = open3d.geometry.PointCloud(Vector3dVector(scan.points))
        points.colors = Vector3dVector(scan.colors / 255)
        points.estimate_normals()
        assert open3d.io.write_point_cloud(str(path), points, **options)
        return path
    surface = open3d.geometry.TriangleMesh(Vector3dVector(scan.points), Vector3iVector(scan.triangles))
    if scan.texture is None:
        surface.vertex_colors = Vector3dVector(scan.colors / 255)
    else:
        surface.triangle_uvs = Vector2dVector(scan.uv[scan.triangles.ravel()] * (1, -1) + (0, 1))
        surface.triangle_material_ids = open3d.utility.IntVector([0] * len(scan.triangles))
        surface.textures = [open3d.geometry.Image(scan.texture[::-1].copy())]
    assert open3d.io.write_triangle_mesh(str(path), surface.compute_vertex_normals(), **options)
    return path


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *((kind, {}) for kind in ("ply", "pcd", "xyz", "xyzn", "xyzrgb", "pts")),
        *((kind, {"write_ascii": True}) for kind in ("ply", "pcd")),
        ("pcd", {"compressed": True}),
    ],
)
def test_a_cloud_reads_back(tmp_path, capfd, kind, options):
    path = written(tmp_path / f"été.{kind}", CLOUD, **options)
    capfd.readouterr()
    scan = read_scan(path)
    np.testing.assert_allclose(scan.points, CLOUD.points, atol=1e-3)
    np.testing.assert_array_equal(scan.colors, None if kind in ("xyz", "xyzn") else CLOUD.colors)
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("kind", ["ply", "obj", "glb", "gltf", "off", "stl"])
def test_a_mesh_reads_back(tmp_path, kind):
    expected = replace(PAINTED, colors=None) if kind == "stl" else PAINTED
    assert_looks_like(read_scan(written(tmp_path / f"head.{kind}", PAINTED)), expected)


def test_a_textured_obj_reads_back(tmp_path):
    assert_looks_like(read_scan(written(tmp_path / "head.obj", MESH)), MESH)


@pytest.mark.parametrize("kind", ["pcd", "pts", "off", "stl", "gltf"])
def test_a_cut_off_file_is_refused(tmp_path, kind):
    path = written(tmp_path / f"head.{kind}", CLOUD if kind[0] == "p" else PAINTED)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=f"head.{kind}: unreadable scan: it is cut off"):
        read_scan(path)


def test_folders_list_lab_formats_but_not_a_scans_landmarks(tmp_path, monkeypatch):
    for name in ("ann_1.obj", "ann_1.pts", "ann_2.PCD", "bob_1.stl", "bob_1.txt", "._bob_2.pcd"):
        (tmp_path / name).touch()
    listed = {person: [scan.name for scan in scans] for person, scans in people_in(tmp_path).items()}
    assert listed == {"ann": ["ann_1.obj", "ann_2.PCD"], "bob": ["bob_1.stl"]}
    monkeypatch.setitem(sys.modules, "open3d", None)
    assert scans_in([tmp_path]) == [tmp_path / "ann_1.obj"]
    assert_looks_like(read_scan(written(tmp_path / "head.ply", PAINTED)), PAINTED)
    with pytest.raises(InputError, match=r"needs open3d.*\[lab\]"):
        read_scan(tmp_path / "ann_2.PCD")


def test_pictures_are_listed_only_where_there_is_no_scan(tmp_path):
    for name in ("ann.jpg", "ann-preview.png", "bob.PNG"):
        (tmp_path / name).touch()
    assert list(people_in(tmp_path, ("jpg", "png"))) == ["ann", "bob"]
    (tmp_path / "eve.obj").touch()
    assert scans_in([tmp_path], ("jpg", "png")) == [tmp_path / "eve.obj"]


def test_open3d_makes_no_network_call(tmp_path):
    """In a network namespace of its own, without any variable that would quieten it."""
    isolate = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    if not shutil.which("strace") or subprocess.run([*isolate, "true"], capture_output=True).returncode:
        pytest.skip("needs strace and network namespaces")
    scan, trace, home = written(tmp_path / "head.pcd", CLOUD), tmp_path / "trace", tmp_path / "home"
    home.mkdir()
    tracer = ["strace", "-f", "--seccomp-bpf", "-e", "trace=network,execve", "-o", trace]
    command = [sys.executable, "-m", "facegate", "morph", "quality", "--bona-fide", scan, "--morphs", scan]
    environment = {"HOME": str(home)} | {key: os.environ[key] for key in {"PATH", "PYTHONPATH"} & os.environ.keys()}
    done = subprocess.run(
        [*isolate, *tracer, *command, "-o", tmp_path], env=environment, capture_output=True, text=True, timeout=300
    )
    assert "planarity" in done.stdout, done.stderr
    assert "execve" in trace.read_text() and "AF_INET" not in trace.read_text()
