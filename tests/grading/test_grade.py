import csv
import shutil
import xml.etree.ElementTree as ET

from support import REPO, SETTINGS, SUM_CHECKER, SUM_PY, needs, numbered_tests

PER_TEST = SETTINGS + "scoring: per-test\n"
CLASS = {"ann/a.py": SUM_PY, "bob/b.py": "print(3)", "cy/c.py": "def f(:", "dee/essay.pdf": "%PDF"}


def outcomes(report):
    return {result["author"]: (result["verdict"], result["score"]) for result in report["results"]}


def runs(report):
    return report["runs"]["executed"], report["runs"]["reused"]


def test_everyone_has_a_row_and_every_report_is_written(w):
    w.problem(settings=PER_TEST), w.tree("class", CLASS), w.write("roster.csv", "name,id\nann,7\nzoë,9\n")
    flags = "--csv", "out/g.csv", "--html", "out/g.html", "--junit", "out/g.xml", "--feedback", "out/notes"
    report = w.json("grade", "sum", "class", "--roster", "roster.csv", *flags, status=0)
    assert outcomes(report) == {
        "ann": ("AC", 100),
        "bob": ("WA", 50),
        "cy": ("CE", 0),
        "dee": ("UNJUDGED", None),
        "zoë": ("UNJUDGED", None),
    }
    written = {path: path.read_bytes() for path in (w.root / "out").rglob("*.*")}
    assert len(written) == 3 + 5
    assert len(list(csv.reader((w.root / "out/g.csv").read_text("utf-8-sig").splitlines()))) >= 6
    assert ET.parse(w.root / "out/g.xml").find(".//failure") is not None

    for folder in ("out", "sum", "class"):
        shutil.rmtree(w.root / folder)
    assert w.json("report", *flags, status=0)["results"] == report["results"]
    assert {path: path.read_bytes() for path in written} == written
    assert max(map(len, w.judge("report").stdout.partition("Without")[0].splitlines())) <= 80


def test_a_rerun_executes_only_what_changed(w):
    w.problem(settings=PER_TEST), w.tree("class", {"ann.py": SUM_PY, "twin.py": SUM_PY, "bob.py": "print(3)"})

    def grade(*flags):
        return w.json("grade", "sum", "class", *flags, status=0)

    assert runs(grade()) == (4, 2)
    assert runs(grade()) == (0, 6)
    w.tree("sum/testdata", {"3.in": "1 1", "3.ans": "2"})
    assert runs(grade()) == (2, 7)
    w.write("class/bob.py", "print(42)")
    assert runs(grade()) == (3, 6)
    w.write("sum/testdata/3.ans", "42")
    rejudged = grade()
    assert runs(rejudged) == (2, 7)
    moved = {
        change["author"]: (change["before"]["verdict"], change["after"]["verdict"]) for change in rejudged["changes"]
    }
    assert moved == {"ann": ("AC", "WA"), "twin": ("AC", "WA"), "bob": ("WA", "WA")}
    assert grade()["changes"] == []
    assert runs(grade("--rerun")) == (6, 3)
    assert runs(grade("--time-limit", 4)) == (6, 3)
    assert runs(grade("--sandbox", "none")) == (6, 3)
    w.write("languages.yaml", "python: {env: {PYTHONOPTIMIZE: '1'}}")
    assert runs(grade("--languages", "languages.yaml")) == (6, 3)
    w.write("sum/checker.py", SUM_CHECKER)
    assert "Moved by this rejudge" in w.judge("grade", "sum", "class").stdout


def test_a_file_that_the_checker_imports_is_part_of_it(w):
    w.problem(files={"checker.py": "from rules import check", "rules.py": SUM_CHECKER}), w.write("ann.py", SUM_PY)
    assert outcomes(w.json("grade", "sum", "ann.py")) == {"ann": ("AC", 100)}
    w.write("sum/rules.py", SUM_CHECKER.replace("!=", "=="))
    assert outcomes(w.json("grade", "sum", "ann.py")) == {"ann": ("WA", 0)}


