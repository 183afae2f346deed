"""A gate that can pass nobody says so, gives the remedy, and is ready again once it is cured."""

import pytest

from doubles.service import ScriptedCamera, running, scripted_service, traveller
from facegate.messaging import client, gate_client
from facegate.sensors import pace
from facegate.sensors.capture import Capture
from facegate.sensors.pace import Pace, PaceMeter
from facegate.service.faults import PaceWatch
from facegate.service.loop import Service
from rigs.brokers import configure, wait_for


def fault_shown(observer, kind):
    return wait_for(lambda: [health for health in observer.heard("health") if kind in health["faults"]])[0]


@pytest.mark.parametrize(
    ("trouble", "kind", "remedy"),
    [
        ("six_a_second", "low_frame_rate", "USB 3 port"),
        ("slow_stamps", "timestamp_fault", "run slow"),
        ("fast_stamps", "timestamp_fault", "run fast"),
    ],
)
def test_a_camera_that_is_out_of_pace(plugins, bundle, broker, observer, tmp_path, monkeypatch, trouble, kind, remedy):
    monkeypatch.setattr(pace, "WINDOW_S", 0.3)
    (tmp_path / trouble).touch()
    config = configure(broker.config(), tmp_path / "state", gate={"appearance": False})
    with Capture(f"paced:{tmp_path}") as capture, running(Service(config, bundle, capture)):
        health = fault_shown(observer, kind)
        assert (health["state"], remedy in health["faults"][kind]) == ("fault", True)
        (tmp_path / trouble).unlink()
        observer.wait("alert", kind=kind, state="cleared")
        wait_for(lambda: observer.heard("health")[-1]["state"] == "ready")


def test_a_resting_camera_is_measured_at_its_own_rate(plugins, tmp_path, monkeypatch):
    monkeypatch.setattr(pace, "WINDOW_S", 0.5)
    with Capture(f"paced:{tmp_path}") as capture:
        capture.rest(True)
        next(frames := capture.frames())
        first = wait_for(lambda: next(frames) and capture.pace)
        wait_for(lambda: next(frames) and capture.pace is not first and 12 < capture.pace.camera_fps < 36)


def test_the_meter_counts_skipped_and_dropped_frames_and_compares_the_clocks():
    meter = PaceMeter()
    for index in range(9):
        meter.add(100 + index / 4, index / 8, stride=5, dropped_one=index % 4 == 1)
    assert vars(meter.latest) == {"camera_fps": 20, "kept_share": 0.75, "stamp_rate": 0.5}


SOUND, STALLED, BURST = (30, 1, 1), (8, 1, 0.3), (50, 1, 1.7)


@pytest.mark.parametrize(
    ("deadline_s", "windows", "told"),
    [
        (10, [SOUND, STALLED, BURST, SOUND], ""),
        (10, [(12, 1, 0.9)] * 2, ""),
        (10, [(6, 1, 1)] * 2, "the camera gives 6.0 frames a second, and a pass needs 10"),
        (10, [(6, 1, 1), (6, 1, 1), SOUND], "the camera gives 6.0 frames a second, and a pass needs 10"),
        (3, [(15, 1, 1)] * 2, "the camera gives 15.0 frames a second, and a pass needs 25"),
        (10, [(30, 0.2, 1)] * 2, "this machine judges 6.0 frames a second, and a pass needs 10"),
        (10, [(30, 1, 0.001)] * 2, "the camera's time stamps run slow, at 0.00 s a second"),
    ],
)
def test_only_a_lasting_trouble_is_a_fault(deadline_s, windows, told):
    watch, seen = PaceWatch(deadline_s), set()
    for window in windows:
        watch.update(measured := Pace(*window))
        watch.update(measured)
        seen |= {cause.partition(";")[0] for cause in watch.faults.values() if cause}
    assert (seen, any(watch.faults.values())) == ({told} - {""}, bool(told))


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_a_twin_with_the_same_device_id(broker, observer, camera, tmp_path, monkeypatch, protocol):
    def gate(name, feed):
        return running(scripted_service(configure(broker.config(protocol=protocol), tmp_path / name), feed))

    monkeypatch.setattr(client, "RETRY_S", (0.1, 0.3))
    with gate("first", camera) as first:
        with gate("twin", ScriptedCamera()):
            assert "its own device_id" in fault_shown(observer, "duplicate_device")["faults"]["duplicate_device"]
            wait_for(lambda: first._decision_log.faults)
        camera.show(*traveller())
        assert observer.wait("decision")[0]["reasons"] == ["duplicate_device"]
        monkeypatch.setattr(gate_client, "MEMORY_S", 0.2)
        observer.wait("alert", kind="duplicate_device", state="cleared")
        camera.show(*traveller())
        observer.wait("result", outcome="bona_fide")


def test_a_broker_that_keeps_restarting_is_not_taken_for_a_twin(serve, broker, observer, monkeypatch):
    monkeypatch.setattr(client, "RETRY_S", (0.01, 0.05))
    with serve() as service:
        for losses in range(1, 6):
            broker.stop()
            broker.start()
            wait_for(lambda count=losses: service._client.link >= count and service._client.connected)
        assert service._client.twins.problem is None
