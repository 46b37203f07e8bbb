from pathlib import Path

import pytest
from package_support import earned, options, run, wrong_on

import judge
from support import SUM_CHECKER, SUM_PY

HALF_CHECKER = "import sys\nprint('points 0.5', file=sys.stderr)\nsys.exit(7)\n"
INTERACTOR = "import sys\nprint(7, flush=True)\nprint('ok ' * (input() == '7'), file=sys.stderr)\n"


def pairs(*names):
    """The nth has the input `n 0`."""
    return {
        f"{name}.{suffix}": content
        for n, name in enumerate(names, 1)
        for suffix, content in (("in", f"{n} 0\n"), ("out", f"{n}\n"))
    }


def cases(*names):
    return [{"input": f"{name}.in", "output": f"{name}.out"} for name in names]


def load(w, files):
    return judge.load_problem(w.tree("sum", files), options(w))


@pytest.mark.parametrize(
    "layout",
    [
        "#.in #.out", "#.in #.ans", "#.in #.a", "#.IN #.Out", "# #.a", "#.dat #.ans", "#.in.txt #.out.txt",
        "input#.txt output#.txt", "in# out#", "t_#_in.txt t_#_out.txt", "input_#.txt expected_output_#.txt",
        "input#.in output#.out", "input/#.txt output/#.txt", "in/# out/#", "inputs/input#.txt outputs/output#.txt",
        "in/#.in out/#.out", "sum.in.#a sum.out.#a", "sum.in# sum.ou#", "I.# O.#", "t#/input.txt t#/output.txt",
        "big/a.#.in big/a.#.ans", "built-in-#.in built-in-#.out", "testInput#.txt testOutput#.txt",
        "in/big_answer_#.txt out/big_answer_#.txt", "big_output_#.in big_output_#.out",
    ],
)  # fmt: skip
def test_the_usual_names_pair_in_natural_order(w, layout):
    files = {name.replace("#", str(n)): f"{name} {n}" for n in (10, 2) for name in layout.split()}
    package = load(w, files | dict.fromkeys(["README", "notes.txt", "input.py", "a.out", "a.cpp"], ""))
    read = [Path(path).read_text() for test in package.tests for path in (test.input, test.answer)]
    assert read == [f"{name} {n}" for n in (2, 10) for name in layout.split()]
    assert (package.testdata, package.notes) == (None, ())


def test_a_bare_folder_needs_no_configuration(w):
    w.tree("sum", pairs("1", "sample1") | {"1.ans": "1", "1.out": "a stale output"})
    (w.root / "sum/latest").symlink_to("nowhere")
    package = load(w, {})
    assert [(test.name, test.sample) for test in package.tests] == [("sample1", True), ("1", False)]
    assert run(w, package, SUM_PY).verdict == "AC"


def test_a_bare_folders_checker(w):
    assert run(w, load(w, pairs("1") | {"1.out": "?", "checker.py": SUM_CHECKER}), SUM_PY).verdict == "AC"
    (w.root / "sum/checker.py").rename(w.root / "sum/checker.cpp")
    assert load(w, {}).checker.name == "testlib"
    assert load(w, {"checker.cpp": "registerInteraction(argc, argv);"}).rules.interactor


def test_a_link_out_of_a_bare_folder_is_refused(w):
    (w.tree("sum", {"1.in": ""}) / "1.out").symlink_to(w.write("secret", ""))
    with pytest.raises(judge.UsageError, match="leads outside"):
        load(w, {})


def test_hydro_subtasks(w):
    subtasks = [
        {"score": 20, "cases": cases("a", "b")},
        {"score": 10, "type": "max", "cases": cases("b", "c")},
        {"type": "sum", "if": [1], "cases": cases("a", "c", "d")},
    ]
    package = load(w, pairs(*"abcd") | {"config.yaml": str({"time": "5s", "subtasks": subtasks})})
    assert len(package.tests) == 4
    assert [run(w, package, wrong_on(number)).score for number in (0, 2, 3, 4)] == [100, 10, 77, 76]


def test_hydro_limits_are_inherited(w):
    subtasks = [{"time": "2s", "cases": [cases("a")[0] | {"memory": "64MB"}]}, {"cases": cases("a")}]
    package = load(w, pairs("a") | {"config.yml": str({"time": 1500, "memory": "1g", "subtasks": subtasks})})
    assert (package.limits.time_s, package.limits.memory) == (2, 1 << 30)
    assert [(test.setup.time_s, test.setup.memory) for test in package.tests] == [(None, 64 << 20), (1.5, None)]


