r"""Converts `\includegraphics` to an <img>."""

import re
from html import escape
from urllib.parse import quote

from judge.problems.statement.tokens import Tokens

_PIXELS = {"cm": 96 / 2.54, "mm": 96 / 25.4, "in": 96, "pt": 96 / 72.27, "px": 1, "em": 16, "\\textheight": 900}
_SIZE = re.compile(r"\b(width|height|scale) ?= ?\{?(\d{1,4}\.?\d*|\.\d+)? ?(\\?[a-z]*)")


def picture_html(tokens: Tokens) -> str:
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
