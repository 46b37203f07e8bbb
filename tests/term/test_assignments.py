"""Which assignment a command is for, and what it leaves alone."""

import contextlib
import csv
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from judge.errors import UsageError
from judge.live.files import Serving
from judge.live.start import live_contests
from judge.model.contest import Account
from judge.session.options import Options
from support import SETTINGS, SUM_PY, wait_until

HALF, WRONG, JURY = "print(3)", "print(0)", Account("jury", type="admin")
OPEN = "roster: roster.csv\nlanguages: [python]\nproblems: [sum]\ndue: 2099-01-01T00:00:00Z\n"


@pytest.fixture
def w(w):
    for name in "sum", "two":
        w.problem(settings=SETTINGS + "scoring: per-test\n", name=name)
    w.write("roster.csv", "name\nann\nbob\n"), w.write("hw.yaml", "name: Homework\n" + OPEN)
    w.tree("class", {"ann/sum.py": HALF, "bob/sum.py": WRONG})
    return w


def marks(w, *args):
    return {each["author"]: each["score"] for each in w.json(*args)["results"] if each["score"] is not None}


@contextlib.contextmanager
def serve(w, file="hw.yaml"):
    serving = Serving(contests=(w.root / file,), db=w.root / "results.db")
    with live_contests(serving, Options(jobs=1), lambda _: None) as (live,):
        yield live


def send(live, username, source):
    number = live.submit(live.logins.account(username), "sum", (("a.py", source.encode()),)).id
    wait_until(lambda: live.view(JURY).submission(number).judging)


def test_a_moved_file_is_the_same_assignment_and_a_copy_is_another(w):
    w.json("grade", "hw.yaml", "class")
    (w.root / "hw.yaml").rename(w.root / "hw1.yaml")
    assert marks(w, "report", "hw1.yaml") == marks(w, "grade", "hw1.yaml", "class") == {"ann": 50, "bob": 0}
    shutil.copy(w.root / "hw1.yaml", w.root / "hw2.yaml")
    assert "has not been graded or served" in w.refused("report", "hw2.yaml")
    assert marks(w, "grade", "hw2.yaml", w.write("bob.py", SUM_PY)) == {"bob": 100}
    assert {each["assignment"] for each in w.json("history")["submissions"]} == {"hw1.yaml", "hw2.yaml"}


@pytest.mark.parametrize(
    ("rewritten", "notice", "count"),
    [
        ("id: second\nname: Homework\n" + OPEN, "starts a new assignment", 2),
        ("name: Homework\n" + OPEN.replace("sum", "two"), "starts a new assignment", 2),
        ("name: Renamed\n" + OPEN, "to start a new one, give it a new `id`", 1),
    ],
)
def test_a_file_that_is_rewritten(w, rewritten, notice, count):
    w.json("grade", "hw.yaml", "class"), w.write("hw.yaml", rewritten)
    assert notice in w.json("grade", "hw.yaml", w.write("bob.py", SUM_PY))["warnings"][0]
    results = w.json("report")["results"]
    assert len({each["assignment"] for each in results}) == count
    assert [each["score"] for each in results if each["author"] == "ann" and each["score"]] == [50]


def test_a_command_without_a_file_goes_to_the_one_assignment_that_has_its_problem(w):
    w.json("grade", "hw.yaml", "class"), w.write("bob.py", SUM_PY)
    assert "added to hw.yaml" in w.judge("grade", "sum", "bob.py").stderr
    shutil.copytree(w.root / "sum", w.root / "copy/sum")
    w.json("grade", "copy/sum", w.write("ann.py", SUM_PY))
    assert marks(w, "report", "hw.yaml") == {"ann": 50, "bob": 100}
    w.write("exam.yaml", OPEN), w.json("grade", "exam.yaml", "class")
    assert "hw.yaml, exam.yaml" in w.refused("grade", "sum", "bob.py")
    assert "--assignment: hw.yaml, exam.yaml" in w.refused("mark", "bob", "./sum", 5, "--why", "x")
    w.json("mark", "bob", "sum", 5, "--why", "x", "--assignment", "exam.yaml")
    assert (marks(w, "report", "exam.yaml")["bob"], marks(w, "report", "hw.yaml")["bob"]) == (5, 100)
    assert len(w.json("history", "--assignment", "exam.yaml")["submissions"]) == 2
    assert "name the file of one" in w.refused("standings")