def test_a_judge_error_spares_the_others_and_is_never_reused(w):
    w.problem(numbered_tests(1), files={"checker.py": "def check(given, output, answer): 1 / output.int()"})
    w.tree("class", {"ann.py": "print(0)", "bob.py": "print(1)"})
    assert outcomes(w.json("grade", "sum", "class", status=3)) == {"ann": ("JE", None), "bob": ("AC", 100)}
    assert runs(w.json("grade", "sum", "class", status=3)) == (1, 1)


def test_a_contest_of_several_problems(w):
    w.problem(name="set/add"), w.problem({"1": ("", None)}, files={"solution.py": "1 / 0"}, name="set/broken")
    w.tree("contest", {"ann/add.py": SUM_PY, "ann/broken.py": SUM_PY, "bob/add.py": "print(3)", "bob/what.py": ""})
    report = w.json("grade", "set", "contest", status=3)
    rows = [(result["author"], result["problem"], result["verdict"]) for result in report["results"]]
    assert rows == [("ann", "add", "AC"), ("ann", "broken", "JE"), ("bob", "add", "WA"), ("bob", None, "UNJUDGED")]
    assert "100 AC" in w.judge("report").stdout


def test_keep_chooses_among_attempts(w):
    w.problem(), w.tree("class", {"leeann_4711_100_a.py": SUM_PY, "leeann_4711_101_a-1.py": "print(3)"})
    (best,) = w.json("grade", "sum", "class")["results"]
    (last,) = w.json("grade", "sum", "class", "--keep", "last")["results"]
    assert (best["verdict"], last["verdict"], best["attempts"]) == ("AC", "WA", 2)


def test_what_cannot_be_judged_says_why(w):
    w.problem(), w.tree("class", {"ann.py": "#" * 3_000_000, "bob.go": "package main"})
    w.env["PATH"] = str(w.temporary)
    ann, bob = w.json("grade", "sum", "class", status=0)["results"]
    assert (ann["verdict"], bob["verdict"]) == ("UNJUDGED", "UNJUDGED")
    assert "larger than 2 MiB" in ann["message"]
    assert "install Go" in bob["message"]


def test_later_commands_add_to_the_database(w):
    w.problem(), w.write("roster.csv", "name,id\nann,1\nbob,2\n"), w.write("class/ann.py", SUM_PY)
    w.write("class/junk.py", ""), w.write("late/bob.py", SUM_PY)
    w.json("grade", "sum", "class", "--roster", "roster.csv")
    w.json("grade", "sum", "late", "--roster", "roster.csv")
    assert outcomes(w.json("report")) == {"ann": ("AC", 100), "bob": ("AC", 100), "junk": ("WA", 0)}
    (w.root / "class/junk.py").unlink()
    assert "junk are no longer found" in w.judge("grade", "sum", "class", "--roster", "roster.csv").stderr
    assert outcomes(w.json("report")) == {"ann": ("AC", 100), "bob": ("AC", 100), "junk": ("WA", 0)}


def test_a_dry_run_judges_and_stores_nothing(w):
    w.problem(), w.tree("class", {"hw-ann-final.py": SUM_PY})
    (found,) = w.json("grade", "sum", "class", "--dry-run", "--pattern", "hw-{author}-*.py", status=0)["submissions"]
    assert (found["author"], found["problem"]) == ("ann", "sum")
    assert "1 submission to judge" in w.judge("grade", "sum", "class", "--dry-run").stdout
    assert not (w.root / "results.db").exists()


def test_a_report_that_could_not_be_written_is_refused_first(w):
    w.problem(), w.write("ann.py", SUM_PY)
    assert "already uses" in w.refused("grade", "sum", "ann.py", "--csv", "results.db")
    assert "must be a file" in w.refused("grade", "sum", "ann.py", "--html", "sum")
    assert "cannot be written" in w.refused("grade", "sum", "ann.py", "--csv", "ann.py/g.csv")
    assert not (w.root / "results.db").exists()


@needs("g++")
def test_the_example_class(w):
    report = w.json("grade", "deathstar", REPO / "examples/class", "--roster", REPO / "examples/roster.csv", status=0)
    assert sorted(result["verdict"] for result in report["results"]) == ["AC", "AC", "CE", "UNJUDGED", "UNJUDGED", "WA"]
