"""Databases that 0.3.0 wrote open whole: every attempt, decision and login, and every mark that was right."""

import contextlib
import json
import re
import sqlite3
import time
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest
from course_0_3 import CLUB, MIXED, SUM, TERM
from test_released_database import without_new_keys

from judge.errors import UsageError
from judge.live.files import Serving
from judge.live.start import live_contests
from judge.model.contest import PUBLIC, Account
from judge.session.options import Options
from support import wait_until

HERE = Path(__file__).parent
JURY = Account("jury", type="admin")


def restore(w, name, files):
    shown = json.loads((HERE / f"{name}-0.3.0.json").read_text())
    w.tree(".", files | {"results.db-passwords.yaml": shown["passwords_file"]})
    with contextlib.closing(sqlite3.connect(w.root / "results.db")) as db, db:
        db.executescript((HERE / f"{name}-0.3.0.sql").read_text())
        db.execute("UPDATE sessions SET expires = ?", (time.time() + 3600,))
    return shown


@contextlib.contextmanager
def serve(w, contest):
    serving = Serving(contests=(w.root / contest,), db=w.root / "results.db")
    with live_contests(serving, Options(jobs=1), lambda _: None) as (live,):
        yield live


def marks(w, *args):
    return {each["author"]: each["score"] for each in w.json(*args)["results"] if each["score"] is not None}


@pytest.mark.parametrize("file_is_there", [True, False])
def test_a_served_contest_shows_what_it_showed(w, file_is_there):
    shown = restore(w, "club", CLUB if file_is_there else {})
    untouched = (w.root / "results.db").read_bytes()
    report = w.judge("report", "--json")
    assert "upgrade" not in report.stderr
    assert without_new_keys(json.loads(report.stdout)["results"], shown["report"]) == shown["report"]
    assert without_new_keys(w.json("history")["submissions"], shown["history"]) == shown["history"]
    w.tree(".", CLUB)
    assert w.json("standings", "club")["rows"] == shown["standings"]
    assert (w.root / "results.db").read_bytes() == untouched


def test_a_served_contest_goes_on_with_its_logins_and_the_jurys_changes(w):
    shown = restore(w, "club", CLUB)
    moved = (
        "at 2026-12-31T18:00:00+00:00",
        f"on {datetime(2026, 12, 31, 18, tzinfo=UTC).astimezone():%a %d %b %Y, %H:%M %Z}",
    )
    log = [[who, what.replace(*moved)] for who, what in shown["log"]]
    for _ in range(2):
        with serve(w, "club") as live:
            assert all(live.logins.check(*login) for login in shown["logins"].items())
            assert not live.logins.check("bob", "bob-secret-word")
            assert live.logins.session(shown["session"]).username == "ann"
            assert [list(each[1:]) for each in live.jury(JURY).log()] == log
            assert live.view(JURY).api("clarifications") == shown["clarifications"]
            assert live.view(JURY).api("scoreboard")["rows"] == shown["standings"]
            assert live.jury(JURY).alerts() == []
    with serve(w, "club") as live:
        number = live.submit(live.logins.account("cy"), "sum", (("a.py", SUM.encode()),)).id
        assert number == 7 and wait_until(lambda: live.view(JURY).submission(number).judging).verdict == "AC"


