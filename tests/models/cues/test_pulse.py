import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from facegate.gate import Gate, Policy
from facegate.simulator.scene import simulate
from facegate_models.cues.pulse import Pulse
from facegate_models.cues.pulse.blood import BLOOD_RGB
from facegate_models.cues.pulse.patches import WINDOW_S, Sampler
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.landmarks import LOWER_LIP, mean_shape_mm
from facegate_models.face.tracker import Face
from facegate_models.frame import Frame, Intrinsics
from rigs import real, real_pulse
from rigs.false_pulses import Lamps, in_rhythm, under_pulsing_lamp
from rigs.footage import back_and_forth, give_pulse, make_bloodless
from rigs.headwear import COLORS, Headwear, wearing
from rigs.real_pulse import first_pulse, tracked

# A painted traveller, in face coordinates, whose landmarks are known.
WIDTH, HEIGHT, PIXEL_MM, EYES_PX = 240, 180, 2.5, (120, 70)
X, Y = (np.indices((HEIGHT, WIDTH))[::-1] - np.reshape(EYES_PX, (2, 1, 1))) * PIXEL_MM
FACE = np.hypot(X / 75, (Y - 20) / 105) < 1
NECK = (np.abs(X) < 55) & (Y > 0) & (Y < 180) & ~FACE
CLOTHES = (np.abs(X) < 220) & (Y > 150) & ~NECK
HOLES = (np.hypot((np.abs(X) - 32) / 22, Y / 12) < 1) | (np.hypot(X / 31, (Y - 68) / 16) < 1)
FRINGE = FACE & (Y < -28)
HAIR = (np.hypot(X / 92, (Y - 5) / 125) < 1) & (Y < 20) & ~FACE
BEARD = FACE & (Y > 38)
EVERYTHING, NOTHING = np.ones_like(FACE), np.zeros_like(FACE)
SKIN_RGB, HAIR_RGB, CLOTHES_RGB, WALL_RGB = (170, 120, 100), (55, 42, 36), (60, 80, 130), (140, 150, 150)
TO_IMAGE = np.column_stack([np.eye(2) / PIXEL_MM, EYES_PX])
LANDMARKS = mean_shape_mm() / PIXEL_MM + (*EYES_PX, 0)
GRAIN = np.random.default_rng(0).standard_normal((3 * HEIGHT, 3 * WIDTH, 3), np.float32)


def beat(time_s, bpm):
    phase = 2 * np.pi * bpm / 60 * time_s
    return 1.35 * (np.sin(phase) + 0.3 * np.sin(2 * phase + 1))


def shown(color, time_s, landmarks=LANDMARKS, to_image=TO_IMAGE):
    face = Face(False, True, landmarks, to_image, color, 0, 0, 63 / PIXEL_MM, 25, None, 0)
    return TrackedFrame(Frame(color, None, Intrinsics.nominal(WIDTH, HEIGHT), time_s), face, None)


def painted(
    pulsing=FACE | NECK,
    *,
    bpm=70,
    rms=0.0025,
    fps=30,
    times=None,
    hair=NOTHING,
    skin=SKIN_RGB,
    body=CLOTHES_RGB,
    wall=WALL_RGB,
    light=None,
):
    """`light` gives the gain of the picture at a time."""
    rng = np.random.default_rng(1)
    parts = [part[..., None] for part in (hair, FACE | NECK, CLOTHES)]
    base = np.select(parts, [HAIR_RGB, skin, body], wall).astype(np.float32)
    blood = (base * (pulsing & ~hair)[..., None] * rms * BLOOD_RGB).astype(np.float32)
    for time_s in np.arange(0, 10, 1 / fps) if times is None else times:
        color = cv2.scaleAdd(blood, beat(time_s, bpm), base) * np.float32(light(time_s) if light else 1)
        top, left = rng.integers(2 * HEIGHT), rng.integers(2 * WIDTH)
        yield shown(cv2.add(color, GRAIN[top : top + HEIGHT, left : left + WIDTH], dtype=cv2.CV_8U), time_s)


def found(frames, bundle, suspicion=0.0):
    return first_pulse(frames, bundle, [suspicion], read_every=10)[0]


def fed(frames, bundle):
    cue = Pulse(bundle)
    for each in frames:
        cue.add(each)
    return cue


