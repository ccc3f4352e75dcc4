import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    """The folder of real corpora. corpora/README.md says where they come from."""
    folder = os.environ.get("TEXTFEAT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("TEXTFEAT_DATA names no folder of real corpora")
    return Path(folder).resolve()
