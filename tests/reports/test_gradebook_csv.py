import csv
import io
from fractions import Fraction

import pytest
from graded import hostile_row, report, row

from judge.reports.gradebook import gradebook_csv


def sheet(*rows, delimiter=","):
    data = "".join(gradebook_csv(report(*rows))).encode()
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def test_each_student_has_a_row_in_name_order():
    assert sheet(
        row("Zoe", author_id="2", late=True),
        row("Zoe", "WA", Fraction(100, 3), author_id="2", problem="max"),
        row("Zoe", "CE", 0, author_id="1", message="line 1:\nno such name"),
        row("Émile", "UNJUDGED", None, message="only a PDF"),
        row("Émile", "UNJUDGED", None, problem=None, submission="x.py", message="matches no problem"),
    ) == [
        ["author", "id", "total", "max score", "max verdict", "sum score", "sum verdict", "notes"],
        ["Émile", "", "", "", "", "", "UNJUDGED", "sum: only a PDF | x.py: matches no problem"],
        ["Zoe", "1", "0", "", "", "0", "CE", "sum: line 1: no such name"],
        ["Zoe", "2", "133.333333", "33.333333", "WA", "100", "AC", "sum: late"],
    ]


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", " =1", "\r=1", "a\n=1", "a;=1", 'a;"=1'])
def test_no_cell_is_a_formula(text, delimiter):
    lines = sheet(row(text, "JE", None, author_id=text, problem=text, message=text), delimiter=delimiter)
    assert not [cell for line in lines for cell in line if cell.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize("author_id", ["007", "12E3", "3-4", "1234567890123456"])
def test_an_id_that_a_spreadsheet_would_change_is_marked_as_text(author_id):
    assert sheet(row("Ann", author_id=author_id))[1][1] == f"'{author_id}"


@pytest.mark.parametrize("text", ["1234567", "s007", "山田\u3000太郎", "می\u200cروم", 'O\'Neil, "Jo"'])
def test_other_names_and_ids_are_untouched(text):
    assert sheet(row(text, author_id=text))[1][:2] == [text, text]


def test_hostile_text_stays_in_its_cell():
    header, line = sheet(hostile_row())
    assert len(line) == len(header)
    assert all(cell.isprintable() for cell in header + line)
