"""Writes a statement as LaTeX, the only statement format that every Kattis tool reads."""

import re
from xml.etree.ElementTree import Element

from judge.statements.reading.safe_html import plain_text

_ESCAPES = str.maketrans(
    {each: f"\\{each}" for each in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\u00a0": "~", "\u202f": r"\,"}
)
_COMMANDS = dict.fromkeys(("b", "strong"), "textbf") | dict.fromkeys(("i", "em"), "emph")
_COMMANDS |= dict.fromkeys(("code", "tt", "kbd"), "texttt")
_COMMANDS |= {"u": "underline", "sub": "textsubscript", "sup": "textsuperscript"}
_HEADINGS = dict.fromkeys(("h1", "h2"), "section") | dict.fromkeys(("h3", "h4", "h5", "h6"), "subsection")
_ENVIRONMENTS = {"ul": "itemize", "ol": "enumerate", "blockquote": "quote", "center": "center", "figure": "center"}
_PARAGRAPHS = ("p", "div", "figcaption", "hr", "dt", "dd")
_LONG_CELL = 40  # characters; a column with a longer cell is given a width, so that its lines break


def to_latex(statement: Element) -> str:
    """Each picture's `src` must be the name of its file in the exported package."""
    return "\\problemname{}\n\n" + _content(statement).strip() + "\n"


def _content(element: Element) -> str:
    parts = [_escaped(element.text)]
    for child in element:
        parts += [_element(child), _escaped(child.tail)]
    # \0 asks for a blank line. Several in a row give only one.
    return re.sub(r"[\0\n]*\0[\0\n]*", "\n\n", "".join(parts))


def _element(element: Element) -> str:
    tag = element.tag
    if tag == "math":
        formula = element.get("alttext", "")
        if re.match(r"\\begin\{(align|gather|multline|eqnarray)\*?\}", formula):
            return f"\0{formula}\0"
        return f"\0\\[ {formula} \\]\0" if element.get("display") == "block" else f"${formula}$"
    if tag == "pre":
        return _environment("verbatim", plain_text(element).rstrip("\n"))
    if tag == "table":
        return _table(element)
    if tag == "img":
        percent = re.fullmatch(r"([0-9]{1,3})%", element.get("width", "")) or [0, 60]
        return rf"\includegraphics[width={int(percent[1]) / 100:g}\linewidth]{{{element.get('src')}}}"
    if tag == "br":
        return r"\newline{}"
    content = _content(element)
    if tag == "a" and (address := element.get("href")):
        return r"\href{" + re.sub(r"([#%&])", r"\\\1", re.sub(r"[\\{}]", "", address)) + f"}}{{{content}}}"
    if tag in _COMMANDS:
        return rf"\{_COMMANDS[tag]}{{{content}}}"
    if tag in _HEADINGS:
        return f"\0\\{_HEADINGS[tag]}*{{{content}}}\0"
    if tag == "li":
        return rf"\item{{}} {content.strip()}" + ("\n" if not element.tail else "")
    if tag in _ENVIRONMENTS or element.get("class") == "center":
        return _environment(_ENVIRONMENTS.get(tag, "center"), content.strip())
    return f"\0{content}\0" if tag in _PARAGRAPHS else content


def _table(table: Element) -> str:
    rows = table.findall("*/tr")
    count = max((sum(_span(cell, "colspan") for cell in row) for row in rows), default=1)
    columns = ["l"] * count
    long_columns = set()
    lines = []
    covered: dict[int, int] = {}  # by column, the last row that a cell from above reaches
    for number, row in enumerate(rows):
        cells: list[str] = []
        column = 0
        for cell in row:
            while covered.get(column, -1) >= number:
                cells.append("")
                column += 1
            width, text = _span(cell, "colspan"), _content(cell).strip()
            text = rf"\textbf{{{text}}}" if cell.tag == "th" and text else text
            if width == 1 and column < count:
                columns[column] = {"center": "c", "right": "r"}.get(cell.get("align", ""), "l")
                long_columns |= {column} if len(plain_text(cell)) > _LONG_CELL else set()
            cells.append(rf"\multicolumn{{{width}}}{{|c|}}{{{text}}}" if width > 1 else text)
            covered[column] = number + _span(cell, "rowspan") - 1
            column += width
        lines.append(" & ".join(cells) + r" \\ \hline")
    for column in long_columns:
        columns[column] = rf"p{{{0.6 / len(long_columns):.2f}\linewidth}}"
    tabular = "\n".join([rf"\begin{{tabular}}{{|{'|'.join(columns)}|}}", r"\hline", *lines, r"\end{tabular}"])
    return _environment("center", "\n\n".join([*map(_content, table.findall("caption")), tabular]))


def _span(cell: Element, name: str) -> int:
    return int(written) if re.fullmatch("[1-9][0-9]?", written := cell.get(name, "")) else 1


def _environment(name: str, body: str) -> str:
    return f"\0\\begin{{{name}}}\n{body}\n\\end{{{name}}}\0"


def _escaped(text: str | None) -> str:
    return re.sub("-(?=-)", "-{}", (text or "").translate(_ESCAPES))
