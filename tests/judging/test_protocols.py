import pytest

from judge.authoring.export import adapter
from judge.errors import JudgeError
from judge.graders.protocols import interpret
from judge.model.problem import Checker, Source
from judge.sandbox.command import RunResult
from support import SETTINGS, SUM_PY, needs

PER_TEST = SETTINGS + "scoring: per-test\n"
READ = "import sys\ndef first(path): return int(open(path).read().split()[0])\n"
CHECKERS = {
    "testlib": READ
    + """
miss = first(sys.argv[2]) - first(sys.argv[3])
print({0: "ok", 1: "points 0.5 close"}.get(miss, "wrong answer far off"), file=sys.stderr)
sys.exit({0: 0, 1: 7}.get(miss, 1))
""",
    "cms": READ
    + """
miss = first(sys.argv[3]) - first(sys.argv[2])
print({0: 1, 1: 0.5}.get(miss, 0))
print({0: "translate:success", 1: "close"}.get(miss, "far off"), file=sys.stderr)
""",
    "kattis": READ
    + """
miss = first("/dev/stdin") - first(sys.argv[2])
open(sys.argv[3] + "judgemessage.txt", "w").write({0: "", 1: "close"}.get(miss, "far off"))
if miss == 1: open(sys.argv[3] + "score_multiplier.txt", "w").write("0.5")
sys.exit(42 if miss in (0, 1) else 43)
""",
}


@pytest.mark.parametrize("protocol", CHECKERS)
def test_each_protocol_accepts_rejects_shares_and_fails(w, protocol):
    problem = w.problem(
        settings=f"{PER_TEST}checker: {{protocol: {protocol}}}", files={"checker.py": CHECKERS[protocol]}
    )
    codes = [SUM_PY, SUM_PY.replace("))))", "))) + 1)"), "print(-5)", "print('x')"]
    results = w.json("run", problem, *(w.write(f"{n}.py", code) for n, code in enumerate(codes)))["results"]
    assert [(each["verdict"], each["score"]) for each in results] == [("AC", 100), ("PA", 50), ("WA", 0), ("JE", None)]
    assert "close" in results[1]["message"]
    assert results[2]["message"] == "far off"
    assert "ValueError" in results[3]["message"]
    assert "ANSWER" in w.refused("check", problem, w.write("in", "1 2"), w.write("out", "3"))


@needs("gcc")
def test_a_compiled_checker_that_never_reads_the_answer(w):
    checker = """#include <stdio.h>
    int main(int n, char **v) { int a, b, c; fscanf(fopen(v[1], "r"), "%d %d", &a, &b); fopen(v[3], "r");
        return fscanf(fopen(v[2], "r"), "%d", &c) != 1 ? 2 : a + b != c; }"""
    problem = w.problem({"1": ("1 2", None)}, files={"checker.c": checker})
    w.expect("AC", "a.py", SUM_PY, problem=problem)
    assert w.json("check", problem, w.write("in", "1 2"), w.write("out", ""), status=1)["verdict"] == "WA"


@needs("gcc")
def test_testlib_comes_from_the_package_or_the_user(w):
    problem = w.problem(files={"checker.c": '#include "testlib.h"\nint main(void) { return VERDICT; }'})
    assert "--testlib PATH" in w.refused("run", problem, w.write("a.py", SUM_PY))
    w.write("elsewhere/testlib.h", "#define VERDICT 1")
    w.expect("WA", "a.py", SUM_PY, "--testlib", "elsewhere", problem=problem)
    w.write("sum/testlib.h", "#define VERDICT 0")
    w.expect("AC", "a.py", SUM_PY, "--testlib", "elsewhere", problem=problem)


def test_a_checker_with_build_and_run_scripts(w):
    files = {"checker/build": "#!/bin/sh\nprintf '#!/bin/sh\\nexec python3 real.py \"$@\"' > run; chmod +x run"}
    problem = w.problem(files=files | {"checker/real.py": CHECKERS["testlib"]})
    w.expect("AC", "a.py", SUM_PY, problem=problem)
    w.expect("WA", "a.py", "print(-5)", problem=problem)


