"""Seeded checkpoints under the public repositories' key names, and their arithmetic in plain numpy.

Nothing here uses facegate's networks. A weight is drawn when the forward pass first asks for it, so one pass gives both
the checkpoint and the expected outputs.
"""

import numpy as np
import torch
from scipy.spatial.transform import Rotation
from scipy.special import log_softmax

SINGLE = [[(0.2, 32, (64, 64, 128))], [(0.4, 64, (128, 128, 256))]]
MULTI = [
    [(0.1, 16, (32, 32, 64)), (0.2, 32, (64, 64, 128)), (0.4, 128, (64, 96, 128))],
    [(0.2, 32, (64, 64, 128)), (0.4, 64, (128, 128, 256)), (0.8, 128, (128, 128, 256))],
]


class Weights:
    def __init__(self, prefix=""):
        self.prefix, self.state, self.rng = prefix, {}, np.random.default_rng(0)

    def draw(self, key, shape, mean, spread):
        if (key := self.prefix + key) not in self.state:
            self.state[key] = torch.from_numpy(mean + spread * self.rng.standard_normal(shape, np.float32))
        return self.state[key].numpy()

    def dense(self, name, x, size, kernel=(), bias=True):
        weight = self.draw(f"{name}.weight", (size, x.shape[-1], *kernel), 0, x.shape[-1] ** -0.5)
        y = (x.reshape(-1, x.shape[-1]) @ weight.reshape(size, -1).T).reshape(*x.shape[:-1], size)
        return y + self.draw(f"{name}.bias", size, 0, 0.1) if bias else y

    def norm(self, name, x):
        gain, variance = (self.draw(f"{name}.{part}", x.shape[-1], 1, 0.1) for part in ("weight", "running_var"))
        shift, mean = (self.draw(f"{name}.{part}", x.shape[-1], 0, 0.1) for part in ("bias", "running_mean"))
        self.state[f"{self.prefix}{name}.num_batches_tracked"] = torch.tensor(9)
        return (x - mean) * (gain / np.sqrt(variance + 1e-5)) + shift

    def layer(self, dense, norm, x, size, **options):
        return self.norm(norm, self.dense(dense, x, size, **options)).clip(0)

    def convolve(self, name, x, size, side=3, stride=1):
        weight = self.draw(f"{name}.weight", (size, x.shape[-1], side, side), 0, (x.shape[-1] * side**2) ** -0.5)
        padded = np.pad(x, [(0, 0), (side // 2,) * 2, (side // 2,) * 2, (0, 0)])
        windows = np.lib.stride_tricks.sliding_window_view(padded, (side, side), axis=(1, 2))[:, ::stride, ::stride]
        return np.tensordot(windows, weight, ((3, 4, 5), (1, 2, 3)))


def classifier(w, pooled, classes):
    hidden = w.layer("fc2", "bn2", w.layer("fc1", "bn1", pooled, 512), 256)
    return log_softmax(w.dense("fc3", hidden, classes))


def pointnet(w, points, feature_transform=True, classes=40):
    def t_net(at, x):
        side = x.shape[1]
        for n, size in enumerate((64, 128, 1024), 1):
            x = w.layer(f"{at}.conv{n}", f"{at}.bn{n}", x, size, kernel=(1,))
        x = w.layer(f"{at}.fc2", f"{at}.bn5", w.layer(f"{at}.fc1", f"{at}.bn4", x.max(axis=0), 512), 256)
        return w.dense(f"{at}.fc3", x, side**2).reshape(side, side) + np.eye(side, dtype=np.float32)

    outputs = {}
    x = w.layer("feat.conv1", "feat.bn1", points @ t_net("feat.stn", points), 64, kernel=(1,))
    if feature_transform:
        matrix = t_net("feat.fstn", x)
        x, outputs["transform"] = x @ matrix, matrix.ravel()
    x = w.layer("feat.conv2", "feat.bn2", x, 128, kernel=(1,))
    pooled = w.norm("feat.bn3", w.dense("feat.conv3", x, 1024, kernel=(1,))).max(axis=0)
    return outputs | {"global": pooled, "classes": classifier(w, pooled, classes)}


def farthest(points, count):
    distances, chosen = np.square(points[:, None] - points).sum(axis=2), [0]
    while len(chosen) < count:
        chosen.append(distances[chosen].min(axis=0).argmax())
    return points[chosen]


def abstractions(w, points, scales, names, place_first=True, bias=True):
    """`names` gives a layer's two names from its level, scale and depth."""

    def pooled(x, sizes, level, scale):
        for depth, size in enumerate(sizes):
            x = w.layer(*names(level, scale, depth), x, size, kernel=(1, 1), bias=bias)
        return x.max(axis=-2)

    features = points[:, :0]
    for level, (count, balls) in enumerate(zip((512, 128), scales, strict=True)):
        centres, found = farthest(points, count), []
        for scale, (radius, taken, sizes) in enumerate(balls):
            within = (np.flatnonzero(np.square(points - centre).sum(axis=1) <= radius**2) for centre in centres)
            members = np.array([np.resize(each[:taken], taken) for each in within])
            parts = [points[members] - centres[:, None], features[members]]
            found.append(pooled(np.dstack(parts if place_first else parts[::-1]), sizes, level, scale))
        points, features = centres, np.hstack(found)
    return pooled(np.hstack([points, features]), (256, 512, 1024), 2, 0)


def yanx27(w, points, multi):
    def names(level, scale, depth):
        if multi and level < 2:
            return [f"sa{level + 1}.{kind}_blocks.{scale}.{depth}" for kind in ("conv", "bn")]
        return [f"sa{level + 1}.mlp_{kind}.{depth}" for kind in ("convs", "bns")]

    pooled = abstractions(w, points, MULTI if multi else SINGLE, names, place_first=not multi)
    return {"global": pooled, "classes": classifier(w, pooled, 40)}


def princeton_pointnet2(w, points):
    def names(level, scale, depth):
        return [f"SA_modules.{level}.mlps.{scale}.layer{depth}.{kind}" for kind in ("conv", "normlayer.bn")]

    x = pooled = abstractions(w, points, MULTI, names, bias=False)
    for n, size in ((0, 512), (2, 256)):
        x = w.layer(f"FC_layer.{n}.fc", f"FC_layer.{n}.normlayer.bn", x, size, bias=False)
    return {"global": pooled, "classes": w.dense("FC_layer.4.fc", x, 40)}


def simpleview(w, points, width=16):
    views = np.zeros((6, 128, 128, 1), np.float32)
    for view, angles in zip(views, [(0, 0), (90, 0), (180, 0), (270, 0), (0, -90), (0, 90)], strict=True):
        depths = {}
        for x, y, z in Rotation.from_euler("XYZ", [*angles, 90], degrees=True).apply(points) + np.array([0, 0, 1.4]):
            depths.setdefault(tuple(int(np.ceil((side / z + 1) * 64 - 0.5)) for side in (x, y)), []).append(z)
        for pixel, each in depths.items():
            if min(pixel) >= 0 and max(pixel) < 128:
                view[pixel] = len(each) / np.reciprocal(each).sum()
    x = w.norm("img_model.1", w.convolve("img_model.0", views, width)).clip(0)
    for stage, block in np.ndindex(4, 2):
        at, size, stride = f"img_model.{stage + 3}.{block}", width << stage, 2 if stage and not block else 1
        y = w.norm(f"{at}.bn1", w.convolve(f"{at}.conv1", x, size, stride=stride)).clip(0)
        if stride == 2:
            x = w.norm(f"{at}.downsample.1", w.convolve(f"{at}.downsample.0", x, size, 1, stride))
        x = (x + w.norm(f"{at}.bn2", w.convolve(f"{at}.conv2", y, size))).clip(0)
    x = w.norm("final_fc.model.0.bn", x.mean(axis=(1, 2))).ravel()
    return {"classes": w.dense("final_fc.model.7", w.layer("final_fc.model.3", "final_fc.model.4", x, 8 * width), 40)}
