import os
from pathlib import Path

import pytest
from hypothesis import settings

import facegate_models  # noqa: F401  (turns telemetry off before a test imports an engine)

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Third-party data and networks, which the repository may not hold."""
    folder = Path(os.environ.get("FACEGATE_SHARED", Path(__file__).resolve().parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("needs the third-party data; set FACEGATE_SHARED to its folder")
    return folder
