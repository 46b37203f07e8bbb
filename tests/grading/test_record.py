"""A later command never spoils an earlier mark."""

import contextlib
import csv
import random
import shutil
import sqlite3
import subprocess
import sys

import pytest

from support import SETTINGS, SUM_PY

WRONG = "print(0)"
ONE_TEST = {"1": ("1 2\n", "3\n")}


def marks(report):
    return {(result["author"], result["problem"]): result["score"] for result in report["results"]}


def by_author(report):
    return sorted(((result["author"], result["score"]) for result in report["results"]), key=str)


def record_of(path):
    with contextlib.closing(sqlite3.connect(path)) as db:
        tables = "people", "editions", "participants", "submissions", "judgings", "decisions", "journal", "sources"
        return {(table, *row) for table in tables for row in db.execute(f"SELECT * FROM {table}")}


@pytest.fixture
def course(w):
    for name in ("set/one", "set/two", "sum"):
        w.problem(ONE_TEST, name=name)
    w.write("roster.csv", "name,id\nann,1\nbob,2\ncy,3\n")
    return w


def test_problems_that_share_a_name_stay_apart(course):
    w = course
    w.problem(ONE_TEST, name="hw1/q1"), w.problem({"1": ("2 2\n", "4\n")}, name="hw2/q1")
    w.json("grade", "hw1", w.tree("week1", {"ann/q1.py": SUM_PY, "bob/q1.py": SUM_PY}), "--roster", "roster.csv")
    second = w.json("grade", "hw2", w.tree("week2", {"ann/q1.py": WRONG}), "--roster", "roster.csv")
    assert marks(second) == {("ann", "q1"): 0, ("bob", "q1"): None, ("cy", "q1"): None}
    assert second["warnings"] == ["hw2/q1 is kept as a new problem, apart from the q1 at hw1/q1"]
    assert marks(w.json("report")).items() >= {("bob", "hw1/q1"): 100, ("bob", "hw2/q1"): None}.items()
    assert "./hw1/q1 or ./hw2/q1" in w.refused("history", "--problem", "q1")
    assert [each["score"] for each in w.json("history", "--problem", "hw2/q1")["submissions"]] == [0]


def test_a_problem_is_the_same_when_edited_or_when_moved(course):
    w = course
    w.json("grade", "sum", w.tree("class", {"ann.py": SUM_PY, "bob.py": WRONG}))
    w.write("sum/testdata/1.ans", "0\n")
    assert len(w.json("grade", "sum", "class")["changes"]) == 2
    shutil.move(w.root / "sum", w.root / "set/sum")
    moved = w.json("grade", "set/sum", "class")
    assert (moved["warnings"], moved["changes"]) == ([], [])
    assert marks(w.json("report")) == {("ann", "sum"): 0, ("bob", "sum"): 100}


def test_a_course_can_be_moved_with_its_database(w):
    w.problem(ONE_TEST, name="a/sum"), w.tree("a/class", {"ann.py": WRONG, "bob.py": WRONG})
    w.json("grade", "a/sum", "a/class", "--db", "a/r.db")
    w.json("grade", "a/sum", w.write("a/fix/ann.py", SUM_PY), "--db", "a/r.db")
    before = record_of(w.root / "a/r.db")
    (w.root / "a").rename(w.root / "b")
    assert by_author(w.json("grade", "b/sum", "b/class", "--db", "b/r.db")) == [("ann", 100), ("bob", 0)]
    assert record_of(w.root / "b/r.db") == before


@pytest.mark.parametrize("later", ["second", "first"])
def test_a_later_pdf_keeps_the_mark_and_the_source(course, later):
    w = course
    w.json("grade", "sum", w.tree("first", {"ann/a.py": SUM_PY, "bob/a.py": SUM_PY}))
    shutil.rmtree(w.root / "first/ann")
    report = w.json("grade", "sum", w.tree(later, {"ann/essay.pdf": "%PDF", "bob/a.py": WRONG}), "--html", "page.html")
    assert by_author(report) == by_author(w.json("report")) == [("ann", 100), ("bob", 0)]
    assert "the earlier mark stands for ann (sum)" in report["warnings"][0]
    assert SUM_PY.strip() in (w.root / "page.html").read_text()


