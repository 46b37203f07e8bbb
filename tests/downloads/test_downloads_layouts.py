import random
from pathlib import Path

import pytest

from judge.errors import UsageError

TWO = {"a": "Death Star", "and-array": "Sums"}
MOODLE = "_assignsubmission_file"


@pytest.mark.parametrize("name", ["handed", "handed.zip"])
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["ann.py", "bob.cpp", "README.md", ".DS_Store", "__MACOSX/._ann.py"], ["ann ann.py", "bob bob.cpp"]),
        (["x/y/ann/main.py", "x/y/bob/src/b.py", "x/y/bob/r.pdf"], ["ann main.py", "bob b.py"]),
        (["ann/star.py"], ["ann star.py"]),
        (["ann/main.py", "bob.pdf", "cy/", "di/.DS_Store"], ["ann main.py", "bob ", "cy ", "di "]),
        (["main.py", "helper.py", "My thoughts.pdf"], ["handed helper.py main.py"]),
        (["src/main.py", "README.md"], ["handed main.py"]),
        ({"star.py": "import bits", "bits.py": ""}, ["handed bits.py star.py"]),
        (["ann.py", "main.py"], ["ann ann.py", "main main.py"]),
        (["s-1.py", "s-2.py"], ["s-1 s-1.py", "s-2 s-2.py"]),
        ([f"sol{n}.py" for n in range(4)], [f"sol{n} sol{n}.py" for n in range(4)]),
        (["ann.py", "ann (1).py", "bob.py"], ["ann ann.py", "ann ann (1).py", "bob bob.py"]),
        (["ann_deathstar.py", "hw1_bob.py"], ["ann ann_deathstar.py", "bob hw1_bob.py"]),
        ([f"Ann Lee_7{MOODLE}_/a.py", f"李明_8{MOODLE}_my_a.py"], ["Ann Lee a.py", "李明 my_a.py"]),
        ([f"Ann_7{MOODLE}/a.py", "Ann_7_assignsubmission_onlinetext/onlinetext.html"], ["Ann a.py"]),
        ([f"Ann_7{MOODLE}/a.py", f"Ann_8{MOODLE}/b.py"], ["Ann (7) a.py", "Ann (8) b.py"]),
        (["leeann_LATE_12_345_a-1.py", "wubo_13_text.html", "xi_14_link.html"], ["leeann a-1.py", "wubo ", "xi "]),
        (["anon_k3X_345_a.py", "LATE_anon_77_346_a.py"], ["anon (77) a.py", "anon (k3X) a.py"]),
        (["bits-submissions/bits-ann-lee/a.py", "bits-submissions/bits-ann-wu/a.py"], ["ann-lee a.py", "ann-wu a.py"]),
        (["student-a/a.py", "student-b/a.py"], ["student-a a.py", "student-b a.py"]),
        (["Ann Lee - a.py", "Bo Wu - a.py"], ["Ann Lee a.py", "Bo Wu a.py"]),
        (["section1/ann/a.py", "section2/ann/a.py"], ["ann (section1) a.py", "ann (section2) a.py"]),
        (["Zoe\u0308/a.py", "bob/a.py"], ["bob a.py", "Zoë a.py"]),
    ],
)
def test_one_problem(inbox, name, files, expected):
    assert [row.replace("|deathstar|", " ") for row in inbox.summary(inbox.put(files, name))] == expected


@pytest.mark.parametrize(
    "files",
    [
        ["anna/a.py", "anna/AndArray.py", "student-a/and_array.py"],
        ["anna/death star/x.py", "anna/sums/a.py", "student-a/and-array/src/main.py"],
        ["a/anna.py", "and-array/anna/a.py", "and-array/student-a/main.py"],
        ["anna_a.py", "anna_and-array.py", "Sums_student-a.py"],
        [f"C1-Death Star-5/anna_1{MOODLE}/x.py", *(f"C1-Sums-6/{n}{MOODLE}/x.py" for n in ("anna_2", "student-a_1"))],
    ],
)
def test_several_problems(inbox, files):
    rows = [(row.author.name, row.problem) for row in inbox.collect(inbox.put(files), problems=TWO)]
    assert rows == [("anna", "a"), ("anna", "and-array"), ("student-a", "and-array")]


def test_every_author_has_a_row_among_several_problems(inbox):
    files = ["ann/a.py", "ann/x.pdf", "ann/other.py", "bob/x.pdf", "cy/a.py", "cy/sums.pdf", "di/x.rar"]
    assert inbox.summary(inbox.put(files), problems=TWO) == [
        *("ann|a|a.py", "ann|None|", "bob|a|", "bob|and-array|"),
        *("cy|a|a.py", "cy|and-array|", "di|a|", "di|and-array|"),
    ]


@pytest.mark.parametrize("name", ["main.py", "star.py"])
def test_each_student_as_a_path(inbox, name):
    folders = [inbox.put([name], author) for author in ("ann", "bob")]
    expected = [f"ann|deathstar|{name}", f"bob|deathstar|{name}"]
    assert inbox.summary(*(folder / name for folder in folders)) == expected
    assert inbox.summary(*folders, inbox.write("cy/", "")) == [*expected, "cy|deathstar|"]


