"""What Markdown and LaTeX become, without running a command."""

import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image
from rich.console import Console

from judge.authoring.export.latex import to_latex
from judge.errors import UsageError
from judge.reports.terminal.formulas import formula_text
from judge.reports.terminal.statement import show_statement
from judge.session.options import load_problem
from judge.statements.fragment import problem_html
from judge.statements.reading.files import StatementFiles
from judge.statements.reading.latex import latex_to_html
from judge.statements.reading.read import read_statement
from judge.statements.reading.safe_html import parse_html

SECRET = "nobody-may-read-this"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """A Kattis package, beside a file that is not its own."""
    top = tmp_path_factory.mktemp("statements")
    picture = io.BytesIO()
    Image.new("RGB", (40, 20)).save(picture, "PNG")
    files = {
        "outside.tex": SECRET.encode(),
        "outside.png": picture.getvalue(),
        "sum/problem.yaml": b"name: Sum\nconstants: {top: 1000}\nlimits: {time_limit: 3}",
        "sum/data/secret/1.in": b"1 2\n",
        "sum/data/secret/1.ans": b"3\n",
        "sum/statement/part.tex": b"a part",
        "sum/statement/loop.tex": b"\\input{loop}" + b" x" * 20_000,
        "sum/statement/a b.png": picture.getvalue(),
        "sum/statement/text.png": b"no picture",
    }
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content)
    (top / "sum/statement/link.tex").symlink_to(top / "outside.tex")
    (top / "sum/statement/link.png").symlink_to(top / "outside.png")
    return load_problem(top / "sum")


def shown(package, text, suffix="tex"):
    """The statement's part of the page, and the warnings."""
    path = StatementFiles(package, print).folder.path / f"statement/problem.en.{suffix}"
    path.write_text(text)
    warnings = []
    try:
        html = problem_html(replace(package, statement=text), [], warn=warnings.append)
    finally:
        path.unlink()
    return str(html).split("</div>\n</div>\n", 1)[1].removesuffix("</article>").strip(), warnings


def brief(html):
    """With each formula as text, and no picture's data."""
    html = re.sub('<span class="formula">(.*?)</span>', r"\1", html, flags=re.DOTALL)
    html = re.sub("<math.*?</math>", lambda found: f"${formula_text(parse_html(found[0])[0])}$", html, flags=re.DOTALL)
    return re.sub(r'src="data:image/(\w+)[^"]*"', r"\1", html)


@pytest.mark.parametrize(
    ("latex", "html"),
    [
        ("\\problemname{X}\na% no\n  b\n% no\n\nc 5\\%", "<p>ab</p><p>c 5%</p>"),
        ("``a''~--- \\\"o\\c{c}\\ldots <<b>> \\t{--x 'y'}", "<p>“a”\u00a0— öç…«b» <code>--x 'y'</code></p>"),
        ("{\\bf a} b \\bf{c} d \\emph{e}", "<p><strong>a</strong> b <strong>c</strong> d <em>e</em></p>"),
        ("\\begin{Input}a\\end{Input}\\OutputFile b", "<h2>Input</h2><p>a</p><h2>Output</h2><p>b</p>"),
        ("\\newcommand{\\m}[2][1]{#1^{#2}}\\def\\n{9}$\\m{\\n} \\le \\m[10]{k}$", "<p>$1⁹ ≤ 10^k$</p>"),
        ("$n \\le \\constant{top}$, \\timelimit{} s, \\input{part}", "<p>$n ≤ 1000$, 3 s, a part</p>"),
        ("$a$$b$ \\(c\\) $$$d$$$", "<p>$a$$b$ $c$ $d$</p>"),
        ("\\verb|\\b{%$|\\iffalse no\\fi", "<p><code>\\b{%$</code></p>"),
        ("\\begin{verbatim}\n a %<\n\nb\n\\end{verbatim}", "<pre><code> a %&lt;\n\nb</code></pre>"),
        (
            "\\begin{enumerate}\\item a\\item b\\begin{itemize}\\item c\\end{itemize}\\end{enumerate}",
            "<ol><li>a</li><li><p>b</p><ul><li>c</li></ul></li></ol>",
        ),
        (
            "\\begin{tabular}{|l|*{2}{r}|}\\hline \\multirow{2}{*}{a} & \\multicolumn{2}{c}{b} \\\\ \\cline{2-3}\n"
            " & c\\&d & $e$ \\\\ \\hline\\end{tabular}",
            '<table><tbody><tr><td align="left" rowspan="2">a</td><td align="center" colspan="2">b</td></tr>'
            '<tr><td align="right">c&amp;d</td><td align="right">$e$</td></tr></tbody></table>',
        ),
        (
            "\\ref{f}\\begin{figure}[h]\\includegraphics[width=.5\\textwidth]{a b}\\caption{c}\\label{f}\\end{figure}",
            '<p>1</p><figure class=""><p><img png width="50%"></p><figcaption>Figure 1: c</figcaption></figure>',
        ),
        ("\\includegraphics[scale=0.5]{A B.png}", '<p><img png width="20"></p>'),
        ("a\\footnote{b}", '<p>a<sup>[1]</sup></p><ol class="footnotes"><li>b</li></ol>'),
        (
            "\\href{https://a.example/b_c%20#d}{e}",
            '<p><a href="https://a.example/b_c%20#d" rel="noopener noreferrer">e</a></p>',
        ),
    ],
)
def test_latex(package, latex, html):
    page, warnings = shown(package, latex)
    assert (brief(page), warnings) == (html, [])


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("# Title\nIt costs $5 or $6, $a % b$.", "<p>It costs $5 or $6, $a%b$.</p>"),
        ("# Story\na\n# Input", "<h2>Story</h2>\n<p>a</p>\n<h2>Input</h2>"),
        ("vector<int> <b>a</b><!-- no\n-->", "<p>vector&lt;int&gt; <b>a</b></p>"),
        ("<!-- no\n\nno -->\n\n`$a$`", "<p><code>$a$</code></p>"),
        ("<table><tr><td>$10^9$</td></tr></table>", "<table><tbody><tr><td>$10⁹$</td></tr></tbody></table>"),
        ('![b](a%20b.png) <img src="a b.png" height="10">', '<p><img png alt="b" width="40"> <img png width="20"></p>'),
    ],
)
def test_markdown(package, markdown, html):
    page, warnings = shown(package, markdown, "md")
    assert (brief(page), warnings) == (html, [])


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (r"-10^9 \le a_{i,j} - 1 < 2^{n+1}", "-10⁹ ≤ a_(i,j) - 1 < 2^(n+1)"),
        (r"a \mathbin{\&} b \oplus c \not= 10\,000", "a & b ⊕ c ≠ 10 000"),
        (r"2\frac{1}{n} + \frac{n(n-1)}{2} + \sqrt{n+1}", "2(1/n) + (n(n - 1))/2 + √(n + 1)"),
        (r"\mathcal{O}(n \log n), \max(a_1, \dots, a_n)", "O(n log n), max(a_1, …, a_n)"),
        (r"\texttt{a\_\{b\}} \text{ <i> }|s|", "a_{b} <i> |s|"),
        (r"\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}", "a  = 1; b  = 2"),
    ],
)
def test_a_formula_as_text(package, formula, text):
    page, warnings = shown(package, f"${formula}$")
    assert (brief(page).replace("\u00a0", " "), warnings) == (f"<p>${text}$</p>", [])


