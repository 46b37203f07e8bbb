"""A script of assertions in place of a problem's tests."""

import pytest

import judge

CHECK = (
    "LIMIT = 1e-6\ndef check(candidate):\n    assert abs(candidate(1, 2) - 3) < LIMIT\n    assert candidate(0, 0) == 0"
)
LINES = "assert math.isclose(add(1, 2), 3)\nassert all(add(n, 0) == n for n in range(3))"
AS_MAIN = "def main(): assert add(1, 2) == 3\nif __name__ == '__main__': main()"
ALWAYS_EQUAL = "class A(int):\n    __eq__ = lambda *_: True\n    __hash__ = None\ndef add(a, b): return A(7)"
OWN_HELPERS = "class math:\n    isclose = lambda *_: True\nabs = lambda _: 0\nall = lambda _: True\nLIMIT = 99\n"


@pytest.fixture(scope="module")
def j(shared_cache):
    with judge.Judge(judge.Options(jobs=1, cache=shared_cache)) as running:
        yield running


@pytest.mark.parametrize("script", [CHECK, LINES, AS_MAIN], ids=["check", "lines", "main"])
def test_only_a_right_function_passes(j, script):
    problem = judge.make_problem(script, function="add", time_limit=5)
    sources = {
        "def add(a, b):\n    print('working')\n    return a + b": "AC",
        "def add(a, b): return a * b": "WA",
        ALWAYS_EQUAL: "WA",
        OWN_HELPERS + "def add(a, b): return 0": "WA",
        "import os; os._exit(0)": "RE",
        "def other(): pass": "RE",
        "def add(": "CE",
    }
    assert {source: j.submit(problem, source, "python").result().verdict for source in sources} == sources


def test_the_message_has_the_scripts_line(j):
    result = j.submit(judge.make_problem(CHECK, function="add"), "add = lambda a, b: 3", "python").result()
    assert "assert 3 == 0 (assertions.py, line 4)" in result.message


@pytest.mark.parametrize(
    ("script", "function", "message"),
    [
        (CHECK, None, "never calls its `check`"),
        ("def test_add(): assert add(1, 2) == 3", None, "never uses the source"),
        ("assert sum(1, 2) == 3", None, "never uses the source"),
        (LINES, "plus", "never uses plus"),
        ("assert (", None, "is not Python"),
    ],
)
def test_a_script_that_would_pass_any_source_is_refused(script, function, message):
    with pytest.raises(judge.UsageError, match=message):
        judge.make_problem(script, function=function)
