import csv

import pytest

from judge.record.same_source import code_digest
from support import SUM_PY


@pytest.mark.parametrize(
    ("suffix", "first", "second", "same"),
    [
        ("py", "a = 1\nprint(a)\n", '\ufeff"""By Bob.\n"""\r\na=1  # it\'s mine\r\n\r\nprint( a )', True),
        ("py", "print('a # b')", "print('a # c')", False),
        ("py", "print('a b')", "print('a  b')", False),
        ("py", "print(7 // 2)", "print(7 // 3)", False),
        ("py", 'a = """x"""', 'a = """y"""', False),
        ("c", "int a; /* x\n */ char b = '\"'; // y", "int\ta;char b='\"';", True),
        ("c", "int a;", "inta;", False),
        ("c", "#define N 1", "#define N 2", False),
        ("js", "f(`http://a`)", "f(`http://b`)", False),
        ("rs", "fn f<'a>() {} // x", "fn f<'a>(){}", True),
    ],
)
def test_comments_and_spacing_do_not_count(suffix, first, second, same):
    assert (code_digest(((f"a.{suffix}", first.encode()),)) == code_digest(((f"b.{suffix}", second.encode()),))) == same


def test_a_source_with_no_code_is_like_no_other():
    assert code_digest((("a.py", b"# to do\n"), ("b.c", b"/* " * 50_000))) is None


def test_copies_are_pointed_out_to_the_teacher_and_exported_for_other_tools(w):
    w.problem(), w.tree("class", {"ann/a.py": SUM_PY, "bob/old.py": "print(0)", "cy/a.py": "print(3)"})
    assert w.json("grade", "sum", "class")["same_sources"] == []
    done = w.judge("grade", "sum", w.write("bob.py", f"# mine\n{SUM_PY}"), "--feedback", "letters")
    assert "sum: ann, bob\n" in done.stdout and "ann" not in (w.root / "letters/bob.txt").read_text()
    (group,) = w.json("report")["same_sources"]
    assert [each["author"] for each in group["authors"]] == ["ann", "bob"]
    w.json("history", "--final", "--export", "out", status=0)
    assert sorted(path.name for path in (w.root / "out/sum").iterdir()) == ["ann-1", "bob-4", "cy-3", "info.csv"]
    rows = list(csv.DictReader((w.root / "out/sum/info.csv").read_text().splitlines()))
    assert [row["full_name"] for row in rows if (w.root / "out/sum" / row["filename"]).is_file()] == [
        "ann",
        "cy",
        "bob",
    ]
