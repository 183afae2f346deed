"""OBJ and GLB files, through trimesh."""

import io
import logging
import warnings
from typing import Any, cast

import numpy as np
import trimesh

from facegate.scans.scan import Scan, check_size
from facegate.scans.textures import Companions, decode_texture, side_by_side
from facegate_models.frame import Array

logging.getLogger("trimesh").setLevel(logging.CRITICAL)  # its warnings carry tracebacks


def read_mesh(data: bytes, kind: str, companions: Companions) -> Scan:
    """Raises ValueError, with the cause, for a file that is not whole."""
    if kind == "obj":
        check_size(data.count(b"\nv "), data.count(b"\nf "))
        data = data.decode("utf-8-sig", "replace").encode()
    try:
        with warnings.catch_warnings(action="ignore"):
            scene = trimesh.load_scene(io.BytesIO(data), file_type=kind, resolver=cast(Any, companions), process=False)
            placed = [scene.graph[node] for node in scene.graph.nodes_geometry]
    except Exception as error:  # trimesh lets out whatever a damaged file causes
        raise ValueError(f"it is cut off, damaged, or not {kind.upper()}") from error
    parts = [(matrix, scene.geometry[name]) for matrix, name in placed]
    parts = [(matrix, part) for matrix, part in parts if isinstance(part, trimesh.Trimesh | trimesh.PointCloud)]
    check_size(sum(len(part.vertices) for _, part in parts), sum(len(getattr(part, "faces", ())) for _, part in parts))
    if not parts:
        raise ValueError(f"it holds no points or faces in the {kind.upper()} format")
    return _joined([_part(matrix, part) for matrix, part in parts])


def _part(matrix: Array, part: Any) -> Scan:
    points = np.asarray(part.vertices)
    triangles = np.asarray(part.faces) if len(getattr(part, "faces", ())) else None
    if points.shape[1:] != (3,) or (
        triangles is not None and not 0 <= triangles.min() <= triangles.max() < len(points)
    ):
        raise ValueError("one of its faces names a vertex that it does not have")
    points = points @ matrix[:3, :3].T + matrix[:3, 3]
    visual = part.visual
    if visual.kind != "texture":
        colors = visual.vertex_colors if visual.kind == "vertex" else None
    else:
        image = getattr(visual.material, "baseColorTexture", None) or getattr(visual.material, "image", None)
        if image is not None and np.shape(visual.uv) == (len(points), 2):
            return Scan.textured(points, triangles, decode_texture(image), np.asarray(visual.uv))
        colors = visual.vertex_attributes.get("color")  # Blender gives a painted mesh a material too
    if colors is None or len(colors) != len(points):
        return Scan(points, None, triangles)
    full = 1 if colors.dtype.kind == "f" else np.iinfo(colors.dtype).max
    return Scan(points, np.rint(np.nan_to_num(colors[:, :3]) * (255 / full)).clip(0, 255).astype(np.uint8), triangles)


def _joined(parts: list[Scan]) -> Scan:
    """One scan of all the parts. Where some have no colour, the kind that holds the most points is the face."""
    kinds: dict[tuple[bool, ...], list[Scan]] = {}
    for part in parts:
        kinds.setdefault((part.colors is None, part.texture is None, part.triangles is None), []).append(part)
    parts = max(kinds.values(), key=lambda alike: sum(len(part.points) for part in alike))
    if len(parts) == 1:
        return parts[0]
    starts = np.cumsum([0] + [len(part.points) for part in parts[:-1]])
    colors = [part.colors for part in parts if part.colors is not None]
    triangles = [part.triangles + at for part, at in zip(parts, starts, strict=True) if part.triangles is not None]
    textured = [(part.texture, part.uv) for part in parts if part.texture is not None and part.uv is not None]
    return Scan(
        np.concatenate([part.points for part in parts]),
        np.concatenate(colors) if colors else None,
        np.concatenate(triangles) if triangles else None,
        *(side_by_side(textured) if textured else (None, None)),
    )
