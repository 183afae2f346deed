"""The dashboard's table of codes is whole, and the manual says what it says."""

import re

import pytest

from facegate.decision.policy import CUES
from facegate.decision.verdict import Fault, Outcome, Reason
from facegate.record.alerts import AlertKind
from facegate.web.dashboard.codes import TABLE
from facegate_models.face.quality import Flaw
from rigs.brokers import ROOT


@pytest.mark.parametrize(("page", "section"), [("decisions.md", "reasons"), ("integration.md", "alerts")])
def test_the_manual_gives_each_codes_words_and_advice(page, section):
    text = (ROOT / "docs" / page).read_text().split(f"\n## {section.title()}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \| (.+?) \| .+ \| (.+?) \|$", text, re.MULTILINE)
    wanted = {(name, code.words + " ▲" * code.urgent, code.advice) for name, code in TABLE[section].items()}
    assert {row for row in rows if row[0] != "kind"} == wanted


def test_every_code_that_a_gate_can_send_has_words():
    of_cues = {reason for cue in CUES for reason in (*cue.alarms, *cue.lacks)}
    assert {*Reason, *Fault, *Flaw, *of_cues} <= set(TABLE["reasons"])
    assert (set(TABLE["alerts"]), set(TABLE["outcomes"])) == ({*AlertKind, *Fault}, set(Outcome))
    assert {cue.name for cue in CUES} <= set(TABLE["scores"])
