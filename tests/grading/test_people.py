"""One student stays one person across commands, and two students stay two."""

import pytest

from support import SUM_PY

WRONG = "print(0)"
ROSTER = "name,id,username\nAnn Lee,1001,alee\nBob Ray,1002,bray\n"


def moodle(**numbers):
    return {f"{name.replace('_', ' ').strip()}_{n}_assignsubmission_file/a.py": SUM_PY for name, n in numbers.items()}


@pytest.fixture
def grade(w):
    """Grades a new download on a new problem, and gives how many problems each person in the database has."""
    downloads = []

    def run(files, roster=None, name="download"):
        downloads.append(name)
        problem = w.problem({"1": ("1 2\n", "3\n")}, name=f"hw{len(downloads)}")
        flags = ["--roster", w.write("roster.csv", roster)] if roster else []
        run.warnings = w.json("grade", problem, w.tree(f"{len(downloads)}/{name}", files), *flags)["warnings"]
        people = [(each["author"], each["author_id"]) for each in w.json("report")["results"] if each["score"]]
        return {person: people.count(person) for person in people}

    return run


@pytest.mark.parametrize("found_as", ["alee.py", "1001.py", "lee_ann.py", "leeann_77_500_a.py", *moodle(Ann_Lee=55)])
def test_a_roster_that_is_added_later_or_left_out_later(grade, found_as):
    grade({found_as: SUM_PY, "bray.py": SUM_PY})
    assert grade({"Ann Lee.py": SUM_PY}, ROSTER) == {("Ann Lee", "1001"): 2, ("Bob Ray", "1002"): 1}
    assert grade({found_as: SUM_PY, "ray_bob.py": SUM_PY}) == {("Ann Lee", "1001"): 3, ("Bob Ray", "1002"): 2}


def test_a_roster_joins_two_names_of_one_student(grade):
    grade({"alee.py": SUM_PY})
    assert len(grade(moodle(Ann_Lee=55))) == 2
    assert grade({"bray.py": SUM_PY}, ROSTER) == {("Ann Lee", "1001"): 2, ("Bob Ray", "1002"): 1}


def test_moodles_ids_change_with_the_assignment(grade):
    grade(moodle(Ann_Lee=11, Bob_Ray=12))
    assert grade(moodle(Ann_Lee=12, Bob_Ray=23)) == {("Ann Lee", "12"): 2, ("Bob Ray", "23"): 2}


def test_so_do_the_ids_of_moodles_worksheet(grade):
    grade(moodle(Ann_Lee=11), "Identifier,Full name\nParticipant 11,Ann Lee\n")
    assert grade(moodle(Ann_Lee=21), "Identifier,Full name\nParticipant 21,Ann Lee\n") == {("Ann Lee", "21"): 2}


def test_moodle_namesakes_are_never_guessed(grade):
    grade(moodle(Wei_Wang=11, Wei_Wang_=12))
    assert grade(moodle(Wei_Wang=12)) == {("Wei Wang (11)", "11"): 1, ("Wei Wang (12)", "12"): 2}
    assert grade(moodle(Wei_Wang=21))["Wei Wang", "21"] == 1
    assert "cannot be told from a namesake" in grade.warnings[0]


def test_lasting_ids_keep_namesakes_apart(grade):
    grade({"wangwei_11_500_a.py": SUM_PY, "anon_7_501_a.py": SUM_PY})
    assert set(grade({"wangwei_12_600_a.py": SUM_PY, "anon_8_601_a.py": SUM_PY}).values()) == {1}


def test_two_rosters_may_share_a_name_or_a_number(grade):
    files = {"ann.py": SUM_PY, "bob.py": SUM_PY}
    grade(files, "name,id\nann,1\nbob,2\n")
    assert set(grade(files, "name,id\nbob,1\nann,2\n").values()) == {1}


def test_namesakes_in_two_sections(grade):
    files = {"ann.py": SUM_PY, "bob.py": SUM_PY}
    grade(files, name="section1"), grade(files, name="section2")
    people = grade(files, name="section2")
    assert (people["ann", None], people["ann (section2)", None]) == (1, 2)


def test_names_in_another_order_are_two_students_if_the_roster_has_both(grade):
    grade({"Li Wei.py": SUM_PY, "Wei Li.py": WRONG})
    assert grade({"Wei Li.py": SUM_PY}, "name,id\nLi Wei,1\nWei Li,2\n") == {("Li Wei", "1"): 1, ("Wei Li", "2"): 1}
