import numpy as np
import pytest
import torch

from facegate.recording import Label
from facegate_export.mask import experiments, fitting, training
from facegate_export.mask.features import Windows
from facegate_export.mask.training import split_by_person
from facegate_export.training.metrics import auc
from facegate_models.errors import InputError


def toy_windows(people, planes=1, each=2, seed=0):
    """A few bins are filled; a mask's are steady along the rows where skin's vary."""
    rng = np.random.default_rng(seed)
    labels = [Label(kind=kind, person=f"p{n}") for n in range(people) for kind in ("bona_fide", "mask") * each]
    maps = np.zeros((len(labels), planes, 75, 768), np.float16)
    for window, label in zip(maps, labels, strict=True):
        window[..., 100:104] = rng.normal(0.1, 0.01 if label.is_attack else 0.08, (planes, 75, 4)).clip(0)
    return Windows(maps, labels, np.arange(len(labels)))


def fit(windows, folder, epochs=6):
    return fitting.fit_cnn(windows.maps[:, 0], windows.attack, epochs=epochs, seed=0, checkpoints=folder, title="")


def test_the_cnn_and_svm_learn_what_holds_for_new_people(tmp_path):
    known, new = toy_windows(12), toy_windows(6, seed=1)
    cnn = fit(known, tmp_path)
    weights, bias = fitting.fit_svm(fitting.cnn_features(cnn, known.maps[:, 0]), known.attack)
    assert auc(fitting.cnn_features(cnn, new.maps[:, 0]) @ weights + bias, new.attack) > 0.95


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    windows, save, steps_saved = toy_windows(4), torch.save, []
    whole = fit(windows, tmp_path / "whole", epochs=3)

    def save_or_stop(state, path):
        steps_saved.append(state["step"])
        if steps_saved == [2, 4]:
            raise KeyboardInterrupt
        save(state, path)

    monkeypatch.setattr("facegate_export.training.trainer.SAVE_EVERY", 2)
    monkeypatch.setattr(torch, "save", save_or_stop)
    with pytest.raises(KeyboardInterrupt):
        fit(windows, tmp_path / "stopped", epochs=3)
    torch.testing.assert_close(fit(windows, tmp_path / "stopped", epochs=3).state_dict(), whole.state_dict())
    assert steps_saved == [2, 4, 4, 6]


@pytest.mark.parametrize(("people", "learnable", "status"), [(10, True, 0), (10, False, 1), (3, False, 0)])
def test_a_run_that_ends_near_chance_says_so_and_fails(facegate, tmp_path, monkeypatch, people, learnable, status):
    """Of three people, one is held out, which is too few to fail by."""

    def extract(samples, *_):
        windows = toy_windows(people, planes=2)
        if not learnable:  # each mask looks exactly like the face before it
            windows.maps[1::2] = windows.maps[::2]
        yield windows if samples else windows.select(np.zeros(len(windows.labels), bool))

    monkeypatch.setattr(training, "extract", extract)
    result = facegate("train", "--part", "mask", "--size", 0.01, "--epochs", 2, "-o", tmp_path, status=status)
    assert f"EER {0 if learnable else 0.5:.1%}" in result.stdout
    assert ("near chance" in result.output) != learnable


def test_no_person_is_on_both_sides():
    windows = toy_windows(10)
    held = split_by_person(windows, seed=0)
    assert len(set(windows.person[held])) == 2
    assert not set(windows.person[held]) & set(windows.person[~held])
    with pytest.raises(InputError, match="too little to train on"):
        split_by_person(toy_windows(1), seed=0)


def test_leave_one_out_halves_the_other_sixteen():
    windows = toy_windows(17, each=1)
    splits = list(experiments.Protocol._splits(windows, np.zeros(34, bool)))
    assert len(splits) == 17
    for name, *parts in splits:
        trained, development, test = (set(windows.person[part]) for part in parts)
        assert (len(trained), len(development), test) == (8, 8, {name})
        assert len(trained | development | test) == 17


@pytest.mark.parametrize(
    ("experiment", "settings", "tested"),
    [
        ("planes", ["XY", "XT", "YT", "XY-XT", "XY-YT", "XT-YT", "XY-XT-YT"], 12),
        ("colors", ["RGB", "YCbCr", "HSV"], 12),
        ("intrinsic", ["original", "intrinsic"], 12),
        ("leave-one-out", ["HSV XT-YT", "p0", "p1", "p2"], 12),
        ("cross", ["HSV XT-YT", "mask"], 4),
    ],
)
def test_each_experiment_gives_its_table(tmp_path, monkeypatch, experiment, settings, tested):
    asked = []

    def extract(samples, specs, cache):
        asked.extend(specs)
        yield toy_windows(len(samples) // 4, planes=3)

    monkeypatch.setattr(experiments, "extract", extract)
    rows = experiments.Protocol(tmp_path, 2, 0).run(experiment, [None] * 12, [None] * 4 * (experiment == "cross"))
    assert [row["setting"] for row in rows] == settings
    assert rows[0]["tested"] == tested
    assert rows[0]["acer"] == (rows[0]["apcer"] + rows[0]["bpcer"]) / 2
    assert len(set(asked)) == {"colors": 3, "intrinsic": 2}.get(experiment, 1)
    assert len(experiments.table(rows).splitlines()) == len(rows) + 1