def test_a_hydro_export_finds_subtasks_by_file_name(w):
    data = {f"testdata/{name}": content for name, content in pairs("a1", "a2", "a2-1", "a2-2").items()}
    package = load(w, data | {"problem.yaml": "pid: P1\ntitle: Add\n", "problem_zh.md": "# 加"})
    assert (package.title, package.statement, package.checker.name) == ("Add", "# 加", "lines")
    assert [(group.rule, group.points) for group in package.scoring.members] == [("sum", 50), ("min", 50)]


@pytest.mark.parametrize(
    ("config", "code", "score"),
    [
        ("filename: sum", "open('sum.out', 'w').write(open('sum.in').read()[0])", 100),
        ("checker_type: strict", "print('1 ')", 0),
        ("checker_type: strict", "print(1, end='')", 100),
        ("checker_type: strict", "print('1\\r')", 100),
        ("checker_type: strict", "print('1\\n')", 0),
        ("checker_type: testlib\nchecker: half.py", SUM_PY, 50),
        ("checker: half.py", "print('1 \\n')", 100),
        ("checker_type: testlib\nchecker: rcmp4", "print(1.00001)", 100),
        ("type: interactive\ninteractor: {file: talk.py}\ncases: [{output: /dev/null}]", "print(input())", 100),
        ("user_extra_files: [table.txt]", "print(open('table.txt').read())", 100),
        ("langs: [cc.cc17]", SUM_PY, 0),
    ],
)
def test_hydro_settings(w, config, code, score):
    files = {"half.py": HALF_CHECKER, "talk.py": INTERACTOR, "table.txt": "1", "config.yaml": f"time: 5s\n{config}"}
    assert run(w, load(w, pairs("1") | files), code).score == score


