"""scikit-learn's SVMs, saved with skops."""

import pickle

import numpy as np
import pytest
import skops.io
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC, LinearSVC

from facegate_export.training.svms import read_svm
from facegate_models.errors import InputError

ATTACK = np.arange(40) % 2
FEATURES = (np.random.default_rng(0).normal(size=(40, 3)) + 4 * ATTACK[:, None]) * (1, 5, 0.2) + (3, -8, 0)


@settings(max_examples=25)
@given(
    scalers=st.lists(st.tuples(st.booleans(), st.booleans()), max_size=2),
    kernel=st.booleans(),
    labels=st.sampled_from([(0, 1), (-1, 1), (False, True), ("bona_fide", "morph"), ("bona_fide", "attack")]),
)
def test_the_margin_is_scikit_learns_and_is_positive_for_an_attack(tmp_path_factory, scalers, kernel, labels):
    svm = SVC(kernel="linear") if kernel else LinearSVC()
    steps = [StandardScaler(with_mean=mean, with_std=spread) for mean, spread in scalers]
    model = (make_pipeline(*steps, svm) if steps else svm).fit(FEATURES, np.array(labels)[ATTACK])
    skops.io.dump(model, path := tmp_path_factory.mktemp("svm") / "svm.skops")
    read = read_svm(path, 3)
    margins = FEATURES @ read.weights + read.bias
    assert np.abs(margins) == pytest.approx(np.abs(model.decision_function(FEATURES)))
    assert ((margins > 0) == ATTACK).mean() > 0.9


def doubled(features):
    return 2 * features


@pytest.mark.parametrize(
    ("model", "labels", "cause"),
    [
        (SVC(), ATTACK, "has the kernel rbf"),
        (LinearSVC(), None, "LinearSVC has not been fitted"),
        (LinearSVC(), np.arange(40) % 3, r"has the classes \[0, 1, 2\]"),
        (LinearSVC(), ATTACK + 1, r"has the classes \[1, 2\]"),
        (make_pipeline(PCA(2), LinearSVC()), ATTACK, "holds a PCA"),
        (make_pipeline(FunctionTransformer(doubled), LinearSVC()), ATTACK, "doubled, which is not trusted"),
    ],
)
def test_any_other_model_is_refused(tmp_path, model, labels, cause):
    skops.io.dump(model if labels is None else model.fit(FEATURES, labels), tmp_path / "svm.skops")
    with pytest.raises(InputError, match=cause):
        read_svm(tmp_path / "svm.skops", 3)


@pytest.mark.parametrize(
    ("name", "cause"), [("svm.joblib", "a pickle can run code"), ("svm.skops", "not a model saved")]
)
def test_a_pickle_is_not_opened(tmp_path, name, cause):
    (tmp_path / name).write_bytes(pickle.dumps(LinearSVC()))
    with pytest.raises(InputError, match=cause):
        read_svm(tmp_path / name, 3)
