import zipfile
from pathlib import Path

import pytest

MAIN = "int main() {}"
USER = '#include "util.h"\n' + MAIN
JAVA = "class %s { public static void main(String[] a) { %s } }"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"main.py": "import helper", "helper.py": "input()", "words.txt": ""}, ["helper.py main.py words.txt"]),
        ({"a.py": "from lib.b import f", "lib/b.py": "", "lib/__init__.py": ""}, ["a.py lib/__init__.py lib/b.py"]),
        ({"a.py": "input()", "test_a.py": "import a", "gen.py": ""}, ["a.py"]),
        ({"main.py": "input()", "test_main.py": "import main"}, ["main.py test_main.py"]),
        ({"Main.java": JAVA % ("Main", "Util.f();"), "Util.java": JAVA % ("Util", "")}, ["Main.java Util.java"]),
        ({"A.java": JAVA % ("A", ""), "B.java": JAVA % ("B", "// A\n")}, ["A.java", "B.java"]),
        ({"a.cpp": USER, "util.h": "", "util.cpp": "// int main() {}"}, ["a.cpp util.cpp util.h"]),
        ({"p/src/a.cpp": USER, "p/src/x/u.c": "", "p/README.md": ""}, ["a.cpp x/u.c"]),
        ({"a.cpp": USER, "b.cpp": USER, "util.h": ""}, ["a.cpp util.h", "b.cpp util.h"]),
        ({"main.rs": "mod b; fn main() {}", "b.rs": ""}, ["b.rs main.rs"]),
        ({"a.js": "require('./b.js')", "b.js": ""}, ["a.js b.js"]),
        (["a.py", "a-1.py", "a-10.py", "a-2.py"], ["a.py", "a-1.py", "a-2.py", "a-10.py"]),
        ({"main.py": "", "main_v2.py": ""}, ["main.py", "main_v2.py"]),
        ({"a.cpp": MAIN, "a (1).cpp": "int mian() {}"}, ["a.cpp", "a (1).cpp"]),
        ({"a.py": "", "b.cpp": MAIN}, ["a.py", "b.cpp"]),
        ({"attempt1/a.c": MAIN, "attempt1/u.c": "", "attempt2/b.c": ""}, ["a.c u.c", "b.c"]),
        ({"x/a.c": MAIN, "x/u.c": "", "y/a.c": MAIN}, ["a.c u.c", "a.c"]),
    ],
)
def test_programs_and_attempts(inbox, files, expected):
    inbox.put(files, "class/ann")
    inbox.put(["a.py"], "class/bob")
    assert inbox.summary(inbox.root / "class")[:-1] == [f"ann|deathstar|{each}" for each in expected]


def test_resubmitted_files_get_their_names_back(inbox):
    files = {"lee_12_34_main-1.py": "import helper", "lee_12_35_helper-2.py": ""}
    assert inbox.summary(inbox.put(files)) == ["lee|deathstar|helper.py main.py"]


def test_each_attempt_gets_its_own_copy_of_a_helper(inbox):
    files = {"ann/main.py": "import b", "ann/b.py": "1", "ann/main-1.py": "import b", "ann/b-1.py": "2", "bob/": ""}
    assert [Path(row.files["b.py"]).read_text() for row in inbox.collect(inbox.put(files))[:-1]] == ["1", "2"]


def test_a_helper_serves_several_problems(inbox):
    path = inbox.put({"ann/a.py": "import fast", "ann/b.py": "", "ann/fast.py": "", "bob/b.py": ""})
    assert inbox.summary(path, problems="ab") == ["ann|a|a.py fast.py", "ann|b|b.py", "bob|b|b.py"]


def test_dates_order_attempts_and_a_repeated_name_loses_nothing(inbox):
    files = [(zipfile.ZipInfo("ann/a.py", (2024, 1, day, 0, 0, 0)), str(day)) for day in (3, 1, 2)]
    rows = inbox.collect(inbox.put([*files, "bob/a.py"], "class.zip"))
    assert [Path(path).read_text() for row in rows[:-1] for path in row.files.values()] == ["1", "2", "3"]
