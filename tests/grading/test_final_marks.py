"""Deadlines, extensions and marks set by hand give one mark, whichever command shows it."""

import csv
import json

import pytest

from support import SETTINGS, SUM_PY

HALF = "print(3)"
FILE = "name: Homework 1\nproblems: [sum]\ndue: 2026-10-01T12:00:00+02:00\nlate_penalty: 30\n"


def blackboard(name, time):
    return f"HW_{name}_attempt_2026-10-{time}_sum.py"


def marks(document):
    return {each["author"]: each["score"] for each in document["results"]}


def standings(w, *args):
    return {row["team_id"]: row["score"]["score"] for row in w.json("standings", *args)["rows"]}


@pytest.fixture
def course(w):
    w.problem(settings=SETTINGS + "scoring: per-test\n")
    w.write("hw.yaml", FILE)
    return w


def test_every_command_and_report_gives_the_same_mark(course):
    w = course
    w.write("hw.yaml", FILE + "roster: roster.csv\nextensions: {cy: 2026-10-05T12:00:00+02:00}\n")
    w.write("roster.csv", "name\nann\nbob\ncy\ndee\neve\n")
    attempts = [("ann", "01-12-00-00", SUM_PY), ("bob", "01-12-00-01", SUM_PY), ("cy", "03-09-00-00", SUM_PY)]
    attempts += [("dee", "01-09-00-00", HALF), ("dee", "02-13-00-00", SUM_PY)]  # 50 on time is better than 40
    w.tree("class", {blackboard(name, time): source for name, time, source in attempts})
    assert marks(w.json("grade", "hw.yaml", "class")) == {"ann": 100, "bob": 70, "cy": 100, "dee": 50, "eve": None}
    assert "set by hand to 12.5 / 100" in w.judge("mark", "eve", "sum", 12.5, "--why", "on paper").stdout
    wanted = {"ann": 100, "bob": 70, "cy": 100, "dee": 50, "eve": 12.5}
    assert marks(w.json("grade", "sum", "class", "--roster", "roster.csv")) == wanted  # without the file too
    reports = "--csv", "m.csv", "--junit", "m.xml", "--html", "m.html", "--feedback", "letters"
    assert marks(w.json("report", *reports)) == standings(w, "hw.yaml") == standings(w) == wanted
    sheet = csv.DictReader((w.root / "m.csv").read_text("utf-8-sig").splitlines())
    assert {row["author"]: float(row["total"]) for row in sheet} == wanted
    history = w.json("history")
    assert {
        each["author"]: each["score"] for each in history["submissions"] + history["marks"] if each["counts"]
    } == wanted
    assert history["submissions"][1]["submitted_at"] == "2026-10-01T12:00:01+02:00"
    assert [each["score"] for each in history["submissions"] if each["author"] == "dee"] == [50, 40]
    letters = {path.stem: path.read_text() for path in (w.root / "letters").iterdir()}
    assert all(f"Total: {score} / 100\n" in letters[name] for name, score in wanted.items())
    texts = [(w.root / name).read_text() for name in ("m.csv", "m.xml", "m.html")]
    texts += [w.judge("report").stdout, "".join(letters.values())]
    texts.append("".join(w.judge("history", "--author", name).stdout for name in ("bob", "cy", "eve")))
    for note in ("1 day late: 30% off 100 points", "time with an extension to 2026-10-05 12:00", "on paper"):
        assert [note in text for text in texts] == [True] * 6, note


def test_a_change_of_the_file_moves_marks_and_runs_nothing(course):
    w = course
    w.tree("class", {"leeann_LATE_11_501_sum.py": SUM_PY, "raybob_12_502_sum.py": SUM_PY})
    done = w.judge("grade", "hw.yaml", "class", "--json", "--csv", "m.csv")
    assert (marks(json.loads(done.stdout)), done.stderr) == ({"leeann": 70, "raybob": 100}, "")
    assert "marked LATE with no time, counted as 1 day" in (w.root / "m.csv").read_text()
    w.write("hw.yaml", FILE + "extensions: {11: 2026-10-02T12:00:00+02:00}\n")
    again = w.json("grade", "hw.yaml", "class")
    assert [(each["before"]["score"], each["after"]["score"]) for each in again["changes"]] == [(70, 100)]
    assert again["runs"]["executed"] == 0