def test_a_new_file_adopts_only_the_work_of_its_own_download(w):
    w.json("grade", "sum", "class"), w.json("grade", "sum", w.tree("other", {"cy.py": HALF, "dee.py": HALF}))
    w.json("grade", "sum", w.write("bob.py", SUM_PY)), w.json("mark", "ann", "sum", 75, "--why", "nearly")
    w.write("exam.yaml", "problems: [sum]\n")
    assert marks(w, "grade", "exam.yaml", w.write("hall/ann.py", WRONG)) == {"ann": 0}
    adopted = w.json("grade", "hw.yaml", "class")
    assert "adopts the work of 2 students" in adopted["warnings"][0] and adopted["changes"] == []
    assert marks(w, "report", "hw.yaml") == {"ann": 75, "bob": 100}
    assert marks(w, "grade", "sum", "other") == {"cy": 50, "dee": 50}
    assert len(w.json("report")["results"]) == 5 and len(w.json("history")["submissions"]) == 6


def test_problems_that_are_graded_together_become_one_assignment(w):
    (w.root / "set").mkdir()
    for name in "sum", "two":
        w.json("grade", (w.root / name).rename(w.root / "set" / name), w.write(f"{name}/ann.py", HALF))
    w.json("grade", "set", w.tree("all", {"bob/sum.py": SUM_PY, "bob/two.py": HALF}))
    w.json("grade", "set/two", w.write("mail/ann.py", SUM_PY), "--feedback", "letters")
    assert ["Total: 150 / 200" in path.read_text() for path in (w.root / "letters").iterdir()] == [True, True]


def test_a_report_over_several_assignments_has_a_total_for_each(w):
    w.write("exam.yaml", "name: Exam\n" + OPEN.replace("sum", "sum, two"))
    (
        w.json("grade", "hw.yaml", "class"),
        w.json("grade", "exam.yaml", w.tree("hall", {"ann/sum.py": SUM_PY, "ann/two.py": HALF})),
    )
    report = w.json("report", "--csv", "term.csv", "--feedback", "letters", "--html", "term.html")
    assert report["totals"][0] == {
        "author": "ann",
        "author_id": None,
        "total": 200,
        "assignments": {"Homework": 50, "Exam": 150},
    }
    ann, bob = csv.DictReader((w.root / "term.csv").read_text("utf-8-sig").splitlines())
    assert [ann[key] for key in ("total", "Homework total", "Exam total", "Exam: sum score", "two score")] == [
        "200",
        "50",
        "150",
        "100",
        "50",
    ]
    assert (bob["Homework total"], bob["Exam total"]) == ("0", "")
    assert "Total: 200 / 300\n  Homework: 50 / 100\n  Exam: 150 / 200\n" in (w.root / "letters/ann.txt").read_text()
    assert "several assignments" in w.refused("report", "sum", "--lms-zip", "back.zip")


def test_a_file_that_is_deleted_is_withdrawn_but_one_that_is_replaced_is_not(w):
    w.tree("class", {"ann/sum_v2.py": SUM_PY, "bob/sum.py": SUM_PY})
    assert marks(w, "grade", "hw.yaml", "class") == {"ann": 100, "bob": 100}
    (
        (w.root / "class/ann/sum_v2.py").unlink(),
        (w.root / "class/bob/sum.py").unlink(),
        w.write("class/bob/new.py", WRONG),
    )
    for _ in range(2):
        assert marks(w, "grade", "hw.yaml", "class") == {"ann": 50, "bob": 100}


def test_a_file_without_a_rule_takes_work_one_way_only(w):
    for name in "graded", "served":
        w.write(f"{name}.yaml", "roster: roster.csv\nproblems: [sum]\nlanguages: [python]\n")
    assert marks(w, "grade", "graded.yaml", "class") == {"ann": 50, "bob": 0}
    with pytest.raises(UsageError, match="rules: best"), serve(w, "graded.yaml"):
        pass
    with serve(w, "served.yaml") as live:
        assert "rules: best" in w.refused("grade", "served.yaml", "class")
        send(live, "ann", HALF)
    assert "rules: best" in w.refused("grade", "served.yaml", "class")
    assert marks(w, "report", "served.yaml") == {"ann": 0}


def test_grade_leaves_outdated_verdicts_to_a_running_server_and_to_final_results(w):
    w.write("sum/testdata/2.ans", "3\n")
    with serve(w) as live:
        send(live, "ann", HALF)
        w.write("sum/testdata/2.ans", "42\n")
        graded = w.json("grade", "hw.yaml", w.write("bob.py", HALF))
        assert [each["score"] for each in graded["results"]] == [100, 50]
        assert "a server is running" in graded["warnings"][0]
        assert wait_until(live.jury(JURY).alerts)[0].message.startswith("sum has changed since 1 submission")
        wait_until(lambda: [each["score"] for each in live.view(JURY).api("judgements")] == [100, 50])
        w.json("mark", "ann", "sum", 70, "--why", "why")
        wait_until(lambda: [each["score"] for each in live.view(JURY).api("judgements")] == [70, 50])
        w.json("mark", "ann", "sum", "--undo")
        w.write("hw.yaml", "name: Homework\n" + OPEN.replace("sum", "sum, two"))
        assert "restart the server first" in w.refused("grade", "hw.yaml", "class")
        w.write("hw.yaml", "name: Homework\n" + OPEN)
        live.jury(JURY).reschedule(datetime.now(UTC) - timedelta(hours=1), datetime.now(UTC))
        live.jury(JURY).finalize(confirmed=True)
    assert marks(w, "grade", "hw.yaml", w.write("bob.py", SUM_PY)) == {"ann": 100, "bob": 100}
    with serve(w) as live:
        feed = live.view(JURY).feed()
        assert feed.ended and feed.events[-1]["data"]["end_of_updates"] and feed.events[-2]["type"] == "judgements"


