import itertools

import pytest

import judge
from judge.authoring.stress.seeds import generator_calls
from judge.formats.generator_commands import arguments_of
from judge.formats.generators import known_calls
from judge.languages.catalog import Catalog
from support import SETTINGS, SUM_PY, needs

# In C, since a search calls it a hundred times.
PAIR = """\
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **args) {
  int choices = atoi(args[1] + 6) - 1, seed = atoi(args[2]);
  if (!choices) return 1;
  printf("%d %d\\n", 2 + seed % choices, 2 + seed / 1000 % choices);
}
"""
FUNCTION = "def generate(rng, size, last=0):\n    return f'{size} {last}\\n'\n"
VALIDATOR = "import sys\nsys.exit({} if min(map(int, input().split())) >= 0 else 43)\n"
DOUBLES_THE_FIRST = "print(2 * int(input().split()[0]))\n"
PROGRAMS = {"generators/pair.c": PAIR, "generators/fixed.py": FUNCTION, "solution.py": SUM_PY}
POLYGON = """<problem><judging><testset name="tests">
<time-limit>5000</time-limit><memory-limit>268435456</memory-limit><input-path-pattern>tests/%d</input-path-pattern>
<tests><test cmd="pair --top=900"/><test cmd="gone 1"/></tests></testset></judging>
<files><executables><executable><source path="pair.c" type="c.gcc"/></executable></executables></files>
<assets><validators><validator><source path="valid.py" type="python.3"/></validator></validators>
<solutions><solution tag="main"><source path="sum.py" type="python.3"/></solution></solutions></assets></problem>"""
KATTIS = {
    "problem.yaml": "limits: {time_limit: 5}\nvalidator_flags: float_tolerance 0.01\nconstants: {top: 900}",
    "data/secret/1.in": "2 2\n",
    "data/secret/1.ans": "4\n",
    "submissions/accepted/sum.py": SUM_PY,
    "submissions/accepted/0.cob": "STOP RUN.",
    "input_validators/valid.py": VALIDATOR.format(42),
}
PACKAGES = {
    "native": PROGRAMS
    | {
        "problem.yaml": SETTINGS + "generate: [{name: a, run: 'pair.c --top=900 {seed}'}]",
        "validator.py": "def validate(given):\n    given.row(2, 0)\n",
    },
    "polygon": {"problem.xml": POLYGON, "pair.c": PAIR, "sum.py": SUM_PY, "valid.py": VALIDATOR.format(0)}
    | {"tests/1": "2 2\n", "tests/2": "3 3\n"},
    "kattis": KATTIS
    | {
        "generators/pair.c": PAIR,
        "generators/generators.yaml": "data: {secret: {data: [{a: 'pair.c --top={{top}} {seed:1}'}]}}",
    },
}


def planned(w, *entries, files=PROGRAMS):
    return w.problem({}, SETTINGS + "generate:\n" + "".join(f"  - {each}\n" for each in entries), files)


def test_each_generator_has_its_own_command_line_and_count(w):
    entries = (
        "{name: a, run: 'echo.py {size} {seed}', size: 7, seed: 5, count: 2}",
        '{name: b, run: generators/echo 1 "2"}',
        "{name: c, run: fixed.py, size: 3, args: {last: 4}}",
    )
    problem = planned(w, *entries, files=PROGRAMS | {"generators/echo.py": "import sys\nprint(*sys.argv[1:])\n"})
    w.json("generate", problem, status=0)
    made = {path.stem: path.read_text() for path in problem.glob("testdata/*.in")}
    assert made == {"a-1": "7 5\n", "a-2": "7 6\n", "b": "1 2\n", "c": "3 4\n"}
    w.write("sum/generators/echo.py", "import random\nprint(random.getrandbits(60), 1)\n")
    assert {each["kind"] for each in w.json("verify", problem)["findings"]} == {"nondeterministic-generator"}


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("{name: a, run: pairs.c 1}", "did you mean 'pair.c'?"),
        ("{name: a, run: ../solution.py}", "there is no generators/../solution.py"),
        ("{name: a, run: pair.c 1, count: 2}", "the same test 2 times"),
        ("{name: a, run: 'pair.c {sed}'}", "unknown placeholder {sed}"),
        ("{name: a, run: 'pair.c {size}'}", "needs a `size`"),
        ("{name: a, run: pair.c 1, size: 3}", "does not use it"),
        ("{name: a, run: pair.c 1, args: {n: 1}}", "takes its arguments from `run`"),
        ("{name: a, run: pair.c 1 > a.in}", "no pipe or redirection"),
        ("{name: a, run: pair.c '1}", "unclosed quote"),
        ("{name: a, run: fixed.py 1}", "has a `generate` function"),
        ("{name: a, size: 1}", "there is no generator"),
        ("{name: a, run: 'pair.c {seed}', count: 1000000000}", "the limit"),
    ],
)
def test_a_mistake_in_the_plan_names_its_line(w, entry, complaint):
    said = w.refused("verify", planned(w, entry))
    assert "problem.yaml, line 5" in said
    assert complaint in said


