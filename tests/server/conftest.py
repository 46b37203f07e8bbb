import pytest
from hosting import Server, write_contest

from support import Workspace


@pytest.fixture(scope="module")
def server(tmp_path_factory, shared_cache):
    """A running contest that the tests of one file share."""
    w = Workspace(tmp_path_factory.mktemp("contest"), shared_cache)
    write_contest(w)
    with Server(w) as running:
        yield running
