"""A pytest plug-in: no test sees the fetched models unless it asks for them, so none depends on the user's cache.

pytest loads this before conftest.py has limited the libraries' threads, so facegate is imported late.
"""

import os

import pytest

VARIABLE = "FACEGATE_MODELS"
USERS_CHOICE = os.environ.get(VARIABLE, "")


@pytest.fixture(scope="session", autouse=True)
def nothing_fetched(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, str(tmp_path_factory.mktemp("no-models")))
        yield


@pytest.fixture(scope="session")
def siglip_folder():
    """The real model, in the user's cache. The first run downloads it."""
    from facegate_export.fetching.fetch import DownloadFailed, fetch_siglip

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, USERS_CHOICE)
        try:
            return fetch_siglip(None, print)
        except DownloadFailed as error:
            pytest.skip(f"needs SigLIP, and the hub is out of reach: {error}")


@pytest.fixture
def fetched(siglip_folder, monkeypatch):
    """Lets new bundles, and commands, find the model."""
    monkeypatch.setenv(VARIABLE, str(siglip_folder.parent))
    return siglip_folder


@pytest.fixture(scope="session")
def bundle_with_siglip(siglip_folder):
    from facegate_models.bundle import Bundle
    from facegate_models.cues.appearance.model import appearance_model

    bundle = Bundle.load()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, str(siglip_folder.parent))
        appearance_model(bundle).load()
    return bundle