@pytest.mark.parametrize(
    ("keys", "remedy"),
    [
        ("size: 1, args: {lo: 0}", "write -lo=0"),
        ("run: generator lo=0", "write -lo=0"),
        ("run: 'generator -n10 {seed}'", "write -n=10"),
        ("run: 'generator -lo=0 other=1 -n 10 {seed}'", None),
        ("run: generator -n10 -lo 0", None),
    ],
)
def test_an_argument_that_testlib_would_not_read_gets_a_warning(w, keys, remedy):
    code = '#include "testlib.h"\nint main() { opt<int>("lo", 1); opt<long long>("n"); }\n'
    problem = planned(w, f"{{name: a, {keys}}}", files={"generator.cpp": code, "solution.py": SUM_PY})
    assert [remedy in note for note in judge.load_problem(problem).notes] == [True] * bool(remedy)


@needs("gcc")
@pytest.mark.parametrize("kind", PACKAGES)
def test_stress_lowers_the_numbers_of_a_command_line(w, kind):
    # The generator fails once its bound is lowered to 1.
    problem = w.tree("sum", PACKAGES[kind])
    (finding,) = w.json("stress", problem, w.write("a.py", DOUBLES_THE_FIRST), "--seconds", 200, status=1)["findings"]
    assert sorted(finding["input"].split()) == ["2", "3"]


def test_without_a_validator_only_the_seed_varies(w):
    package = judge.load_problem(planned(w, "{name: a, run: 'pair.c 900 {seed}'}", "{name: b, run: pair.c 50}"))
    calls = itertools.islice(generator_calls(known_calls(package, Catalog(None, None), print), 0, may_lower=False), 30)
    commands = [tuple(arguments_of(call)) for call in calls]
    assert len(set(commands)) == 30
    assert [command[0] for command in commands] == ["900", "50", *["900"] * 28]


def test_the_commands_of_generators_yaml(w):
    plan = """
    generators: {named: [main.py, words.txt]}
    data:
      sample: {data: {"1": {in: 1 2}, "2": }}
      secret:
        data:
          - a: {generate: "pair.c {count} {seed}", count: 5..=9}
          - inner: {data: {b: "named {name}.in", c: absent.py 1, d: ../../a.py}}
      invalid_input: {data: {d: pair.c -1}}
    """
    files = {"generators.yaml": plan, "pair.c": PAIR, "main.py": "", "words.txt": ""}
    package = judge.load_problem(w.tree("sum", KATTIS | {f"generators/{name}": each for name, each in files.items()}))
    warnings = []
    calls = known_calls(package, Catalog(None, None), warnings.append)
    assert ["leads outside the problem" in each for each in warnings] == [True]
    assert [(call.argv, call.produces, len(call.generator.source.files)) for call in calls] == [
        (("5", "{seed}"), None, 1),
        (("testcase.in",), "testcase.in", 2),
    ]


def test_a_kattis_package_is_audited_with_its_own_generator_and_flags(w):
    generator = "#!/bin/sh\necho 2 $(($1 % 3))\n"
    files = KATTIS | {"data/secret/1.in": "4 0\n", "generators/pair.sh": generator}
    # Within the package's tolerance, the mutants of the last term are right.
    files["submissions/accepted/sum.py"] = (
        "a, b = map(int, input().split())\ntiny = float('1e-3')\nprint(a + b + -tiny)\n"
    )
    report = w.json("audit", w.tree("sum", files), "--only", "tests", "--seconds", 200, status=1)
    (finding,) = report["findings"]
    assert "`a + b` changed to `a - b` passes every test, but gets WA on this input:" in finding["message"]
