"""A poor capture is never an attack, and a referral names its cause first."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from facegate.decision.guidance import face_place
from facegate.decision.presentation import Presentation
from facegate.gate import Gate, Policy
from facegate.service.publisher import prompt_for
from facegate.simulator.scene import simulate
from facegate_models.cues import Cue, Reading
from facegate_models.face.stream import FaceStream
from facegate_models.frame import Intrinsics
from rigs import real
from rigs.flawed import FLAWED, flawed

WITHOUT_PULSE = Policy(require_pulse=False, appearance=False)


def judge(bundle, frames, policy=WITHOUT_PULSE):
    (verdict,) = Gate(bundle, policy).judge(frames)
    return verdict


@pytest.mark.parametrize("name", FLAWED)
def test_a_real_person_passes_or_is_referred_with_the_true_cause(bundle, shared, name):
    verdict = judge(bundle, flawed(list(real.clip(shared, "brbk7n"))[:90], name))
    assert (verdict.outcome, *verdict.reasons[:1]) in FLAWED[name].allowed


@pytest.mark.parametrize("name", FLAWED)
def test_so_is_a_simulated_one(bundle, person, name):
    for verdict in Gate(bundle, WITHOUT_PULSE).judge(flawed(person[:120], name)):
        assert (verdict.outcome, *verdict.reasons[:1]) in FLAWED[name].allowed


@pytest.mark.parametrize("cut_short", ["face_changed", "face_lost", None])
@pytest.mark.parametrize(
    ("flaws", "hindrances", "cause"),
    [
        ([(), ("face_changed",)], ("face_covered",), "face_covered"),
        ([("face_covered",), ("face_changed",), ("face_changed",)], ("face_covered",), "face_covered"),
        ([("bad_pose",)], ("face_covered",), "bad_pose"),
        ([(), ("face_changed",)], (), None),
    ],
    ids=["mesh unsure", "mask seen at times", "turned away", "bare"],
)
def test_a_mask_is_named_before_the_change_of_face_that_it_causes(bundle, person, cut_short, flaws, hindrances, cause):
    presentation, tracked = Presentation(bundle, WITHOUT_PULSE), FaceStream(bundle.engine).update(person[0])
    for frame, each in zip(person, flaws * 5, strict=False):
        presentation.add(frame, replace(tracked, frame=frame, flaws=each, hindrances=hindrances), [])
    assert presentation.shortcomings(cut_short, [cut_short] * bool(cut_short))[0] == (
        cause or cut_short or "face_changed"
    )


def test_real_faces_in_ordinary_light_show_no_flaw(bundle, shared):
    for path in sorted(shared.glob("data/photos/*.jpg"))[::5]:
        tracked = FaceStream(bundle.engine).update(real.photo(path))
        assert (tracked.flaws, tracked.hindrances) == (("no_depth",), ()), path.name


class AlwaysAlarms(Cue):
    name, alarms, frames = "touchy", ("odd",), 0

    def add(self, tracked):
        self.frames += 1

    def read(self):
        return Reading(0.9, self.alarms) if self.frames else Reading()

    def plot(self, figure):
        pass


def test_an_alarm_in_a_poor_picture_only_withholds_the_pass(bundle, person):
    policy = replace(WITHOUT_PULSE, cues=(AlwaysAlarms,))
    assert judge(bundle, person[:80], policy).outcome == "attack"
    verdict = judge(bundle, flawed(person[:80], "side light"), policy)
    assert (verdict.outcome, verdict.reasons) == ("undetermined", ("uneven_light",))
    assert verdict.pad.score < verdict.pad.threshold


def test_a_flat_face_is_an_attack_in_a_poor_picture_too(bundle, person):
    flat = [replace(frame, depth_m=np.full_like(frame.depth_m, 0.6)) for frame in person[:80]]
    assert judge(bundle, flawed(flat, "side light")).reasons == ("flat_face",)


def beside(frame, picture, depth_m, *, traveller=True):
    """The frame, widened by a wall with a picture on it."""
    wall = np.full_like(frame.color, 150)
    wall[: len(picture), : picture.shape[1]] = picture
    color = np.hstack([frame.color if traveller else np.full_like(wall, 150), wall])
    depth = np.hstack([frame.depth_m if traveller else 0 * frame.depth_m, np.full_like(frame.depth_m, depth_m)])
    return replace(frame, color=color, depth_m=depth, intrinsics=replace(frame.intrinsics, width=color.shape[1]))


@pytest.mark.parametrize(("zoom", "depth_m"), [(1.5, 2.5), (1.6, 1.3), (1, 0)], ids=["far", "huge", "out of range"])
@pytest.mark.parametrize("free_running", [True, False])
def test_the_traveller_passes_in_front_of_a_poster_that_was_there_first(bundle, person, zoom, depth_m, free_running):
    first = person[0].color[:, ::-1]
    poster = cv2.warpAffine(first, cv2.getRotationMatrix2D((320, 240), 0, zoom), (640, 480))
    gate = Gate(bundle, WITHOUT_PULSE, free_running=free_running)
    if not free_running:
        gate.begin()
    frames = [beside(person[0], poster, depth_m, traveller=False)] * 20 + [beside(f, poster, depth_m) for f in person]
    verdicts = list(gate.judge(replace(frame, time_s=index / 30) for index, frame in enumerate(frames)))
    unknowable = ["no_depth"] * (free_running and not depth_m)  # a poster without depth could be a person
    assert [(*verdict.reasons, verdict.outcome)[0] for verdict in verdicts] == [*unknowable, "bona_fide"]


@pytest.mark.parametrize(("cut", "way"), [(np.s_[:, 300:], "left"), (np.s_[:, :350], "right"), (np.s_[:290], "up")])
def test_guidance_says_which_way_to_move(bundle, person, cut, way):
    x0, y0, x1, y1 = Gate(bundle).step(person[0]).tracked.face.box
    shift = np.float32([[1, 0, 320 - (x0 + x1) / 2], [0, 1, 240 - (y0 + y1) / 2]])
    color = np.ascontiguousarray(cv2.warpAffine(person[0].color, shift, (640, 480))[cut])
    frame = replace(person[0], color=color, depth_m=None, intrinsics=Intrinsics.nominal(*color.shape[1::-1]))
    prompt = prompt_for(Gate(bundle).step(frame))
    assert (prompt.guidance, prompt.direction) == ("centre_face", way)


def test_a_covered_face_is_asked_to_uncover(bundle):
    assert Gate(bundle).step(next(simulate("bona_fide", 2, traits=["medical_mask"]))).guidance == "remove_covering"


@pytest.mark.parametrize(("nearest_m", "sent_back"), [(None, False), (0.2, False), (0.8, True)])
def test_someone_too_near_for_this_camera_is_sent_back(bundle, person, nearest_m, sent_back):
    gate = Gate(bundle)
    gate.nearest_m = nearest_m
    step = [gate.step(replace(frame, depth_m=0 * frame.depth_m)) for frame in person[:5]][-1]
    assert (step.guidance == "move_back") == sent_back
    assert (face_place(step.tracked, nearest_m).size > face_place(step.tracked).size) == sent_back
