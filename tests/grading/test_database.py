import contextlib
import resource
import signal
import sqlite3
from pathlib import Path

import pytest

from support import SETTINGS, SUM_PY, numbered_tests, wait_until

STUDENTS = 8


@pytest.fixture
def course(w):
    w.problem(numbered_tests(4), SETTINGS + "scoring: per-test\n")
    w.tree("class", {f"s{n}.py": f"print(min(int(input().split()[0]), {n}))" for n in range(STUDENTS)})
    return w


def essentials(report):
    return [
        (
            result["author"],
            result["verdict"],
            result["score"],
            result["message"],
            [t["verdict"] for t in result["tests"]],
        )
        for result in report["results"]
    ]


def stored_runs(path):
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect(f"file:{path}?mode=rw", uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM runs").fetchone()[0]
    return -1


def test_a_run_killed_at_any_moment_ends_as_an_unbroken_one(course):
    w = course
    hold, last = w.root / "hold", w.root / f"class/s{STUDENTS - 1}.py"
    last.write_text(f"import os, time\nwhile os.path.exists({str(hold)!r}): time.sleep(0.05)\n{last.read_text()}")
    unbroken = essentials(w.json("grade", "sum", "class", "--db", "unbroken.db"))
    hold.touch()  # so that no run can finish before its signal comes
    for reached, ending in ((0, signal.SIGKILL), (3, signal.SIGINT), (9, signal.SIGKILL), (15, signal.SIGTERM)):
        with w.start("grade", "sum", "class", "-j", 1) as process:
            wait_until(lambda reached=reached: stored_runs(w.root / "results.db") >= reached)
            process.send_signal(ending)
            assert "Traceback" not in process.communicate()[1]
    hold.unlink()
    kept = stored_runs(w.root / "results.db")
    partial = w.judge("report")
    assert f"{STUDENTS} authors" in partial.stdout
    assert "has not finished" in partial.stderr
    resumed = w.json("grade", "sum", "class", status=0)
    assert essentials(resumed) == unbroken
    assert resumed["runs"] == {"executed": 4 * STUDENTS - kept, "reused": kept}


def test_it_carries_on_after_the_disk_was_full(course):
    w = course

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, resource.RLIM_INFINITY))  # soft, so for the judge alone

    with w.start("grade", "sum", "class", preexec_fn=little_room) as process:
        assert "the same command to carry on" in process.communicate()[1]
    assert process.returncode == 3
    resumed = w.json("grade", "sum", "class", status=0)
    assert resumed["runs"]["reused"] > 0
    assert [result["score"] for result in resumed["results"]] == [0, 25, 50, 75, 100, 100, 100, 100]


