"""Algorithm 2 of the morph paper, which fills a morph's holes from seven views, and the final clipping."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from facegate.scans.drawing import clay, draw
from facegate.scans.scan import Scan
from facegate_models.face.landmarks import OVAL
from facegate_models.frame import Array
from facegate_models.geometry.fits import Pose, enclosing_sphere
from facegate_models.morph.face import Face3D, to_cells

TRANSLATIONS_MM = [(0, 0, 0), (3, 0, 0), (-3, 0, 0), (0, 3, 0), (0, -3, 0), (0, 0, 3), (0, 0, -3)]
TURNS_DEG = [(0, 25), (0, -25), (0, 50), (0, -50), (25, 0), (-25, 0), (-45, 0)]  # pitch and yaw
INPAINT_RADIUS_PX = 3
MIN_MATCHES = 12
MAX_MISFIT_PX = 0.75
WIDEST_GAP_MM = 8.0
CLIP_SHARE = 1.08  # of the sphere around the inner face
RIM_MM = 4.0

Features = tuple[Sequence[cv2.KeyPoint], Array]


def fill_holes(face: Face3D) -> Face3D:
    """Algorithm 2 as written: translate, inpaint, register to the canonical view, and average."""
    step_mm, size = face.step_mm, face.z_mm.shape[::-1]
    wanted = face.known | _inner_face(face)
    picture = clay(face.z_mm / step_mm, 1) if face.color is None else face.color
    orb = cv2.ORB.create(nlevels=1, fastThreshold=8)
    total, views, canonical = np.zeros((*size[::-1], 4), np.float32), np.zeros(size[::-1], np.float32), None
    for x, y, z in TRANSLATIONS_MM:
        # An orthographic view of a translated cloud is its picture, shifted.
        shift = np.array([[1, 0, round(x / step_mm)], [0, 1, round(y / step_mm)], [0, 0, 1]], np.float64)
        color, depth, known, area = (
            cv2.warpAffine(image, shift[:2], size, flags=cv2.INTER_NEAREST)
            for image in (picture, face.z_mm + z, face.known.view(np.uint8), wanted.view(np.uint8))
        )
        color, depth = _inpainted(color, depth, known > 0, area > known)
        features = orb.detectAndCompute(cv2.cvtColor(color, cv2.COLOR_RGB2GRAY), None)
        canonical = canonical or features
        homography = _registration(features, canonical, np.linalg.inv(shift), size)
        total += cv2.warpPerspective(np.dstack([color, depth - z]) * area[..., None], homography, size)
        views += cv2.warpPerspective(area.astype(np.float32), homography, size)
    mean = total / np.maximum(views, 1e-6)[..., None]
    z_mm = np.where(wanted & (views > 0.5), mean[..., 3], np.float32(np.nan))
    return Face3D(None if face.color is None else cv2.convertScaleAbs(mean[..., :3]), z_mm, face.landmarks_mm)


def _inner_face(face: Face3D) -> Array:
    outline = np.zeros(face.z_mm.shape, np.uint8)
    cv2.fillPoly(outline, [np.rint(to_cells(face.landmarks_mm[OVAL], face.step_mm)).astype(np.int32)], [1])
    return cv2.erode(outline, np.ones((3, 3), np.uint8), iterations=round(RIM_MM / face.step_mm)) > 0


def _inpainted(color: Array, depth: Array, known: Array, holes: Array) -> tuple[Array, Array]:
    """Telea's method. The background beside a hole is painted too, or it would leak in."""
    rim = cv2.dilate(holes.view(np.uint8), np.ones((2 * INPAINT_RADIUS_PX + 3,) * 2, np.uint8)) > 0
    mask = (rim & ~known).view(np.uint8)
    # OpenCV's Telea adds a term of about 1 whatever the unit, so depth goes in as thousandths.
    scaled: Array = np.where(known, depth * 1000, 0).astype(np.float32)
    color, scaled = (cv2.inpaint(image, mask, INPAINT_RADIUS_PX, cv2.INPAINT_TELEA) for image in (color, scaled))
    return color, scaled / 1000


def _registration(view: Features, canonical: Features, expected: Array, size: tuple[int, ...]) -> Array:
    """ORB features, Hamming matching and RANSAC. On a plain face that can fail, and the known shift is used."""
    if min(len(view[0]), len(canonical[0])) < MIN_MATCHES:
        return expected
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(view[1], canonical[1])
    if len(matches) < MIN_MATCHES:
        return expected
    source = np.array([view[0][match.queryIdx].pt for match in matches])
    target = np.array([canonical[0][match.trainIdx].pt for match in matches])
    homography = cv2.findHomography(source, target, cv2.RANSAC, 0.5)[0]
    if homography is None:
        return expected
    corners = np.array([[(0, 0), size, (0, size[1]), (size[0], 0)]], np.float64)
    misfit = cv2.perspectiveTransform(corners, homography) - cv2.perspectiveTransform(corners, expected)
    return homography if np.abs(misfit).max() < MAX_MISFIT_PX else expected


def clipped(face: Face3D) -> Face3D:
    """The final clean-up: what lies outside a sphere around the face goes."""
    points = face.points_mm()
    centre, radius = enclosing_sphere(points[_inner_face(face) & face.known][::7])
    inside = np.linalg.norm(points - centre, axis=2) <= CLIP_SHARE * radius
    return replace(face, z_mm=np.where(inside, face.z_mm, np.float32(np.nan)))


def with_side_views(scan: Scan, step_mm: float) -> Scan:
    """Adds the steep surfaces, such as the nose's sides, whose gaps only a turned view shows. No translation does."""
    side = round(260 / step_mm)
    centre, parts = scan.points.mean(axis=0), [scan]
    closing = np.ones((round(WIDEST_GAP_MM / step_mm) | 1,) * 2, np.uint8)
    for pitch, yaw in TURNS_DEG:
        rotation = cv2.Rodrigues(np.radians([pitch, yaw, 0]))[0] * (1, -1, -1)
        to_pixels = Pose.of(1 / step_mm, rotation, np.array([side / 2, side / 2, 0]) - rotation @ centre / step_mm)
        color, depth = draw(_joined(parts), to_pixels, (side, side))
        known = np.isfinite(depth)
        holes = (cv2.morphologyEx(known.view(np.uint8), cv2.MORPH_CLOSE, closing) > 0) & ~known
        if holes.any():
            painted, depth = _inpainted(
                np.zeros((side, side, 3), "u1") if color is None else color, depth, known, holes
            )
            row, column = np.nonzero(holes)
            points = to_pixels.inverse()(np.column_stack([column, row, depth[holes]]))
            parts.append(Scan(points, None if color is None else painted[holes]))
    return _joined(parts)


def _joined(clouds: list[Scan]) -> Scan:
    colors = [cloud.colors for cloud in clouds if cloud.colors is not None]
    return Scan(np.concatenate([cloud.points for cloud in clouds]), np.concatenate(colors) if colors else None)
