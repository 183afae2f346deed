import numpy as np
import pytest

from facegate.recording import Label, read_picture, write_label
from facegate_export.training.probe import NoProbe, fit_probe, folds_by_person
from facegate_models.bundle import Bundle
from facegate_models.cues.appearance import cut
from facegate_models.errors import InputError
from facegate_models.face.siglip import PROBE_FILE, shipped_probe
from rigs import captures
from rigs.footage import back_and_forth


def site(people, material, seed=0):
    """Two views of each person and two of their mask, which is `material` away along one axis."""
    rng = np.random.default_rng(seed)
    person, attack = np.repeat(np.arange(people), 4), np.tile([False, False, True, True], people)
    embeddings = rng.normal(0, 0.015, (people, 768))[person] + rng.normal(0, 0.005, (4 * people, 768))
    embeddings[attack, 0] += material
    return embeddings, attack, person.astype(str)


@pytest.mark.parametrize("people", [5, 30])
def test_the_probe_finds_new_peoples_masks_and_spares_the_people(people):
    probe, _ = fit_probe(*site(people, 0.5), seed=0)
    embeddings, attack, _ = site(500, 0.5, seed=1)
    levels = np.array([probe.level(embedding) for embedding in embeddings])
    assert (levels[attack] > 1).mean() > 0.9
    assert levels[~attack].max() < 1
    assert (levels[~attack] > 0).mean() < 0.05


def test_a_probe_that_only_knows_who_was_masked_is_refused():
    embeddings, _, person = site(60, 0)
    with pytest.raises(NoProbe, match="AUC is only"):
        fit_probe(embeddings, person.astype(int) % 2 == 0, person, seed=0)


def test_each_person_is_in_one_fold_and_too_few_are_refused():
    _, attack, person = site(12, 0)
    assert len(set(zip(person, folds_by_person(attack, person, seed=0), strict=True))) == 12
    with pytest.raises(NoProbe, match="has 4 and 4"):
        fit_probe(*site(4, 0.5), seed=0)


def test_rendered_recordings_train_no_probe(facegate, person, recorded, tmp_path):
    write_label(folder := recorded(person[:2]), Label(kind="bona_fide", person="p"))
    assert "has 0 and 0" in facegate("train", folder, "--part", "appearance", "-o", tmp_path / "run", status=2).stderr


def test_train_and_export_put_a_probe_in_a_bundle_of_format_1(shared, fetched, facegate, bundle, recorded, tmp_path):
    """Real faces tinted green stand in for a site's masks."""

    def view(path, masked):
        picture = read_picture(path)
        return captures.poor_capture(picture, "green" if masked else "compressed", bundle.engine)[0]

    *known, new = sorted((shared / "data/photos").glob("*_neutral.jpg"))[:7]
    for path, masked in [*((path, False) for path in known), *((path, True) for path in known[:3])]:
        frame = view(path, masked).frame
        frames = back_and_forth([frame], 14 + 32 * masked, 30)
        folder = recorded(frames, f"site/{path.stem}-{masked}")
        write_label(folder, Label(kind="silicone" if masked else "bona_fide", person=path.stem))
    assert "AUC 1.000" in facegate("train", tmp_path / "site", "--part", "appearance", "-o", tmp_path / "run").stdout
    facegate("export", tmp_path / "run", "-o", tmp_path / "bundle")

    trained = Bundle.load(tmp_path / "bundle")
    model = trained.siglip
    shipped, own = model.probes
    assert (trained.manifest.format, shipped, Bundle.load().siglip.probes) == (1, shipped_probe(), [shipped])
    assert own.level(model.embed(cut(view(new, False)))) < 0 < 1 < own.level(model.embed(cut(view(new, True))))
    (tmp_path / "bundle" / PROBE_FILE).write_text("{}")
    with pytest.raises(InputError, match="damaged"):
        Bundle.load(tmp_path / "bundle")
