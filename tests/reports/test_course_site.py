"""Marks and letters on their way back to Moodle and Canvas."""

import zipfile
from fractions import Fraction

import pytest
from graded import report, row

from judge.downloads.return_address import return_address
from judge.downloads.roster import load_roster
from judge.errors import UsageError
from judge.model.people import Author, Identity
from judge.reports.course_site.columns import find_mark_column
from judge.reports.course_site.sheet import filled_sheet
from support import SUM_PY

MOODLE = (
    '\ufeffIdentifier,"Full name",Status,Group,Grade,"Maximum Grade","Grade can be changed","Feedback comments"\r\n'
    '"Participant 1",Ann,Submitted,,{},20.00,Yes,"two\nlines"\r\n"Participant 2",Bob,Submitted,,{},20.00,Yes,=1+1\r\n'
)
GERMAN = (
    'ID,"Vollständiger Name",Status,Bewertung,Bestwertung,"Bewertung kann geändert werden"\n'
    'Teilnehmer/in1,Ann,Abgegeben,{},"7,50",Ja\nTeilnehmer/in2,Bob,Abgegeben,{},"7,50",Ja\n'
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (76),Homework 1 (77),Assignments Current Score,Final Grade\n"
    ',,,,,,Manual Posting,,\n    Points Possible,,,,,5.00,"1,000.00",(read only),(read only)\n'
    'Ann,1,007,ann,A,4.00,{},80.00,B\nBob,2,008,bob,A,,{},,\n"Student, Test",9,,t,A,,,,\n'
)
SEMICOLONS = "Student;ID;Section;Essay (5)\nPoints Possible;;;10,00\nAnn;1;A;{}\nBob;2;A;{}\n"
ANN, BOB = row("Ann", "WA", Fraction(200, 3), author_id="1"), row("Bob", author_id="2")


def fill(tmp_path, sheet, *rows, column=None, title=""):
    (tmp_path / "sheet.csv").write_bytes(sheet.encode())
    roster, warnings = load_roster(tmp_path / "sheet.csv"), []
    authors = {index: Author(each.name, each.id) for index, each in roster.students.items()}
    content, _ = filled_sheet(report(*rows), roster, find_mark_column(roster, column, title), authors, warnings.append)
    return content.decode(), " ".join(warnings)


@pytest.mark.parametrize(
    ("sheet", "choice", "grades"),
    [
        (MOODLE, {}, ("13.33", "20.00")),
        (MOODLE, {"column": "grade"}, ("13.33", "20.00")),
        (GERMAN, {}, ('"5,00"', '"7,50"')),
        (CANVAS, {"column": "homework 1"}, ("666.67", "1000.00")),
        (CANVAS, {"column": "Homework 1 (77)"}, ("666.67", "1000.00")),
        (CANVAS, {"title": "Homework 1"}, ("666.67", "1000.00")),
        (SEMICOLONS, {}, ("6,67", "10,00")),
    ],
)
def test_only_the_grades_change(tmp_path, sheet, choice, grades):
    assert fill(tmp_path, sheet.format("", ""), ANN, BOB, **choice) == (sheet.format(*grades), "")


@pytest.mark.parametrize(
    ("before", "bobs", "after", "warning"),
    [
        ("3,00", [row("Bob", "UNJUDGED", None, author_id="2", submission="")], "3,00", ""),
        ("3,00", [BOB], "10,00", "another grade is replaced for Bob (2)"),
        ("EX", [BOB], "EX", "excused"),
        ("", [row("Bob", "UNJUDGED", None, author_id="2")], "", "earns no points"),
        ("", [row("Bobby")], "", "no row for Bobby"),
        ("", [BOB, row("Bob", "JE", None, author_id="2", problem="max", pending=True)], "", "could not be judged yet"),
    ],
)
def test_a_grade_that_is_in_doubt_is_named(tmp_path, before, bobs, after, warning):
    content, warnings = fill(tmp_path, SEMICOLONS.format("", before), *bobs)
    assert content == SEMICOLONS.format("", after)
    assert warning in warnings and bool(warning) == bool(warnings)


@pytest.mark.parametrize(
    ("sheet", "column", "remedy"),
    [
        (CANVAS, None, r"--lms-column; it has 'Quiz \(76\)', 'Homework 1 \(77\)'$"),
        (CANVAS, "Homework", "did you mean 'Homework 1"),
        (CANVAS, "Final Grade", "no such assignment"),
        (MOODLE.replace("Grade,", "Mark,", 1), None, "needs the column Grade"),
        (SEMICOLONS.replace("10,00", "ten"), None, "is not a number"),
        (MOODLE, "Status", "only the column 'Grade'"),
        (MOODLE.replace("20.00", '"Fail\nPass"'), None, "not by a scale"),
        ("name,id,Grade,Maximum Grade\nAnn,1,{},20\nBob,2,{},20\n", None, "neither Moodle's"),
    ],
)
def test_a_sheet_that_the_site_would_not_take_is_refused(tmp_path, sheet, column, remedy):
    with pytest.raises(UsageError, match=remedy):
        fill(tmp_path, sheet.format("", ""), ANN, column=column)


