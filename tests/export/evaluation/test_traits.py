from collections import Counter

from facegate.decision.verdict import BundleInfo, CaptureLength, Cues, Morph, Pad, Verdict
from facegate.gate import Policy
from facegate.recording import Label, write_label
from facegate.simulator import TRAITS
from facegate_export.data.datasets import find_samples
from facegate_export.evaluation.report import html, lines
from facegate_export.evaluation.summary import summarise
from facegate_export.evaluation.trials import Trial, unseen_samples


def trial(outcome, *traits, kind="bona_fide"):
    verdict = Verdict(
        outcome=outcome,
        reasons=(),
        pad=Pad(score=0.1, threshold=0.5, cues=Cues()),
        morph=Morph(threshold=0.5),
        capture=CaptureLength(frames=75, seconds=3),
        bundle=BundleInfo(id="1", trained_on="simulation"),
    )
    label = Label(kind=kind, person="p", group="IV", traits=traits)
    return Trial(name="n", label=label, verdict=verdict, passes_without=[], peer=None)


def test_a_third_of_the_unseen_people_have_one_trait_and_half_the_flexible_masks_move_in_rhythm():
    samples = unseen_samples(147, 0, None, None)
    assert Counter(s.traits for s in samples if s.kind == "bona_fide") == {(): 42, **{(t,): 3 for t in TRAITS}}
    attacks = Counter((s.kind, *s.traits) for s in samples if s.kind != "bona_fide" and s.traits)
    assert attacks == {(kind, "rhythmic"): 3 for kind in ("flexible_mask", "gelatine_mask", "upper_half_mask")}
    assert next(s for s in samples if s.traits == ("beard",)).open()[0].traits == ("beard",)


def test_covered_people_count_only_in_their_coverings_rows():
    trials = [trial("bona_fide"), trial("bona_fide", "child"), trial("undetermined", "beard", "seated")]
    trials += [trial("attack", "veil", "child"), trial("bona_fide", "sunglasses", kind="latex")]
    summary = summarise(trials, Policy(), with_peer=False)
    assert (summary.bona_fide.passed.total, summary.groups["IV"].passed.total, summary.covered) == (3, 3, 1)
    passed = {trait: (row.passed.count, row.passed.total) for trait, row in summary.traits.items()}
    assert passed == {"beard": (0, 1), "child": (1, 1), "seated": (0, 1), "veil": (0, 1)}
    assert (summary.traits["veil"].alarmed.count, summary.worst_apcer) == (1, 1)
    for report, row in (("\n".join(lines(summary)), "\n{} "), (html(summary), "<tr><td>{}</td>")):
        assert all(row.format(trait) in report for trait in passed)
        assert "A covered face cannot pass" in report


def test_a_list_keeps_the_traits_of_a_recordings_own_label(tmp_path):
    (tmp_path / "a").mkdir()
    write_label(tmp_path / "a", Label(kind="bona_fide", person="1", traits=("veil",)))
    (tmp_path / "list.csv").write_text("path,kind,person\na,bona_fide,1\n")
    assert find_samples([tmp_path / "list.csv"])[0].label.traits == ("veil",)
