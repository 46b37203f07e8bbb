"""Converts a formula to MathML with latex2mathml, after rewriting the LaTeX that it would misread."""

import re
from html import escape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

from judge.problems.statement.characters import read_text
from judge.problems.statement.files import Warn
from judge.problems.statement.mathml import tidy
from judge.problems.statement.tokens import PARAGRAPH, Tokens, as_latex, split

# Each becomes an array with these columns.
ROW_ENVIRONMENTS = {"align": "rl", "aligned": "rl", "split": "rl", "eqnarray": "rcl"}
ROW_ENVIRONMENTS |= {"gather": "c", "gathered": "c", "multline": "c"}
_TEXT_COMMANDS = ("\\text", "\\texttt", "\\textbf", "\\textit", "\\emph")
_DEFINITION = re.compile(r"\\(newcommand|newenvironment|def|DeclareMathOperator)(?![A-Za-z])")
_UNBRACED_POWER = re.compile(r"\^ ?(-?\d\d+|-\d)")
_MAX_TOKENS = 5000


def formula_html(formula: list[str], display: bool, warn: Warn) -> str:
    """A formula that cannot be read is shown as it was typed."""
    typed = as_latex(formula).strip()
    if not typed:
        return ""
    try:
        if len(formula) > _MAX_TOKENS:
            raise ValueError
        if len(split(formula, "\\\\")) > 1:
            formula = ["\\begin{gather}", *formula, "\\end{gather}"]
        latex = _rewritten(Tokens(formula))
        if _DEFINITION.search(latex):  # the library would expand it without limit
            raise ValueError
        math = convert_to_element(latex, display="block" if display else "inline")
        unknown = tidy(math)
        math.set("alttext", typed)
        html = tostring(math, encoding="unicode", method="html")
    except Exception:  # the library's errors have no common base
        warn(f"cannot read the formula {typed[:60]}; it is shown as it was typed")
        return f"<code>{escape(typed)}</code>"
    if power := _UNBRACED_POWER.search(typed):
        warn(f"in the formula {typed[:60]}, only the {power[1][0]} is raised; write ^{{{power[1][:20]}}}")
    for command in unknown:
        warn(f"the statement's {command[:60]} is not understood, and is shown as it was typed")
    return html


def _rewritten(tokens: Tokens) -> str:
    parts = []
    while tokens:
        token = tokens.next()
        edge, _, name = token.rstrip("*}").partition("{")
        if token in _TEXT_COMMANDS:
            parts.append("{" + _text(token, Tokens(tokens.argument())) + "}")
        elif edge in ("\\begin", "\\end") and name in ROW_ENVIRONMENTS:
            parts.append(f"\\begin{{array}}{{{ROW_ENVIRONMENTS[name]}}}" if edge == "\\begin" else "\\end{array}")
        elif token == "\\label":
            tokens.argument()
        elif token == "\\\\":
            tokens.optional()
            parts.append(token)
        elif token not in (PARAGRAPH, "\\hline"):
            parts.append(token)
    return as_latex(parts)


def _text(command: str, tokens: Tokens) -> str:
    """The library reads no command, brace or formula inside text. Character references pass through it."""
    parts = []
    while tokens:
        if (text := read_text(tokens, typewriter=command == "\\texttt")) is not None:
            parts.append(command + "{" + "".join(f"&#{ord(each)};" for each in text.replace(" ", "\u00a0")) + "}")
        elif (token := tokens.next()) in ("$", "\\("):
            parts.append("{" + _rewritten(Tokens(tokens.until("$" if token == "$" else "\\)"))) + "}")
        elif token in _TEXT_COMMANDS:
            parts.append(_text(token, Tokens(tokens.argument())))
        else:
            parts.append(token)
    return as_latex(parts)