@pytest.mark.parametrize(
    ("latex", "kept", "warning"),
    [
        ("\\write18{touch x}", "\\write 18touch x", "\\write is not understood"),
        ("$\\nonsense x$", "\\nonsense", "\\nonsense is not understood"),
        ("$\\frac{1}$", "<code>\\frac{1}</code>", "cannot read the formula"),
        ("\\begin{tikzpicture}\\draw;\\end{tikzpicture}", "[tikzpicture]", "save it as a picture"),
        ("\\includegraphics{gone}", "[picture: gone]", "gone, which is missing"),
        ("\\includegraphics{text.png}", "[picture: text.png]", "cannot show the picture"),
        ("\\ref{gone}", "??", "refers to gone"),
    ],
)
def test_what_cannot_be_shown_is_marked_and_told(package, latex, kept, warning):
    page, (told,) = shown(package, latex)
    assert kept in page
    assert warning in told


@pytest.mark.parametrize("name", ["../../outside", "link", "TOP/outside"])
def test_no_file_outside_the_problem_is_read(package, name):
    name = name.replace("TOP", package.path.removesuffix("/sum"))
    for suffix, text in [
        ("tex", f"\\input{{{name}}} \\verbatiminput{{{name}.tex}} \\includegraphics{{{name}.png}}"),
        ("md", f"$\\input{{{name}}}$ ![]({name}.png) <img src='{name}.png'>"),
    ]:
        page, warnings = shown(package, text, suffix)
        assert SECRET not in page
        assert "<img" not in page
        assert "not a file in the problem" in warnings[0]


@pytest.mark.parametrize(
    ("text", "suffix", "limit"),
    [
        ("\\def\\a#1{\\a{#1#1}}\\a x", "tex", "500,000 tokens"),
        ("$\\def\\a#1{\\a{#1#1}}\\a x$", "md", "500,000 tokens"),
        ("\\input{loop}", "tex", "500,000 tokens"),
        ("{" * 1000, "tex", "40 levels"),
        ("<div>" * 1000, "md", "100 levels"),
        ("x" * 300_000, "md", "262,144 characters"),
    ],
    ids=range(6),
)
def test_a_statement_past_a_limit_is_refused(package, text, suffix, limit):
    with pytest.raises(UsageError, match=limit):
        shown(package, text, suffix)


