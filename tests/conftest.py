import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support import Workspace  # noqa: E402


@pytest.fixture(scope="session")
def shared_cache():
    return Path(os.environ["JUDGE_CACHE"])


@pytest.fixture
def w(tmp_path, shared_cache):
    return Workspace(tmp_path, shared_cache)
