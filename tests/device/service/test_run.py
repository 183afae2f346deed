"""The commands as users start them, with the real core and the shipped models."""

import itertools
import re
import shutil
import signal
import subprocess

import pytest

from doubles.traveller import write_clip
from facegate.deploy.demo import free_port
from facegate.messaging.door import Door
from facegate.recording import write_recording
from facegate.simulator.scene import empty_gate, simulate
from rigs.brokers import DEVICE, Subscriber, wait_for
from rigs.pages import metric
from rigs.real import real_clip
from rigs.replay import FACEGATE

VERDICT = ["outcome", "reasons", "pad", "morph", "capture", "bundle"]
PATIENCE_S = 120


@pytest.fixture(scope="module")
def person():
    return list(simulate("bona_fide", 2, 140))


@pytest.fixture(scope="module")
def recordings(tmp_path_factory, person):
    folder = tmp_path_factory.mktemp("enregistrés ici")
    for name, frames in {
        "person": person,
        "brief": person[:20],
        "nobody": itertools.islice(empty_gate(), 10),
    }.items():
        write_recording(folder / name, frames, 30)
    return folder


def run(source, url, state_dir):
    options = ["--source", source, "--broker", url, "--device-id", DEVICE, "--state-dir", state_dir]
    return [*FACEGATE, "run", *options]


def finished(command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=180, **options)


def test_a_recording_gives_a_subscriber_the_decisions_of_score(facegate, open_broker, recordings, tmp_path):
    paths = sorted(recordings.iterdir())
    scored = facegate("score", "--json", *paths, status=None).objects
    with Subscriber(open_broker) as subscriber:
        for path in paths:
            done = finished(run(path, open_broker.url, tmp_path / "state"))
            assert (done.returncode, done.stdout) == (0, ""), done.stderr
        decisions = subscriber.wait("decision", 3)
        results = subscriber.wait("result", 3, withdrawn=False)
    assert [[each[key] for key in VERDICT] for each in decisions] == [[each[key] for key in VERDICT] for each in scored]
    assert [(each["sequence"], each["source"]) for each in results] == [(n, "recording") for n in (1, 2, 3)]
    assert [each["outcome"] for each in decisions] == ["undetermined", "undetermined", "bona_fide"]


def test_a_recording_without_a_broker_ends_and_is_delivered_by_the_next_run(open_broker, recordings, tmp_path):
    done = finished(run(recordings / "nobody", f"mqtt://127.0.0.1:{free_port()}", tmp_path / "state"))
    assert (done.returncode, "1 undelivered" in done.stderr) == (0, True)
    with Subscriber(open_broker) as subscriber:
        finished(run(recordings / "nobody", open_broker.url, tmp_path / "state"))
        assert [each["sequence"] for each in subscriber.wait("decision", 2)] == [1, 2]


def test_a_broken_frame_is_named_and_nobody_passes(open_broker, person, tmp_path):
    write_recording(tmp_path / "broken", person[:12], 30)
    (tmp_path / "broken/depth/00010.png").write_bytes(b"")
    with Subscriber(open_broker) as subscriber:
        done = finished(run(tmp_path / "broken", open_broker.url, tmp_path / "state"))
        assert "sensor_fault" in subscriber.wait("decision", outcome="undetermined")[0]["reasons"]
    assert (done.returncode, "00010.png" in done.stderr.splitlines()[-1]) == (2, True)


def test_a_missing_camera_is_a_state_and_a_second_service_is_refused(open_broker, tmp_path):
    (tmp_path / "config").write_text("[gate]\nappearance = false")
    command = [*run("realsense:0", open_broker.url, tmp_path / "state"), "--config", tmp_path / "config"]
    with Subscriber(open_broker) as subscriber, subprocess.Popen(command, stderr=subprocess.DEVNULL) as service:
        try:
            assert "RealSense" in subscriber.wait("health", state="fault", timeout_s=90)[0]["faults"]["sensor_fault"]
            second = finished(command)
            assert (second.returncode, "in use by a running facegate" in second.stderr) == (2, True)
        finally:
            service.terminate()
        assert service.wait(30) == 0
        wait_for(lambda: subscriber.heard("status") == ["online", "stopped"])


@pytest.fixture(params=["simulated", "real"])
def traveller(request, tmp_path):
    """The source of a camera at which they stand, and the environment that it needs."""
    if request.param == "real":
        frames = real_clip(request.getfixturevalue("shared"), "phone_spectacles")
    else:
        frames = request.getfixturevalue("person")
    yield write_clip(tmp_path / "clip", frames)
    shutil.rmtree(tmp_path / "clip")


def test_under_the_defaults_a_door_opens_and_gets_a_portrait(fetched, traveller, broker, observer, tmp_path):
    """Nothing is patched or switched off. So the gate refuses whenever this machine stalls, and the door asks again."""

    def admitted():
        wait_for(lambda: observer.heard("health")[-1]["state"] == "ready", PATIENCE_S)
        admission = Door(broker.config("door-07"), DEVICE).admit()
        print(admission.cause)
        return admission.open and admission

    source, environment = traveller
    credentials = broker.config().model_dump(mode="json", exclude_defaults=True)
    settings = "".join(f'{key} = "{value}"\n' for key, value in credentials.items())
    (tmp_path / "config").write_text(f'[broker]\n{settings}[gate]\nmode = "command"\npublish_portrait = true')
    command = [*run(source, broker.url, tmp_path / "state"), "--config", tmp_path / "config"]
    with subprocess.Popen(command, env=environment) as service:
        try:
            observer.wait("health", timeout_s=PATIENCE_S)
            admission = wait_for(admitted, PATIENCE_S)
            observer.wait("decision", id=admission.result.id)
        finally:
            service.terminate()
    assert admission.result.pad.required == ("relief", "reflectance", "appearance", "deformation", "pulse")
    assert admission.result.pad.cues.appearance is not None
    assert admission.portrait.startswith(b"\xff\xd8")
    assert "attack" not in [decision["outcome"] for decision in observer.heard("decision")]


def test_the_demo_shows_three_decisions_and_then_its_dashboard(tmp_path):
    with subprocess.Popen([*FACEGATE, "demo", "--dashboard"], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as demo:
        try:
            shown = "".join(itertools.takewhile(lambda line: "Ctrl-C" not in line, demo.stdout))
            url = re.search(r"http://\S+", shown)[0]
            wait_for(lambda: metric(url, "facegate_decisions_total", source="simulated") >= 3)
        finally:
            demo.send_signal(signal.SIGINT)
    person, mask, photo = re.findall(r"facegate/demo/decision +(\w+)", shown)
    assert (person, mask != "bona_fide", photo, demo.returncode) == ("bona_fide", True, "attack", 0)
    assert (tmp_path / "facegate-demo.png").read_bytes().startswith(b"\x89PNG")
