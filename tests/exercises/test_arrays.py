"""numpy's arrays and pandas' frames between a protected test and the submission."""

import sys

import pytest

TESTS = """\
import numpy as np
import pandas as pd
import m

def test_array():
    given = np.arange(6.0).reshape(2, 3)
    np.testing.assert_allclose(m.doubled(given), given * 2)
    m.clear(given)
    assert not given.any()

def test_frame():
    given = pd.DataFrame({"name": ["a", "b"], "mark": [1, 3]})
    before = given.copy()
    pd.testing.assert_frame_equal(m.with_share(given), before.assign(share=[0.25, 0.75]))
    pd.testing.assert_frame_equal(given, before)
"""
RIGHT = """\
def doubled(array): return array + array
def clear(array): array[:] = 0
def with_share(frame): return frame.assign(share=frame.mark / frame.mark.sum())
"""
CHANGES_THE_WRONG_THINGS = """\
def doubled(array): return array + array
def clear(array): array = array * 0
def with_share(frame):
    frame["share"] = frame.mark / frame.mark.sum()
    return frame
"""


@pytest.mark.long
def test_values_and_changes_in_place_reach_the_test(w):
    settings = "unit_tests: test_m.py\nfile_name: m.py\nscoring: per-test\nlimits: {time_limit: 10, memory: 512}"
    problem = w.problem({}, settings, {"test_m.py": TESTS, "solution.py": RIGHT})
    sources = w.write("right.py", RIGHT), w.write("wrong.py", CHANGES_THE_WRONG_THINGS)
    right, wrong = w.json("run", problem, *sources, "--python", sys.executable, "--all-tests")["results"]
    assert [(test["verdict"], test.get("unprotected")) for test in right["tests"]] == [("AC", None)] * 2
    assert [(test["verdict"], test.get("passes_in_process")) for test in wrong["tests"]] == [("WA", None)] * 2
