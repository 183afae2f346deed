"""SigLIP itself, on real people and the mannequin. benchmarks/appearance.py runs all of them."""

import itertools

import numpy as np
import pytest

from facegate.gate import Gate
from facegate.recording import open_recording, read_picture
from facegate_models.cues.appearance import Appearance
from facegate_models.face.siglip import LIMIT, ONSET
from facegate_models.face.stream import tracks
from rigs import captures, real

MOST_ARTIFICIAL = "140_neutral.jpg"  # of the photographs


def after(bundle, frames):
    cue = Appearance(bundle)
    for tracked in frames:
        cue.add(tracked)
    return cue


def test_the_mannequin_is_an_attack_on_either_engine(shared, fetched, facegate):
    recording = shared / "data/mannequin"
    first, again = facegate("score", recording, recording, "--json").objects
    (other,) = facegate("score", recording, "--json", "--engine", "onnxruntime").objects
    assert [(each["outcome"], each["reasons"]) for each in (first, other)] == [
        ("attack", ["artificial_appearance"])
    ] * 2
    assert again["pad"] == first["pad"]
    assert other["pad"]["cues"]["appearance"] == pytest.approx(first["pad"]["cues"]["appearance"], abs=0.03)


def test_a_live_clip_is_measured_and_raises_no_suspicion(shared, bundle_with_siglip):
    (verdict,) = Gate(bundle_with_siglip).judge(real.clip(shared, "lbax4n"))
    assert verdict.outcome != "attack"
    assert verdict.pad.cues.appearance < 0.1


def test_photographs_score_on_the_scale_that_the_limits_were_set_on(shared, bundle_with_siglip):
    paths, engine = sorted((shared / "data/photos").glob("*.jpg"))[::11], bundle_with_siglip.engine
    cues = [after(bundle_with_siglip, captures.held_still(read_picture(path), engine)) for path in paths]
    scores = [ONSET + cue.measurements()[0].level * (LIMIT - ONSET) for cue in cues]
    assert np.median(scores) == pytest.approx(-0.036, abs=0.004)
    assert max(scores) < LIMIT


@pytest.mark.parametrize("capture", captures.POOR)
def test_no_poor_capture_of_the_most_artificial_looking_person_alarms(shared, bundle_with_siglip, capture):
    picture = read_picture(shared / "data/photos" / MOST_ARTIFICIAL)
    reading = after(bundle_with_siglip, captures.poor_capture(picture, capture, bundle_with_siglip.engine)).read()
    assert (reading.alarms, reading.score < 0.5) == ((), True)


def test_grimaces_do_not_alarm(shared, bundle_with_siglip):
    frames = itertools.islice(open_recording(shared / "data/real_clips/grimaces.mp4"), 75)
    readings = [after(bundle_with_siglip, track).read() for track in tracks(frames, bundle_with_siglip.engine)]
    assert 0.1 < max(reading.score or 0 for reading in readings) < 0.5
