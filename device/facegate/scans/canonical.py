"""Brings a scan of any unit and orientation to the canonical view."""

import itertools
from dataclasses import replace

import cv2
import numpy as np

from facegate.scans.drawing import clay, frontal_view
from facegate.scans.scan import Scan
from facegate.scans.search import SEARCH_POINTS, SHARES_IN_VIEW, Allowance, Sighting, sight, sightings, sphere_around
from facegate_models.errors import InputError
from facegate_models.face.landmarks import mean_shape_mm
from facegate_models.face.networks import FaceNetworks, Square
from facegate_models.frame import Array
from facegate_models.geometry.fits import Pose
from facegate_models.geometry.projection import OverdrawError
from facegate_models.geometry.surfaces import filled, lookup, smoothed
from facegate_models.morph.face import MIN_COVERAGE, STEP_MM, WIDTH_MM, Face3D, coverage, to_cells, to_mm

TIPS_MM = np.mgrid[-8:9:2, 10:45:2].reshape(2, -1).T  # where the tip of the nose may be in a nearly canonical view
BLUR_MM = 1.6
BESIDE_MM, ALONG_MM = 22, 16  # from the tip
# Real scans give about 28, 20 and 12; flat faces in noisy depth give as little as 14, 4 and 5.
MIN_HEIGHT_MM, MIN_CREASE_MM, MIN_END_MM = 12.0, 3.0, 4.0

SETTLING_POINTS = 40_000
DRAWN_POINTS = 300_000  # on the face; several a pixel at the finest grid
DRAWN_TRIANGLES = 200_000
SETTLING_STEP_MM = 1.6
SETTLING_ROUNDS = 5
SETTLED_MM = 1.5
REACH_MM = 135  # from the middle of the face to the corners of the canonical view
CLAY_BLURS_MM = (1.5, 3.0)  # the second is for sparse or noisy clouds
CONVINCING, ACCEPTABLE = 0.8, 0.6  # likenesses
AGREED_MM = 12.0
MAX_SIGHTINGS = 8
SEARCH_RUNS = 720  # of the networks, for one scan; a face in any pose takes under 100 in colour, and 350 without
SIGHTING_RUNS = 20  # what it costs to settle one sighting, with its drawing


def has_nose(z_mm: Array) -> bool:
    """Whether the middle of the view holds a ridge that ends, and stands out between cheeks that fall away.

    The face networks also see a face in the dents and stains of a helmet, a pepper or an egg.
    """
    step_mm = WIDTH_MM / z_mm.shape[1]
    z_mm = smoothed(z_mm, BLUR_MM / step_mm)
    z_mm = filled(z_mm, np.isfinite(z_mm))

    def behind_tip(x_mm: float, y_mm: float) -> Array:
        """For each possible tip, how far behind it the surface lies at that offset and at the opposite one."""
        places = TIPS_MM + np.array([[[0, 0]], [[x_mm, y_mm]], [[-x_mm, -y_mm]]])
        depths = lookup(z_mm, to_cells(places, step_mm))
        behind: Array = depths[1:] - depths[0]
        return behind

    beside, cheeks, along = behind_tip(BESIDE_MM, 0), behind_tip(2 * BESIDE_MM, 0), behind_tip(0, ALONG_MM)
    fall = (cheeks - beside).mean(axis=0)
    stands_out = beside.min(axis=0) > MIN_HEIGHT_MM
    creased = beside.mean(axis=0) - fall > MIN_CREASE_MM  # an egg only gets steeper towards its sides
    ends = along.mean(axis=0) > MIN_END_MM  # a crest or a lobe runs on
    on_a_rise = fall > 0  # a stalk stands in a hollow
    return bool((stands_out & creased & ends & on_a_rise).any())


