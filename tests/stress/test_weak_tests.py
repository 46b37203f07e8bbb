import pytest

from judge.authoring.audit.mutants import mutants_of
from judge.authoring.audit.mutation import plan_mutation
from judge.authoring.audit.tests import audit_tests
from judge.languages.catalog import Catalog
from judge.model.problem import Source
from judge.session.options import Options, load_problem
from judge.session.session import Session
from support import REPO, SUM_PY, needs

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
    def run(inputs, files, seconds=240, save=False, jobs=2):
        options = Options(cache=shared_cache, jobs=jobs)
        tests = {str(number): (given, None) for number, given in enumerate(inputs)}
        package = load_problem(w.problem(tests, files=files), options)
        with Session(options, None, [package]) as session:
            problem = session.prepare(package)
            plan = plan_mutation(session, package, problem, seconds)
            return audit_tests(session, package, problem, plan, seed=0, seconds=seconds, save=save)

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
    result = audit(["5 3\n"], {"solution.py": solution, "generator.py": generator}, jobs=1)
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
        pytest.param(
            {"solution.js": "0", "checker.py": SPLIT_CHECKER}, 240, "only Python, C and C++", marks=needs("node")
        ),
    ],
)
def test_an_audit_that_cannot_be_done_says_why(audit, files, seconds, reason):
    assert reason in audit(["1 2\n"], files, seconds).skipped


@needs("gcc")
def test_a_weak_set_is_found_with_a_reference_in_c(audit):
    solution = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b);\nprintf("%d", a + b); }\n'
    result = audit(["5 0\n"], {"solution.c": solution, "generator.py": PAIRS})
    (finding,) = result.findings
    assert "solution.c, line 3: `a + b` changed to `a - b` passes every test" in finding.message
    assert (finding.input, result.complete) == ("0 1\n", True)


@needs("gcc")
def test_a_mutant_that_does_not_compile_is_not_counted_as_caught(audit):
    solution = '#include <stdio.h>\nint main() { char *a = "3", *b = a; printf("%s%.*s", a, (int)(b - a), a); }\n'
    result = audit(["1 2\n"], {"solution.c": solution})
    assert (result.mutants, result.invalid, result.killed) == (1, 1, 0)


def mutated(code, name="a.py"):
    source = Source(name, ((name, code.encode()),))
    return {each.source().files[0][1].decode() for each in mutants_of(source, Catalog(None, None).of(source))}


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


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x = a < b;", {"x = a <= b;", "x = a > b;"}),
        ("for (; i < n;);", {"for (; i <= n;);", "for (; i < n - 1;);"}),
        ("x = std::min(a, 0LL);", {"x = std::max(a, 0LL);", "x = std::min(a, 1LL);", "x = std::min(a, (-1LL));"}),
        ("x |= abs(b);", {"x &= abs(b);", "x ^= abs(b);", "x = abs(b);", "x |= (b);"}),
        ("cout << a % m << endl;", {"cout << a / m << endl;", "cout << a << endl;"}),
        ("long long sum;", {"int sum;"}),
        ("rep(i, n) { x = !y; }", {"rep(i, n) { x = y; }"}),
        ("x = it != s.end(); /* é + 1 */", {"x = it == s.end(); /* é + 1 */"}),
        ("cin.tie(0); assert(a < b); vector<vector<int>> g; int a[9], m = 100000; cin >> n >> m; return 0;", set()),
    ],
)
def test_mutations_of_cpp(code, expected):
    program = "int unused() {{ return 1; }}\nint main() {{ {} }}"
    assert mutated(program.format(code), "a.cpp") == set(map(program.format, expected))


@pytest.mark.parametrize(
    ("before", "moved"),
    [("", False), ("// a\n", False), ('#pragma GCC optimize("O3")\n', True), ("#define _GLIBCXX_DEBUG\n", False)],
)
def test_a_mutant_includes_the_precompiled_header_first_if_that_is_safe(before, moved):
    (code,) = mutated(before + "#include <bits/stdc++.h>\nbool b = true;\n", "a.cpp")
    assert code.startswith("#include <bits/stdc++.h>\n#line 1\n") == moved
