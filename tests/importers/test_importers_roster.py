import pytest

from judge.errors import UsageError


def enrol(inbox, roster, files):
    rows = inbox.collect(inbox.put(files), roster=inbox.write("roster.csv", roster))
    return [(row.author.name, row.author.id, bool(row.files)) for row in rows]


@pytest.mark.parametrize(
    "roster",
    [
        "name,id\nJosé Lee,007\nBo Wu,008\n",
        "\ufeffClass list\r\n\r\nID;Name\r\n007;José Lee\r\n;\r\n008;Bo Wu",
        "sep=;\nName;ID\nJosé Lee;007\nBo Wu;008\n".encode("cp1252"),
        "First name\tLast name\tID number\nJosé\tLee\t007\nBo\tWu\t008\n".encode("utf-16"),
        "Identifier,Full name\nParticipant 007,José Lee\nParticipant 008,Bo Wu\n",
    ],
)
def test_forms_of_roster(inbox, roster):
    assert enrol(inbox, roster, ["lee_jose.py"]) == [("Bo Wu", "008", False), ("José Lee", "007", True)]


@pytest.mark.parametrize("file", ["x_12_345_a.py", "leeann_99_345_a.py", "al7.py", "Ann Lee.py", "0012.py"])
def test_ways_to_match(inbox, file):
    roster = 'Student,ID,SIS Login ID\n  Points Possible,,\n"Lee, Ann",12,al7@example.edu\n'
    assert enrol(inbox, roster, [file]) == [("Lee, Ann", "12", True)]


def test_namesakes_are_never_guessed(inbox):
    rows = enrol(inbox, "name,id\nAnn,1\nAnn,2\n", ["Ann_9_assignsubmission_file_a.py", "cy.py"])
    assert rows == [("Ann (1)", "1", False), ("Ann (2)", "2", False), ("Ann (9)", "9", True), ("cy", None, True)]
    assert "namesake" in inbox.warnings[0]
    assert "not on the roster" in inbox.warnings[1]


def test_a_participant_number_is_not_someone_elses_id(inbox):
    rows = enrol(inbox, "name,id\nAnn,1\nBo,2\n", ["Ann_2_assignsubmission_file_a.py"])
    assert rows == [("Ann", "1", True), ("Bo", "2", False)]


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("Ann,1\n", ":1: no column"),
        ("name,id\nAnn,1\nBo,1\n", ":3: the id 1 is also on line 2"),
        ("name,id\nLee, Ann,1\n", ":2: more cells"),
        ('name,id\n"Ann,1\nBo,2\n', ":2: a quote"),
        ("name,id\nAnn,1.2E+11\n", ":2: a spreadsheet rounded"),
        ("name,id\n", "lists no students"),
        (b"PK\3\4\0", "not a CSV"),
    ],
)
def test_mistakes(inbox, roster, message):
    with pytest.raises(UsageError, match=message):
        enrol(inbox, roster, ["ann.py"])