def test_moodle_downloads_are_joined_by_name_unless_it_is_ambiguous(inbox):
    first = inbox.put([f"{who}{MOODLE}/x.py" for who in ("Ann_1", "Bo_2", "Bo_3")], "a.zip")
    second = inbox.put([f"{who}{MOODLE}/x.py" for who in ("Ann_4", "Bo_5")], "sums.zip")
    names = [row.author.name for row in inbox.collect(first, second, problems=TWO)]
    assert names == ["Ann", "Ann", "Bo (2)", "Bo (3)", "Bo (5)"]
    assert "several students are called Bo" in inbox.warnings[0]


def test_lateness_origin_and_ignored_paths(inbox):
    path = inbox.put(["leeann_LATE_12_345_a.py", "marks.db"])
    (row,) = inbox.collect(path, ignore=[str(path / "marks.db")])
    assert (row.late, row.author.id, row.origin) == (True, "12", str(path))


def test_any_text_file_is_source_when_the_language_is_given(inbox):
    path = inbox.put({"ann/a.txt": "x", "ann/README": "x", "bob/a.bin": b"\0", "cy/a.py": "", "cy/b.txt": ""})
    assert inbox.summary(path, any_extension=True) == [
        "ann|deathstar|a.txt",
        "bob|deathstar|",
        "cy|deathstar|a.py b.txt",
    ]


@pytest.mark.parametrize("pattern", ["{author}/hw/{problem}.*", r"(?P<author>[^/]+)/hw/(?P<problem>\w+)\.py"])
def test_pattern(inbox, pattern):
    path = inbox.put(["ann/hw/a.py", "ann/old/a.py", ("bob.zip", inbox.zipped(["hw/sums.py"])), "cy/a.py"])
    assert inbox.summary(path, problems=TWO, pattern=pattern) == [
        "ann|a|a.py",
        "ann|None|",
        "bob|and-array|sums.py",
        "cy|None|",
    ]


def test_pattern_with_an_id(inbox):
    (row,) = inbox.collect(inbox.put(["x/y/007-ann.lee.py"]), pattern="**/{id}-{author}.*")
    assert (row.author.name, row.author.id) == ("ann.lee", "007")


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("{author}_*", "ann_%s"),
        ("hw-{author}-*.*", "hw-ann-%s"),
        ("{id}_{author}_*_*", "7_ann_monday_%s"),
        ("{author} sent {file}", "ann sent %s"),
        (r"(?P<author>\w+)-day\d-.*", "ann-day1-%s"),
        (r"(?P<author>[a-z]+)_.+\.\w+", "ann_%s"),
        ("{author}_{id}_*_*", "ann_11_501_%s"),
    ],
)
def test_a_pattern_leaves_no_prefix_on_a_helper_or_on_data(inbox, pattern, name):
    files = {"main.py": "import my_util; open('words.txt')", "my_util.py": "", "words.txt": ""}
    path = inbox.put({name % own: content for own, content in files.items()})
    assert inbox.summary(path, pattern=pattern) == ["ann|deathstar|main.py my_util.py words.txt"]


def test_a_pattern_leaves_no_suffix_but_keeps_a_name_that_the_code_uses(inbox):
    files = {"main-ann.py": "import util", "util-ann.py": ""}
    assert inbox.summary(inbox.put(files), pattern="*-{author}.*") == ["ann|deathstar|main.py util.py"]
    files = {"bob_main.py": "import bob_util", "bob_util.py": ""}
    assert inbox.summary(inbox.put(files, "b"), pattern="{author}_*") == ["bob|deathstar|bob_util.py main.py"]


@pytest.mark.parametrize("pattern", ["", "{autor}/*", "{author", "*.py", "(?P<author>", "(?P<who>.*)"])
def test_bad_pattern(inbox, pattern):
    with pytest.raises(UsageError, match="--pattern"):
        inbox.collect(inbox.put(["ann.py"]), pattern=pattern)


@pytest.mark.parametrize("seed", range(30))
def test_no_author_is_lost(inbox, seed):
    rng = random.Random(seed)
    authors = rng.sample(
        ["ann", "Bo Wu", "Иван", "李明", "o'neil", "s123", "42", "student-a", "Zoë"], rng.randint(2, 8)
    )
    names = ["main.py", "a.py", "a (1).py", "sums.cpp", "x.pdf", "src/u.h", "y.rar", "z.zip", "notes.txt", "old/"]
    files = []
    for number, author in enumerate(authors):
        top, own = f"{author}_{number}{MOODLE}" if seed % 2 else author, rng.sample(names, rng.randint(0, 4))
        if seed % 2 == 0 and rng.random() < 0.3:
            files.append((f"{top}.zip", inbox.zipped(own)))
        else:
            files += [f"{top}/{name}" for name in ("", *own)]
    path = inbox.put(files, rng.choice(["handed", "handed.zip"]))
    rows = inbox.collect(path, problems=rng.choice([TWO, ["deathstar"]]))
    assert {row.author.name for row in rows} == set(authors)


def test_the_example_class(inbox):
    examples = Path(__file__).parents[2] / "examples"
    rows = inbox.collect(examples / "class", roster=examples / "roster.csv")
    assert [bool(row.files) for row in rows] == [True] * 4 + [False] * 2
    assert not inbox.warnings


def test_a_folder_that_holds_only_a_classmates_file_is_pointed_out(inbox):
    download, email = inbox.put(["ann.py", "bob.py"]), inbox.put(["bob.py"], "email")
    assert inbox.summary(download, email)[-1] == "email|deathstar|bob.py"
    assert inbox.warnings == ["email/bob.py: taken as the work of email; if it is bob's, name the file itself"]
    assert inbox.summary(download, email / "bob.py")[1:] == ["bob|deathstar|bob.py"] * 2