def test_a_files_date_is_no_hand_in_time_and_a_rule_spans_downloads(course):
    w = course
    w.write("class/ann.py", SUM_PY), w.write("email/ann.py", HALF)
    assert "no hand-in time is known for ann" in w.judge("grade", "hw.yaml", "class").stderr
    assert marks(w.json("grade", "hw.yaml", "email")) == {"ann": 100}
    w.write("hw.yaml", FILE + "rules: last\n")
    assert marks(w.json("grade", "hw.yaml", "email")) == {"ann": 50}
    w.write("hw.yaml", "problems: [sum]\nlanguages: [c]\ndb: other.db\n")
    assert "allows only c" in w.json("grade", "hw.yaml", "email")["results"][0]["message"]
    assert (w.root / "other.db").exists()


def test_two_sections_keep_their_own_deadlines(course):
    w = course
    w.write("later.yaml", FILE.replace("10-01", "10-08"))
    for file, name in ("hw.yaml", "ann"), ("later.yaml", "bob"):
        w.json("grade", file, w.tree(name, {blackboard(name, "02-09-00-00"): SUM_PY}))
    assert marks(w.json("report")) == {"ann": 70, "bob": 100}
    assert marks(w.json("report", "hw.yaml")) == standings(w, "hw.yaml") == {"ann": 70}


def test_ioi_rules_join_the_subtasks_of_graded_attempts(w):
    groups = "groups: [{name: a, points: 30, tests: ['1']}, {name: b, points: 70, tests: ['2']}]\n"
    w.problem(settings=SETTINGS + groups), w.write("hw.yaml", FILE + "rules: ioi\n")
    w.tree("class", {blackboard("ann", "01-09-00-00"): HALF, blackboard("ann", "02-09-00-00"): "print(42)"})
    assert marks(w.json("grade", "hw.yaml", "class")) == marks(w.json("report")) == {"ann": 30 + 49}


def test_a_mark_by_hand_survives_and_can_be_taken_back(course):
    w = course
    w.tree("class", {"Wei Wang_1_assignsubmission_file/a.py": HALF, "Wei Wang_2_assignsubmission_file/a.pdf": "%PDF"})
    w.json("grade", "sum", "class")
    for words, remedy in [
        (["Wei Wang", "sum", "5", "--why", "x"], "use 'Wei Wang (1)' or 'Wei Wang (2)'"),
        (["1", "sum", "101", "--why", "x"], "from 0 to 100"),
        (["1", "sum", "7,5", "--why", "x"], "as in 25 or 7.5"),
        (["1", "sum", "5"], "--why"),
        (["1", "sum", "--why", "x"], "POINTS"),
        (["1", "sum", "--undo"], "has no mark set by hand"),
        (["1", "sum", "5", "--why", "x", "--db", "typo.db"], "no such database"),
    ]:
        assert remedy in w.refused("mark", *words)
    w.json("mark", "1", "sum", 60, "--why", "right method", status=0)
    w.write("class/Wei Wang_1_assignsubmission_file/a.py", SUM_PY)
    regraded = w.json("grade", "sum", "class")
    assert (marks(regraded)["Wei Wang (1)"], regraded["changes"][0]["after"]) == (60, {"verdict": "AC", "score": 60})
    assert "though newer work has come" in regraded["warnings"][-1]
    assert marks(w.json("mark", "1", "sum", "--undo")) == {"Wei Wang (1)": 100}
    assert [(each["score"], each["counts"]) for each in w.json("history")["marks"]] == [(60, False), (None, False)]


def test_mistakes_in_the_file_record_nothing(course):
    w = course
    w.write("class/ann.py", SUM_PY), w.write("roster.csv", "name,id\nann,7\n")
    time = "2026-10-05T12:00:00+02:00"
    for extensions, remedy in (f"{{anne: {time}}}", "did you mean 'ann'"), (f"{{ann: {time}, 7: {time}}}", "keep one"):
        w.write("hw.yaml", f"{FILE}roster: roster.csv\nextensions: {extensions}\n")
        assert remedy in w.refused("grade", "hw.yaml", "class")
    assert "rules: last" in w.refused("grade", "hw.yaml", "class", "--keep", "last")
    assert w.json("history")["submissions"] == []


