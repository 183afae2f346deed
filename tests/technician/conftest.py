import json

import pytest
from click.testing import CliRunner

from facegate.cli import main
from facegate.recording import write_recording
from sensors.conftest import plugins  # noqa: F401
from service.conftest import broker, certificates, no_system_config, open_broker  # noqa: F401


@pytest.fixture
def facegate():
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert status is None or result.exit_code == status, result.output
        if status == 2:
            assert len(result.stderr.strip().splitlines()) == 1 and not result.stdout
        elif "--json" in arguments:
            result.objects = [json.loads(line) for line in result.stdout.splitlines()]
        return result

    return run


@pytest.fixture
def recorded(tmp_path):
    def write(frames, name="recording"):
        write_recording(tmp_path / name, frames, fps=30)
        return tmp_path / name

    return write
