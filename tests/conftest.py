import pytest

pytest.register_assert_rewrite("support")

from support import Workspace  # noqa: E402


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def w(tmp_path, shared_cache):
    return Workspace(tmp_path, shared_cache)