@pytest.mark.parametrize(("bpm", "fps"), [(46, 30), (70, 12), (70, 60), (100, 25), (140, 15)])
def test_a_clear_pulse_is_found_early_and_at_its_rate(bundle, bpm, fps):
    pulse = found(painted(bpm=bpm, fps=fps), bundle)
    assert pulse.time_s < 4.5
    assert pulse.bpm == pytest.approx(bpm, abs=4)


def test_a_weak_pulse_takes_longer_and_suspicion_longer_still(bundle):
    strong = found(painted(), bundle)
    weak, doubted = first_pulse(painted(rms=0.0004), bundle, [0, 1], read_every=5)
    assert strong.time_s < weak.time_s < doubted.time_s


@pytest.mark.parametrize(
    "looks",
    [{"hair": FRINGE}, {"hair": BEARD}, {"hair": FRINGE | BEARD}, {"skin": (80, 54, 42)}, {"skin": (270, 190, 160)}],
    ids=["fringe", "beard", "fringe and beard", "dark skin", "clipped red"],
)
def test_some_bare_skin_in_each_region_is_enough(bundle, looks):
    assert found(painted(**looks), bundle)


@pytest.mark.parametrize(
    "bare",
    [NOTHING, HOLES | NECK, HOLES | (Y > 0), HOLES | (Y < 10), HOLES | (X < 0), HOLES | (X < 0) | (Y < 10)],
    ids=["nothing", "eyes, lips and neck", "lower half", "upper half", "left half", "all but a cheek"],
)
def test_a_mask_over_any_region_shows_no_pulse(bundle, bare):
    assert not found(painted(bare & (FACE | NECK), rms=0.004), bundle)


@pytest.mark.parametrize("color", [BLOOD_RGB, (0, 1, 0), (1, 0, 0)], ids=["blood", "green", "red"])
@pytest.mark.parametrize(
    ("lit", "wall"),
    [(EVERYTHING, WALL_RGB), (EVERYTHING, (0, 0, 0)), (EVERYTHING, (300,) * 3), (FACE | NECK | CLOTHES, WALL_RGB)],
    ids=["room", "black wall", "white wall", "face and body"],
)
def test_a_pulsing_lamp_is_no_pulse(bundle, lit, wall, color):
    swing = np.float32(0.005 * lit[..., None] * color)
    assert not found(painted(NOTHING, fps=15, wall=wall, light=lambda t: 1 + np.float32(beat(t, 72)) * swing), bundle)


@pytest.mark.parametrize(
    "skin", [SKIN_RGB, (255, 190, 160), (280, 240, 260)], ids=["clear", "red clipped", "two clipped"]
)
def test_a_white_light_that_pulses_on_the_face_alone_is_no_pulse(bundle, skin):
    swing = np.float32(0.01 * FACE[..., None])
    assert not found(painted(NOTHING, skin=skin, light=lambda t: 1 + np.float32(beat(t, 72)) * swing), bundle)


@pytest.mark.parametrize("skin", [SKIN_RGB, (95, 70, 60)], ids=["light", "dark"])
def test_the_gloss_of_a_nodding_mask_is_no_pulse(bundle, skin):
    swing = np.float32(0.008 * FACE[..., None] * (skin[1] / np.array(skin)) ** 2.2)
    assert not found(painted(NOTHING, skin=skin, light=lambda t: 1 + np.float32(beat(t, 60)) * swing), bundle)


@pytest.mark.parametrize(("mains_hz", "fps"), [(50, 30), (50, 12), (60, 29.6)])
def test_mains_flicker_does_not_hide_a_pulse(bundle, mains_hz, fps):
    def bands(time_s):
        return 1 + 0.1 * np.sin(2 * np.pi * (2 * mains_hz * time_s + Y[:, :1, None] / 150))

    cue = fed(painted(times=np.arange(0, 6, 1 / fps), light=bands), bundle)
    assert not cue.read().lacks
    assert cue.bpm == pytest.approx(70, abs=4)


