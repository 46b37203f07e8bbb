import contextlib
import re
import sqlite3
from datetime import UTC, datetime, timedelta

import pytest

from support import SUM_PY

MONDAY = "print(0)  # monday"


@pytest.fixture
def course(w):
    w.problem(), w.write("roster.csv", "name,id,username\nZoë Lee,7,zlee\nBob Ray,8,bray\nCy Orr,9,corr\n")
    w.tree("class", {"bray/main.py": "import lib.util\n" + SUM_PY, "bray/lib/util.py": ""})
    for source in (MONDAY, SUM_PY, SUM_PY):
        w.write("class/zlee/a.py", source)
        w.json("grade", "sum", "class", "--roster", "roster.csv")
    return w


def test_it_lists_each_attempt_once_and_says_why_it_failed(course):
    w = course
    listed = w.json("history", status=0)["submissions"]
    assert [(each["author"], each["verdict"], each["counts"]) for each in listed] == [
        ("Bob Ray", "AC", True),
        ("Zoë Lee", "WA", False),
        ("Zoë Lee", "AC", True),
    ]
    assert datetime.now(UTC) - datetime.fromisoformat(listed[0]["received_at"]) < timedelta(minutes=10)
    assert [each["submission_id"] for each in w.json("report")["results"]] == [listed[0]["id"], None, listed[2]["id"]]
    for name in ("zoë lee", "7", "zlee"):
        assert w.json("history", "--author", name, "--problem", "sum")["submissions"] == listed[1:]
    table, details = w.judge("history").stdout, w.judge("history", "--author", "zlee").stdout
    assert "expected 3, got 0" in details
    assert max(map(len, (table + details).splitlines())) <= 80


def test_it_exports_the_sources(course):
    w = course
    w.json("history", "--export", "out", status=0)
    files = {str(path.relative_to(w.root / "out")): path.read_text() for path in (w.root / "out").rglob("*.py")}
    assert sorted(files) == [
        "sum/Bob_Ray-1/lib/util.py",
        "sum/Bob_Ray-1/main.py",
        "sum/Zoë_Lee-2/a.py",
        "sum/Zoë_Lee-3/a.py",
    ]
    assert files["sum/Zoë_Lee-2/a.py"] == MONDAY
    assert "not an empty folder" in w.refused("history", "--export", "out")
    assert w.json("history", "--author", "corr", "--export", "none", status=0)["submissions"] == []


def test_no_name_leads_out_of_the_export_or_acts_on_the_terminal(w):
    w.problem(), w.write("roster.csv", "name,username\n../../\x1b[2Jevil,ann\n")
    w.json("grade", "sum", w.write("ann.py", "print('\\x1b[2J')"), "--roster", "roster.csv")
    with contextlib.closing(sqlite3.connect(w.root / "results.db")) as db, db:
        db.execute("UPDATE sources SET files = ?", (b"\x91\x92\xad../../../a.py\xc4\x00",))
    assert (
        "\x1b" not in w.judge("history", "--export", "deep/out").stdout + w.judge("history", "--author", "ann").stdout
    )
    assert [path.parts[-5:-2] for path in w.root.rglob("a.py")] == [("deep", "out", "sum")]


def test_mistakes_name_the_remedy(course):
    assert "did you mean 'Bob Ray'" in course.refused("history", "--author", "Bob Rey")
    assert "did you mean 'sum'" in course.refused("history", "--problem", "sums")
    assert "no such database" in course.refused("history", "--db", "other.db")


def test_long_names_do_not_cut_the_time_and_ids_are_shown(w):
    name = "Maria de los Angeles Fernandez"
    w.write("roster.csv", f"name,id\n{name},1001\n")
    w.json("grade", w.problem(name="binary-search-trees"), w.write("1001.py", SUM_PY), "--roster", "roster.csv")
    assert re.search(r"\d\d:\d\d  Maria", w.judge("history").stdout)
    assert f"{name} (1001)" in w.judge("history", "--author", name).stdout
