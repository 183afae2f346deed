"""Enrolment by a start command: the real gate and service, behind mosquitto with the shipped ACL."""

import base64
import contextlib
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import jsonschema
import numpy as np
import pytest

from doubles.service import Playing, playing_service, running
from facegate.gate import Gate, Policy
from facegate.messaging import door_exchange
from facegate.messaging.door import Door
from facegate.messaging.messages import ReferenceScan
from facegate.record.alerts import encode
from facegate.service import loop
from facegate.simulator.people import Population
from facegate.simulator.scene import Scene
from facegate_models.bundle import Bundle
from rigs import real
from rigs.brokers import DEVICE, ROOT, Subscriber, configure, wait_for
from rigs.examples import result


@pytest.fixture
def feed():
    return Playing(kind="camera")


@pytest.fixture
def door(broker):
    return Door(broker.config("door-07"), DEVICE)


@pytest.fixture
def serve(broker, observer, bundle, feed, tmp_path, monkeypatch):
    for patience in ("BLIND_S", "STALE_S"):  # a busy test machine is no camera fault
        monkeypatch.setattr(loop, patience, 60)

    @contextlib.contextmanager
    def service(models=bundle, **gate):
        gate = {"mode": "command", "allow_enrolment": True, "deadline_s": 60, "appearance": False} | gate
        with running(playing_service(configure(broker.config(), tmp_path / "state", gate=gate), models, feed)):
            observer.wait("status")
            yield

    return service


def test_the_face_reaches_the_door_that_asked_and_is_kept_nowhere(
    serve, feed, person, broker, observer, facegate, tmp_path, caplog
):
    caplog.set_level(logging.DEBUG)
    credentials = broker.config("door-07").model_dump(mode="json", exclude_defaults=True)
    settings = "".join(f'{key} = "{value}"\n' for key, value in credentials.items())
    (config := tmp_path / "door.toml").write_text(
        f'device_id = "{DEVICE}"\n[broker]\n{settings}[gate]\ndeadline_s = 60'
    )
    with serve():
        feed.load(person)
        passed = json.loads(facegate("door", "--config", config, "--enrol", tmp_path / "out").stdout)
        (message,), (decision,) = observer.wait("enrolment"), observer.wait("decision")
        with Subscriber(broker) as late:
            late.wait("health")
            late.send("guidance", b"{}")
            wait_for(lambda: {} in late.heard("guidance"))
        stored = b"".join(path.read_bytes() for path in (tmp_path / "state").iterdir())
    jsonschema.validate(message, json.loads((ROOT / "docs/api/enrolment.json").read_text()))
    assert (message["id"], decision["id"], decision["pad"]["required"][-1]) == (passed["id"], passed["id"], "pulse")
    assert late.heard("enrolment") == observer.heard("portrait") == []
    for name, text in {"portrait.jpg": message["face"]["jpeg"], "face.ply": message["face"]["ply"]}.items():
        data = (tmp_path / "out" / name).read_bytes()
        assert base64.b64decode(text, validate=True) == data
        assert text[2000:2040].encode() not in stored + caplog.text.encode() and data[2000:2040] not in stored


def answers_to_enrolled_references(door, feed, enrolled, same, other):
    feed.load(enrolled)
    enrolment = door.enrol(timeout_s=60)
    assert enrolment.face, enrolment.cause
    face, answers = enrolment.face, {}
    for reference in (ReferenceScan(format="jpg", data=face.jpeg), ReferenceScan(format="ply", data=face.ply)):
        for who, frames in {"same": same, "other": other}.items():
            feed.load(frames)
            answer = door.admit(reference, timeout_s=60).result
            answers[reference.format, who] = answer.outcome, answer.reasons
    return answers


OWN_ONLY = {(kind, "same"): ("bona_fide", ()) for kind in ("jpg", "ply")} | {
    (kind, "other"): ("undetermined", ("reference_mismatch",)) for kind in ("jpg", "ply")
}


def test_a_simulated_persons_enrolment_admits_them_in_another_light_and_nobody_else(
    serve, door, feed, person, with_dlib
):
    again, other = (list(Scene("bona_fide", Population().person(who), 2).frames(150)) for who in (1, 2))
    with serve(Bundle.load()):
        assert answers_to_enrolled_references(door, feed, person, again, other) == OWN_ONLY


def test_a_real_persons_enrolment_admits_them_later_and_nobody_else(serve, door, feed, shared, with_dlib):
    own, other = (
        list(real.real_clip(shared, name, seconds=s)) for name, s in [("phone_spectacles", 7), ("speech_2", 3.2)]
    )
    with serve(Bundle.load(), require_pulse=False):
        half = len(own) // 2
        assert answers_to_enrolled_references(door, feed, own[:half], own[half:], other) == OWN_ONLY


def test_a_gate_refuses_by_default_and_says_why(serve, door, observer):
    with serve(allow_enrolment=False):
        answer = door.enrol()
    assert (answer.face, answer.cause) == (None, "undetermined: enrolment_not_allowed")
    assert observer.wait("decision")[0]["reasons"] == ["enrolment_not_allowed"]


def test_no_face_is_sent_unasked_for_an_attack_or_for_a_withdrawn_pass(serve, feed, door, person, bundle, observer):
    count = next(Gate(bundle, Policy(enrol=True)).judge(person)).capture.frames + 5
    blink_out = [*person[:count], replace(person[count], color=np.zeros_like(person[0].color)), *person[count + 1 :]]
    with serve():
        feed.load(person)
        assert door.admit(timeout_s=60).result.outcome == "bona_fide"
        wait_for(lambda: feed.played)
        feed.load(blink_out)
        withdrawn = door.enrol(timeout_s=60)
        flat = [replace(frame, depth_m=np.full_like(frame.depth_m, 0.6)) for frame in person[:95]]
        feed.load(flat)
        attack = door.enrol(timeout_s=60)
    wait_for(lambda: "stopped" in observer.heard("status"))
    assert (withdrawn.face, withdrawn.cause, withdrawn.result.reasons) == (
        None,
        "the pass was withdrawn",
        ("face_lost",),
    )
    assert (attack.face, attack.result.outcome, observer.heard("enrolment")) == (None, "attack", [])


@pytest.mark.parametrize(("source", "cause"), [("camera", "ACL"), ("recording", "not a camera")])
def test_the_door_names_the_cause_of_a_pass_without_a_face(door, observer, monkeypatch, source, cause):
    monkeypatch.setattr(door_exchange, "ENROLMENT_WAIT_S", 0.1)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(door.enrol)
        observer.send("result", encode(result(observer.wait("command", enrol=True)[0]["transaction"], source=source)))
    assert answer.result().face is None and cause in answer.result().cause