def swaying(frames, size_mm, hz, tint_a_mm=0.0):
    """The head moves up and down, and the face's colour follows it, as under two lamps."""
    for each in frames:
        down_mm = size_mm * np.sin(2 * np.pi * hz * each.frame.time_s)
        color = each.frame.color * np.float32(1 + tint_a_mm * down_mm * FACE[..., None] * BLOOD_RGB)
        shift = np.array([[1, 0, 0], [0, 1, down_mm / PIXEL_MM]])
        color = np.where((FACE | HAIR)[..., None], cv2.warpAffine(color, shift, (WIDTH, HEIGHT)), color)
        color = cv2.add(color, GRAIN[:HEIGHT, :WIDTH], dtype=cv2.CV_8U)
        yield shown(color, each.frame.time_s, to_image=TO_IMAGE + shift - np.eye(2, 3))


@settings(max_examples=12)
@given(st.floats(0.3, 6), st.floats(0.75, 2.4), st.floats(-1e-3, 1e-3))
def test_no_steady_nod_gives_a_mask_a_pulse(bundle, size_mm, hz, tint_a_mm):
    assert not found(swaying(painted(NOTHING, fps=15), size_mm, hz, tint_a_mm), bundle)


@pytest.mark.parametrize(("size_mm", "hz"), [(0.15, 70 / 60), (3, 1.9)], ids=["recoil", "a nod at another rate"])
def test_motion_does_not_cost_a_person_their_pulse(bundle, size_mm, hz):
    pulse = found(swaying(painted(rms=0.001, fps=15), size_mm, hz, 5e-4), bundle)
    assert pulse.bpm == pytest.approx(70, abs=4)


def test_a_jump_of_the_mesh_leaves_no_step():
    each, sampler = next(painted(hair=FRINGE)), Sampler()
    jumped = replace(each.face, to_image=TO_IMAGE + np.array([[0, 0, 1], [0, 0, 2]]), followed=TO_IMAGE)
    rows = [sampler.row(each.frame, face) for face in (each.face, jumped, replace(jumped, followed=None))]
    history = Pulse(None).history
    for index, row in enumerate([*rows, rows[-1]]):
        history.add(index / 10 + 1e-6 * index, row)
    traces = history.traces()
    assert np.ptp(traces.head, axis=0).max() > 0.3
    assert np.ptp(traces.change, axis=0).max() < 1e-5
    assert np.ptp(traces.pose_mm, axis=0).max() < 1e-5


def hunting(seed):
    gains = 1 + np.cumsum(np.random.default_rng(seed).normal(0, 0.002, (101, 3)), axis=0)
    return lambda time_s: gains[round(10 * time_s)]


@pytest.mark.parametrize("seed", range(3))
def test_a_hunting_white_balance_neither_hides_a_pulse_nor_makes_one(bundle, seed):
    assert found(painted(rms=0.0006, fps=15, light=hunting(seed)), bundle).bpm == pytest.approx(70, abs=6)
    assert not found(painted(NOTHING, fps=15, light=hunting(seed)), bundle)


@pytest.mark.parametrize(
    ("balance", "rms"), [(lambda _: 1, 0.0005), (lambda _: 1, 0.004), (hunting(0), 0.002), (hunting(1), 0.005)]
)
def test_a_pulsing_wall_gives_a_mask_no_pulse(bundle, balance, rms):
    swing = np.float32(rms * ~(FACE | NECK | CLOTHES)[..., None] * BLOOD_RGB)
    assert not found(painted(NOTHING, fps=15, light=lambda t: balance(t) * (1 + beat(t, 72) * swing)), bundle)


@pytest.mark.parametrize("rms", [0.001, 0.002, 0.005])
def test_hair_gives_away_a_lamp_on_the_head_alone(bundle, rms):
    swing = np.float32(rms * (FACE | HAIR)[..., None] * BLOOD_RGB)
    assert not found(painted(NOTHING, hair=HAIR, fps=15, light=lambda t: 1 + beat(t, 72) * swing), bundle)
    assert found(painted(hair=HAIR, rms=rms, fps=15), bundle).time_s < 4.5


def test_a_rhythm_too_strong_for_blood_is_no_pulse(bundle):
    assert not found(painted(rms=0.012, fps=15), bundle)


@pytest.mark.parametrize(
    ("frames", "causes"),
    [
        (lambda: painted(NOTHING, fps=12), ()),
        (lambda: swaying(painted(NOTHING, fps=12), 5, 1.2), ("head_moving",)),
        (lambda: painted(NOTHING, fps=12, light=lambda _: 0.3), ("too_dark",)),
        (lambda: painted(fps=12, hair=FACE & (Y < -8)), ("brow_covered",)),
    ],
    ids=["clean", "motion", "darkness", "hair"],
)
def test_a_missing_pulse_has_its_cause(bundle, frames, causes):
    cue = fed(frames(), bundle)
    assert (cue.read().causes, cue.read().lacks) == (causes, ("no_pulse",))
    assert cue.wants_bare_brow == ("brow_covered" in causes)


