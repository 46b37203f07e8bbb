import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from package_support import options, run

import judge
from support import SUM_PY, needs

TASK = 'name: sum\ntitle: Sum\ntime_limit: 5\nmemory_limit: 256\ninfile: ""\noutfile: ""\n'
ECHO = "import sys\nprint(*sys.argv[1:])\n"
MADE = {"gen/generator.py": ECHO, "sol/solution.py": SUM_PY}
DATA = {
    f"{kind}/{kind}{n}.txt": content
    for n in range(3)
    for kind, content in (("input", f"{n} 0\n"), ("output", f"{n}\n"))
}


def load(w, files, task=TASK):
    return judge.load_problem(w.tree("sum", {"task.yaml": task, **files}), options(w))


def subtasks(package):
    return [(group.name, group.points, sorted(group.tests())) for group in package.scoring.groups() if group.name]


def wrong_on(number):
    return f"a, b = map(int, input().split())\nprint(a + b + (a == {number}))\n"


def test_gen_gives_subtasks_and_makes_what_is_missing(w):
    gen = "# a comment\r\n# ST: 0\r\n#COPY: testo/1.txt\r\n#ST: 30\r\n#STNAME: small\r\n"
    gen += "1 2 # why\r\n\r\n#ST: 70\r\n20 22\r\n3 4"
    package = load(w, MADE | {"gen/GEN": gen, "testo/1.txt": "5 5\n"})
    assert subtasks(package) == [("0", 0, [0]), ("small", 30, [1]), ("2", 70, [2, 3])]
    assert [test.sample for test in package.tests] == [True, False, False, False]
    assert [run(w, package, code).score for code in (SUM_PY, wrong_on(3), wrong_on(5))] == [100, 30, 100]
    assert not (w.root / "sum/input").exists()


@pytest.mark.parametrize(
    ("more", "score"),
    [
        ("total_value: 30", 20),
        ("n_input: 3\nscore_type: Sum\nscore_type_parameters: 2.5", 5),
        ("n_input: 3\nscore_type: GroupMin\nscore_type_parameters: [[40, 1], [60, 2]]", 40),
        ("n_input: 3\nscore_type: GroupMul\nscore_type_parameters: [[40, '00[01]'], [60, '000|002']]", 60),
        ("n_input: 3\nscore_type: GroupMin\nscore_type_parameters: [{max_score: 7, testcases: ['002']}]", 7),
    ],
)
def test_score_types(w, more, score):
    assert run(w, load(w, DATA, TASK + more), wrong_on(1)).score == score


def test_the_comparison_keeps_lines_apart_but_not_spaces(w):
    package = load(w, {"input/input0.txt": "", "output/output0.txt": "1 2\n3\n"})
    printed = [" 1 \\t2 \\r\\n3\\n\\n ", "1 2 3", "1 2\\n\\n3"]
    assert [run(w, package, f"print('{each}')").verdict for each in printed] == ["AC", "WA", "WA"]


def test_a_checker_and_the_default_files(w):
    checker = "import sys\nprint(1 if open(sys.argv[3]).read() == open(sys.argv[2]).read() else 0.25)\n"
    files = DATA | {"cor/correttore.py": checker, "cor/correttore": "built", "gen/GEN": "#ST: 100\na\nb\nc\n"}
    package = load(w, files, "nome_breve: sum\nnome: Somma\ntimeout: 5\nmemlimit: 64\n")
    assert (package.title, package.limits.memory) == ("Somma", 64 << 20)
    result = run(w, package, "print(len(open('input.txt').read()) - 4, file=open('output.txt', 'w'))")
    assert (result.verdict, result.score) == ("PA", 25)


@needs("cc")
def test_graders_go_with_submissions(w):
    grader = '#include <stdio.h>\n#include "sum.h"\n'
    grader += 'int main() { int a, b; scanf("%d %d", &a, &b); printf("%d", add(a, b)); }'
    files = {
        "sol/grader.c": grader,
        "sol/sum.h": "int add(int, int);",
        "sol/grader.py": "import sum as theirs\nprint(theirs.add(*map(int, input().split())))",
    }
    package = load(w, DATA | files)
    assert run(w, package, "#ifdef EVAL\nint add(int a, int b) { return a + b; }\n#endif\n", "a.c").verdict == "AC"
    assert run(w, package, "def add(a, b): return a + b").verdict == "AC"
    assert package.rules.languages == ("python", "pypy", "c")
    solution = {"sol/solution.c": '#include "own.h"', "sol/own.h": "int add(int a, int b) { return a + b; }"}
    load(w, solution)
    assert [each["verdict"] for each in w.json("verify", "sum", status=0)["results"]] == ["AC"]