def canonical_face(scan: Scan, name: str, networks: FaceNetworks, step_mm: float = STEP_MM) -> Face3D:
    """Raises InputError, with the scan's name, if it shows no face or too little of one."""
    # The paper's centring and scaling. It also keeps a scan far from its origin within float32.
    centre, radius = sphere_around(scan.points[:: len(scan.points) // SEARCH_POINTS + 1], SHARES_IN_VIEW[0])
    if not radius > 0:
        raise InputError(f"{name}: no face found: all its points lie in one place")
    scan = replace(scan, points=((scan.points - centre) / radius).clip(-1e6, 1e6).astype(np.float32))
    colored = scan.colors is not None or scan.texture is not None
    runs = SEARCH_RUNS // (1 + colored)
    pose = _find(scan, networks, Allowance(runs))
    if pose is None and colored:
        # Colours that show no face (a height map, labels, a wrong texture) are not evidence either.
        scan = Scan(scan.points, triangles=scan.triangles)
        pose = _find(scan, networks, Allowance(runs))
    if pose is None:
        raise InputError(f"{name}: no face found; a scan must show one whole face, from brows to chin")
    try:
        color, z_mm = frontal_view(_drawable(_around_face(scan, pose)), pose, step_mm)
    except OverdrawError as error:
        raise InputError(f"{name}: unreadable scan: {error}; mesh it again, or save its points alone") from error
    if (share := coverage(z_mm)) < MIN_COVERAGE:
        raise InputError(f"{name}: only {share:.0%} of the face was scanned, and {MIN_COVERAGE:.0%} is needed")
    marks = landmarks_mm(color, z_mm, networks)
    return Face3D(color, z_mm, mean_shape_mm()[:, :2] if marks is None else marks)


def landmarks_mm(color: Array | None, z_mm: Array, networks: FaceNetworks) -> Array | None:
    """The mesh (468, 2) in a nearly canonical view."""
    step_mm = WIDTH_MM / z_mm.shape[1]
    square = Square.around(to_cells(mean_shape_mm()[:, :2], step_mm))
    for picture in (clay(z_mm / step_mm, blur_mm / step_mm) for blur_mm in CLAY_BLURS_MM) if color is None else [color]:
        if (marks := networks.mesh(picture, square)) is not None:
            return to_mm(marks[:, :2], step_mm)
    return None


def correction(color: Array | None, z_mm: Array, networks: FaceNetworks) -> Sighting | None:
    """The pose that would make a nearly canonical view exactly so."""
    if (marks := landmarks_mm(color, z_mm, networks)) is None:
        return None
    step_mm = WIDTH_MM / z_mm.shape[1]
    seen = sight(to_cells(marks, step_mm), z_mm / np.float32(step_mm))
    to_pixels = Pose.of(1 / step_mm, np.eye(3), np.append(to_cells(np.zeros(2), step_mm), 0))
    return seen and replace(seen, pose=to_pixels.then(seen.pose))


def _around_face(scan: Scan, pose: Pose) -> Scan:
    offsets = pose(scan.points) - np.array([0, 20, 20], np.float32)
    near = np.einsum("ij,ij->i", offsets, offsets) < REACH_MM**2
    if scan.triangles is not None:
        a, b, c = scan.triangles.T
        return replace(scan, triangles=scan.triangles[near[a] | near[b] | near[c]])
    colors, uv = (None if shades is None else shades[near] for shades in (scan.colors, scan.uv))
    return Scan(scan.points[near], colors, None, scan.texture, uv)


def _drawable(scan: Scan) -> Scan:
    """A mesh so fine that its triangles are smaller than pixels becomes a cloud."""
    coarse = scan.triangles is not None and len(scan.triangles) <= DRAWN_TRIANGLES
    return scan if coarse else scan.thinned(DRAWN_POINTS)


def _find(scan: Scan, networks: FaceNetworks, allowance: Allowance) -> Pose | None:
    """Stops at a face that is convincing, or that two sightings agree on."""
    cloud = scan.thinned(SEARCH_POINTS)
    if max(len(scan.points), 0 if scan.triangles is None else len(scan.triangles)) > DRAWN_POINTS:
        scan = scan.thinned(DRAWN_POINTS)
    for share in SHARES_IN_VIEW:
        found: list[Sighting] = []
        distant: list[Sighting] = []
        for rough in itertools.islice(sightings(cloud, networks, share, allowance), MAX_SIGHTINGS):
            allowance.runs -= SIGHTING_RUNS
            near = _around_face(scan, rough.pose).thinned(SETTLING_POINTS)
            if (settled := _settled(near, rough.pose, networks)) and settled.likeness > ACCEPTABLE:
                if settled.likeness > CONVINCING or any(_agree(settled, other) for other in found):
                    return settled.pose
                found.append(settled)
            elif share == SHARES_IN_VIEW[0] and not found and _whole_bare_face(near, rough.pose):
                # On a flat face in noisy depth, the mesh may see a face only from afar. It must then see it twice.
                if alike := [other for other in distant if _agree(rough, other)]:
                    found.append(max(rough, *alike, key=lambda one: one.likeness))
                    break
                distant.append(rough)
        if found:
            return max(found, key=lambda one: one.likeness).pose
    return None


def _whole_bare_face(scan: Scan, pose: Pose) -> bool:
    color, z_mm = frontal_view(scan, pose, SETTLING_STEP_MM)
    return color is None and coverage(z_mm) > 0.95 and has_nose(z_mm)


def _agree(one: Sighting, other: Sighting) -> bool:
    return _movement_mm(one.pose.inverse().then(other.pose)) < AGREED_MM


def _settled(scan: Scan, pose: Pose, networks: FaceNetworks) -> Sighting | None:
    """Looks from the front, corrects the pose by what is seen, and looks again until that changes nothing."""
    for rounds_left in reversed(range(SETTLING_ROUNDS)):
        color, z_mm = frontal_view(scan, pose, SETTLING_STEP_MM)
        if (change := correction(color, z_mm, networks)) is None:
            break
        pose = pose.then(change.pose)
        if _movement_mm(change.pose) < (SETTLED_MM if rounds_left else 3 * SETTLED_MM):
            return replace(change, pose=pose) if has_nose(z_mm) else None
    return None


def _movement_mm(change: Pose) -> float:
    return float(cv2.norm(change(mean_shape_mm()) - mean_shape_mm()) / len(mean_shape_mm()) ** 0.5)
