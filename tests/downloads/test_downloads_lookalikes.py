"""Layouts in which two students, or two files, are easily taken for each other."""

import shlex

import pytest

SOLUTION = "def add(): ...\nif __name__ == '__main__': input()"
MAIN = "int main() {}"
JAVA = "class Main { public static void main(String[] a) { %s } }"


@pytest.mark.parametrize(
    ("files", "authors", "warns"),
    [
        (["10A/ann.py", "10A/bob.py", "10B/ann.py", "10B/di.py"], ["ann (10A)", "ann (10B)", "bob", "di"], True),
        (["groupA/ann/main.py", "groupA/bob/main.py", "cy/main.py"], ["ann", "bob", "cy"], True),
        (["groupA/main.py", "groupB/star.py"], ["groupA", "groupB"], False),
        (["red/ann.py", "red/bob.py", "blue/cy.py"], ["blue", "red", "red"], True),
        (["add - Ann Lee.py", "add - Bob Ray.py", "mine - Cy Do.py"], ["Ann Lee", "Bob Ray", "Cy Do"], False),
        (["CS1 - ann.py", "CS1 - bob.py"], ["ann", "bob"], False),
        (["Ann Lee - fast.py", "Ann Lee - slow.py", "Bo Wu - star.py"], ["Ann Lee", "Ann Lee", "Bo Wu"], True),
        (["cs_101_1001_ann.py", "cs_101_1002_bob.py"], ["cs_101_1001_ann", "cs_101_1002_bob"], True),
        (["leeann_101_1001_fast.py", "leeann_101_1002_slow.py"], ["leeann", "leeann"], True),
        ({"wubo_11_21_star.py": "import bits", "wubo_11_22_bits.py": ""}, ["wubo"], False),
        (["ann_11_22_p1.py", "ann_11_23_p2.py"], ["ann", "ann"], True),
        (["leeann_7_30_main.py", "smith_1_2_a.py"], ["leeann", "smith"], False),
        (["ann/ex_1_2_a.py", "ann/ex_2_1_a.pdf", "bob/a.py"], ["ann", "bob"], False),
        (["2026_10_12_ann.py", "2026_10_12_bob.py"], ["2026_10_12_ann", "2026_10_12_bob"], False),
        ({"Ann.java": JAVA % "int Max = 0;", "Max.java": JAVA % ""}, ["Ann", "Max"], False),
        ({"Ann.java": JAVA % "long a, Max; Max = 1;", "Max.java": "broken"}, ["Ann", "Max"], False),
        ({"Ann.java": "int f(int[] Max) { return Max.length; }", "Max.java": ""}, ["Ann", "Max"], False),
        ({"Game.java": JAVA % "Board Board = new Board();", "Board.java": ""}, ["handed"], False),
        ({"Game.java": JAVA % "Board.show();", "Board.java": JAVA % ""}, ["handed"], True),
        (["sol/add.py", "sol/add2.py"], ["handed", "handed"], True),
        (["sol/add.py", "sol/add2.py", "ann/add.py"], ["ann", "sol", "sol"], True),
        (["Bin/add.py", "ann/add.py"], ["ann", "Bin"], True),
        (["old/bob/add.py", "ann/add.py"], ["ann", "bob"], False),
        (["hw1/ann.py", "hw2/bob.py"], ["ann", "bob"], False),
        (["jlee.py", "jlee2.py", "bob.py"], ["bob", "jlee", "jlee2"], True),
    ],
)
def test_authors(inbox, files, authors, warns):
    assert [row.author.name for row in inbox.collect(inbox.put(files))] == authors
    assert any("--pattern" in warning for warning in inbox.warnings) == warns


@pytest.mark.parametrize(
    ("problems", "files", "expected"),
    [
        ("AB", ["A/team-a.py", "A/team-b.py", "B/team-a.py"], ["team-a A", "team-a B", "team-b A"]),
        ("AB", ["A/team-a.py", "B/team-a.py"], ["team-a A", "team-a B"]),
        ("12", ["1/1.py", "1/2.py", "2/1.py", "3/1.py"], ["1 1", "1 2", "2 1", "3 1"]),
        ("12", ["ann/hw1_q1.py", "ann/hw1_q2.py", "bob/1.py"], ["ann 1", "ann 2", "bob 1"]),
        (["sum", "max"], ["ann/sum.py", "Max/sum.py", "Max Weber/sum.py"], ["ann sum", "Max sum", "Max Weber sum"]),
        (["sum", "max"], ["hw-submissions/hw-max/my_sum.py", "hw-submissions/hw-al/max.py"], ["al max", "max sum"]),
        (["sum", "sum2"], ["ann/sum (2).py", "bob/sum2.py"], ["ann sum", "bob sum2"]),
        (["sum", "sum-2"], ["ann/sum-2.py", "bob/sum.py"], ["ann sum-2", "bob sum"]),
    ],
)
def test_names_that_resemble_problems(inbox, problems, files, expected):
    rows = inbox.collect(inbox.put(files), problems=problems)
    assert [f"{row.author.name} {row.problem}" for row in rows] == expected
    assert not inbox.warnings


