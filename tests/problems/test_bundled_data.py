import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checkers.and_arrays import SHAPES
from checkers.choices import FixedRandom


def size_of(problem, text):
    lines = text.splitlines()
    return sum(map(int, lines[1::2])) if problem.name == "and-array" else int(lines[0])


def test_committed_answers_are_accepted(bundled):
    inputs = list(bundled.testdata.rglob("*.in"))
    assert inputs
    for path in inputs:
        assert bundled.check(path.read_text(), path.with_suffix(".ans").read_text()).share == 1, path


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.none() | st.lists(st.integers(0, 2**30)), st.integers(1, 20))
def test_any_choices_generate_a_legal_input(bundled, seed, replay, size):
    text = bundled.generate(FixedRandom(seed, replay), size)
    assert not bundled.objection(text)
    assert size_of(bundled, text) <= size
    assert bundled.check(text, bundled.solve(text)).share == 1


@pytest.mark.parametrize("shape", SHAPES)
def test_a_named_shape_has_the_full_size(bundled, shape):
    text = bundled.generate(FixedRandom(1), 9, shape=shape)
    assert not bundled.objection(text)
    assert size_of(bundled, text) == 9


def test_an_unknown_shape_is_refused(bundled):
    with pytest.raises(ValueError, match="unknown shape"):
        bundled.generate(FixedRandom(1), 9, shape="dens")


def test_size_is_clamped_to_the_largest_legal_one(bundled):
    text = bundled.generate(FixedRandom(0, [10**9]), 10**9)
    assert not bundled.objection(text)
    assert size_of(bundled, text) == {"restoring-table": 100, "deathstar": 1000, "and-array": 10**5}[bundled.name]