def test_a_missing_toolchain_keeps_the_mark(course):
    w = course
    w.write(
        "with.yaml",
        "shell: {extensions: [.sh], tool: /bin/sh, version: [/bin/echo], run: ['{tool}', '{build}/{entry}']}",
    )
    w.write("without.yaml", "shell: {extensions: [.sh], tool: absent, run: ['{tool}']}")
    w.tree("class", {"ann.sh": "echo 3", "bob.py": SUM_PY})
    for languages, warned in (("with.yaml", False), ("without.yaml", True), ("with.yaml", False)):
        report = w.json("grade", "sum", "class", "--languages", languages, status=0)
        assert (by_author(report), report["changes"]) == ([("ann", 100), ("bob", 100)], [])
        assert ("earlier mark stands for ann" in w.judge("report").stderr) == warned
    (attempt,) = w.json("history", "--author", "ann")["submissions"]
    assert [judging["verdict"] for judging in attempt["judgings"]] == ["AC", "UNJUDGED", "AC"]


def test_a_corrected_file_changes_one_cell_and_stays(course):
    w = course
    files = {"ann/one.py": WRONG, "ann/two.py": SUM_PY, "bob/one.py": SUM_PY, "bob/what.py": "", "guest/two.py": SUM_PY}
    w.tree("download", files), w.write("fix/ann/one.py", SUM_PY)

    def gradebook(path):
        w.json("grade", "set", path, "--roster", "roster.csv", "--csv", "marks.csv")
        return {row[0]: row for row in csv.reader((w.root / "marks.csv").read_text("utf-8-sig").splitlines())}

    before = gradebook("download")
    corrected = before | {"ann": ["ann", "1", "200", "100", "AC", "100", "AC", ""]}
    assert before != gradebook("fix/ann/one.py") == corrected
    assert gradebook("download") == corrected
    assert marks(w.json("grade", "set", "fix/ann/one.py")) == {("ann", "one"): 100, ("ann", "two"): 100}


def test_the_attempt_that_counts_is_rejudged_from_its_stored_source(course):
    w = course
    w.json("grade", "sum", w.tree("download", {"ann.py": WRONG, "bob.py": WRONG}))
    w.json("grade", "sum", w.tree("late", {"ann.py": "print(3)", "cy.py": "print(3)"}))
    shutil.rmtree(w.root / "late")
    w.tree("sum/testdata", {"2.in": "2 2\n", "2.ans": "4\n"})
    report = w.json("grade", "sum", "download")
    ann = report["results"][0]
    assert (ann["submission"], ann["verdict"]) == ("late/ann.py", "WA")
    assert [(each["author"], each["after"]["score"]) for each in report["changes"]] == [("ann", 0), ("cy", 0)]


def test_a_changed_hand_in_counts_even_if_it_is_worse_or_was_seen_before(course):
    w = course
    for source, score in ((SUM_PY, 100), (WRONG, 0), (SUM_PY, 100)):
        assert by_author(w.json("grade", "sum", w.write("ann.py", source))) == [("ann", score)]
    assert [each["counts"] for each in w.json("history")["submissions"]] == [False, False, True]


def test_downloads_named_together_compete_but_do_not_undo_a_correction(course):
    w = course
    w.tree("week1", {"ann.py": SUM_PY, "bob.py": SUM_PY}), w.tree("week2", {"ann.py": WRONG, "bob.py": WRONG})
    w.json("grade", "sum", "week1")
    assert by_author(w.json("grade", "sum", "week2")) == [("ann", 0), ("bob", 0)]
    w.json("grade", "sum", w.write("bob.py", "print(1)"))
    for paths in (("week1", "week2"), ("week2",)):
        assert by_author(w.json("grade", "sum", *paths)) == [("ann", 100), ("bob", 0)]
    assert len(w.json("history")["submissions"]) == 5


def test_another_pattern_withdraws_the_earlier_guess(course):
    w = course
    w.tree("class", {"ann-bob.py": SUM_PY, "bob-ann.pdf": "", "cy-dee.py": SUM_PY})
    w.json("grade", "sum", "class", "--pattern", "{author}-*")
    again = w.json("grade", "sum", "class", "--pattern", "*-{author}.*")
    assert by_author(again) == by_author(w.json("report")) == [("ann", None), ("bob", 100), ("dee", 100)]
    withdrawn = [each["author"] for each in w.json("history")["submissions"] if each["withdrawn"]]
    assert withdrawn == ["ann", "bob", "cy"]


def test_a_judge_error_is_shown_and_the_mark_comes_back(course):
    w = course
    w.json("grade", "sum", w.write("ann.py", SUM_PY))
    checker = w.write("sum/checker.py", "def check(given, output, answer): 1 / 0")
    assert w.json("grade", "sum", "ann.py", status=3)["results"][0]["verdict"] == "JE"
    checker.unlink()
    restored = w.json("grade", "sum", "ann.py", status=0)
    assert (by_author(restored), restored["runs"]["executed"]) == ([("ann", 100)], 0)