def test_numbered_files_in_one_students_folder(inbox):
    path = inbox.put(["add.py", "add2.py", "tempCodeRunnerFile.py"], "sol")
    assert inbox.summary(path, problems=["sum"]) == ["sol|sum|add.py", "sol|sum|add2.py"]


@pytest.mark.parametrize(
    ("files", "authors"),
    [
        ({"x/Ann.java": JAVA % "Max.f();", "x/Max.java": JAVA % ""}, ["Ann", "Max"]),
        (["jlee.py", "jlee2.py"], ["jlee", "jlee2"]),
        (["groupA/fast.py", "groupA/slow.py", "cy/a.py"], ["cy", "groupA"]),
        (["wu_11_21_fast.py", "wu_11_22_slow.py"], ["wu"]),
    ],
)
def test_the_flag_in_a_warning_gives_the_other_reading(inbox, files, authors):
    path = inbox.put(files)
    inbox.collect(path)
    pattern = shlex.split(inbox.warnings[0].partition("--pattern")[2])[0]
    inbox.warnings.clear()
    assert sorted({row.author.name for row in inbox.collect(path, pattern=pattern) if row.files}) == authors
    assert not inbox.warnings


def test_a_path_that_names_two_problems_causes_a_warning(inbox):
    inbox.collect(inbox.put(["1/2.py", "2/1.py"]), problems="12")
    assert "--pattern" in inbox.warnings[0]


def test_a_student_who_hands_in_only_an_environment_has_a_row(inbox):
    environments = [
        f"{name}/{part}" for name in ("Enver", "myenv", "py311") for part in ("pyvenv.cfg", "bin/activate_this.py")
    ]
    rows = inbox.collect(inbox.put(["ann/main.py", *environments]))
    assert [(row.author.name, bool(row.files)) for row in rows] == [("ann", True), ("Enver", False)]


def test_an_environment_beside_one_students_program_is_not_an_author(inbox):
    rows = inbox.collect(inbox.put(["main.py", "sandbox/pyvenv.cfg", "sandbox/bin/activate_this.py"], "ann"))
    assert [(row.author.name, list(row.files)) for row in rows] == [("ann", ["main.py"])]


def test_sections_as_paths(inbox):
    rows = inbox.collect(*(inbox.put(["ann.py", f"{other}.py"], f"section{n}") for n, other in enumerate(["bo", "cy"])))
    assert [row.author.name for row in rows] == ["ann (section0)", "ann (section1)", "bo", "cy"]
    inbox.collect(*(inbox.put(["ann.py", f"{day}na.py"], day) for day in ("mon", "tue")))
    assert "different places" in inbox.warnings[0]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"sum.py": SOLUTION, "run_tests.py": "import sum"}, ["sum.py"]),
        ({"sum.py": SOLUTION, "tests/check.py": "import sum"}, ["sum.py"]),
        (["sum.py", "tempCodeRunnerFile.py"], ["sum.py"]),
        (["tempCodeRunnerFile.py"], ["tempCodeRunnerFile.py"]),
        ({"mine.py": SOLUTION, "demo.py": "import mine"}, ["demo.py mine.py", "mine.py"]),
        ({"sum.py": "", "driver.py": "import sum; input()"}, ["driver.py sum.py"]),
        ({"main.cpp": MAIN, "scratch.cpp": "int broken( {"}, ["main.cpp scratch.cpp", "main.cpp"]),
        ({"main.cpp": "int f(); int main() { f(); }", "other.cpp": "int f() {}"}, ["main.cpp other.cpp"]),
        (["main.py", "env/pyvenv.cfg", "env/bin/activate_this.py", "x/site-packages/__main__.py"], ["main.py"]),
        (["main.py", "pyvenv.cfg", "bin/activate_this.py"], ["main.py"]),
        (["main.py", "sandbox/pyvenv.cfg", "sandbox/bin/activate_this.py"], ["main.py"]),
    ],
)
def test_what_lies_beside_the_solution(inbox, files, expected):
    inbox.put(files, "class/ann")
    inbox.put(["a.py"], "class/bob")
    assert inbox.summary(inbox.root / "class", problems=["sum"])[:-1] == [f"ann|sum|{each}" for each in expected]


@pytest.mark.parametrize(("name", "number"), [("Li Wei", "1"), ("wei_li", "2"), ("Müller", "3"), ("Muller", "4")])
def test_the_exact_name_on_the_roster_wins(inbox, name, number):
    roster = inbox.write("roster.csv", "name,id\nLi Wei,1\nWei Li,2\nMüller,3\nMuller,4\n")
    assert [row.author.id for row in inbox.collect(inbox.put([f"{name}.py"]), roster=roster) if row.files] == [number]
