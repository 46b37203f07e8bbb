"""What published contests do: graders of their own, shared files, PyPy, and tests of their own programs."""

import os
import zipfile

import pytest

from support import SETTINGS, SUM_PY, needs

ECHO = "print(input())\n"
TESTS = {f"data/secret/{name}.{end}": f"{n}\n" for n, name in enumerate(("a/1", "a/2", "b/1")) for end in ("in", "ans")}
KATTIS = {"problem.yaml": "name: Echo\n", ".timelimit": "5", **TESTS}
GRADED = KATTIS | {
    "problem.yaml": "type: scoring\n",
    "data/testdata.yaml": "on_reject: continue\ngrader_flags: always_accept\n",
    "data/secret/a/testdata.yaml": "grading: custom\ngrader_flags: 10\nrange: 0 40\naccept_score: 2\n",
}
SQUARING = (
    "import sys\nn = sum(float(line.split()[1]) for line in sys.stdin)\nprint('AC', n * n * int(sys.argv[1]) / 4)\n"
)
ONLY_PYPY = "import __pypy__\n" + ECHO


def test_a_custom_grader_scores_its_group_whatever_the_jobs(w):
    problem = w.tree("echo", GRADED | {"graders/grader.py": SQUARING})
    assert w.expect("AC", "a.py", ECHO, problem=problem)["score"] == 41
    for flags in (["-j", "1"], ["-j", "2", "--all-tests"]):
        assert w.expect("PA", "a.py", "print(int(input()) or 9)", *flags, problem=problem)["score"] == 11
    w.tree("class", {"ann/a.py": ECHO})
    for _ in range(2):
        assert w.json("grade", problem, "class", "--db", "1.db", "-j", "1")["results"][0]["score"] == 41


@pytest.mark.parametrize("grader", ["raise SystemExit(1)", "print('AC')", "print('AC 41')", "print('JE 0')", "("])
def test_a_broken_grader_is_a_judge_error(w, grader):
    assert w.expect("JE", "a.py", ECHO, problem=w.tree("echo", GRADED | {"graders/g.py": grader}))["score"] is None


def test_a_grader_that_is_missing_is_refused(w):
    assert "add the grader" in w.refused("show", w.tree("echo", GRADED))


def linked(w, target, contest="roster: class.txt\n"):
    files = {"shared/1.in": "0\n", "accounts.yaml": "", "class.txt": "", "r.db-passwords.yaml": "", ".git/config": ""}
    w.tree("c", files | {"kept": "SQLite format 3\0"} | ({"contest.yaml": contest} if contest else {}))
    w.write("beyond.in", "0\n")
    problem = w.tree("c/echo", KATTIS)
    (problem / "data/secret/a/1.in").unlink()
    (problem / "data/secret/a/1.in").symlink_to(f"../../../../{target}")
    return problem


def test_a_link_may_lead_elsewhere_in_the_contest(w):
    w.expect("AC", "a.py", ECHO, problem=linked(w, "shared/1.in"))


@pytest.mark.parametrize(
    "target", ["accounts.yaml", "class.txt", "r.db-passwords.yaml", "kept", ".git/config", "../beyond.in", "shared"]
)
def test_a_link_may_lead_no_further(w, target):
    assert "outside the problem" in w.refused("show", linked(w, target))


def test_a_folder_is_no_contest_without_its_file_or_beyond_a_zip(w):
    problem = linked(w, "shared/1.in", contest="")
    assert "outside the problem" in w.refused("show", problem)
    w.write("c/contest.yaml", "")
    with zipfile.ZipFile(w.root / "c/echo.zip", "w") as archive:
        for name, content in KATTIS.items():
            archive.writestr(name, content)
        link = zipfile.ZipInfo("data/secret/c.in")
        link.create_system, link.external_attr = 3, 0o120777 << 16
        archive.writestr(link, os.fspath(w.root / "c/shared/1.in"))
        archive.writestr("data/secret/c.ans", "0\n")
    assert "c.in" in w.refused("show", "c/echo.zip")


