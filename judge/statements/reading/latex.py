"""Converts the LaTeX of Kattis's and Polygon's statements to HTML, which is not yet safe."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from html import escape
from itertools import groupby
from urllib.parse import quote

from judge.statements.reading.characters import read_text
from judge.statements.reading.files import StatementFiles
from judge.statements.reading.formulas import ROW_ENVIRONMENTS, formula_html
from judge.statements.reading.macros import Macros
from judge.statements.reading.safe_html import NEXT_SAMPLE, REMAINING_SAMPLES
from judge.statements.reading.tokens import PARAGRAPH, Tokens, split

_ALIGNMENTS = {"c": "center", "r": "right"}
_PIXELS = {"cm": 96 / 2.54, "mm": 96 / 25.4, "in": 96, "pt": 96 / 72.27, "px": 1, "em": 16, "\\textheight": 900}
_SIZE = re.compile(r"\b(width|height|scale) ?= ?\{?(\d{1,4}\.?\d*|\.\d+)? ?(\\?[a-z]*)")
_STYLES = {"\\textbf": "strong", "\\textit": "em", "\\emph": "em", "\\texttt": "code", "\\text": "span"}
_STYLES |= {"\\underline": "u", "\\sout": "s", "\\textsuperscript": "sup", "\\textsubscript": "sub"}
_SWITCHES = {"\\bf": "strong", "\\it": "em", "\\tt": "code", "\\rm": "span", "\\sf": "span", "\\sc": "span"}
_HEADINGS = {"\\section": "h2", "\\subsection": "h3", "\\subsubsection": "h4"}
_MARKS = {PARAGRAPH: "", "\\nextsample": NEXT_SAMPLE, "\\remainingsamples": REMAINING_SAMPLES, "\\hrule": "<hr>"}
_BOXES = {"center": '<div class="center">{}</div>', "flushright": '<div class="right">{}</div>'}
_BOXES |= {"quote": "<blockquote>{}</blockquote>"}
_DRAWINGS = ("tikzpicture", "picture", "pspicture", "asy")
_MAX_DEPTH = 40


class _Block(str):
    """HTML that cannot be inside a paragraph. An empty one only ends the paragraph."""

    __slots__ = ()


def latex_to_html(latex: str, files: StatementFiles) -> str:
    converter = _Converter(files)
    html = paragraphs(converter.convert(Macros(files).expand(latex)))
    if converter.footnotes:
        html += '<ol class="footnotes">' + "".join(f"<li>{note}</li>" for note in converter.footnotes) + "</ol>"
    return re.sub(r'<ref to="([^"]*)"( named)?>', converter.reference, html)


class _Converter:
    def __init__(self, files: StatementFiles) -> None:
        self.footnotes: list[str] = []
        self._files = files
        self._open: list[str] = []  # the tags and environments around the current token
        self._captions = Counter[str]()
        self._last_numbered = ("", "??")
        self._labels: dict[str, tuple[str, str]] = {}

    def convert(self, body: list[str], inside: str = "") -> list[str]:
        self._open.append(inside)
        if len(self._open) > _MAX_DEPTH:
            self._files.fail(f"is nested more than {_MAX_DEPTH} levels deep, the limit; look for a missing }}")
        tokens, pieces = Tokens(body), []
        while tokens:
            text = read_text(tokens, typewriter="code" in self._open)
            pieces += self._command(tokens.next(), tokens) if text is None else [escape(text)]
        self._open.pop()
        return pieces

    def reference(self, found: re.Match[str]) -> str:
        kind, number = self._labels.get(found[1], ("", "??"))
        if number == "??":
            self._files.warn(f"the statement refers to {found[1][:60]}, which is no figure, table or numbered item")
        return f"{kind}\u00a0{number}" if found[2] else number

    def _command(self, token: str, tokens: Tokens) -> list[str]:
        if tag := _STYLES.get(token):
            return styled(tag, self.convert(tokens.argument(), tag))
        if tag := _SWITCHES.get(token):  # in Polygon, \bf{a} b leaves the b plain
            return styled(tag, self.convert(tokens.argument() if tokens.peek() == "{" else tokens.rest(), tag))
        if tag := _HEADINGS.get(token):
            tokens.take("*")
            return [_Block(f"<{tag}>{self._argument(tokens)}</{tag}>")]
        if token in _MARKS:
            return [_Block(_MARKS[token])]
        if token.startswith("\\begin{"):
            name = token.removeprefix("\\begin{").removesuffix("}")
            return self._environment(name, Tokens(tokens.until(f"\\end{{{name}}}")))
        match token:
            case "{":
                return self.convert(tokens.until("}"))
            case "$" | "\\(" | "\\[" | "\\ensuremath":
                return [self._formula(token, tokens)]
            case "\\\\":
                tokens.optional()
                return ["<br>"]
            case "\\centering":
                return self._environment("center", tokens)
            case "\\verbatim":
                return [_Block(f"<pre><code>{escape(tokens.next())}</code></pre>")]
            case "\\includegraphics":
                return [_picture_html(tokens)]
            case "\\illustration":
                tokens.argument()
                picture, credit = _picture_html(tokens), self._argument(tokens)
                return [_Block(f'<figure class="illustration">{picture}<figcaption>{credit}</figcaption></figure>')]
            case "\\caption":
                return [self._caption(tokens)]
            case "\\label":
                self._labels[escape(tokens.word())] = self._last_numbered
            case "\\ref" | "\\autoref":
                return [f'<ref to="{escape(tokens.word())}"' + (" named" if token != "\\ref" else "") + ">"]
            case "\\footnote":
                self.footnotes.append(self._argument(tokens))
                return [f"<sup>[{len(self.footnotes)}]</sup>"]
            case "\\url" | "\\href":
                address = escape(tokens.word())
                words = address if token == "\\url" else self._argument(tokens)
                return [f'<a href="{address}">{words}</a>']
            case "\\omitted":
                return [f'<span class="omitted">[{escape(tokens.word())}]</span>']
            case _:
                self._files.warn(f"the statement's {token[:60]} is not understood, and is shown as it was typed")
                return [escape(token) + " "]
        return []

    def _argument(self, tokens: Tokens) -> str:
        return compact(self.convert(tokens.argument()))

    def _formula(self, start: str, tokens: Tokens) -> str:
        if start == "\\ensuremath":
            return formula_html(tokens.argument(), False, self._files.warn)
        more = 0
        while start == "$" and more < 2 and tokens.take("$"):  # Codeforces writes $$$x$$$ for $x$
            more += 1
        body = tokens.until({"\\(": "\\)", "\\[": "\\]"}.get(start, "$"))
        for _ in range(more):
            tokens.take("$")
        return formula_html(body, start == "\\[" or more == 1, self._files.warn)

    def _caption(self, tokens: Tokens) -> _Block:
        start = ""
        if not (tokens.take("*") or "subfigure" in self._open):
            kind = "Table" if "table" in self._open else "Figure"
            self._captions[kind] += 1
            self._last_numbered = (kind, str(self._captions[kind]))
            start = f"{kind} {self._captions[kind]}: "
        tokens.optional()
        return _Block(f"<figcaption>{start}{self._argument(tokens)}</figcaption>")

    def _environment(self, name: str, tokens: Tokens) -> list[str]:
        if name.rstrip("*") in ROW_ENVIRONMENTS:
            return [formula_html([f"\\begin{{{name}}}", *tokens.rest(), f"\\end{{{name}}}"], True, self._files.warn)]
        if name == "tabular":
            return [_table_html(tokens, self.convert)]
        if name in ("itemize", "enumerate", "description"):
            return [self._list(name, tokens)]
        if name in _DRAWINGS:
            self._files.warn(f"cannot draw a {name}; save it as a picture, and use \\includegraphics")
            return [f'<span class="omitted">[{name}]</span>']
        if name == "comment":
            return []
        box = _BOXES.get(name, "<div>{}</div>")
        if name in ("figure", "table", "wrapfigure", "subfigure", "minipage"):
            tokens.optional()
            for _ in range({"wrapfigure": 2, "subfigure": 1, "minipage": 1}.get(name, 0)):
                tokens.argument()  # its place and width
            kind = {"wrapfigure": "illustration", "subfigure": "column", "minipage": "column"}.get(name, "")
            box = f'<figure class="{kind}">{{}}</figure>'
        elif name not in _BOXES:
            self._files.warn(f"the statement's environment {name[:60]} is not understood, so only its text is shown")
        return [_Block(box.format(paragraphs(self.convert(tokens.rest(), name))))]

    def _list(self, name: str, tokens: Tokens) -> _Block:
        options = "".join(tokens.optional() or ())
        items, labelled = [], False
        before, *listed = split(tokens.rest(), "\\item")
        for number, item in enumerate(map(Tokens, listed), 1):
            if name == "enumerate":
                self._last_numbered = ("item", str(number))
            label = item.optional()
            labelled |= label is not None
            start = ["\\textbf", "{", *label, "}", " "] if label else []
            items.append(f"<li>{compact(self.convert(start + item.rest()))}</li>")
        tag = "ol" if name == "enumerate" and not labelled else "ul"
        attributes = (' class="labelled"' if labelled else "") + (
            ' type="a"' if re.search(r"\\alph|^\(?a[.)]", options) else ""
        )
        return _Block(f"{paragraphs(self.convert(before))}<{tag}{attributes}>{''.join(items)}</{tag}>")


def _picture_html(tokens: Tokens) -> str:
    tokens.take("*")
    options = "".join(tokens.optional() or ())
    attributes = {"src": quote(tokens.word())}
    for name, written, unit in _SIZE.findall(options):
        number = float(written or 1)
        if name == "scale":
            attributes["data-scale"] = str(number)
        elif unit in _PIXELS:
            attributes[name] = str(round(number * _PIXELS[unit]))
        elif name == "width":  # a share of \textwidth
            attributes[name] = f"{round(100 * min(number, 1))}%"
    return "<img" + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items()) + ">"


def _table_html(tokens: Tokens, convert: Callable[[list[str]], list[str]]) -> _Block:
    tokens.optional()
    columns = _columns(tokens.argument())
    rows: list[str] = []
    covered: dict[int, int] = {}  # by column, the last row that a cell from above reaches
    for line in filter(None, map(_without_rules, split(tokens.rest(), "\\\\"))):
        column, cells = 0, []
        for cell in map(Tokens, split(line, "&")):
            width, height, alignment = 1, 1, columns[column : column + 1]
            cell.skip_spaces()
            if cell.take("\\multicolumn"):
                width, alignment = _count(cell.word()), _columns(cell.argument())
                cell.push(cell.argument())
                cell.skip_spaces()
            if cell.take("\\multirow"):
                height, _ = _count(cell.word()), cell.argument()
            content = compact(convert(cell.rest()))
            if content or covered.get(column, -1) < len(rows):
                spans = (f' colspan="{width}"' if width > 1 else "") + (f' rowspan="{height}"' if height > 1 else "")
                cells.append(f'<td align="{_ALIGNMENTS.get(alignment[:1], "left")}"{spans}>{content}</td>')
                covered[column] = len(rows) + height - 1
            column += width
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return _Block(f"<table>{''.join(rows)}</table>")


def _columns(specification: list[str]) -> str:
    """A letter for each column: `|l|*{2}{c}|p{3cm}` gives `lccp`."""
    tokens, letters = Tokens(specification), ""
    while tokens:
        token = tokens.next()
        if token == "*":
            letters += _count(tokens.word()) * _columns([each for each in tokens.argument() if each != "*"])
        elif token == "{":
            tokens.until("}")
        elif token.isalpha():
            letters += token
    return letters


def _without_rules(line: list[str]) -> list[str]:
    tokens = Tokens(line)
    tokens.optional()  # the space in \\[2mm]
    while tokens.peek() in (" ", "\\par", "\\hline"):
        tokens.next()
    return tokens.rest()


def _count(written: str) -> int:
    return max(1, int(written)) if re.fullmatch(r"[0-9]{1,2}", written) else 1


def paragraphs(pieces: Iterable[str]) -> str:
    return "".join(styled("p", pieces, trim=True))


def compact(pieces: list[str]) -> str:
    """For a list's item or a table's cell, where a lone paragraph needs no <p>."""
    return paragraphs(pieces) if any(isinstance(piece, _Block) for piece in pieces) else "".join(pieces).strip(" ")


def styled(tag: str, pieces: Iterable[str], trim: bool = False) -> list[str]:
    """Puts each run of inline pieces in the tag. `trim` drops the spaces and line breaks at its ends."""
    result: list[str] = []
    for is_block, group in groupby(pieces, lambda piece: isinstance(piece, _Block)):
        run = list(group)
        while trim and not is_block and run and run[-1].strip(" ") in ("", "<br>"):
            run.pop()
        inner = "".join(run)
        if is_block:
            result.append(_Block(inner))
        elif inner:
            result.append(f"<{tag}>{inner.strip(' ') if trim else inner}</{tag}>")
    return result
