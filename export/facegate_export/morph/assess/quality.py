"""The morph paper's eight quality features (its Table V): entropies of local shape and of CIELAB colour."""

from pathlib import Path

import cv2
import numpy as np
from matplotlib.figure import Figure
from scipy.stats import entropy

from facegate.scans.scan import Scan
from facegate_export.data.scans import import_open3d
from facegate_models.frame import Array

COLOR_FEATURES = ("L", "A", "B")
SHAPE_FEATURES = ("linearity", "sphericity", "anisotropy", "curvature", "planarity")
FEATURES = COLOR_FEATURES + SHAPE_FEATURES
NEIGHBOURS = 10
SHAPE_BINS, COLOR_BINS = 20, 2000
MOST_CENTRES = 100_000  # a histogram of 20 bins gains nothing from more


def local_shape(points: Array) -> dict[str, Array]:
    """For each point, ratios of the eigenvalues of its neighbours' covariance."""
    core, points = import_open3d().core, points.astype(np.float64)
    search = core.nns.NearestNeighborSearch(core.Tensor(points))
    search.knn_index()
    near = points[search.knn_search(core.Tensor(points[:: len(points) // MOST_CENTRES + 1]), NEIGHBOURS)[0].numpy()]
    near -= near.mean(axis=1, keepdims=True)
    least, middle, most = np.linalg.eigvalsh(near.transpose(0, 2, 1) @ near).clip(0).T
    least, middle, most = (values[most > 0] for values in (least, middle, most))
    ratios = (most - middle, least, most - least, least * most / (least + middle + most), middle - least)
    return {name: ratio / most for name, ratio in zip(SHAPE_FEATURES, ratios, strict=True)}


def quality(scan: Scan) -> dict[str, float | None]:
    """In nats. The colour features of a scan without colour are None."""
    found: dict[str, float | None] = dict.fromkeys(FEATURES)
    points, colors = _distinct_points(scan)
    if colors is not None:
        lab = cv2.cvtColor(colors[None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[0]
        found |= {name: _entropy(values, COLOR_BINS) for name, values in zip(COLOR_FEATURES, lab.T, strict=True)}
    # Rounding keeps a perfect plane from spreading its float errors over all the bins.
    return found | {name: _entropy(values.round(9), SHAPE_BINS) for name, values in local_shape(points).items()}


def _distinct_points(scan: Scan) -> tuple[Array, Array | None]:
    """A mesh may repeat a vertex for each of its triangles, and the copies would be each other's neighbours."""
    colors = Scan(scan.points, scan.colors, None, scan.texture, scan.uv).thinned(len(scan.points)).colors
    if scan.triangles is None:
        return scan.points, colors
    open3d = import_open3d()
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(scan.points.astype(np.float64)))
    if colors is not None:
        cloud.colors = open3d.utility.Vector3dVector(colors.astype(np.float64))
    cloud.remove_duplicated_points()
    return np.array(cloud.points), None if colors is None else np.array(cloud.colors, np.uint8)


def _entropy(values: Array, bins: int) -> float:
    return float(entropy(np.histogram(values.astype(np.float64), bins)[0])) if len(values) else 0.0


def measured(scans: list[dict[str, float | None]], feature: str) -> list[float]:
    return [value for scan in scans if (value := scan[feature]) is not None]


def box_plots(groups: dict[str, list[dict[str, float | None]]], path: Path) -> None:
    figure = Figure(figsize=(12, 6), layout="constrained")
    for axes, feature in zip(figure.subplots(2, 4).flat, FEATURES, strict=True):
        axes.boxplot([measured(scans, feature) for scans in groups.values()], tick_labels=list(groups))
        axes.set_title(feature)
    figure.supylabel("entropy (nats)")
    figure.savefig(path)
