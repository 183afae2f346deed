import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest

from facegate.simulator.scene import empty_gate
from facegate.site.drift import MEDIAN_SAMPLES, SAMPLE_EVERY_S, DriftMonitor, SceneSample, typical_scene
from facegate.site.profile import Profile


def painted(change):
    return lambda frame, _: replace(frame, color=np.clip(change(frame.color), 0, 255).astype(np.uint8))


def turned(frame, _):
    return replace(frame, color=np.roll(frame.color, 60, axis=1), depth_m=np.roll(frame.depth_m, 60, axis=1))


def passers_by(frame, index):
    color, depth_m = frame.color.copy(), frame.depth_m.copy()
    left = index * 97 % 500
    body = np.s_[100:, left : left + 140]
    color[body], depth_m[body] = 30, 1.2
    return replace(frame, color=color, depth_m=depth_m)


CHANGES = {
    "nothing": (lambda frame, _: frame, set()),
    "passers-by": (passers_by, set()),
    "a little darker": (painted(lambda color: color * 0.85), set()),
    "turned": (turned, {"mount_moved"}),
    "pushed forward": (lambda frame, _: replace(frame, depth_m=frame.depth_m * np.float32(0.8)), {"mount_moved"}),
    "holes": (lambda frame, _: replace(frame, depth_m=frame.depth_m * (np.arange(640) < 380)), {"fill_rate"}),
    "smeared": (painted(lambda color: cv2.GaussianBlur(color, (0, 0), 4)), {"blur"}),
    "lamp out": (painted(lambda color: color * 0.45), {"light"}),
    "warm lamps": (painted(lambda color: cv2.multiply(color, (1.15, 1, 0.8, 0))), {"light"}),
}


def watch(monitor, frames, change, samples, occupied=False):
    kinds = []
    for index, frame in enumerate(itertools.islice(frames, samples)):
        frame = replace(change(frame, index), time_s=frame.time_s * 30 * (SAMPLE_EVERY_S + 0.1))
        kinds += [drift.kind for drift in monitor.update(frame, occupied)]
    return kinds


def commissioned(seed):
    frames = empty_gate(seed)
    scene = typical_scene([SceneSample.at(frame) for frame in itertools.islice(frames, 5)])
    return DriftMonitor(Profile(serial="S1", scene=scene)), frames


@pytest.mark.parametrize("seed", [0, 4])  # rooms that have edges, without which no blur shows
@pytest.mark.parametrize("name", CHANGES)
def test_each_drift_raises_its_own_alert_once(name, seed):
    change, expected = CHANGES[name]
    assert sorted(watch(*commissioned(seed), change, MEDIAN_SAMPLES + 10)) == sorted(expected)


def test_drift_clears_when_put_right_and_travellers_do_not_count():
    monitor, frames = commissioned(0)
    assert watch(monitor, frames, turned, MEDIAN_SAMPLES, occupied=True) == []
    assert watch(monitor, frames, turned, MEDIAN_SAMPLES) == list(monitor.active) == ["mount_moved"]
    watch(monitor, frames, CHANGES["nothing"][0], MEDIAN_SAMPLES)
    assert not monitor.active