def test_an_extension_never_shortens_the_time_and_waits_for_its_student(course):
    w = course
    w.write("hw.yaml", FILE + "extensions: {ann: 2026-09-30T12:00:00+02:00, cy: 2026-10-09T12:00:00+02:00}\n")
    w.write(f"class/{blackboard('ann', '01-09-00-00')}", SUM_PY)
    w.write(f"later/{blackboard('cy', '08-09-00-00')}", SUM_PY)
    assert "'ann' is before `due`" in w.judge("grade", "hw.yaml", "class").stderr
    w.json("grade", "sum", "later")
    assert marks(w.json("report", "hw.yaml")) == {"ann": 100, "cy": 100}


@pytest.mark.parametrize("written", ["{Lee, Ann: 2026-10-09T12:00:00Z}", "{ann:2026-10-09T12:00:00Z}", "\n  ann:"])
def test_an_extension_without_a_time_is_refused(course, written):
    course.write("hw.yaml", f"{FILE}extensions: {written}\n")
    assert "has no time" in course.refused("grade", "hw.yaml", "class")


def test_a_penalty_in_minutes_is_not_taken_for_a_late_penalty(course):
    course.write("hw.yaml", FILE.replace("late_penalty", "penalty")), course.write("class/ann.py", SUM_PY)
    assert "write `late_penalty`" in course.judge("grade", "hw.yaml", "class", "--dry-run").stderr


def test_sections_that_share_a_roster_keep_their_deadlines_and_their_sheets(course):
    w = course
    w.write("b.yaml", FILE.replace("10-01", "10-04"))
    w.write(f"a/{blackboard('ann', '01-09-00-00')}", SUM_PY), w.write(f"b/{blackboard('bob', '03-09-00-00')}", SUM_PY)
    for file, section in ("b.yaml", "b"), ("hw.yaml", "a"):
        sheet = f"Student,ID,Section,{section} (7)\nPoints Possible,,,10\nann,1,A,\nbob,2,B,\n"
        graded = w.json("grade", file, section, "--roster", w.write(f"{section}.csv", sheet))
    assert marks(graded) == {"ann": 100, "bob": None}
    assert marks(w.json("report", "b.yaml")) == {"ann": None, "bob": 100}
    assert "'b (7)' filled in" in w.judge("report", "b.yaml", "--lms-csv", "back.csv").stderr


def test_a_language_that_is_no_longer_allowed_loses_its_mark(course):
    w = course
    w.write("class/ann.py", SUM_PY)
    for languages, mark in ("python", 100), ("cpp", None), ("python", 100):
        w.write("hw.yaml", f"{FILE}languages: [{languages}]\n")
        assert marks(w.json("grade", "hw.yaml", "class")) == {"ann": mark}


def test_a_student_from_an_earlier_assignment_is_in_the_report_of_a_later_one(course):
    w = course
    w.problem(name="other"), w.write("hw2.yaml", "problems: [other]\n")
    w.write("first/cy.py", SUM_PY), w.write("second/ann.py", SUM_PY)
    w.json("grade", "hw.yaml", "first"), w.json("grade", "hw2.yaml", "second")
    w.json("mark", "cy", "other", 80, "--why", "on paper")
    assert marks(w.json("report", "hw2.yaml")) == standings(w, "hw2.yaml") == {"ann": 100, "cy": 80}


def test_a_student_with_nothing_to_judge_is_listed_once(course):
    w = course
    w.problem(name="other"), w.write("both.yaml", "problems: [sum, other]\n"), w.write("class/ann.pdf", "essay")
    shown = w.judge("grade", "both.yaml", "class", "--roster", w.write("roster.csv", "name\nann\nbob\n")).stdout
    assert (shown.count("only ann.pdf"), shown.count("bob: nothing was handed in")) == (1, 1)
