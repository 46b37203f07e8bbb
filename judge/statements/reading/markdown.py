"""Converts Markdown to HTML, which is not yet safe."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from judge.statements.reading.files import StatementFiles
from judge.statements.reading.formulas import formula_html
from judge.statements.reading.macros import Macros
from judge.statements.reading.safe_html import HTML_TAGS, NEXT_SAMPLE, REMAINING_SAMPLES

_TAG_START = re.compile(r"<(?=/?([A-Za-z][\w-]*))")
_SAMPLE_MARKS = {"{{nextsample}}": NEXT_SAMPLE, "{{remainingsamples}}": REMAINING_SAMPLES}


def markdown_parser() -> MarkdownIt:
    """CommonMark with tables, footnotes and $mathematics$. In `$5 or $6` there is no formula."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin, inline=False)
    return parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, double_inline=True)


def markdown_to_html(markdown: str, files: StatementFiles) -> str:
    parser, macros = markdown_parser(), Macros(files)

    def formula(token: Token) -> str:
        latex = re.sub(r"(?<!\\)%", r"\\%", token.content)  # in Markdown, nobody means a comment by it
        return formula_html(macros.expand(latex), token.type != "math_inline", files.warn)

    def html_block(token: Token) -> str:
        if token.content.lstrip().lower().startswith("<pre"):
            return _known_tags(token)
        return str(parser.renderInline(token.content))  # for the formulas in an HTML table

    rules: dict[str, Callable[[Token], str]] = {
        **dict.fromkeys(("math_inline", "math_inline_double", "math_block"), formula),
        "html_inline": _known_tags,
        "html_block": html_block,
        "th_open": _cell,
        "td_open": _cell,
        "footnote_ref": lambda token: f"<sup>[{token.meta['id'] + 1}]</sup>",
        "footnote_block_open": lambda token: '<ol class="footnotes">',
        "footnote_block_close": lambda token: "</ol>",
        "footnote_anchor": lambda token: "",
    }

    def render(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        return rules[tokens[index].type](tokens[index])

    for name in rules:
        parser.add_render_rule(name, render)
    env: dict[str, Any] = {}
    tokens = parser.parse(markdown, env)
    for number in _overfull_rows(tokens, re.split(r"\r\n?|\n", markdown)):
        files.warn(f"line {number} of the statement has more cells than its table; in a cell, write \\| for |")
    html = str(parser.renderer.render(tokens, parser.options, env))
    for mark, replacement in _SAMPLE_MARKS.items():
        html = html.replace(mark, replacement)
    return html


def _overfull_rows(tokens: Sequence[Token], lines: Sequence[str]) -> Iterator[int]:
    """Their line numbers. Markdown drops the extra cells, and takes the bars of $|s|$ for the ends of cells."""
    columns = 0
    for token in tokens:
        columns = 0 if token.type == "table_open" else columns + (token.type == "th_open")
        if token.type == "tr_open" and token.map and columns:
            row = lines[token.map[0]].strip(" \t>").removeprefix("|")
            if any(cell.strip() for cell in re.split(r"(?<!\\)\|", row)[columns:]):
                yield token.map[0] + 1


def _known_tags(token: Token) -> str:
    """Any other tag is shown as text, so that `vector<int>` does not lose its end."""
    return _TAG_START.sub(lambda found: "<" if found[1].lower() in HTML_TAGS else "&lt;", token.content)


def _cell(token: Token) -> str:
    alignment = str(token.attrs.get("style", "left")).removeprefix("text-align:")
    return f'<{token.tag} align="{alignment}">'
