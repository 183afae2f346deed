"""A pytest plug-in: no test sees the fetched models unless it asks for them, so none depends on the user's cache.

pytest loads this before conftest.py has limited the libraries' threads, so facegate is imported late.
"""

import os
from importlib import metadata

import pytest

VARIABLE = "FACEGATE_MODELS"
USERS_CHOICE = os.environ.get(VARIABLE, "")


@pytest.fixture(scope="session", autouse=True)
def nothing_fetched(tmp_path_factory):
    """Also takes away the address of dlib's maker, which no test may ask."""
    from facegate_export.fetching import dlib

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, str(empty := tmp_path_factory.mktemp("no-models")))
        patch.setattr(dlib, "ADDRESS", (empty / dlib.PACKED_FILE).as_uri())
        yield


@pytest.fixture(scope="session")
def siglip_folder():
    """The real model, in the user's cache. The first run downloads it."""
    from facegate_export.fetching.fetch import DownloadFailed, fetch
    from facegate_export.fetching.published import Siglip

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, USERS_CHOICE)
        try:
            return fetch(Siglip(), None, print)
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

    bundle = Bundle.load()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, str(siglip_folder.parent))
        assert bundle.siglip
    return bundle


@pytest.fixture(scope="session")
def dlib_weights():
    """The maker's .dat, of which the face_recognition_models package holds a copy."""
    from facegate_export.fetching.dlib import FILE

    try:
        return next(file for file in metadata.files("face_recognition_models") if file.name == FILE).locate()
    except metadata.PackageNotFoundError:
        pytest.skip("needs dlib's weights, which the [dev] extra installs")


@pytest.fixture(scope="session")
def dlib_folder(dlib_weights, tmp_path_factory):
    """The converted model, in a folder that holds no other."""
    from facegate_export.fetching.fetch import fetch
    from facegate_export.fetching.published import Dlib

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, str(tmp_path_factory.mktemp("dlib-only")))
        return fetch(Dlib(), dlib_weights, print)


@pytest.fixture
def with_dlib(dlib_folder, monkeypatch):
    """Lets new bundles, and commands, find dlib's model and no other."""
    monkeypatch.setenv(VARIABLE, str(dlib_folder.parent))
    return dlib_folder
