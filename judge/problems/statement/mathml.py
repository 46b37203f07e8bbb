"""Converts a formula from LaTeX to MathML."""

import html
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

from judge.problems.statement.files import Warn


def to_mathml(latex: str, display: bool, warn: Warn) -> str:
    """A formula that cannot be read is shown as it was typed."""
    try:
        math = convert_to_element(latex, display="block" if display else "inline")
    except Exception:  # its errors have no common base
        warn(f"cannot read the formula {latex[:60]}")
        return f"<code>{html.escape(latex)}</code>"
    for element in math.iter():
        element.text = element.text and html.unescape(element.text)
    return tostring(math, encoding="unicode", method="html")
