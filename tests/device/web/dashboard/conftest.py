import contextlib

import pytest

from doubles.dashboard import Dashboard


@pytest.fixture
def board(tmp_path):
    with contextlib.closing(Dashboard(tmp_path)) as opened:
        yield opened
