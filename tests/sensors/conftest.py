import resource

import pytest

from sensors.scripted import install_plugins


@pytest.fixture
def plugins(tmp_path, monkeypatch):
    install_plugins(tmp_path / "site-packages", monkeypatch)
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))  # one of them crashes