def test_uncovering_the_brow_ends_the_prompt_and_brings_the_pulse(bundle):
    covered = fed(painted(times=np.arange(0, 4, 1 / 15), hair=FACE & (Y < -8)), bundle)
    assert covered.wants_bare_brow
    for each in painted(times=np.arange(4, 9, 1 / 15)):
        covered.add(each)
    assert not covered.wants_bare_brow
    assert not covered.read().lacks


def test_bare_shoulders_are_no_lamp(bundle):
    assert found(painted(FACE | NECK | CLOTHES, body=(165, 122, 100)), bundle)


def test_a_disturbed_second_does_not_spoil_the_rest(bundle):
    def gaping():
        rng = np.random.default_rng(0)
        for each in painted(rms=0.0015):
            time_s, landmarks = each.frame.time_s, LANDMARKS.copy()
            if 1.5 < time_s < 2.7:
                landmarks[LOWER_LIP, 1] += 25 / PIXEL_MM * np.sin(np.pi * (time_s - 1.5) / 1.2)
                blotches = cv2.resize(rng.normal(0, 6, (20, 26, 3)), (WIDTH, HEIGHT))
                each = shown(cv2.add(each.frame.color, blotches, dtype=cv2.CV_8U), time_s, landmarks)
            yield each

    assert found(gaping(), bundle).time_s < 6


@settings(max_examples=10)
@given(st.integers(0, 2**32), st.floats(12, 60), st.floats(50, 130), st.floats(0, 8), st.floats(0, 2e9))
def test_uneven_times_and_a_gap_keep_the_rate(bundle, seed, fps, bpm, gap_s, epoch_s):
    times = np.cumsum(np.random.default_rng(seed).uniform(0.5, 1.5, round(10 * fps))) / fps
    pulse = found(painted(bpm=bpm, times=epoch_s + times[(times < gap_s) | (times > gap_s + 1.5)]), bundle)
    assert pulse.bpm == pytest.approx(bpm, abs=5)


FROZEN = next(painted()).frame.color
PICTURES = {
    "black": np.zeros_like,
    "white": lambda color: np.full_like(color, 255),
    "grey": lambda color: cv2.cvtColor(cv2.cvtColor(color, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB),
    "frozen": lambda _: FROZEN,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("picture", PICTURES)
def test_pictures_without_changing_colour_show_no_pulse(bundle, picture):
    frames = (shown(PICTURES[picture](each.frame.color), each.frame.time_s) for each in painted(fps=15, rms=0.01))
    reading = fed(frames, bundle).read()
    assert reading.lacks == ("no_pulse",)
    assert 0.5 < reading.score <= 1


@pytest.mark.filterwarnings("error")
@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.sampled_from([-5, 0, 0.03, 0.08, 0.15, 0.4, 5, 1e6]), st.integers(1, 60)), max_size=5),
    st.sampled_from([np.copy, *PICTURES.values()]),
    st.floats(-300, 300),
)
def test_no_times_or_places_break_a_reading(bundle, runs, picture, shift_px):
    times = np.cumsum([step_s for step_s, count in runs for _ in range(count)])
    landmarks = LANDMARKS + np.array([shift_px, 0, 0])
    cue = fed((shown(picture(x.frame.color), x.frame.time_s, landmarks) for x in painted(NOTHING, times=times)), bundle)
    reading = cue.read()
    assert (reading.lacks, reading.alarms, cue.bpm) == (("no_pulse",), (), None)
    assert reading.score is None or 0.5 <= reading.score <= 1
    assert math.isfinite(reading.doubt)
    assert cue.history.span_s <= WINDOW_S


def test_it_is_ready_as_soon_as_it_can_measure(bundle):
    cue = Pulse(bundle)
    for each in painted(times=np.arange(0, 3.2, 1 / 15)):
        cue.add(each)
        assert cue.ready == (cue.read().score is not None)
    assert cue.ready