def test_a_password_does_not_outlive_its_database(w):
    def passwords():
        with serve(w) as live:
            return {password for _, password in live.logins.made()}

    first = passwords()
    assert passwords() == first
    (w.root / "results.db").unlink()
    assert passwords().isdisjoint(first)


def test_an_exam_adopts_none_of_the_homework_that_came_before_it(w):
    w.json("grade", "sum", "class"), w.json("mark", "bob", "sum", 5, "--why", "tried")
    w.json("grade", "sum", w.tree("hall", {"ann.py": WRONG, "bob.py": HALF}))
    w.write("exam.yaml", OPEN)
    assert marks(w, "grade", "exam.yaml", "hall") == {"ann": 0, "bob": 50}
    assert marks(w, "grade", "hw.yaml", "class") == {"ann": 50, "bob": 5}
    assert len(w.json("history")["submissions"]) == 4


def test_files_of_one_name_in_two_folders_are_told_apart_also_from_a_backup(w):
    for folder in "hw1", "hw2", "hw3":
        w.write(f"{folder}/contest.yaml", "problems: [../sum]\nrules: best\n")
    w.json("grade", "hw1/contest.yaml", "class", "--db", "results.db")
    w.json("grade", "hw2/contest.yaml", w.write("ann.py", SUM_PY), "--db", "results.db")
    w.json("backup", "safe/copy.db")
    assert marks(w, "report", "hw1/contest.yaml", "--db", "safe/copy.db") == {"ann": 50, "bob": 0}
    shutil.rmtree(w.root / "hw1")
    assert "has not been graded" in w.refused("report", "hw3/contest.yaml", "--db", "results.db")


def test_each_section_may_have_its_own_roster_with_its_absent_students(w):
    w.write("both.yaml", "problems: [sum]\nrules: best\n"), w.write("second.csv", "name\ncy\ndee\n")
    w.json("grade", "both.yaml", w.write("ann.py", HALF), "--roster", "roster.csv")
    w.json("grade", "both.yaml", w.write("cy.py", HALF), "--roster", "second.csv")
    assert [each["author"] for each in w.json("report")["results"]] == ["ann", "bob", "cy", "dee"]


def test_a_server_starts_when_its_roster_joins_two_people(w):
    w.write("plain.yaml", "name: Homework\nproblems: [sum]\nrules: best\n")
    w.json("grade", "two", w.write("ann.py", HALF)), w.json("grade", "plain.yaml", w.write("Ann Lee.py", HALF))
    w.write("plain.yaml", "name: Homework\n" + OPEN), w.write("roster.csv", "name,login\nAnn Lee,ann\n")
    with serve(w, "plain.yaml") as live:
        send(live, "ann", SUM_PY)
    assert [(each["author"], each["score"]) for each in w.json("report")["results"]] == [
        ("Ann Lee", 100),
        ("Ann Lee", 50),
    ]


def test_a_renumbered_roster_gives_no_account_to_another_student_unasked(w):
    w.write("roster.csv", "name,id\nAnn Lee,1\nBob Ray,2\n")
    w.write("accounts.yaml", "[{username: '1', type: team}, {username: '2', type: team}]")
    with serve(w) as live:
        send(live, "1", SUM_PY)
    w.write("roster.csv", "name,id\nBob Ray,1\nAnn Lee,2\n")
    with pytest.raises(UsageError, match="the account 1 was Ann Lee's"), serve(w):
        pass
    w.write("accounts.yaml", "[{username: '1', type: team, name: Ann Lee}, {username: '2', type: team, name: Bob Ray}]")
    with serve(w) as live:
        send(live, "2", HALF)
    assert marks(w, "report") == {"Ann Lee": 100, "Bob Ray": 50}
    assert "Bob Ray" in w.refused("mark", "2", "sum", 7, "--why", "whose?")


def test_a_download_that_is_moved_keeps_its_times(w):
    w.write("late.yaml", "problems: [sum]\ndue: 2026-10-10\ntimezone: UTC\nlate_penalty: 10\n")
    w.write("times.csv", "name,submitted_at\nann,2026-10-12 10:00\n")
    assert marks(w, "grade", "late.yaml", "class", "--roster", "times.csv")["ann"] == 40
    assert marks(w, "grade", "late.yaml", (w.root / "class").rename(w.root / "moved"))["ann"] == 40