@pytest.mark.parametrize("seed", range(3))
def test_the_record_only_grows_and_the_latest_judged_change_counts(w, seed):
    w.problem({"1": ("1 2\n", "3\n"), "2": ("2 2\n", "4\n")}, SETTINGS + "scoring: per-test\n")
    rng, expected, last_graded, record = random.Random(seed), {}, {}, set()
    choices = [("a.py", SUM_PY, 100), ("a.py", "print(3)", 50), ("a.py", WRONG, 0), ("a.pdf", "", None)]
    for _ in range(12):
        path = rng.choice(["week1", "week2", "week3"])
        shutil.rmtree(w.root / path, ignore_errors=True)
        for author in ("ann", "bob"):
            earlier = last_graded.get((path, author))
            name, source, score = last_graded[path, author] = rng.choice([earlier or choices[0]] * 3 + choices)
            w.write(f"{path}/{author}/{name}", source)
            if last_graded[path, author] != earlier and (score is not None or author not in expected):
                expected[author] = score
        assert by_author(w.json("grade", "sum", path)) == sorted(expected.items())
        before, record = record, record_of(w.root / "results.db")
        assert before <= record
    assert by_author(w.json("report")) == sorted(expected.items())


def test_the_same_files_under_another_name_do_not_undo_a_correction(course):
    w = course
    w.json("grade", "sum", w.tree("class", {"hw1/ann.py": WRONG, "hw1/bob.py": WRONG}))
    w.json("grade", "sum", w.write("ann.py", SUM_PY))
    (w.root / "latest").symlink_to("class")
    assert by_author(w.json("grade", "sum", "latest")) == [("ann", 100), ("bob", 0)]
    (w.root / "class/hw1").rename(w.root / "class/submissions")
    assert by_author(w.json("grade", "sum", "class")) == [("ann", 100), ("bob", 0)]


def test_a_correction_rejudges_classmates_only_if_the_problem_has_changed(course):
    w = course
    w.tree("download", {"ann.py": WRONG, "bob.py": "held = b'x' * (300 << 20); print(3)"})
    w.json("grade", "sum", "download", "--roster", "roster.csv", "--memory-limit", 512)
    correction = "grade", "sum", w.write("ann.py", SUM_PY), "--roster", "roster.csv"
    assert by_author(w.json(*correction)) == [("ann", 100), ("bob", 100), ("cy", None)]
    w.write("sum/testdata/1.ans", "4\n")
    assert by_author(w.json(*correction)) == [("ann", 0), ("bob", 0), ("cy", None)]


def test_a_correction_keeps_its_language_through_a_broken_problem(course):
    w = course
    w.json("grade", "sum", w.tree("download", {"ann.py": WRONG, "bob.py": WRONG}))
    w.json("grade", "sum", w.write("ann.txt", SUM_PY), "--lang", "python")
    w.tree("sum", {"testdata/2.in": "2 2\n", "solution.py": "1 / 0"})
    w.json("grade", "sum", "download", status=3)
    w.write("sum/solution.py", SUM_PY)
    assert by_author(w.json("grade", "sum", "download")) == [("ann", 100), ("bob", 0)]


def test_a_new_problem_may_take_the_place_of_one_that_has_moved(course):
    w = course
    w.json("grade", "sum", w.tree("week1", {"ann.py": SUM_PY, "bob.py": SUM_PY}))
    shutil.move(w.root / "sum", w.root / "set/sum")
    w.json("grade", "set/sum", "week1")
    w.problem({"1": ("2 2\n", "4\n")})
    second = w.json("grade", "sum", w.tree("week2", {"ann.py": WRONG}), "--roster", "roster.csv")
    assert by_author(second) == [("ann", 0), ("bob", None), ("cy", None)]
    assert marks(w.json("report"))["ann", "set/sum"] == 100


def test_the_courses_python_is_remembered(w):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", w.root / "course"], check=True)
    (next(w.root.glob("course/lib/*/site-packages")) / "course_tools.py").write_text("")
    w.problem(), w.tree("class", {"ann.py": "import course_tools\n" + SUM_PY, "bob.py": "import absent\n" + SUM_PY})

    def grade(*flags):
        report = w.json("grade", "sum", "class", *flags, status=0)
        return [result["score"] for result in report["results"]], " ".join(report["warnings"])

    assert grade("--python", "course/bin/python")[0] == [100, 0]
    scores, warnings = grade()
    assert scores == [100, 0]
    assert "some submissions import a module that is missing" in warnings
    python = w.root / "course/bin/python"
    target = python.readlink()
    python.unlink(), python.symlink_to(target)  # as in a database from someone else
    assert "name the Python to use with --python" in w.refused("grade", "sum", "class")
    assert grade("--python", sys.executable)[0] == grade()[0] == [0, 0]
