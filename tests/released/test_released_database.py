"""A database that 0.1.0 wrote gives, in every later release, what 0.1.0 reported from it."""

import contextlib
import csv
import json
import sqlite3
from fractions import Fraction
from pathlib import Path

import msgspec
import pytest

import judge
from support import SUM_PY

HERE = Path(__file__).parent
REPORT = json.loads((HERE / "report-0.1.0.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def database(w):
    with contextlib.closing(sqlite3.connect(w.root / "results.db")) as db:
        db.executescript((HERE / "results-0.1.0.sql").read_text(encoding="utf-8"))
    return w.root / "results.db"


def without_new_keys(now, released):
    if isinstance(now, dict) and isinstance(released, dict):
        return {key: without_new_keys(now[key], released[key]) for key in released if key in now}
    if isinstance(now, list) and isinstance(released, list) and len(now) == len(released):
        return list(map(without_new_keys, now, released))
    return now


def gradebook(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_json_is_the_same_however_often_it_is_opened(w):
    for _ in range(2):
        assert without_new_keys(w.json("report", status=0), REPORT) == REPORT


def test_the_gradebook_is_the_same(w):
    assert w.judge("report", "--csv", "grades.csv").returncode == 0
    now, released = gradebook(w.root / "grades.csv"), gradebook(HERE / "report-0.1.0.csv")
    assert without_new_keys(now, released) == released
    assert [column for column in now[0] if column in released[0]] == list(released[0])


def test_the_page_holds_the_sources(w, database):
    with contextlib.closing(sqlite3.connect(database)) as db:
        stored = [files for (files,) in db.execute("SELECT files FROM sources")]
    sources = [content.decode() for files in stored for _, content in msgspec.msgpack.decode(files)]
    assert "def add(a, b):\n    return a + b\n" in sources
    assert w.judge("report", "--html", "page.html").returncode == 0
    page = (w.root / "page.html").read_text(encoding="utf-8").replace("\\u003c", "<")
    assert [source for source in sources if json.dumps(source, ensure_ascii=False) not in page] == []
    assert '"adding.py"' in page


def test_the_interrupted_grade_is_still_warned_of(w):
    for _ in range(2):
        warning = w.judge("report").stderr
        assert "1 result may be out of date" in warning
        assert "has not finished" in warning


def test_scores_are_still_exact_and_samples_known(database):
    results = {(each.author, each.problem): each for each in judge.read_results(database).results}
    assert len(results) == len(REPORT["results"])
    assert results["Quux", "sum"].score == Fraction(200, 3)
    assert [test.sample for test in results["Quux", "sum"].tests] == [True, False, False, False]


def test_grading_another_problem_adds_to_it(w):
    w.problem(name="more"), w.write("week2/wump.py", SUM_PY)
    w.json("grade", "more", "week2", status=0)
    results = w.json("report", status=0)["results"]
    assert [(each["author"], each["verdict"]) for each in results if each["problem"] == "more"] == [("wump", "AC")]
    earlier = [each for each in results if each["problem"] != "more"]
    assert without_new_keys(earlier, REPORT["results"]) == REPORT["results"]


def test_a_checkers_message_is_withheld_from_letters_since_it_may_be_the_jurys(w):
    w.json("report", "--feedback", "letters", "--reveal-secrets", status=0)
    letter = (w.root / "letters/Blip_102.txt").read_text()
    assert "expected 42" in letter and "is not twice" not in letter