@pytest.mark.parametrize(
    ("submission", "prefix"),
    [
        ("d.zip/Ann Lee_11_assignsubmission_file/src/a.py", "Ann Lee_11_assignsubmission_file/"),
        ("d.zip/ann_lee_11_assignsubmission_file_a.py", "ann lee_11_assignsubmission_file/"),
        ("d/..\\.._11_assignsubmission_onlinetext_/onlinetext.html", "student_11_assignsubmission_onlinetext/"),
        ("cs_101_2026_fall.zip/leeann_LATE_11_501_a_1_2_b.zip/a.py", "leeann_LATE_11_501_"),
        ("d/007_11_501_a.py", "student 007_11_501_"),
        ("d/anon_11_501_a.py", None),
        ("d/ann/raybob_12_502_a.py", None),
    ],
)
def test_a_letter_goes_back_under_the_authors_own_id(submission, prefix):
    address = return_address(submission, Author("Ann", "s1", (Identity("ann", "11"),)))
    assert (address and address.prefix) == prefix


def test_a_course_in_one_database_goes_back_one_assignment_at_a_time(w):
    w.problem(), w.problem(name="other"), w.write("book.csv", CANVAS.format("", ""))
    w.tree("class", {"ann_LATE_1_501_a.py": SUM_PY, "bob_2_502_a.py": "print(0)"}), w.write("email/bob.py", SUM_PY)
    assert "--lms-column" in w.refused("grade", "sum", "class", "--roster", "book.csv", "--lms-csv", "back.csv")
    assert not (w.root / "results.db").exists()
    for problem, path in ("sum", "class"), ("sum", "email"), ("other", "email"):
        w.json("grade", problem, path, "--roster", "book.csv", status=0)
    outputs = "--lms-csv", "back.csv", "--lms-column", "Homework 1", "--lms-zip", "back.zip"
    assert "several assignments" in w.refused("report", *outputs)
    assert "already uses" in w.refused("report", "sum", "--lms-csv", "book.csv")
    assert "filled in for 2 of 2 students: sum, out of 100, scaled to 1000" in w.judge("report", "sum", *outputs).stderr
    assert (w.root / "back.csv").read_text() == CANVAS.format("1000.00", "1000.00")
    with zipfile.ZipFile(w.root / "back.zip") as letters:
        assert letters.namelist() == ["ann_LATE_1_501_feedback.txt", "bob_2_502_feedback.txt"]
        assert letters.read("bob_2_502_feedback.txt").startswith(b"Feedback for Bob (2)\nTotal: 100 / 100\n")
    assert "neither Moodle nor Canvas" in w.refused("report", "other", "--lms-zip", "back.zip")


def test_older_letters_leave_the_folder_and_other_files_stay(w):
    w.problem(), w.tree("class", {"ann.py": "print(0)", "bob.py": "print(0)"})
    w.json("grade", "sum", "class", "--feedback", "letters", "--reveal-secrets")
    w.write("letters/ann-edited.txt", (w.root / "letters/ann.txt").read_text()), w.write("letters/cy.txt", b"\xff")
    roster = w.write("roster.csv", "name,id\nann,1\nbob,2\n")
    assert (
        "removed 2 older letters" in w.judge("grade", "sum", "class", "--roster", roster, "--feedback=letters").stderr
    )
    names = sorted(path.stem for path in (w.root / "letters").iterdir())
    assert names == ["ann-edited", "ann_1", "bob_2", "cy"]
    w.write("letters/ann_1.txt", "my notes")
    assert "ann_1.txt is not a letter" in w.judge("report", "--feedback=letters").stderr
    assert (w.root / "letters/ann_1.txt").read_text() == "my notes"


def test_another_assignments_worksheet_is_pointed_out(w):
    w.problem(), w.write("class/Ann_1_assignsubmission_file/a.py", SUM_PY)
    right = w.write("right.csv", MOODLE.format("", ""))
    wrong = w.write("wrong.csv", MOODLE.format("", "").replace("Participant ", "Participant 5"))
    assert "another assignment" not in w.judge("grade", "sum", "class", "--roster", right, "--lms-csv=b.csv").stderr
    assert "another assignment" in w.judge("report", "--roster", wrong, "--lms-csv=b.csv").stderr
