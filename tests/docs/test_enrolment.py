import re
import shlex

from facegate.decision.verdict import Quality
from facegate_models.face.passport import Unfit
from rigs.brokers import ROOT

PAGE = (ROOT / "docs/enrolment.md").read_text()


def test_the_desk_example_works_as_typed(facegate, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = re.search(r"^```sh\n(.*?)^```", PAGE, flags=re.MULTILINE | re.DOTALL)[1].splitlines()
    enrolled, _, scored = (facegate(*shlex.split(line)[1:]).stdout for line in lines)
    assert enrolled.startswith("bona_fide") and "head_pose_yaw              100" in enrolled
    assert ": bona_fide after" in scored and "morph differential" in scored


def test_every_reason_and_component_is_explained():
    assert [name for name in [*Unfit, *Quality.model_fields] if f"| `{name}` |" not in PAGE] == []
