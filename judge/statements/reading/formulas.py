"""Converts a formula to MathML with latex2mathml, after rewriting the LaTeX that it would misread."""

import html
import re
import unicodedata
from html import escape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from judge.statements.reading.characters import read_text
from judge.statements.reading.files import Warn
from judge.statements.reading.tokens import PARAGRAPH, Tokens, as_latex, split

_OPENING, _CLOSING = "([{⌊⌈⟨", ")]}⌋⌉⟩"
_UNSPACED = ("|", "‖", "/", "%", "#", "$", "_", ".", "\u2032", "∞", "∅", "∀", "∃", "\\")
_SIGNS = ("\u2212", "+", "±")
_SCRIPTED = ("msub", "msup", "msubsup")
_CHILD_COUNTS = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2) | {
    "msubsup": 3,
    "munderover": 3,
}
_LINE = "\u2015"  # of \overline and \underline; no font stretches it
_NOT = "\u29f8"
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


def tidy(math: Element) -> list[str]:
    """Changes `math` in place, and returns the commands that were not understood. Raises ValueError if it is broken."""
    elements = list(math.iter())
    for element in elements:
        element.text = element.text and html.unescape(element.text)
        if len(element) != _CHILD_COUNTS.get(element.tag, len(element)):
            raise ValueError(f"<{element.tag}> lacks an argument")
    unknown = [text for each in elements if each.tag == "mi" and (text := each.text or "")[1:] and text[0] == "\\"]
    for element in reversed(elements):
        _mend(element)
    for element in math.iter():
        if element.tag not in _CHILD_COUNTS:
            _enclose_tables(element)
            _mend_row(element)
    if math.get("display") == "block" and [each.tag for each in math[0]] == ["mtable"]:
        math[0][0].set("displaystyle", "true")
    return unknown


def _mend(element: Element) -> None:
    if element.tag == "mo" and len(element):  # \mathbin{\&}
        element.text = "".join(element.itertext())
        del element[:]
    text = element.text or ""
    if element.tag == "mi" and len(text) == 1 and (text in _OPENING + _CLOSING or text in "&:;\u00d7÷±·"):
        element.tag = "mo"
        element.attrib |= {"lspace": "0.22em", "rspace": "0.22em"} if text == "&" else {"stretchy": "false"}
    elif element.tag == "mo" and text in _UNSPACED and "lspace" not in element.attrib:
        element.attrib |= {"lspace": "0", "rspace": "0"}
    elif element.tag == "mrow" and len(element) == 1 and element[0].tag == "mo" and element[0].text == ",":  # 1{,}000
        element[0].tag = "mn"
    elif element.tag == "msub" and element[0].text in ("max", "min", "lim"):
        element.tag = "munder"
        element[0].set("movablelimits", "true")
    elif element.tag in ("mover", "munder") and element[1].text == _LINE:
        element.tag, element.attrib = "menclose", {"notation": "top" if element.tag == "mover" else "bottom"}
        del element[1]


def _enclose_tables(row: Element) -> None:
    """Gives a matrix or a binomial a row of its own with its brackets, which then stretch to its height only."""
    for index in reversed(range(1, len(row) - 1)):
        three = row[index - 1 : index + 2]
        if len(row) > index + 1 and all(each.tag == "mo" and each.get("stretchy") != "false" for each in three[::2]):
            is_table = three[1].tag == "mtable" or three[1].get("linethickness") == "0"
            if is_table and (three[0].text or "?") in _OPENING + "|‖":
                three[0].attrib, three[2].attrib = {"stretchy": "true"}, {"stretchy": "true"}
                if len(row) > 3:
                    row[index - 1 : index + 2] = [enclosed := Element("mrow")]
                    enclosed.extend(three)


def _mend_row(row: Element) -> None:
    if len(row) > 1 and row[0].text in _SIGNS:
        row[0].set("form", "prefix")
    for left, right in pairwise(list(row)):
        if left.tag == "mpadded" and "".join(left.itertext()) == _NOT and right.text:
            right.text = unicodedata.normalize("NFC", right.text + "\u0338")
            row.remove(left)
        elif right.text in _SIGNS and left.tag == "mo" and (left.text or "") not in _CLOSING + "|!…⋯":
            right.set("form", "prefix")
        elif (_is_function(left) and right.tag != "mo") or (_is_function(right) and left.tag != "mo"):  # n \log n
            row.insert(list(row).index(right), Element("mspace", width="0.167em"))
        elif left.tag == "mo" and (left.text or "").isalpha() and left.text != "mod" and right.text == "(":  # \max(a)
            left.set("rspace", "0")


def _is_function(element: Element) -> bool:
    name = element[0] if element.tag in _SCRIPTED else element
    return name.tag == "mi" and len(name.text or "") > 1 and (name.text or "").isalpha()
