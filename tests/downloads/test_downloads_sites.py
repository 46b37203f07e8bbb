"""Downloads from course sites, with helpers, receipts and several attempts."""

import os
import shlex
from datetime import datetime
from pathlib import Path

import pytest

UUID = "3f2b8c1e-9a4d-4e7b-b1c2-0d5e6f7a8b9a"
TEAMS = "Submitted files/{who}/Homework 1/Version {n}/{file}"
BLACKBOARD = "HW_1_{who}_attempt_2026-10-{n:02}-09-15-02"


@pytest.mark.parametrize("download", ["handed", "handed.zip"])
@pytest.mark.parametrize(
    ("name", "extra", "people", "time"),
    [
        (BLACKBOARD + "_{file}", BLACKBOARD + ".txt", ["a_lee", "b_lee"], datetime(2026, 10, 10, 9, 15, 2)),
        (
            "{id}-5678 - {who} - Oct {n}, 2026 115 PM/{file}",
            "index.html",
            ["Ann Lee", "Bo Wu"],
            datetime(2026, 10, 10, 13, 15),
        ),
        (
            "{id}-5678 - {who} - {n} October 2026 1205 AM - {file}",
            "index.html",
            ["Ann Lee", "Bo Wu"],
            datetime(2026, 10, 10, 0, 5),
        ),
        ("{who}_{n}_{file}", "README.md", ["a_1_2_lee@example.edu", "bo@example.edu"], None),
        (TEAMS, "Working files/{who}/Homework 1/main.py", ["Ann Lee", "Bo Wu"], None),
    ],
)
def test_attempts_keep_their_own_helpers_and_the_sites_order(inbox, download, name, extra, people, time):
    files = {}
    for who, number, attempt in [(people[0], 1234, 10), (people[0], 1234, 9), (people[1], 1235, 1)]:
        own = {"main.py": "import my_util", "my_util.py": f"{attempt}", "tempCodeRunnerFile.py": "input()"}
        files |= {name.format(who=who, id=number, n=attempt, file=file): content for file, content in own.items()}
        files[extra.format(who=who, n=attempt)] = "print(0)"
    path = inbox.put(files, download)
    for age, file in enumerate(files if path.is_dir() else ()):  # dates that contradict the site
        os.utime(path / file, (age * 100, age * 100))
    rows = inbox.collect(path)
    found = [(row.author.name, sorted(row.files), Path(row.files["my_util.py"]).read_text()) for row in rows]
    names = ["main.py", "my_util.py"]
    assert found == [(people[0], names, "9"), (people[0], names, "10"), (people[1], names, "1")]
    assert rows[1].submitted_at == time
    assert not inbox.warnings


def test_blackboards_receipt_gives_the_login_and_is_never_judged(inbox):
    prefix = BLACKBOARD.format(who="a_lee", n=1)
    path = inbox.put({f"{prefix}.txt": "Name: Ann Lee (a_lee)\r\nAssignment: HW_1\r\n"})
    (row,) = inbox.collect(path, any_extension=True)
    assert (row.author.name, row.reason) == (
        "a_lee",
        ("no source file, only a receipt", "ask for the program's source"),
    )


def test_the_name_of_blackboards_zip_is_not_a_canvas_student(inbox):
    files = [f"Max_{who}_attempt_2026-10-01-09-15-02_a.py" for who in ("ann", "bob")]
    path = inbox.put(files, "gradebook_202610_12345_2026-10-05-10-00-00.zip")
    assert inbox.summary(path, problems=["sum", "max"]) == ["ann|max|a.py", "bob|max|a.py"]


def test_a_pattern_keeps_the_sites_time_and_late_mark(inbox):
    (row,) = inbox.collect(inbox.put(["HW_ann_attempt_2026-10-01-09-15-02_a.py"]), pattern="HW_{author}_*")
    assert (list(row.files), row.submitted_at) == (["a.py"], datetime(2026, 10, 1, 9, 15, 2))
    assert inbox.collect(inbox.put(["leeann_LATE_11_501_a.py"], "canvas"), pattern="{author}_*")[0].late


def test_a_time_in_another_language_is_not_guessed(inbox):
    (row,) = inbox.collect(inbox.put(["12-34 - Ann Lee - 1 okt. 2026 0915/a.py"]))
    assert (row.author.name, row.submitted_at) == ("Ann Lee", None)
    assert "'1 okt. 2026 0915' is not understood" in inbox.warnings[0]


def test_teams_with_several_assignments(inbox):
    path = inbox.put([f"Submitted files/Ann Lee/{title}/Version 1/{title[0]}.py" for title in ("Deathstar", "Quiz")])
    inbox.collect(path)
    pattern = shlex.split(inbox.warnings[0].partition("--pattern")[2])[0]
    assert inbox.summary(path, pattern=pattern) == ["Ann Lee|deathstar|D.py", "Ann Lee|None|"]


@pytest.mark.parametrize(("prefix", "author"), [("3amigos", "3amigos"), ("", "21"), ("20231234", "20231234")])
def test_canvas_names_and_resubmitted_files(inbox, prefix, author):
    own = {f"b-{UUID}.py": "import util; open('b_words.txt')", f"util-{UUID}.py": "", "b_words-1.txt": ""}
    path = inbox.put({f"{prefix}_21_60{n}_{name}": content for n, (name, content) in enumerate(own.items())})
    assert inbox.summary(path, problems="ab") == [f"{author}|b|b.py b_words.txt util.py"]


def test_a_students_name_for_a_file_cannot_make_it_anothers(inbox):
    files = ["leeann_11_501_a.py", "raybob_12_502_leeann_attempt_2026-10-01-09-15-02_a.py"]
    rows = inbox.collect(inbox.put(files))
    assert [(row.author.name, row.submitted_at) for row in rows] == [("leeann", None), ("raybob", None)]