def test_a_term_gets_its_assignments_apart_and_the_moved_marks_are_listed(w):
    shown = restore(w, "term", TERM)
    moved = re.findall(r"moves the mark of (.*) for \w+ in (.*) from (\w+) to (\w+)", w.judge("report").stderr)
    assert moved == [
        ("Ann Lee", "Homework 1", "100", "90"),  # the exam's deadline had replaced its own
        ("Ann Lee", "Exam", "100", "0"),
        ("Bob Ray", "Exam", "80", "50"),
        ("Bob Ray", "Homework 2", "50", "none"),
        ("Ann Lee", "Homework 3", "100", "none"),
    ]
    assert without_new_keys(w.json("report", "hw1.yaml")["results"], shown["hw1"]) == shown["hw1"]
    history = w.json("history")
    for kind, keys in (
        ("submissions", ("id", "author", "submission", "judgings")),
        ("marks", ("author", "score", "reason")),
    ):
        now, released = ([[each[key] for key in keys] for each in own[kind]] for own in (history, shown["history"]))
        assert now == released
    assert marks(w, "grade", "hw1.yaml", "week1") == {"Ann Lee": 90, "Bob Ray": 80, "Cy Orr": 100}
    assert "upgrade" not in w.judge("report").stderr
    assert marks(w, "grade", "exam.yaml", "hall") == {"Ann Lee": 0, "Bob Ray": 50}
    assert marks(w, "report", "loose") == {"Ann Lee": 50, "guest": 100}
    assert w.json("history")["submissions"][-1]["id"] == "10"
    w.write("roster.csv", "name,id\nAl New,1\nAnn Lee,2\nBob Ray,3\nCy Orr,4\nDee Fox,5\n")
    with serve(w, "hw2.yaml") as live:
        assert all(live.logins.check(*login).name == name for name, login in shown["logins"].items() if name != "Jury")
    assert (marks(w, "report", "hw2.yaml"), marks(w, "report", "hw3.yaml")) == ({"Ann Lee": 100}, {"Bob Ray": 50})
    assert len({each["author"] for each in w.json("report")["results"]}) == 6


def test_a_backup_is_in_the_format_of_its_database(w):
    restore(w, "club", CLUB)
    w.json("backup", "copy.db", status=0)
    with contextlib.closing(sqlite3.connect(w.root / "copy.db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
    assert (w.root / "copy.db-passwords.yaml").read_text() == (w.root / "results.db-passwords.yaml").read_text()


def test_a_problem_that_was_graded_and_then_served_keeps_all_of_its_marks(w):
    restore(w, "mixed", MIXED)
    for command in ("report", "both.yaml"), ("grade", "both.yaml", "class"):
        w.json(*command)
        scores = {(each["author"], each["problem"]): each["score"] for each in w.json("report", "both.yaml")["results"]}
        assert scores == {("Ann Lee", "sum"): 50, ("Bob Ray", "sum"): 33, ("Bob Ray", "two"): 100}


def test_work_that_fits_two_files_goes_to_neither_until_one_is_named_and_stays_private(w):
    shown = restore(w, "mixed", MIXED)
    with pytest.raises(UsageError, match="add `id: mixed` to that one"), serve(w, "retake.yaml"):
        pass
    w.write("quiz.yaml", MIXED["quiz.yaml"] + "id: mixed\n")
    with serve(w, "quiz.yaml") as live:
        assert all(live.logins.check(*login) for login in shown["logins"].items())
        assert live.view(PUBLIC).api("teams") == []
    assert marks(w, "report", "quiz.yaml") == {"Ann Lee": 100}
    assert marks(w, "grade", "retake.yaml", "class") == {"Ann Lee": 50, "Bob Ray": 50}


def test_a_roster_that_is_renumbered_at_the_upgrade_keeps_its_students(w):
    restore(w, "mixed", MIXED)
    w.write("roster.csv", "name,id\nAbe New,1\nAnn Lee,2\nBob Ray,3\n")
    w.json("grade", "both.yaml", "class", "--roster", "roster.csv")
    assert {each["author"] for each in w.json("report")["results"]} == {"Abe New", "Ann Lee", "Bob Ray"}


def test_a_notebook_that_is_now_converted_otherwise_does_not_undo_a_correction(w):
    problem, notebook = w.problem(), json.dumps({"cells": [{"cell_type": "code", "source": "print(0)"}]})
    w.json("grade", problem, w.tree("class", {"ann.ipynb": notebook}))
    script_of_0_3 = msgspec.msgpack.encode([("ann.py", b"print(0)\n")])
    with contextlib.closing(sqlite3.connect(w.root / "results.db")) as db, db:
        for (trigger,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        db.execute("INSERT INTO sources VALUES ('old', ?)", (script_of_0_3,))
        db.execute("UPDATE submissions SET source = 'old'")
    w.json("grade", problem, w.write("ann.py", SUM))
    assert [each["score"] for each in w.json("grade", problem, "class")["results"]] == [100]
    w.write("class/ann.ipynb", notebook.replace("print(0)", "print(1)"))
    assert [each["score"] for each in w.json("grade", problem, "class")["results"]] == [0]
