"""OBJ files and their materials, in the dialects that tools write."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate.scans import obj as reader
from facegate.scans.companions import Companions
from facegate.scans.reading import load_scan, parse_scan
from facegate.scans.scan import Scan
from facegate_models.errors import InputError
from rigs.portrait_files import encoded
from rigs.scan_files import assert_looks_like, mesh, obj, png, unshared

MESH = mesh(0, 5)
TEXT, LIBRARY, PICTURE = obj(MESH, "head.mtl"), "newmtl skin\nKd 1 1 1\nmap_Kd skin.png\n", png(MESH.texture)


@pytest.fixture
def saved(tmp_path):
    def load(text=TEXT, library=LIBRARY, files=(("skin.png", PICTURE),), encoding="utf-8"):
        for name, data in [("head.obj", text.encode(encoding)), ("head.mtl", library.encode(encoding)), *files]:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(data)
        return load_scan(tmp_path / "head.obj")

    return load


DIALECTS = {
    "no usemtl": lambda text: text.replace("usemtl skin\n", ""),
    "an unknown material": lambda text: text.replace("usemtl skin", "usemtl (null)"),
    "3ds Max's names": lambda text: re.sub("mtl skin", "mtl Material #25", text),
    "tabs": lambda text: text.replace(" ", "\t"),
    "indents and gaps": lambda text: text.replace(" ", "  ").replace("\n", " \n\n  "),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "comments": lambda text: re.sub(r"(?m)^(v|f|map_Kd) .*", r"# f 1 2 3\n\g<0> # v 1", text),
    "continued lines": lambda text: re.sub(r"(?m)^f (\S+)", "f \\1 \\\\\r\n", text),
    "normals": lambda text: re.sub(r"\d+/\d+", r"\g<0>/1", text).replace("usemtl", "vn 0 0 1\ng a\ns off\nusemtl"),
    "a third texture coordinate": lambda text: re.sub(r"(?m)^vt .*", r"\g<0> 0", text),
    "unshared vertices": lambda text: obj(unshared(MESH), "head.mtl") if text == TEXT else text,
    "two libraries": lambda text: text.replace("head.mtl", "head.mtl head.mtl"),
    "map options": lambda text: text.replace("map_Kd", "map_Kd -blendu on -s 1 1 1 -o 0 -mm 0 1 -clamp off -bm 1.0"),
    "an ambient map alone": lambda text: text.replace("map_Kd", "map_Ka"),
    "an unused material": lambda text: text.replace("newmtl", "newmtl spare\nmap_Kd gone.png\nnewmtl"),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_keeps_its_texture(saved, dialect):
    assert_looks_like(saved(*map(DIALECTS[dialect], (TEXT, LIBRARY))), MESH)


def test_a_maps_scale_and_offset_are_applied(saved):
    stored = (MESH.uv * (1, -1) + (0, 1) - (0.25, -0.5)) / (2, 4)
    text = obj(replace(MESH, uv=stored * (1, -1) + (0, 1)), "head.mtl")
    library = "newmtl skin\nmap_Kd -s 2 4 -o .25 -5e-1 0 2 skins.png"
    assert_looks_like(saved(text, library, [("2 skins.png", PICTURE)]), MESH)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Größe.png", "cp1252"), ("Größe.png", "cp850"), ("лицо 1.png", "cp1251"), ("テクスチャ.png", "cp932"),
     ("人脸.png", "gbk"), ("maps/été.png", "mac_roman")],
)  # fmt: skip
def test_a_name_in_another_code_page_finds_its_file(saved, name, encoding):
    files = [(name, PICTURE), ("other.png", b"")]
    assert_looks_like(saved(library=LIBRARY.replace("skin.png", name), files=files, encoding=encoding), MESH)


@pytest.mark.parametrize("form", ["JPEG", "BMP", "TIFF", "TGA", "WEBP"])
def test_a_texture_may_be_in_any_usual_format(saved, form):
    assert_looks_like(
        saved(files=[("skin.png", encoded(MESH.texture, form, **{"quality": 95} if form in "JPEG WEBP" else {}))]), MESH
    )


def test_a_larger_bare_part_does_not_cost_the_face_its_texture(saved):
    wall = "".join(f"v {x} {y} -900\n" for x in (999, 998) for y in (0, 1)) + "f -1 -2 -3\n" * 5000
    assert_looks_like(saved(f"{TEXT}usemtl wall\n{wall}", f"{LIBRARY}newmtl wall\n"), MESH)


BARE = obj(Scan(MESH.points, triangles=MESH.triangles), "head.mtl")
REFUSALS = {
    "texture 'skin.png' is missing": {"files": []},
    "texture '顔.png' is missing": {"library": "map_Kd 顔.png", "files": [("体.png", PICTURE)]},
    ".png' is missing": {
        "library": "map_Kd é.png",
        "files": [("é.png", PICTURE), ("è.png", b"")],
        "encoding": "cp1252",
    },
    "library 'gone.mtl' is missing": {"text": TEXT.replace("head.mtl", "gone.mtl")},
    "texture 'skin.png': it is cut off or damaged": {"files": [("skin.png", PICTURE[:999])]},
    "texture 'skin.png' but has no texture coordinates": {"text": BARE},
    "2 textures, and no usemtl line": {"library": "newmtl a\nmap_Kd a.png\nnewmtl b\nmap_Kd b.png"},
    "names a vertex that it does not have": {"text": TEXT + "f 1/1 2/2 3/99999"},
    "vertices lacks a coordinate": {"text": TEXT + "v 1 2"},
    "decimal commas": {"text": TEXT + "v 1,5 2,5 3,5"},
    "UTF-16 text; save it as UTF-8": {"encoding": "utf-16"},
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_texture_is_never_lost_in_silence(saved, cause):
    with pytest.raises(InputError, match=f"head.obj: unreadable scan: .*{re.escape(cause)}"):
        saved(**REFUSALS[cause])


def test_a_mesh_that_cannot_be_textured_needs_no_library():
    scan = parse_scan(BARE.encode(), "obj", "message")
    assert scan.texture is None and scan.triangles.tolist() == MESH.triangles.tolist()


@given(
    st.lists(st.lists(st.integers(0, 5), min_size=3, max_size=6), min_size=1, max_size=12),
    st.sampled_from(["{}", "{}/", "{}//1", "{}/1", "{}/1/1"]),
    st.booleans(),
    st.integers(80, 400),
)
def test_polygons_become_their_triangles_wherever_the_blocks_end(polygons, corner, backwards, block_bytes):
    text, expected = "vt 0 0\n", []
    for number, polygon in enumerate(polygons):
        text += "".join(f"v {number} {index} 0.5\n" for index in range(6))
        text += "f " + " ".join(corner.format(i - 6 if backwards else 6 * number + i + 1) for i in polygon) + "\n"
        expected += [[[number, polygon[i], 0.5] for i in (0, at, at + 1)] for at in range(1, len(polygon) - 1)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "BLOCK_BYTES", block_bytes)
        scan = reader.read_obj(text.encode(), Companions(None))
    np.testing.assert_array_equal(scan.points[scan.triangles], expected)
