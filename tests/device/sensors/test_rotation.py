import numpy as np
import pytest

from facegate.config import CameraConfig
from facegate.sensors.camera import RawFrame
from facegate.sensors.capture import Capture
from facegate.sensors.live import corrected
from facegate.sensors.rotation import turned
from facegate.site.corrections import Corrections
from facegate_calibration.doctor import check_rotation
from facegate_calibration.steps.placement import Placement
from facegate_models.face.stream import FaceStream
from facegate_models.frame import Frame, Intrinsics

LENS = Intrinsics(64, 48, 60, 66, 30.0, 25.0)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_point_keeps_its_distance_from_the_axis_and_turns_clockwise(degrees):
    depth_m = np.zeros((48, 64), np.float32)
    depth_m[10, 50] = 0.7
    frames = [frame := Frame(np.zeros((48, 64, 3), np.uint8), depth_m, LENS, 0), turned(frame, degrees)]
    before, after = (f.intrinsics.unproject(np.argwhere(f.depth_m)[0, ::-1], np.float32(0.7)) for f in frames)
    assert complex(*after[:2]) == pytest.approx(complex(*before[:2]) * 1j ** (degrees // 90))


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_unregistered_depth_lands_in_the_same_place_either_way(degrees):
    depth_m, beside = np.full((48, 64), 2, np.float32), np.eye(4)
    depth_m[15:30, 20:35], beside[0, 3] = 0.5, 0.04
    raw = RawFrame(np.zeros((48, 64, 3), np.uint8), depth_m, LENS, LENS, beside, 0)
    first, last = corrected(turned(raw, degrees), Corrections()), turned(corrected(raw, Corrections()), degrees)
    np.testing.assert_allclose(*(np.argwhere(np.isclose(f.depth_m, 0.5)).mean(axis=0) for f in (first, last)), atol=0.3)


def test_the_setting_turns_a_cameras_frames(plugins, tmp_path):
    with Capture(f"scripted:{tmp_path}", settings=CameraConfig(rotation=90)) as capture:
        assert next(capture.frames()).color.shape == (160, 120, 3)


@pytest.mark.parametrize(("mounted", "present"), [(90, 0), (180, 0), (270, 0), (90, 90)])
def test_aim_and_doctor_name_the_value(bundle, person, mounted, present):
    seen = turned(turned(person[0], mounted), present)
    (aim,) = Placement.of(FaceStream(bundle.engine).update(seen), present).checks()
    assert f"rotation = {360 - mounted} " in aim.remedy == check_rotation(seen, bundle, present).remedy
    assert check_rotation(turned(turned(person[0], mounted), 360 - mounted), bundle, 360 - mounted).passed
