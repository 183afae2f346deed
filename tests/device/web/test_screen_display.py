"""What the screen shows and when, on a scripted clock, and the file that its words come from."""

import itertools
import json
from pathlib import Path

import pytest

from facegate.web.screen.display import Display, View, read_prompt
from facegate.web.screen.texts import KEYS, SHIPPED_TEXTS, read_languages

ROOT = Path(__file__).parents[3]
FACE = {"x": 0.5, "y": -0.2, "size": 1.0}
ENGLISH = "[en]" + SHIPPED_TEXTS.read_text().split("[en]")[1].split("[fr]")[0]


def prompt(guidance, **fields):
    return json.dumps({"schema": 1, "guidance": guidance, **fields}).encode()


def play(frames, fps):
    """The view just before each next frame. A frame is a guidance value or a whole payload."""
    display, views = Display(), []
    for index, frame in enumerate(frames):
        display.hear_guidance(frame if isinstance(frame, bytes) else prompt(frame), index / fps)
        views.append(display.view((index + 0.99) / fps))
    return views


def changes(views):
    return [instruction for instruction, _ in itertools.groupby(view.instruction for view in views)]


@pytest.mark.parametrize("fps", [15, 30, 60])
def test_flips_of_a_frame_or_two_never_show_and_a_new_instruction_shows_within_a_third_of_a_second(fps):
    flips = (["move_back"] * 2 + ["hold_still"] * 2) * fps + ["idle"]
    views = play(["hold_still"] * fps + flips + ["hold_still"] * fps + ["open_mouth"] * (fps // 3), fps)
    assert changes(views) == ["hold_still", "open_mouth"]


def test_a_stale_instruction_goes_even_while_two_others_take_turns():
    first, second = changes(play(["idle"] * 30 + ["move_closer", "look_at_camera"] * 45, 30))
    assert (first, second in ("move_closer", "look_at_camera")) == ("idle", True)


def test_the_outline_outlasts_a_missed_frame_but_not_a_face_that_has_gone():
    seen, missed = prompt("hold_still", face=FACE, progress=0.0), prompt("look_at_camera")
    views = play([seen] * 10 + [missed] * 2 + [seen] * 10 + [missed] * 15, 30)
    assert all(view.face and view.progress == 0 for view in views[:22])
    assert views[-1] == View("look_at_camera")


@pytest.mark.parametrize(
    ("payload", "instruction", "face", "progress"),
    [
        ((ROOT / "tests/released/0.1.0/messages/guidance").read_bytes(), "open_mouth", False, None),
        (prompt("centre_face", direction="up", face=FACE, progress=0.5), "move_up", True, 0.5),
        (prompt("hold_still", direction="up"), "hold_still", False, None),
        (prompt("take_off_hat", face=FACE | {"roll": 3}, progress=0.5, lane="b"), "look_at_camera", True, 0.5),
        (prompt("centre_face", direction="up_left", face=[1, 2], progress=0.5), "centre_face", False, 0.5),
        (prompt("move_back", face=FACE, progress=float("nan")), "move_back", True, None),
    ],
)
def test_older_and_newer_prompts(payload, instruction, face, progress):
    view = read_prompt(payload)
    assert (view.instruction, bool(view.face), view.progress) == (instruction, face, progress)


@pytest.mark.parametrize("payload", [b"", b"\xff", b"[]", b'{"guidance": 3}', b"[" * 100_000], ids=range(5))
def test_what_is_not_a_prompt_changes_nothing_and_is_no_sign_that_the_gate_runs(payload):
    views = play(["hold_still"] + [payload] * 5, 1)
    assert [view.instruction for view in views] == ["hold_still"] * 4 + ["out_of_service"] * 2


def test_a_gate_that_comes_back_does_not_show_its_last_instruction():
    display = Display()
    display.hear_guidance(prompt("open_mouth"), 0)
    assert display.view(0.5).instruction == "open_mouth"
    display.hear_status(b"offline")
    display.hear_status(b"online")
    assert display.view(1).instruction == "out_of_service"


def test_the_shipped_languages_are_translated_and_each_key_is_documented():
    languages = read_languages(default="DE")
    assert [f"{language.tag} {language.direction}" for language in languages] == [
        "de ltr", "en ltr", "fr ltr", "es ltr", "ar rtl"
    ]  # fmt: skip
    assert len({text for language in languages for text in language.texts.values()}) == 5 * len(KEYS)
    assert [key for key in KEYS if f"`{key}`" not in (ROOT / "docs/screen.md").read_text()] == []


@pytest.mark.parametrize(("tag", "shown"), [("FR-ca", "Écartez cheveux"), ("nl", "Hold still")])
def test_texts_written_before_the_prompt_for_the_brow_still_work(tmp_path, tag, shown):
    (path := tmp_path / "texts.toml").write_text(ENGLISH.replace("[en]", f"[{tag}]").replace("uncover_brow =", "#"))
    assert read_languages(path)[0].texts["uncover_brow"].startswith(shown)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ENGLISH.replace("hold_still", "Hold_stil"), "[en] has the unknown key 'Hold_stil'; did you mean hold_still?"),
        (ENGLISH.replace("done =", "# done ="), "[en] lacks done;"),
        (ENGLISH.replace('"Hold still"', '" "'), "[en] hold_still must be some text"),
        (ENGLISH.replace('"Hold still"', "3"), "[en] hold_still must be some text"),
        (ENGLISH.replace('"Hold still"', "“Hold still”"), "with straight quotes"),
        (ENGLISH.replace("[en]", "[English]"), "'English' is not a language tag"),
        (ENGLISH.replace("[en]", ""), "'name' is outside any language"),
        (ENGLISH.replace("[en]", "[nl]"), "has no language 'en'; give --language one of nl"),
        (ENGLISH.encode("utf-16"), "save it again with the encoding UTF-8"),
        ("", "holds no language"),
    ],
    ids=range(10),
)
def test_an_unusable_texts_file_is_refused_with_its_cause(facegate, open_broker, tmp_path, content, cause):
    (path := tmp_path / "texts.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    refusal = facegate("screen", "--broker", open_broker.url, "--texts", path, "--language", "en", status=2).stderr
    assert f"{path}: " in refusal and cause in refusal
