"""The meter, on a model of a camera that applies its settings late and whose gain has an unknown scale."""

from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate.sensors.camera import CameraInfo
from facegate.sensors.exposure import Meter
from facegate.sensors.handover import CameraRequest

FACE = (20, 12, 44, 40)
EMPTY, JUDGING = CameraRequest(), CameraRequest(hold=True, face=FACE)


class Rig:
    def __init__(self, light, mains_hz=50, fps=30, gain_stops=4, kelvin=4300):
        self.info, self.asked = CameraInfo("model", "1", fps, manual_exposure=True), []
        self.light, self._gain_stops, self._kelvin, self._frames = light, gain_stops, kelvin, 0
        self._meter = Meter(self, mains_hz)
        self._pipeline = deque(self.asked * 5, maxlen=5)

    def expose(self, exposure):
        self.asked.append(exposure)

    def play(self, seconds, request, skin=0.3):
        """The colour of the picture's middle in each frame."""
        scene, levels = np.full((48, 64, 3), 0.3), []
        if request.face:
            scene[FACE[1] : FACE[3], FACE[0] : FACE[2]] = np.array([1.4, 0.9, 0.7]) * skin
        for _ in range(round(seconds * self.info.fps)):
            setting, self._frames = self._pipeline[0], self._frames + 1
            balance = (setting.kelvin / self._kelvin) ** np.array([1, 0, -1])
            linear = scene * balance * self.light * setting.time_s * 2 ** (setting.gain * self._gain_stops)
            color = (255 * linear.clip(0, 1) ** (1 / 2.2)).astype(np.uint8)
            self._meter.update(request, color, self._frames / self.info.fps)
            self._pipeline.append(self.asked[-1])
            levels.append(color[24, 32])
        return np.array(levels, int)


@given(
    light=st.floats(2, 7).map(np.exp),
    skin=st.floats(0.06, 0.5),
    mains_hz=st.sampled_from([50, 60]),
    fps=st.sampled_from([15, 30]),
    gain_stops=st.floats(3, 5.5),
)
def test_any_face_is_well_exposed_and_then_steady_in_whole_flickers(light, skin, mains_hz, fps, gain_stops):
    rig = Rig(light * 2, mains_hz, fps, gain_stops)
    rig.play(90 / fps, EMPTY)
    rig.play(42 / fps, JUDGING, skin)
    steady = rig.play(1, JUDGING, skin)
    assert not np.ptp(steady, axis=0).any()
    assert 85 < steady[0, 1] < 165 and steady.max() < 250
    for exposure in rig.asked:
        flickers = exposure.time_s * 2 * mains_hz
        assert flickers == pytest.approx(round(flickers)) or (flickers < 1 and exposure.gain == 0)
        assert exposure.time_s < 1 / 30 and 0 <= exposure.gain <= 1


def test_a_face_that_is_already_well_exposed_sees_no_jump():
    rig = Rig(40)
    rig.play(3, EMPTY)
    assert not np.ptp(rig.play(3, JUDGING), axis=0).any()


def test_a_held_exposure_rides_out_a_small_change_of_light_but_not_a_large_one():
    rig = Rig(40)
    rig.play(2, JUDGING)
    settings, rig.light = len(rig.asked), 80
    rig.play(1, JUDGING)
    assert len(rig.asked) == settings
    rig.light = 5
    assert rig.play(2, JUDGING)[-1, 1] > 85


@pytest.mark.parametrize("kelvin", [3000, 6000])
def test_white_balance_follows_the_empty_room_and_never_a_face(kelvin):
    rig = Rig(40, kelvin=kelvin)
    red, _, blue = rig.play(6, EMPTY)[-1]
    assert blue / red == pytest.approx(1, abs=0.1)
    found = rig.asked[-1].kelvin
    rig.play(3, JUDGING, skin=0.1)
    assert rig.asked[-1].kelvin == found