def test_two_commands_share_one_database(course):
    w = course
    w.write("other/ann.py", SUM_PY)
    processes = [w.start("grade", "sum", folder) for folder in ("class", "other", "class")]
    assert [(process.communicate()[1].count("judge:"), process.returncode) for process in processes] == [(0, 0)] * 3
    assert len(w.json("report")["results"]) == STUDENTS + 1
    with contextlib.closing(sqlite3.connect(w.root / "results.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_any_other_file_is_refused_untouched(w):
    w.problem(), w.write("ann.py", SUM_PY), w.write("notes.db", "my notes"), w.write("byte.db", "x")
    w.json("grade", "sum", "ann.py", "--db", "newer.db")
    for name, statement in (("newer.db", "PRAGMA user_version = 99"), ("other.db", "CREATE TABLE t (x)")):
        with contextlib.closing(sqlite3.connect(w.root / name)) as db:
            db.execute(statement)
    before = {path: path.read_bytes() for path in w.root.glob("*.db*")}
    for path in before:
        said = "newer judge" if path.name == "newer.db" else "not a judge database"
        assert said in w.refused("grade", "sum", "ann.py", "--db", path.name)
        assert said in w.refused("report", "--db", path.name)
    assert "no such database" in w.refused("report")
    assert {path: path.read_bytes() for path in w.root.glob("*.db*")} == before


def test_a_database_of_the_first_format_opens_whole(w):
    with contextlib.closing(sqlite3.connect(w.root / "results.db")) as db:
        db.executescript(Path(__file__).with_name("format-1.sql").read_text())
    ann, bob, cy = w.json("report", "--html", "page.html")["results"]
    assert (ann["author"], ann["verdict"], ann["score"], len(ann["tests"])) == ("ann", "AC", 100, 2)
    assert (bob["score"], bob["tests"][1]["output"]) == (50, "3")
    assert (cy["verdict"], cy["score"]) == ("UNJUDGED", None)
    assert "print(3)" in (w.root / "page.html").read_text()


def test_the_first_format_is_migrated_only_by_a_command_that_writes(w):
    script = Path(__file__).with_name("format-1.sql").read_text().replace("/course/class", str(w.root / "class"))
    with contextlib.closing(sqlite3.connect(w.root / "results.db")) as db:
        db.executescript(script)
    untouched, before = (w.root / "results.db").read_bytes(), w.json("report")["results"]
    assert [each["counts"] for each in w.json("history")["submissions"]] == [True, True, False]
    assert (w.root / "results.db").read_bytes() == untouched

    w.problem(name="elsewhere/sum")
    w.json("grade", "elsewhere/sum", w.write("fix/bob.py", SUM_PY))
    ann, bob, cy = w.json("report")["results"]
    assert (ann, bob["score"], cy) == (before[0], 100, before[2])
    w.tree("class", {"ann.py": SUM_PY, "bob.py": "print(3)\n"}), (w.root / "class/cy").mkdir()
    assert [result["score"] for result in w.json("grade", "elsewhere/sum", "class")["results"]] == [100, 100, None]
    assert len(w.json("history")["submissions"]) == 4


@pytest.mark.parametrize("subject", ["sum", "hw.yaml"])
def test_a_correction_made_under_the_first_format_is_not_undone(w, subject):
    script = Path(__file__).with_name("format-1.sql").read_text().replace("/course/class", str(w.root / "class"))
    with contextlib.closing(sqlite3.connect(w.root / "results.db")) as db, db:
        db.executescript(script)
        db.execute("UPDATE results SET origin = ? WHERE author = 'ann'", (str(w.root / "ann.py"),))
    w.problem(), w.write("hw.yaml", "problems: [sum]\nrules: last\n")
    w.tree("class", {"ann.py": "print(0)", "bob.py": "print(3)\n"})
    for _ in range(2):
        assert w.json("grade", subject, "class")["results"][0]["score"] == 100
    w.write("class/ann.py", "print(1)")
    assert w.json("grade", subject, "class")["results"][0]["score"] == 0


def test_a_migration_that_fails_leaves_the_first_format_whole(w):
    with contextlib.closing(sqlite3.connect(w.root / "results.db")) as db:
        db.executescript(Path(__file__).with_name("format-1.sql").read_text())
    before, size = w.json("report"), (w.root / "results.db").stat().st_size
    w.problem(), w.write("ann.py", SUM_PY)
    with w.start(
        "grade", "sum", "ann.py", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    ) as process:
        assert "free some disk space" in process.communicate()[1]
    assert w.json("report") == before


@pytest.mark.parametrize(
    ("earlier", "files", "roster"),
    [
        (("ann (section1)", ""), ["section1/ann.py", "section1/di.py", "section2/ann.py", "section2/ed.py"], None),
        (("Ann Lee", "ann"), ["leeann_77_500_a.py"], "name,id,username\nAnn Lee,1001,ann\n"),
        (("Ann Lee", "alee"), ["leeann_77_500_a.py"], "name,id,username\nAnn Lee,1001,alee\n"),
    ],
)
def test_a_student_of_the_first_format_stays_one_person(w, earlier, files, roster):
    with contextlib.closing(sqlite3.connect(w.root / "results.db")) as db, db:
        db.executescript(Path(__file__).with_name("format-1.sql").read_text())
        db.execute("UPDATE results SET author = ?, author_id = ? WHERE author = 'ann'", earlier)
    flags = ["--roster", w.write("roster.csv", roster)] if roster else []
    w.json("grade", w.problem(name="more"), w.tree("class", dict.fromkeys(files, SUM_PY)), *flags)
    own = [each for each in w.json("report")["results"] if each["author"] == earlier[0]]
    assert [(each["problem"], each["author_id"]) for each in own] == [
        (problem, "1001" if roster else None) for problem in ("more", "sum")
    ]


def test_a_test_whose_name_is_not_unicode(w):
    w.problem({"caf\udce9": ("1 2\n", "3\n")}), w.write("ann.py", SUM_PY)
    for reused in (0, 1):
        assert w.json("grade", "sum", "ann.py", status=0)["runs"]["reused"] == reused
    assert w.json("report", status=0)["results"][0]["tests"][0]["name"] == "caf\\udce9"
