"""`judge statement` and `judge show`, on each format."""

import importlib.util
import io
import re
import string

import pypdfium2
import pytest
from PIL import Image

from judge.session.options import load_problem
from judge.statements.reading.files import own_pdf

SUBTASKS = """\
name: Sum <b>
limits: {time_limit: 1.5}
groups:
  - {name: small, points: 30}
  - {name: large, points: 70, scoring: sum, requires: [small]}
"""
TESTS = {"sample/1": ("1234 2\n", "1236\n"), "small/1": ("31337 0\n", "31337\n"), "large/1": ("31337 1\n", "31338\n")}
STATEMENT = """\
Print $a \\mathbin{\\&} b \\le 10^9$, not \x1b[2J.

| Group | Bound |
|---|---|
| first | $n \\le 5$ |

## Notes

The last words.
"""
POLYGON = """\
<problem short-name="ask"><names><name language="english" value="Ask"/></names>
<statements><statement language="english" path="statements/english/problem.tex" type="application/x-tex"/>
<statement language="english" path="statements/.pdf/english/problem.pdf" type="application/pdf"/></statements>
<judging input-file="ask.in"><testset name="tests"><time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><tests><test sample="true"/></tests></testset></judging></problem>
"""


def pdf_of(colour):
    data = io.BytesIO()
    Image.new("RGB", (60, 30), colour).save(data, "PDF")
    return data.getvalue()


def words(path):
    page = path.read_text().partition("<body>")[2]
    return " ".join(re.sub("<[^>]*>", " ", page).split())


def kattis(w, name, files):
    tests = {f"data/{test}.{suffix}": "hidden\n" for test in ("sample/1", "secret/1") for suffix in ("in", "ans")}
    return w.tree(name, {"problem.yaml": "name: Guess\nlimits: {time_limit: 1}", **tests, **files})


def test_a_page_has_the_limits_subtasks_and_samples_but_no_secret(w):
    problem = w.problem(TESTS, SUBTASKS, {"statement.md": STATEMENT})
    done = w.judge("statement", problem, "-o", "out/sum.html", "--memory-limit", 64)
    assert (done.stdout, done.stderr) == ("wrote 1 problem to out/sum.html\n", "")
    assert words(w.root / "out/sum.html") == (
        "Sum &lt;b&gt; Time limit: 1.5 s Memory limit: 64 MiB Print a &amp; b ≤ 10 9 , not \\x1b[2J. "
        "Group Bound first n ≤ 5 "
        "Subtasks Subtask Points Scoring Requires "
        "small 30 the lowest score of its tests large 70 points for each test small "
        "Sample input 1 1234 2 Sample output 1 1236 Notes The last words."
    )


def test_show_makes_mathematics_readable_and_lists_the_subtasks(w):
    shown = w.judge("show", w.problem(TESTS, SUBTASKS, {"statement.md": STATEMENT})).stdout
    lines = [" ".join(line.split()) for line in shown.splitlines()]
    assert "Print a & b ≤ 10⁹, not \\x1b[2J." in lines
    assert {"first n ≤ 5", "small 30 the lowest score of its tests", "large 70 points for each test small"} <= set(
        lines
    )
    assert w.json("show", "sum")["subtasks"] == [{"name": "small", "max_score": 30}, {"name": "large", "max_score": 70}]