def test_an_old_pulse_is_forgotten(bundle):
    cue = fed(painted(fps=12), bundle)
    assert not cue.read().lacks
    for each in painted(NOTHING, times=np.arange(10, 11 + WINDOW_S, 1 / 12)):
        cue.add(each)
    assert cue.read().lacks


def test_noise_that_the_regions_share_seldom_passes():
    assert sum(real_pulse.noise_passes(seed)[0] for seed in range(40)) <= 1


@pytest.mark.parametrize(("seconds", "title"), [(0, "too short to measure"), (6, "70 a minute")])
def test_the_plot_gives_the_rate(bundle, seconds, title):
    cue, figure = fed(painted(times=np.arange(0, seconds, 1 / 15)), bundle), Figure()
    cue.read()
    cue.plot(figure.subfigures())
    assert figure.axes[0].get_title() == title


@pytest.mark.parametrize(("kind", "alive"), [("bona_fide", True), ("flexible_mask", False), ("upper_half_mask", False)])
def test_rendered_presentations(bundle, kind, alive):
    assert bool(found(tracked(simulate(kind, 3, 210), bundle), bundle)) == alive


# Real clips


@pytest.mark.parametrize("name", real_pulse.WITH_PULSE)
def test_a_real_pulse_is_found_within_8_s(shared, bundle, name):
    assert first_pulse(tracked(real_pulse.clip(shared, name, 8), bundle), bundle)[0]


def test_a_clear_real_pulse_has_its_reference_rate_and_passes_under_suspicion(shared, bundle):
    cue = fed(tracked(real_pulse.clip(shared, "still_spectacles", 8), bundle), bundle)
    assert not cue.read_under(suspicion=1).lacks
    assert cue.bpm == pytest.approx(53, abs=2.5)


@pytest.mark.parametrize("name", ["still_spectacles", "slow_12fps", "brbk7n"])
def test_a_bloodless_face_shows_no_pulse_even_looped_or_under_a_lamp(shared, bundle, name):
    frames = list(make_bloodless(real_pulse.clip(shared, name, 8)))
    fps = 1 / frames[1].time_s
    for variant in (frames, under_pulsing_lamp(frames), back_and_forth(frames[: round(fps)], len(frames), fps)):
        assert not found(tracked(variant, bundle), bundle)


@pytest.fixture(scope="module")
def bloodless(shared):
    return list(make_bloodless(real.real_clip(shared, "phone_spectacles")))


@pytest.mark.parametrize("motion", ["nod", "turn", "lean", "jaw"])
def test_a_bloodless_face_in_rhythm_under_two_lamps_shows_no_pulse(bundle, bloodless, motion):
    assert not found(tracked(in_rhythm(bloodless, motion, 3, 1.2, Lamps(gloss=0.05)), bundle), bundle)


@pytest.mark.parametrize("lit", ["head", "wall"])
def test_a_lamp_on_part_of_a_real_picture_is_no_pulse(bundle, bloodless, lit):
    assert not found(tracked(under_pulsing_lamp(bloodless, rms=0.003, lit=lit), bundle), bundle)


@pytest.mark.parametrize(("kind", "hem_mm"), [("scarf", 33), ("cap", 42)])
def test_a_real_person_passes_in_headwear(shared, bundle, kind, hem_mm):
    frames = wearing(real.real_clip(shared, "still_dark_skin", seconds=8), Headwear(kind, hem_mm, COLORS["black"]))
    assert next(Gate(bundle, Policy(require_sign_of_life=False, appearance=False)).judge(frames)).outcome == "bona_fide"


def test_hair_over_the_whole_brow_is_prompted_for_and_named_first(bundle, bloodless):
    gate = Gate(bundle, Policy(deadline_s=6, require_sign_of_life=False, appearance=False))
    steps = [gate.step(frame) for frame in wearing(bloodless[:190], Headwear("fringe", 20, COLORS["black"]))]
    assert "uncover_brow" in {step.guidance for step in steps}
    assert next(step.verdict for step in steps if step.verdict).reasons[0] == "brow_covered"


def test_a_pulse_given_to_a_talking_face_is_found(shared, bundle):
    frames = give_pulse(real_pulse.clip(shared, "speech_1", 6), bpm=80)
    assert found(tracked(frames, bundle), bundle).bpm == pytest.approx(80, abs=4)