@needs("pypy3")
def test_pypy_is_used_where_it_is_meant_and_allowed(w):
    problem, shebang = w.tree("c/echo", KATTIS), "#!/usr/bin/env pypy3\n"
    assert w.expect("AC", "a.py", shebang + ONLY_PYPY, problem=problem)["language"] == "pypy"
    assert w.run("a.py", shebang + ECHO, "--lang", "python", problem=problem)["language"] == "python"
    only_python = w.problem(settings=SETTINGS + "languages: [python]", files={"include/python/x.txt": ""})
    assert w.expect("AC", "a.py", shebang + SUM_PY, problem=only_python)["verdict"] == "AC"
    w.tree("c", {"contest.yaml": "", "languages.yaml": f"python3: {{run: '{w.root}/pypy3 {{mainfile}}'}}"})
    assert w.expect("AC", "a.py", ONLY_PYPY, problem=problem)["language"] == "pypy"
    assert w.run("a.py", "#!/usr/bin/env cpython3\n" + ECHO, problem=problem)["language"] == "python"


def test_verify_names_pypy_where_it_is_missing(w):
    problem = w.tree("echo", KATTIS | {"submissions/accepted/a.py": "#!/usr/bin/pypy3\n" + ECHO})
    done = w.judge("verify", problem, "--languages", w.write("l.yaml", "pypy: {tool: no-such-pypy}"))
    assert (done.returncode, "install PyPy" in done.stderr) == (0, True)


def test_verify_runs_the_invalid_inputs_and_outputs(w):
    files = {
        "input_validators/v.py": "import sys\nsys.exit(42 if int(input()) < int((sys.argv + ['9'])[1]) else 43)",
        "data/invalid_input/large.in": "9\n",
        "data/invalid_input/legal.in": "8\n",
        "data/invalid_input/small/5.in": "5\n",
        "data/invalid_input/small/testdata.yaml": "input_validator_flags: 5",
    }
    for name, said in {"invalid_output/wrong": 2, "invalid_output/right": 1, "valid_output/wrong": 2}.items():
        files |= {f"data/{name}.in": "1\n", f"data/{name}.ans": "1\n", f"data/{name}.out": f"{said}\n"}
    findings = w.json("verify", w.tree("echo", KATTIS | files), status=1)["findings"]
    assert [(each["kind"], each["message"].partition(":")[0]) for each in findings] == [
        ("failed-validator-test", "invalid_input/legal"),
        ("failed-checker-test", "invalid_output/right"),
        ("failed-checker-test", "valid_output/wrong"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("config", "[task]\nversion=v3\n", "pisek"),
        ("gen.py", "", "generator"),
        ("generators/tree.cpp", "", "generator"),
        ("problem.json", "{}", "another judge's settings"),
    ],
)
def test_samples_beside_a_generator_or_settings_are_no_bare_folder(w, name, content, said):
    task = w.tree("task", {"sample.in": "1 2\n", "sample.out": "3\n", name: content})
    assert said in w.refused("run", task, w.write("a.py", "print(3)"))
    w.write("task/problem.yaml", "testdata: .")
    w.expect("AC", "a.py", "print(3)", problem=task)


def test_an_unknown_key_in_a_hydro_subtask_gets_a_note(w):
    config = "subtasks: [{socre: 30, cases: [{input: 1.in, output: 1.out, tme: 1s}]}]"
    problem = w.tree("h", {"config.yaml": config, "1.in": "1\n", "1.out": "1\n"})
    said = w.judge("run", problem, w.write("a.py", ECHO)).stderr
    assert ("'socre' in a subtask" in said, "'tme' in a case" in said) == (True, True)


def test_an_audit_of_the_checker_derives_no_time_limit(w):
    problem = w.problem(settings="limits: {time_limit: auto}", files={"solution.py": SUM_PY})
    done = w.judge("audit", problem, "--only", "checker", "--seconds", "1")
    assert (done.returncode, "time limit" in done.stderr) == (0, False)