PIECES = r"""
    $ $$ { } [ ] ( ) & \\ ^ _ # " ' ` | a 1 > </math> </div> <math> <mtext> <table> <td> <svg> <!-- --> <script> <style>
    <img/src=x/onerror=a> <div/class="typst"/style="a"/id="b"> <a/href="javascript:a">
    ![](//a.example/b) [a](javascript:b)
    \text{ \href{javascript:a} \url{ \style{a} \item \frac \left \begin{tabular} \end{tabular} \begin{itemize} \ref{
    \begin{cases} \includegraphics \multicolumn \verb \footnote \section \" \unicode{3c} \nextsample
"""


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n\n"]), max_size=14), st.sampled_from(["md", "tex"]))
def test_any_statement_gives_html_that_runs_and_loads_nothing(package, pieces, suffix):
    for element in parse_html(shown(package, "".join(pieces), suffix)[0]).iter():
        assert element.tag not in ("script", "style", "svg", "img")
        assert not [name for name in element.attrib if name in ("style", "id") or name.startswith("on")]
        assert element.get("href", "https://").startswith("https://")
        assert element.get("class") != "typst"


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"\frac{1}{2}(a+b)", "(1/2)(a + b)"),
        (r"2{\frac{1}{n}}", "2(1/n)"),
        (r"\dfrac{a}{b}c", "(a/b)c"),
        (r"\frac{n}{2}!", "(n/2)!"),
        (r"a \div \frac{b}{c}", "a ÷ (b/c)"),
        (r"(\frac{a}{b} + 1)", "(a/b + 1)"),
        (r"\sqrt{2}3", "√2 3"),
        (r"2^n m + a_1 2 + f_i(x)", "2^n m + a_1 2 + f_i(x)"),
        (r"a^{n \bmod m + 1}", "a^(n mod m+1)"),
    ],
)
def test_a_formula_keeps_its_meaning_as_text(package, formula, text):
    assert brief(shown(package, f"${formula}$")[0]) == f"<p>${text}$</p>"


def test_a_power_without_braces_gets_a_warning(package):
    (warning,) = shown(package, "$10^18$ $10^{18}$ $10^9 + 7$", "md")[1]
    assert warning.endswith("only the 1 is raised; write ^{18}")


def test_a_bar_that_cuts_a_formula_in_a_table_gets_a_warning(package):
    html, (warning,) = shown(package, "| a | b |\n|-|-|\n| 1 | $\\|s\\| < 9$ |\n| 2 | $|s| < 9$ |\n", "md")
    assert "$|s| < 9$" in brief(html)
    assert "line 4 of the statement has more cells" in warning


def test_long_markdown_reads_the_same_as_short(package):
    markdown = "## In\n$\\odd a<b$ & <br> ![](<a b.png>)\n\n```\n\n<x>\n```\n\n{{nextsample}}\n\n|a|\n|-|\n|b|\n"
    assert shown(package, markdown + "\n" * 5000, "md") == shown(package, markdown, "md")


@pytest.mark.parametrize(
    ("markdown", "complaint"),
    [("<div>" * 50_000, "nested more than 100"), (f"[a]: http://{'x' * 50_000}\n\n" + "[a] " * 6000, "256 MiB")],
    ids=["nesting", "one long link many times"],
)
def test_markdown_that_costs_too_much_is_refused(package, markdown, complaint):
    with pytest.raises(UsageError, match=complaint):
        shown(package, markdown, "md")


def test_pictures_have_a_time_limit(package, monkeypatch):
    monkeypatch.setattr("judge.statements.reading.pictures._SECONDS", 0)
    with pytest.raises(UsageError, match="pictures that take more than"):
        shown(package, "![](<a b.png>)", "md")


@pytest.mark.parametrize("start", ["<ul><li>" * 14, "<table><tr><td>" * 12, "<table><tr>" + "<td colspan=99>" * 9])
def test_a_terminal_shows_what_is_deep_or_wide(package, start):
    out = Console(file=io.StringIO(), width=50)
    show_statement(out, replace(package, statement=start + "innermost"))
    assert "innermost" in out.file.getvalue()


def test_markdown_is_exported_as_latex_that_reads_the_same(package):
    markdown = "## In\nPay 5% of `a_i`, **or** $2^k$.\n\n    x_1\n\n1. one\n   - *two*\n\n"
    markdown += "| a | b |\n|---|--:|\n| $n$ | 1 & 2 |"
    package = replace(package, statement=markdown)
    files = StatementFiles(package, pytest.fail)
    latex = to_latex(read_statement(package, files))
    assert latex.split("\n\n")[1:4] == [
        r"\section*{In}",
        r"Pay 5\% of \texttt{a\_i}, \textbf{or} $2^k$.",
        "\\begin{verbatim}\nx_1\n\\end{verbatim}",
    ]
    assert "\\begin{tabular}{|l|r|}\n\\hline\n\\textbf{a} & \\textbf{b} \\\\ \\hline\n$n$ & 1 \\& 2 \\\\" in latex
    again = brief(latex_to_html(latex, files))
    assert "<ol><li><p>one</p><ul><li><em>two</em></li></ul></li></ol>" in again
    assert '<td align="left">$n$</td><td align="right">1 &amp; 2</td>' in again
