"""Output-only and communication tasks."""

import zipfile

import pytest

from support import SETTINGS, SUM_PY, TESTS

OUTPUT_ONLY = "output_only: true\nscoring: per-test\n"
# It sends each process one of the two numbers, closes that pipe, and wants the number back with the process's index.
MANAGER = """\
import sys
numbers, right = open("input.txt").read().split(), 0
for index, (outlet, inlet) in enumerate(zip(sys.argv[1::2], sys.argv[2::2])):
    with open(inlet, "w") as sent:
        said = open(outlet)
        print(numbers[index], file=sent)
    right += said.read().split() == [numbers[index], str(index)]
print(right / 2)
"""
ON_STREAMS = "import sys\nprint(sys.stdin.read(), sys.argv[1])\n"
ON_FIFOS = """\
import sys
given, said = open(sys.argv[1]), open(sys.argv[2], "w")
print(given.read(), sys.argv[3], file=said)
"""


def scores(report):
    return {each["author"]: (each["verdict"], each["score"]) for each in report["results"]}


def test_outputs_are_run_as_a_folder_or_a_file(w):
    problem = w.problem({"sample/1": ("0 0\n", "0\n"), **TESTS}, OUTPUT_ONLY)
    w.tree("all", {"1.out": "3\r\n", "inner/2.TXT": "42", "a.py": "anything"})
    w.tree("twice", {"1.out": "3", "1.txt": "3", "2.out": "42"})
    results = w.json("run", problem, "all", "all/1.out", "twice", status=1)["results"]
    assert [(each["verdict"], each["score"]) for each in results] == [("AC", 100), ("WA", 50), ("WA", 50)]
    assert "2.out was not submitted" in results[1]["message"]
    assert "such as 2.out" in w.refused("run", problem, w.write("a.py", SUM_PY))
    assert "output-only" in w.refused("stress", problem, "a.py")


def test_the_solver_of_an_output_only_problem_makes_its_answers(w):
    files = {"solution.py": SUM_PY, "submissions/accepted/all/1.out": "3\n"}
    (result,) = w.json("verify", w.problem({"1": ("1 2\n", None)}, OUTPUT_ONLY, files), status=0)["results"]
    assert result["verdict"] == "AC"


def test_kattis_submit_answer(w):
    settings = "problem_format_version: 2025-09\ntype: submit-answer\n"
    problem = w.tree("sum", {"problem.yaml": settings, "data/secret/a.in": "1 2\n", "data/secret/a.ans": "3\n"})
    assert [w.run("a.out", said, problem=problem)["verdict"] for said in "34"] == ["AC", "WA"]


def test_outputs_are_graded(w):
    problem = w.problem(settings=OUTPUT_ONLY)
    w.tree("class", {"ann/1.out": "3", "ann/2.out": "42", "bob/2.txt": "42", "cy/a.py": SUM_PY})
    with zipfile.ZipFile(w.root / "class/dee.zip", "w") as archive:
        archive.writestr("out/1.out", "3")
    expected = {"ann": ("AC", 100), "bob": ("WA", 50), "cy": ("UNJUDGED", None), "dee": ("WA", 50)}
    assert scores(w.json("grade", problem, "class", "-j", "1")) == expected
    again = w.json("grade", problem, "class", "-j", "1")
    assert (scores(again), again["runs"]["executed"]) == (expected, 0)


def communication(w, fifos, manager=MANAGER, settings=SETTINGS):
    more = f"scoring: per-test\ninteractor: {{protocol: cms, processes: 2, fifos: {fifos}}}\n"
    return w.problem({"1": ("1 2\n", None)}, settings + more, {"interactor.py": manager})


@pytest.mark.parametrize(("fifos", "source"), [(False, ON_STREAMS), (True, ON_FIFOS)])
def test_each_process_talks_to_the_manager(w, fifos, source):
    problem = communication(w, fifos)
    w.expect("AC", "a.py", source, problem=problem)
    assert w.expect("PA", "a.py", "import sys\nsys.argv[-1] = 0\n" + source, problem=problem)["score"] == 50


@pytest.mark.parametrize("fifos", [False, True])
def test_a_submission_that_never_talks_is_to_blame(w, fifos):
    problem = communication(w, fifos, "import signal\nsignal.signal(signal.SIGPIPE, signal.SIG_DFL)\n" + MANAGER)
    w.expect("RE", "a.py", "raise SystemExit(3)", problem=problem)
    w.expect("WA", "a.py", "pass", problem=problem)


@pytest.mark.parametrize("manager", ["raise SystemExit(1)", "print('fine')"])
def test_a_broken_manager_is_a_judge_error(w, manager):
    w.expect("JE", "a.py", ON_STREAMS, problem=communication(w, False, manager))


def test_the_time_limit_is_for_all_of_the_processes(w):
    burn = "import time\nwhile time.process_time() < 0.4: pass\n"
    w.expect("TLE", "a.py", burn + ON_STREAMS, problem=communication(w, False, settings="limits: {time_limit: 0.6}\n"))


def test_a_process_cannot_open_the_pipes_of_another(w):
    peek = (
        "import sys\ntry: open(sys.argv[1][:-1] + str(1 - int(sys.argv[3])), 'r+b', 0)\nexcept PermissionError: pass\n"
    )
    w.expect("AC", "a.py", peek + "else: sys.exit(1)\n" + ON_FIFOS, problem=communication(w, True))
