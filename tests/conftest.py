import os
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data():
    """The folder of public maps, which the project does not hold."""
    if not DATA.is_dir():
        reason = "the public maps are not in ../shared/data"
        if os.environ.get("VEREDA_REQUIRE_ALL"):
            pytest.fail(reason)
        pytest.skip(reason)
    return DATA
