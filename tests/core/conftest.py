import pytest

from facegate.recording import write_recording
from facegate.simulator import simulate
from facegate_models.bundle import Bundle


@pytest.fixture(scope="session")
def bundle():
    return Bundle.load()


@pytest.fixture(scope="session")
def person():
    """Five seconds of someone who passes."""
    return list(simulate("bona_fide", 1))


@pytest.fixture(scope="session")
def person_folder(person, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings") / "person"
    write_recording(folder, person[:120], 30)
    return folder
