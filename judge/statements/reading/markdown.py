"""Converts Markdown to HTML, which is not yet safe."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from judge.statements.reading.files import StatementFiles
from judge.statements.reading.formulas import formula_html
from judge.statements.reading.macros import Macros
from judge.statements.reading.safe_html import HTML_TAGS, NEXT_SAMPLE, REMAINING_SAMPLES, WEB_SCHEMES

_TAG_START = re.compile(r"<(?!!--)(?=[A-Za-z/!?])")
# Each attribute has a value, so `<b and x >` is none.
_TAG = re.compile(r"""</?([A-Za-z][\w-]*+)(?:\s++[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++))*+\s*+/?>""")
_LIKE_VARIABLES = ("a", "b", "i", "s", "u")  # without an end tag, `a<b>c` is a comparison
_BRACKETED = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)(?<!\\)\\\]", re.DOTALL)
_TEX = re.compile(r"\\[A-Za-z]|[\^_*={]|\A\s.*\s\Z", re.DOTALL)
_SAMPLE_MARKS = {"{{nextsample}}": NEXT_SAMPLE, "{{remainingsamples}}": REMAINING_SAMPLES}


def markdown_parser() -> MarkdownIt:
    """CommonMark with tables, footnotes, $mathematics$ and \\(mathematics\\). In `$5 or $6` there is no formula."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin, inline=False)
    parser.inline.ruler.before("escape", "math_brackets", _bracketed_formula)
    parser.block.ruler.before("fence", "math_brackets", _bracketed_block, {"alt": ["paragraph"]})
    return parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, double_inline=True)


def _bracketed_formula(state: StateInline, silent: bool) -> bool:
    """Markdown writes a plain bracket as \\[ too, as in a\\[i\\]. That holds if nothing shows a formula."""
    if not (found := _BRACKETED.match(state.src, state.pos, state.posMax)):
        return False
    follows_name = re.match(r"[\w\]]", state.src[state.pos - 1 : state.pos])
    if found[2] and (follows_name or not _TEX.search(found[2])):
        return False
    if not silent:
        state.push("math_inline" if found[1] else "math_inline_double", "math", 0).content = found[1] or found[2]
    state.pos = found.end()
    return True


def _bracketed_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own, which could otherwise be taken for a list or a heading."""
    if state.is_code_block(first) or not state.src.startswith("\\[", state.bMarks[first] + state.tShift[first]):
        return False
    for last in range(first, end):
        if state.isEmpty(last):
            return False
        if "\\]" in state.src[state.bMarks[last] : state.eMarks[last]]:
            break
    found = _BRACKETED.fullmatch(state.getLines(first, last + 1, state.blkIndent, False).strip())
    if not found or "\\]" in found[2] or not _TEX.search(found[2]):
        return False
    if not silent:
        state.push("math_block", "math", 0).content = found[2]
        state.line = last + 1
    return True


def markdown_to_html(markdown: str, files: StatementFiles) -> str:
    parser, macros = markdown_parser(), Macros(files)
    env: dict[str, Any] = {}
    closed = {name.lower() for name in re.findall(r"</([A-Za-z][\w-]*)\s*>", markdown)}

    def known_tags(token: Token) -> str:
        return _known_tags(token.content, closed)

    def formula(token: Token) -> str:
        latex = re.sub(r"(?<!\\)%", r"\\%", token.content)  # in Markdown, nobody means a comment by it
        return formula_html(macros.expand(latex), token.type != "math_inline", files.warn)

    def html_block(token: Token) -> str:
        if token.content.lstrip().lower().startswith("<pre"):
            return known_tags(token)
        return str(parser.renderInline(token.content, env))  # for the formulas in an HTML table

    rules: dict[str, Callable[[Token], str]] = {
        **dict.fromkeys(("math_inline", "math_inline_double", "math_block"), formula),
        "html_inline": known_tags,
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
    tokens = parser.parse(markdown, env)
    for loss in _losses(tokens, env):
        files.warn(loss)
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


def _losses(tokens: Sequence[Token], env: dict[str, Any]) -> Iterator[str]:
    """Warnings of what Markdown reads and does not show."""
    inline = [child for token in tokens for child in token.children or ()]
    addresses = {str(token.attrs.get("href", token.attrs.get("src"))) for token in inline}
    for label, reference in env.get("references", {}).items():
        if reference["href"] not in addresses:
            place = f"line {reference['map'][0] + 1} of the statement"
            yield f"{place} defines the unused link [{label[:40].lower()}], and is not shown; write \\[ for ["
    for label, number in env.get("footnotes", {}).get("refs", {}).items():
        if number < 0:
            yield f"the statement never refers to its footnote [^{label[1:40]}], so that is not shown"
    for address in (str(token.attrs["href"]) for token in inline if token.type == "link_open"):
        if not address.startswith(WEB_SCHEMES):
            yield f"the statement's link to {address[:60]} is shown without that address; for plain brackets, write \\["


def _known_tags(html: str, closed: Collection[str]) -> str:
    """Anything else is shown as text, so that neither `vector<int>` nor `a<b and x > y` loses a part.

    `closed` are the tags that have an end tag somewhere.
    """

    def start(found: re.Match[str]) -> str:
        name = tag[1].lower() if (tag := _TAG.match(html, found.start())) else ""
        is_whole = name in closed or name not in _LIKE_VARIABLES
        return "<" if name in HTML_TAGS and is_whole else "&lt;"

    return _TAG_START.sub(start, html)


def _cell(token: Token) -> str:
    alignment = str(token.attrs.get("style", "left")).removeprefix("text-align:")
    return f'<{token.tag} align="{alignment}">'