@pytest.mark.parametrize(
    ("status", "stderr", "expected"),
    [
        (1, "ok fine", ("AC", 75)),
        (0, "wrong answer differs", ("WA", 0)),
        (0, "wrong output format Unexpected end of file", ("WA", 0)),
        (0, "not the same", ("WA", 0)),
        (0, "points 0.5", ("PA", 37)),
        (7, "points 50 of 100", ("PA", 37)),
        (7, "points 1", ("AC", 75)),
        (40, "partially correct (40) some", ("PA", 30)),
        (1, "wrong answer score(40) some", ("PA", 40)),
        (1, "wrong answer score(0)", ("WA", 0)),
        (1, "wrong answer expected score(40)", ("WA", 0)),
        (1, "wrong answer status(1) score(75)", ("AC", 75)),
        (0, "ok fine\nscore(40)", ("PA", 40)),
        (0, "partially correct (10) score(40)", ("PA", 40)),
        (0, "x" * 4096, ("AC", 75)),
        (1, "wrong answer score(76)", "JE"),
        (0, "ok fine\nstatus(2)", "JE"),
        (0, "", "JE"),
        (0, "debug\nok fine", "JE"),
        (3, "FAIL the jury is wrong", "JE"),
        (1, "Traceback (most recent call last):", "JE"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_hydro_reads_a_testlib_verdict_from_stderr(w, status, stderr, expected):
    config = "checker_type: testlib\nchecker: chk.py\nsubtasks: [{score: 75}]"
    assert earned(load(w, pairs("1") | {"chk.py": "", "config.yaml": config}), status, stderr) == expected


def test_hydro_counts_a_kattis_checkers_score_only_with_a_rejection(w):
    package = load(w, pairs("1") | {"chk.py": "", "config.yaml": "checker_type: kattis\nchecker: chk.py"})
    assert earned(package, 43, score=40) == ("PA", 40)
    assert earned(package, 43) == earned(package, 43, score=0) == ("WA", 0)
    assert earned(package, 42, score=40) == ("AC", 100)


@pytest.mark.parametrize(
    "files",
    [
        {"config.yml": "time: 2s"},
        {"config.yml": str({"cases": cases("1")})},
        {"config.yml": str({"cases": cases("1")}), "problem.yaml": "title: Sum"},
        {"data/config.yaml": str({"cases": cases("old/1")})},
        {"config.yml": "1.in: {score: 100}"},
    ],
)
def test_the_data_may_lie_below_the_config(w, files):
    (test,) = load(w, pairs("data/1") | files).tests
    assert (test.input, test.answer) == (str(w.root / "sum/data/1.in"), str(w.root / "sum/data/1.out"))


def test_luogus_checker_may_lie_above_the_data(w):
    assert load(w, pairs("data/1") | {"config.yml": "1.in: {score: 100}", "checker.cpp": ""}).checker.source


@pytest.mark.parametrize(("library", "languages"), [("", None), ("// none\r\n", None), ("int main() {}", ("cpp",))])
def test_an_empty_luogu_library_allows_any_language(w, library, languages):
    assert load(w, pairs("1") | {"interactive_lib.cpp": library}).rules.languages == languages


def test_luogu_sums_subtask_0_and_takes_the_minimum_of_others(w):
    config = {
        name: {"timeLimit": 5000, "memoryLimit": 131072, "score": score, "subtaskId": subtask}
        for name, score, subtask in [("1.in", 10, 0), ("2.out", 20, 0), ("3.in", 70, 1), ("4.in", 70, 1)]
    }
    package = load(w, pairs(*"1234") | {"config.yml": str(config)})
    assert (package.limits.time_s, package.limits.memory) == (5, 128 << 20)
    assert "subtask 0 is summed" in package.notes[0]
    assert [run(w, package, wrong_on(number)).score for number in (1, 4)] == [90, 30]


@pytest.mark.parametrize(
    ("config", "points"),
    [
        ({"1.in": {"score": 30}, "2.in": {"score": 30}}, [100]),
        ({f"{n}.in": {"subtaskId": 1 + n // 4} for n in (1, 2, 3, 4)}, [75, 25]),
        ({"1.in": {"subtaskId": 1, "score": 70}, "2.in": {"subtaskId": 1}}, [30, 70]),
    ],
)
def test_luogu_shares_the_remaining_points(w, config, points):
    package = load(w, pairs(*"1234") | {"config.yml": str(config)})
    assert [group.points for group in package.scoring.members] == points


REFUSALS = {
    "spj.cpp: looks like a special judge": {"spj.cpp": ""},
    "rename it checker.py": {"check.py": ""},
    "output_validators: looks like": {"output_validators/v/v.py": ""},
    "2.in: an input without an answer": {"2.in": ""},
    "03: an input without an answer": {"02": "", "02.a": "", "03": ""},
    "2.out: an answer without an input": {"2.out": ""},
    "the same test": {"input1.txt": ""},
    "Vijos": {"config.ini": ""},
    "checker.cpp.txt: would not be run": {"checker.cpp.txt": ""},
    "not a source file": {"checker.pas": ""},
    "further down": {"more/a/problem.xml": ""},
    "'objective' are not supported": {"config.yaml": "type: objective"},
    "'lemon' is not supported": {"config.yaml": "checker_type: lemon"},
    "'lcmp' is not supported": {"config.yaml": "checker_type: testlib\nchecker: lcmp"},
    "needs 'checker'": {"config.yaml": "checker_type: testlib"},
    "'multi_pass' is not supported": {"config.yaml": "multi_pass: 2"},
    "compile.sh": {"config.yaml": "user_extra_files: [compile.sh]"},
    "line 1: time": {"config.yaml": "time: soon"},
    "leads outside": {"config.yaml": "cases: [{input: ../1.in}]"},
    "9.in is not in the folder": {"config.yaml": str({"cases": cases(9)})},
    "in a cycle": {"config.yaml": str({"subtasks": [{"if": [1], "cases": cases(1)}]})},
    "has no cases": {"config.yaml": "subtasks: [{id: 2}]"},
    "config.yaml.*nest": {"config.yaml": "[" * 9999 + "]" * 9999},
    "'9.in' is not the input": {"config.yml": "9.in: {score: 5}"},
}


@pytest.mark.parametrize("complaint", REFUSALS)
def test_refusals(w, complaint):
    with pytest.raises(judge.UsageError, match=complaint):
        load(w, pairs("1") | REFUSALS[complaint])


def test_a_folder_without_tests(w):
    with pytest.raises(judge.UsageError, match="no test"):
        load(w, {"a.cpp": ""})
