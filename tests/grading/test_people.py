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

    def run(files, roster=None, name="download", roster_name="roster.csv"):
        downloads.append(name)
        problem = w.problem({"1": ("1 2\n", "3\n")}, name=f"hw{len(downloads)}")
        flags = ["--roster", w.write(roster_name, roster)] if roster else []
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
    assert set(grade(files, "name,id\nbob,1\nann,2\n", roster_name="other.csv").values()) == {1}


def test_a_renumbered_roster_keeps_each_student(grade):
    files = {"Ann Lee.py": SUM_PY, "Bob Ray.py": SUM_PY, "Cy Orr.py": SUM_PY}
    grade(files, "name,id\nAnn Lee,1001\nBob Ray,1002\nCy Orr,1003\n")
    files = {"Al Lee.py": SUM_PY, "Bob Ray.py": SUM_PY, "Cy Orr.py": SUM_PY}
    people = grade(files, "name,id\nAl Lee,1001\nCy Orr,1002\nBob Ray,1003\n")
    assert people == {("Al Lee", "1001"): 1, ("Ann Lee", None): 1, ("Bob Ray", "1003"): 2, ("Cy Orr", "1002"): 2}


def test_namesakes_whose_numbers_shift_get_neither_one_anothers_work(grade):
    grade({"2.py": SUM_PY}, "name,id\nWei Wang,1\nWei Wang,2\n")
    people = grade({"2.py": SUM_PY}, "name,id\nAl New,1\nWei Wang,2\nWei Wang,3\n")
    assert list(people.values()) == [1, 1]


def test_another_classs_file_of_the_same_number_is_another_students(grade):
    grade({"1.py": SUM_PY, "2.py": SUM_PY}, "name,id\nAnn Lee,1\nBob Ray,2\n")
    assert set(grade({"1.py": SUM_PY, "2.py": SUM_PY}, "name,id\nCy Orr,1\nDee Fox,2\n").values()) == {1}


def test_a_file_named_by_a_number_stays_its_authors(w):
    w.problem(), w.tree("class", {"1.py": SUM_PY, "2.py": WRONG})
    w.json("grade", "sum", "class", "--roster", w.write("roster.csv", "name,id\nAnn Lee,1\nBob Ray,2\n"))
    w.write("roster.csv", "name,id\nAl New,1\nAnn Lee,2\nBob Ray,3\n")
    for _ in range(2):
        report = w.json("grade", "sum", "class", "--roster", "roster.csv")
        assert [(each["author"], each["score"]) for each in report["results"]] == [
            ("Al New", None),
            ("Ann Lee", 100),
            ("Bob Ray", 0),
        ]
        assert "class/1.py stays the work of Ann Lee" in report["warnings"][0]


def test_namesakes_in_two_sections(grade):
    files = {"ann.py": SUM_PY, "bob.py": SUM_PY}
    grade(files, name="section1"), grade(files, name="section2")
    people = grade(files, name="section2")
    assert (people["ann", None], people["ann (section2)", None]) == (1, 2)


def test_names_in_another_order_are_two_students_if_the_roster_has_both(grade):
    grade({"Li Wei.py": SUM_PY, "Wei Li.py": WRONG})
    assert grade({"Wei Li.py": SUM_PY}, "name,id\nLi Wei,1\nWei Li,2\n") == {("Li Wei", "1"): 1, ("Wei Li", "2"): 1}


def test_a_name_that_fits_two_sections_is_given_to_neither(grade):
    files = {"ann.py": SUM_PY, "bob.py": SUM_PY}
    grade(files, name="section1"), grade(files, name="section2")
    assert grade({"ann.py": SUM_PY})["ann", None] == 1
    assert "cannot be told from a namesake" in grade.warnings[0]
    assert grade({"ann.py": SUM_PY})["ann (2)", None] == 2


def test_a_namesake_is_not_joined_to_the_roster_later(grade):
    grade({"wangwei_11_500_a.py": SUM_PY, "wangwei_12_501_a.py": SUM_PY}, "name,id\nWei Wang,1001\n")
    assert grade({"wangwei_11_600_a.py": SUM_PY}) == {("wangwei (11)", "11"): 2, ("wangwei (12)", "12"): 1}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("name,id\nAnn Lee,0042\n", "name,id\nAnn Lee,42\n"),
        ("name,username\nAnn Lee,annie\n", "name,email\nAnn Lee,alee@example.edu\n"),
    ],
)
def test_a_roster_from_another_source(grade, first, second):
    grade({"Ann Lee.py": SUM_PY}, first)
    assert list(grade({"Ann Lee.py": SUM_PY}, second).values()) == [2]


def test_a_name_that_changes_on_the_roster(grade):
    grade({"Ann Lee.py": SUM_PY}, "name,id\nAnn Lee,1001\n")
    assert grade({"Ann Ray.py": SUM_PY}, "name,id\nAnn Ray,1001\n") == {("Ann Ray", "1001"): 2}


@pytest.mark.parametrize(("other", "number"), [("Bob Lee", "1"), ("Bob Ray", "1001")])
def test_a_number_alone_joins_nobody(grade, other, number):
    grade({"Ann Lee.py": SUM_PY}, f"name,id\nAnn Lee,{number}\n")
    assert len(grade({f"{other}.py": SUM_PY}, f"name,id\n{other},{number}\n")) == 2


def test_another_id_gives_separate_rows_and_a_warning(grade):
    grade({"Ann Lee.py": SUM_PY}, "name,id\nAnn Lee,1010\n")
    assert len(grade({"Ann Lee.py": SUM_PY}, "name,id\nAnn Lee,1001\n")) == 2
    assert "Ann Lee has another id or section than a namesake" in grade.warnings[0]


def test_a_sites_id_is_not_a_number_on_a_later_roster(grade):
    grade({"1011-7 - Ann Lee - Oct 1, 2026 915 AM/a.py": SUM_PY})
    assert grade({"Bob Lee.py": SUM_PY}, "name,id\nBob Lee,1011\n") == {("Ann Lee", "1011"): 1, ("Bob Lee", "1011"): 1}