def test_cases_gen_with_its_validators_and_checks(w):
    cases = (
        ": GEN default gen/generator.py A B\n: GEN twice gen/twice.py A\n: VAL default gen/any.py\n"
        ": VAL small gen/small.py $INPUT $ST_NAME\n: CONSTRAINT 1 <= $A < 100\n"
        ": SUBTASK 40 small ones\n: VAL small\n1 2\n: RUN twice 50\n"
        ": SUBTASK 60 all\n: STDEP smallones\n: GEN twice\n70\n"
    )
    files = {
        "gen/cases.gen": cases,
        "gen/twice.py": "import sys\nprint(sys.argv[1], sys.argv[1])",
        "gen/any.py": "import os, sys\nassert sys.argv[2] == os.environ['TM_SUBTASK'] == '1'",
        "gen/small.py": "import sys\nassert sys.argv[2] == 'smallones' and len(open(sys.argv[1]).read()) < 5",
        "sol/good.py": "# @check-accepted: small*\n# @check-wrong-answer: all\n" + wrong_on(70),
        "sol/bad.py": "# @check-accepted: *\n" + wrong_on(70),
        "sol/unknown.py": "",
    }
    assert subtasks(load(w, MADE | files)) == [("smallones", 40, [0, 1]), ("all", 60, [0, 1, 2])]
    report = w.json("verify", "sum", status=1)
    assert [each["message"].partition(":")[0] for each in report["findings"]] == ["001", "sol/bad.py"]
    assert {each["submission"]: each["score"] for each in report["results"]}["sol/good.py"] == 40


@pytest.mark.parametrize(
    ("files", "more", "said"),
    [
        ({"gen/GEN": "1\n#ST: 100\n2"}, "", "GEN, line 2: there are tests before"),
        ({"gen/GEN": "#ST: 2,5\n1"}, "", "line 1: a subtask's points"),
        ({"gen/GEN": "#ST: 50\n#ST: 50\n1"}, "", "subtask 0 has no test"),
        ({"gen/GEN": "1\n2"}, "n_input: 3", "line 7: n_input is 3"),
        ({"gen/GEN": "1\n2\n3\n4"}, "", "input3.txt is missing"),
        ({"gen/GEN": "1\n2\n3\n#COPY: ../secret"}, "", "leads outside"),
        ({"gen/cases.gen": ": GEN a x.py N\n: CONSTRAINT $N <= 5\n: SUBTASK 1\n6"}, "", "line 4: this test breaks"),
        ({"check/checker": "built"}, "", "put its source beside it"),
        ({"check/controller.py": ""}, "", "controller is not supported"),
        ({"sol/a.py": "# @check-acepted: *"}, "", "did you mean 'accepted'"),
        ({}, "n_input: 3\nscore_type: GroupThreshold\nscore_type_parameters: []", "GroupThreshold is not supported"),
        ({}, "n_input: 3\nscore_type: GroupMin\nscore_type_parameters: [[1, 4]]", "there are 3"),
        ({}, "description: Sum\nmax_score: 50", "Terry"),
    ],
)
def test_what_is_refused(w, files, more, said):
    with pytest.raises(judge.UsageError, match=re.escape(said)):
        load(w, DATA | files, TASK + more)


LINES = ["#ST: 5", "# ST: x", "#STNAME: a", "#STDEP: a *", "#COPY:", "1 '", ": SUBTASK 5 a", ": GEN a gen/generator.py"]
LINES += [": GEN", ": VAL a", ": VAL a gen/generator.py $X", ": RUN a 1", ": CONSTRAINT 1 <", ": STDEP b", ":", "7"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(["GEN", "cases.gen"]), st.lists(st.sampled_from(LINES), max_size=6))
def test_any_plan_is_refused_or_scores_each_of_its_tests(tmp_path_factory, name, lines):
    top = tmp_path_factory.mktemp("task")
    for path, content in {"task.yaml": TASK, **MADE, f"gen/{name}": "\n".join(lines)}.items():
        (top / path).parent.mkdir(exist_ok=True)
        (top / path).write_text(content)
    try:
        package = judge.load_problem(top)
    except judge.UsageError as error:
        outcome = top.name in str(error)
    else:
        outcome = package.scoring.tests() == set(range(len(package.tests)))
    assert outcome
