import pytest

from judge.authoring.audit.mutants import mutants_of
from judge.authoring.audit.tests import audit_tests
from judge.model.problem import Source
from judge.workflows.options import Options, load_problem
from judge.workflows.session import Session
from support import REPO, SUM_PY, needs, sum_c

PAIRS = "def generate(rng, size):\n    return f'{rng.randint(0, size)} {rng.randint(0, size)}\\n'\n"
READ_PAIR = "a, b = map(int, input().split())\n"
TABLES = {f"{role}.py": (REPO / f"problems/deathstar/{role}.py").read_text() for role in ("checker", "generator")}
SPLIT_CHECKER = """\
def check(given, output, answer):
    return int(sum(output.ints(2, 0)) == sum(given.ints(2)))
"""

# Each is the files, a weak set of inputs, and the mutation that the set lets through.
PLANTED = {
    "distance, never negative": (
        {"generator.py": PAIRS, "solution.py": READ_PAIR + "print(abs(a - b))\n"},
        ["5 3\n", "9 2\n"],
        "line 2: `abs(a - b)` changed to `a - b`",
    ),
    "any split of a sum, always with a zero": (
        {"generator.py": PAIRS, "checker.py": SPLIT_CHECKER, "solution.py": READ_PAIR + "a += b\nprint(a, 0)\n"},
        ["0 4\n", "0 0\n"],
        "line 2: `a += b` changed to `a = b`",
    ),
    "table of ANDs, with each row's bits in one entry": (
        TABLES | {"solution.py": (REPO / "problems/deathstar/solution.py").read_text()},
        ["2\n0 5\n5 0\n"],
        "line 9: `or_` changed to `max`",
    ),
}


@pytest.fixture
def audit(w, shared_cache):
    def run(inputs, files, seconds=240, save=False):
        options = Options(cache=shared_cache, jobs=2)
        tests = {str(number): (given, None) for number, given in enumerate(inputs)}
        package = load_problem(w.problem(tests, files=files), options)
        with Session(options, None, [package]) as session:
            return audit_tests(session, package, session.prepare(package), seed=0, seconds=seconds, save=save)

    return run


@pytest.mark.parametrize("name", PLANTED)
def test_a_weak_set_is_found_and_is_sound_once_the_finding_is_saved(audit, name):
    files, inputs, mutation = PLANTED[name]
    weak = audit(inputs, files, save=True)
    (finding,) = weak.findings
    assert finding.kind == "weak-tests"
    assert mutation in finding.message
    assert len(weak.saved) == 1
    sound = audit(inputs, files)
    assert (sound.findings, sound.killed, sound.untried) == ((), sound.mutants, 0)


def test_a_survivor_that_is_right_or_only_stopped_is_just_counted(audit):
    # Mutants of the loop spin on the test, or only on a generated input, or change nothing.
    solution = READ_PAIR + "while a < 0:\n    pass\nprint(a + b)\n"
    generator = "def generate(rng, size):\n    return '0 1\\n'\n"
    result = audit(["5 3\n"], {"solution.py": solution, "generator.py": generator})
    assert result.findings == ()
    assert (result.killed, result.survived) == (2, 3)


def test_without_a_generator_survivors_are_only_counted(audit):
    files, inputs, _ = PLANTED["distance, never negative"]
    result = audit(inputs, {"solution.py": files["solution.py"]})
    assert (result.findings, result.survived, result.skipped) == ((), 1, None)


@pytest.mark.parametrize(
    ("files", "seconds", "reason"),
    [
        ({"checker.py": SPLIT_CHECKER}, 240, "no reference solver"),
        ({"checker.py": SPLIT_CHECKER, "solution.py": "print(0, 0)\n"}, 240, "solver gets WA"),
        ({"solution.py": SUM_PY}, 0, "raise --seconds"),
        pytest.param({"solution.c": sum_c()}, 240, "only Python", marks=needs("gcc")),
    ],
)
def test_an_audit_that_cannot_be_done_says_why(audit, files, seconds, reason):
    assert reason in audit(["1 2\n"], files, seconds).skipped


def mutated(code):
    return {each.source().files[0][1].decode() for each in mutants_of(Source("a.py", (("a.py", code.encode()),)))}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a < b", {"a <= b", "a > b"}),
        ("range(n)", {"range(1, n)", "range(n + 1)", "range(n - 1)"}),
        ("a[i:]", {"a[i + 1:]", "a[i - 1:]"}),
        ("min(a, 0)", {"max(a, 0)", "min(a, 1)", "min(a, -1)"}),
        ("a |= b", {"a &= b", "a ^= b", "a = b"}),
        ("def f(a: int | None) -> Literal[1]:\n    'Adds 1 + 1.'\nif __name__ == '__main__':\n    f()", set()),
    ],
)
def test_mutations(code, expected):
    assert mutated(code) == expected