def ending(protocol, status, said="", printed="", feedback=None, **options):
    unused = dict.fromkeys(("signal", "cpu_s", "wall_s", "memory_kib", "refused_bytes"), 0)
    run = RunResult(exit_code=status, stderr=said.encode(), exceeded="", refused="", **unused)
    files = {name: content.encode() for name, content in (feedback or {}).items()}
    try:
        judgement = interpret(Checker(protocol, Source("checker", ()), options), run, printed.encode(), files)
    except JudgeError:
        return "JE"
    return judgement.verdict, judgement.share if judgement.points is None else judgement.points


def test_what_each_ending_means():
    assert ending("testlib", 2, "wrong output format Unexpected end of file") == ("WA", 0)
    assert ending("testlib", 1, "wrong answer got\nTraceback (most recent call last):") == ("WA", 0)
    assert ending("testlib", 3, "FAIL the jury is wrong") == "JE"
    assert ending("testlib", 3, "partially correct (3) nearly") == ("PA", 0.03)
    assert ending("testlib", 0, "read 5 numbers\npartially correct (0) nothing right") == ("WA", 0)
    assert ending("testlib", 2, "debug: partially correct (2)") == ("PA", 0.02)
    assert ending("testlib", 90, "debug\npartially correct (40)") == ("PA", 0.4)
    assert ending("testlib", 1, "wrong answer got\npartially correct (1)") == ("WA", 0)
    assert ending("testlib", 0, "ok got\npartially correct (40)") == ("AC", 1)
    assert ending("testlib", 7, "debug: points 0.5") == ("PA", 0.5)
    assert ending("testlib", 7, "points 40 of 100", max_points=100) == ("PA", 0.4)
    assert ending("testlib", 7, "points 2") == "JE"
    assert ending("testlib", 7, "points 1", points="percent") == ("PA", 0.01)
    assert ending("testlib", 7, "points 140", points="absolute") == ("AC", 140)
    assert ending("testlib", 7, "points nan") == "JE"
    assert ending("kattis", 0) == "JE"
    assert ending("kattis", 42, feedback={"score.txt": "7.5"}) == ("AC", 7.5)
    assert ending("kattis", 42, feedback={"score_multiplier.txt": "0"}) == ("PA", 0)
    assert ending("kattis", 42, feedback={"score_multiplier.txt": "2"}) == "JE"
    assert ending("kattis", 43, feedback={"nextpass.in": ""}) == "JE"
    assert ending("cms", 0, printed="1.0\n") == ("AC", 1)
    assert [ending("cms", 1, printed="1"), ending("cms", 0, printed="yes")] == ["JE", "JE"]


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (0, "debug\npartially correct (0)"),
        (90, "debug: partially correct (40)"),
        (1, "wrong answer got\npartially correct (1)"),
        (0, "ok got\npartially correct (40)"),
        (7, "debug: points 0.5"),
    ],
)
def test_the_exported_adapter_reads_testlib_as_the_judge_does(monkeypatch, tmp_path, status, said):
    monkeypatch.setenv("POINTS", "1")
    monkeypatch.setattr(adapter, "_run", lambda *_: (status, "", said))
    assert adapter.testlib("checker", tmp_path, tmp_path, tmp_path)[0] == ending("testlib", status, said)[1]


def test_check_takes_relative_paths(w):
    w.problem(settings=SETTINGS + "checker: {protocol: testlib}", files={"checker.py": CHECKERS["testlib"]})
    w.write("mine.out", "3")
    w.json("check", "sum", "sum/testdata/1.in", "mine.out", "./sum/testdata/1.ans", status=0)


def test_grading_again_adds_no_judging(w):
    problem = w.problem(settings=SETTINGS + "checker: {protocol: testlib}", files={"checker.py": CHECKERS["testlib"]})
    for _ in range(2):
        w.json("grade", problem, w.tree("class", {"ann/a.py": SUM_PY}))
    (submission,) = w.json("history")["submissions"]
    assert len(submission["judgings"]) == 1


def test_a_problem_states_the_scale_of_testlib_points(w):
    files = {"checker.py": "import sys\nprint('points', open(sys.argv[2]).read(), file=sys.stderr)\nsys.exit(7)"}
    problem = w.problem(settings="scoring: per-test\nchecker: {protocol: testlib}", files=files)
    assert "max_points" in w.expect("JE", "a.py", "print(2)", problem=problem)["message"]
    w.write("sum/problem.yaml", "scoring: per-test\nchecker: {protocol: testlib, max_points: 4}")
    assert [w.run("a.py", f"print({n})", problem=problem)["score"] for n in (0.5, 1, 2, 5)] == [12.5, 25, 50, None]
