import re

from facegate.decision.verdict import BundleInfo, CaptureLength, Cues, Morph, Pad, Verdict
from facegate.gate import Policy
from facegate.recording import Label
from facegate_export.evaluation.report import html, lines
from facegate_export.evaluation.summary import summarise
from facegate_export.evaluation.trials import Trial

MARKUP = "<script>alert(1)</script>"


def trial(kind, outcome, *reasons, without=(), seconds=2.5):
    score = 0.9 if outcome == "attack" else 0.1
    verdict = Verdict(
        outcome=outcome,
        reasons=reasons,
        pad=Pad(score=score, threshold=0.5, cues=Cues(relief=score)),
        morph=Morph(threshold=0.5),
        capture=CaptureLength(frames=75, seconds=seconds),
        bundle=BundleInfo(id="1", trained_on="simulation"),
    )
    label = Label(kind=kind, person="p", group=MARKUP)
    return Trial(name="n", label=label, verdict=verdict, passes_without=without, peer=0.2)


TRIALS = [
    trial("bona_fide", "bona_fide", seconds=3),
    trial("bona_fide", "bona_fide", seconds=4),
    trial("bona_fide", "attack", "artificial_reflectance"),
    trial("bona_fide", "undetermined", "blurred", "no_sign_of_life", seconds=10),
    trial("screen", "attack", "flat_face", without=["relief"]),
    trial("screen", "attack", "flat_face"),
    trial(MARKUP, "bona_fide", without=["relief", "reflectance", "deformation"]),
    trial(MARKUP, "undetermined", "no_sign_of_life", without=["deformation"]),
]


def test_rates_match_a_count_by_hand():
    summary = summarise(TRIALS, Policy(), with_peer=True)
    people = summary.bona_fide
    assert (people.passed.rate, people.alarmed.rate, people.undetermined.rate) == (0.5, 0.25, 0.25)
    assert (summary.worst_apcer, summary.seconds_to_pass["median"], summary.data) == (0.5, 3.5, "real")
    without = {
        kind: {cue: rate.count for cue, rate in row.passed_without.items()} for kind, row in summary.species.items()
    }
    assert without["screen"] == {"relief": 1, "reflectance": 0, "appearance": 0, "deformation": 0, "pulse": 0}
    assert without[MARKUP] == {"relief": 1, "reflectance": 1, "appearance": 0, "deformation": 2, "pulse": 0}
    assert summary.species["screen"].peer_passed.count == 2


def test_recordings_that_are_too_short_are_in_no_rate():
    short = [trial(kind, "undetermined", "no_pulse", seconds=1) for kind in ("latex", "latex", MARKUP, "bona_fide")]
    short = [one.model_copy(update={"too_short": True}) for one in short]
    summary = summarise([*TRIALS, *short], Policy(), with_peer=False)
    rows = {**summary.species, "bona_fide": summary.bona_fide}
    counts = {kind: (row.passed.rate, row.passed.total, row.too_short) for kind, row in rows.items()}
    assert counts == {MARKUP: (0.5, 2, 1), "latex": (None, 0, 2), "screen": (0, 2, 0), "bona_fide": (0.5, 4, 1)}
    assert all("Too short: 4 of 12" in report for report in (html(summary), " ".join(lines(summary))))
    assert summarise(short, Policy(), with_peer=False).worst_apcer is None


def test_each_form_of_the_report_states_its_policy():
    flat = TRIALS[4].model_copy(update={"has_depth": False})
    summary = summarise([flat], Policy(deadline_s=7, require_pulse=False, appearance=False), with_peer=False)
    assert summary.model_dump()["policy"] == {
        "deadline_s": 7,
        "require_pulse": False,
        "require_sign_of_life": True,
        "reflectance_threshold": 0.5,
        "appearance": False,
    }
    for report in (html(summary), " ".join(lines(summary))):
        assert "deadline 7 s, pulse not required, sign of life required" in report
        assert "appearance cue off" in report and "No depth: 1 of 1 cannot pass" in report


def test_the_page_keeps_labels_as_text_and_loads_nothing():
    page = html(summarise(TRIALS, Policy(), with_peer=False))
    assert MARKUP not in page
    assert "&lt;script&gt;" in page
    assert [source[:5] for source in re.findall(r'(?:src|href)="([^"]*)', page)] == ["data:"]
