"""Which statement is shown, and that nothing in it is lost."""

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.session.options import load_problem
from judge.statements.reading.files import StatementFiles
from judge.statements.reading.latex import latex_to_html
from judge.statements.reading.markdown import markdown_to_html
from judge.statements.reading.safe_html import plain_text, safe_tree

KATTIS = {
    "problem.yaml": "limits: {time_limit: 1}",
    "data/secret/1.in": "",
    "data/secret/1.ans": "",
    "statement/problem.en.md": "A copy",
    "statement/problem.en.tex": "\\problemname{Apples}In English",
    "statement/problem.sv.tex": "\\problemname{Äpplen}På svenska",
}


@pytest.fixture(scope="module")
def package():
    return load_problem("deathstar")


def read(package, source, convert=markdown_to_html):
    warnings = []
    files = StatementFiles(package, warnings.append)
    return safe_tree(convert(source, files), files.fail), warnings


def page(w, *args):
    done = w.judge("statement", *args, "-o", "a.html")
    assert done.returncode == 0, done.stderr
    return html.unescape((w.root / "a.html").read_text()), done.stderr


@pytest.mark.parametrize(
    ("source", "formulas"),
    [
        (r"Given \(a*b*c\) and \[ x*y*z \].", ["a*b*c", "x*y*z"]),
        ("Print\n\\[\na*b\n- c*d\n\\]\nnow", ["a*b-c*d"]),
        (r"a\[i\] in \[1, N\], `\(x\)`", []),
    ],
)
def test_formulas_between_backslashes(package, source, formulas):
    tree, warnings = read(package, source)
    shown = [plain_text(each).replace("\u2212", "-").replace("\u2217", "*") for each in tree.iter("math")]
    assert (shown, warnings) == (formulas, [])


@pytest.mark.parametrize("source", ["a<b and x > y", "if a<b>c then", "i<p and q=1 > r", "x <? y ?> z", "<!A b> c"])
def test_comparisons_are_not_tags(package, source):
    assert plain_text(read(package, source)[0]).strip() == source


PIECES = [
    "<",
    ">",
    "<b",
    "<i ",
    "<a ",
    "[",
    "]",
    "]: ",
    "[^",
    "(",
    ")",
    "\n",
    "\n\n",
    " ",
    "*",
    "<?",
    "?>",
    "<!",
    "<div ",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.booleans()), max_size=8))
def test_no_word_vanishes_without_a_warning(package, pieces):
    source = "".join(piece + (f"w{n}" if has_word else "") for n, (piece, has_word) in enumerate(pieces))
    tree, warnings = read(package, source)
    assert warnings or re.findall(r"w\d", plain_text(tree)) == re.findall(r"w\d", source)


def test_latex_loses_no_text_and_shows_no_layout(package):
    tree, warnings = read(package, r"{\raggedleft a}\begin{itemize}b\item c\end{itemize}", latex_to_html)
    assert (plain_text(tree), warnings) == ("abc", [])


def test_the_language_is_chosen_by_flag_or_contest(w):
    w.tree("c/apples", KATTIS)
    shown, warnings = page(w, "c/apples")
    assert ("In English" in shown, "problem.en.md is not shown" in warnings) == (True, True)
    shown, _ = page(w, "c/apples", "--statement-language", "SV")
    assert ("<h1>Äpplen" in shown, "På svenska" in shown) == (True, True)
    assert "no statement in 'de'" in page(w, "c/apples", "--statement-language", "de")[1]
    w.write("c/contest.yaml", "statement_language: sv")
    assert "<h1>A. Äpplen" in page(w, "c")[0]
    assert "In English" in page(w, "c", "--statement-language", "en")[0]
    assert "as in en, sv" in w.refused("show", "c/apples", "--statement-language", "Swedish")


def test_several_problems_in_their_own_languages(w):
    w.problem(files={"statement.md": "Add", "statement.sv.md": "Addera"})
    shown, _ = page(w, "sum", w.tree("apples", KATTIS), "--statement-language", "sv")
    assert re.findall(r"<h1>([AB]\..*?)<|(Addera)", shown) == [("A. Sum", ""), ("", "Addera"), ("B. Äpplen", "")]


@pytest.mark.parametrize(("own", "is_added"), [("- 30: liten\n- 70: stor", False), ("- 30 och 70", True)])
def test_subtasks_are_listed_once(w, own, is_added):
    groups = "groups: [{name: a, points: 30, tests: [1]}, {name: b, points: 70, tests: [2]}]"
    assert ("<h2>Subtasks" in page(w, w.problem(settings=groups, files={"statement.md": own}))[0]) == is_added
