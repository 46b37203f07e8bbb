import pytest
from kattis_support import Kattis


@pytest.fixture
def k(w):
    return Kattis(w)