def test_a_booklet_has_the_contests_name_order_and_labels(w):
    files = {
        "statement/problem.en.tex": "Ask.\\nextsample Then \\includegraphics{tree}.",
        "statement/tree.pdf": pdf_of("red"),
        "data/sample/1.interaction": ">1\n>2\n<no\n",
        "data/sample/2.in.statement": "given\n",
    }
    kattis(w, "club/guess", files)
    sections = {"legend.tex": "Find $x$.", "notes.tex": "Easy.", "example.01": "shown\n", "example.01.a": "too\n"}
    files = {f"statement-sections/english/{name}": text for name, text in sections.items()}
    files |= {"problem.xml": POLYGON, "tests/01": "hidden\n", "tests/01.a": "hidden\n"}
    polygon = w.tree("club/ask", files | {"statements/.pdf/english/problem.pdf": pdf_of("blue")})
    w.write("club/contest.yaml", "name: Club night\nproblems: [{id: guess, label: X}, {id: ask, name: Renamed}]")
    listed = w.json("statement", "club", "-o", "club.html", status=0)["problems"]
    assert [(each["label"], each["name"]) for each in listed] == [("X", "guess"), ("A", "ask")]
    assert words(w.root / "club.html") == (
        "Club night X Guess A Renamed X. Guess Time limit: 1 s Memory limit: 2 GiB "
        "Ask. Read Sample interaction 1 Write 1 2 no Then . Sample input 2 given "
        "A. Renamed Time limit: 2 s Memory limit: 256 MiB Input file: ask.in "
        "Find x . Sample input 1 shown Sample output 1 too Notes Easy."
    )
    assert '<img src="data:image/png;base64,' in (w.root / "club.html").read_text()
    assert own_pdf(load_problem(polygon)) == (polygon / "statements/.pdf/english/problem.pdf").read_bytes()


def test_a_derived_time_limit_is_printed_as_a_number(w):
    files = {"problem.yaml": "limits: {time_resolution: 20}", "submissions/accepted/a.py": "print(input())"}
    assert w.judge("statement", kattis(w, "echo", files), "-o", "echo.html").returncode == 0
    assert "Time limit: 20 s" in words(w.root / "echo.html")


def test_mistakes_are_refused(w, monkeypatch):
    problem = w.problem(files={"statement.md": "Add."})
    assert "must end in .html or .pdf" in w.refused("statement", problem, "-o", "sum.docx")
    assert "name another place" in w.refused("statement", problem, "-o", "sum/problem.yaml/a.html")
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert "pip install '.[pdf]'" in w.refused("statement", problem, "-o", "sum.pdf")


@pytest.mark.skipif(not importlib.util.find_spec("typst"), reason="the extra `pdf` is not installed")
def test_a_pdf_prints_every_character_and_runs_none(w):
    code = '#read("../../../sum/problem.yaml") -- a-?b ... ' + string.punctuation
    escaped = "".join(f"&#{ord(each)};" for each in code)
    statement = (
        f'{STATEMENT}\n{escaped}\n\n$x \\cap y \\texttt{{"+panic()+"}} \\# z$\n\n![](a.svg)\n\n'
        "$$\\begin{cases} \\frac{p}{q} & \\binom{n}{k} \\\\ \\sqrt{r} & \\overline{s} \\end{cases}$$"
    )
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20"><text y="15">drawn</text></svg>'
    tests = TESTS | {"sample/2": ("```\n#panic()\n", "")}
    w.problem(tests, SUBTASKS, {"statement.md": statement, "a.svg": svg}, "club/add")
    kattis(w, "club/printed", {"statement/problem.en.pdf": pdf_of("red")})
    done = w.judge("statement", "club", "-o", "club.pdf")
    assert (done.returncode, done.stderr) == (0, "")
    cover, first, second = pypdfium2.PdfDocument(w.root / "club.pdf")
    assert cover.get_textpage().get_text_range().split() == ["club", "A", "Sum", "<b>", "2", "B", "Guess", "3"]
    text = "".join(first.get_textpage().get_text_range().split())
    formulas = ["\U0001d44e&\U0001d44f≤109", "\U0001d465∩\U0001d466"]
    for expected in (*formulas, code, "first", "large 70", "1236", "``` #panic()", "drawn"):
        assert expected.replace(" ", "") in text
    assert "31337" not in text
    red, green, _ = second.render(scale=0.1).to_pil().getpixel((30, 42))
    assert red > 200 > green
    assert not list(w.temporary.iterdir())
