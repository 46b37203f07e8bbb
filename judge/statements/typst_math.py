r"""Writes MathML as Typst. Each character is escaped, so a formula can hold no Typst code.

pandoc's own conversion is not used: it writes `\&` as an alignment mark, and `\cap` by a name that Typst has dropped.
"""

import re
from xml.etree.ElementTree import Element

_FONTS = {"normal": "upright({})", "bold": "bold(upright({}))", "italic": "italic({})", "bold-italic": "bold({})"}
_FONTS |= {"monospace": "mono({})", "sans-serif": "sans(upright({}))", "double-struck": "bb({})", "script": "cal({})"}
_LAYOUTS = {
    "mfrac": "frac({},{})",
    "mroot": "root({1},{0})",
    "msub": "attach(scripts({}),b:{})",
    "msup": "attach(scripts({}),t:{})",
    "msubsup": "attach(scripts({}),b:{},t:{})",
    "munder": "attach(limits({}),b:{})",
    "mover": "attach(limits({}),t:{})",
    "munderover": "attach(limits({}),b:{},t:{})",
}
_ACCENTS = {"^": "hat", "~": "tilde", "¯": "macron", "→": "arrow", "˙": "dot", "¨": "dot.double"}
_ACCENTS |= {"⏞": "overbrace", "⏟": "underbrace"}
_ENCLOSURES = {"top": "overline", "bottom": "underline", "updiagonalstrike": "cancel"}
_LENGTH = re.compile(r"-?[0-9]{0,2}\.?[0-9]+(em|pt|cm|mm)")


def typst_formula(math: Element) -> str:
    return f"$ {_row(math)} $" if math.get("display") == "block" else f"${_row(math)}$"


def typst_string(text: str) -> str:
    return '"' + "".join(each if each.isalnum() else _escaped(each) for each in text) + '"'


def _row(row: Element) -> str:
    # A comment keeps two letters from being one name. A space would be printed beside text.
    return "/**/".join(map(_node, row)) or '""'


def _node(node: Element) -> str:
    if node.tag in ("mi", "mn", "mo", "mtext") and not len(node):
        return _FONTS.get(node.get("mathvariant", ""), "{}").format(_token(node))
    if node.tag in _LAYOUTS and len(node) == _LAYOUTS[node.tag].count("{"):
        if node.tag in ("mover", "munder") and (accent := _ACCENTS.get(node[1].text or "")):
            return f"{accent}({_node(node[0])})"
        layout = "mat(delim:#none,{};{})" if node.get("linethickness") == "0" else _LAYOUTS[node.tag]
        if node[0].get("movablelimits") == "true":
            layout = layout.replace("limits({})", "limits({},inline:#false)")
        return layout.format(*map(_node, node))
    if node.tag == "mspace":
        return f"#h({width})" if _LENGTH.fullmatch(width := node.get("width", "")) else '""'
    if node.tag == "mtable":
        rows = (",".join(_cell(cell, node.get("displaystyle") == "true") for cell in row) or '""' for row in node)
        return f"mat(delim:#none,row-gap:#0.5em,column-gap:#0.6em,{';'.join(rows)})"
    if node.tag == "msqrt":
        return f"sqrt({_row(node)})"
    if node.tag == "mphantom":
        return f"#hide(${_row(node)}$)"
    if enclosure := _ENCLOSURES.get(node.get("notation", "")):
        return f"{enclosure}({_row(node)})"
    if node.get("displaystyle") == "true":
        return f"display({_row(node)})"
    if node.find("mo[@stretchy='true']") is not None:
        return f"lr({_row(node)})"
    return _row(node)


def _cell(cell: Element, display: bool) -> str:
    content = f"display({_row(cell)})" if display else _row(cell)
    return {"left": f"&{content}", "right": f"{content}&"}.get(cell.get("columnalign", ""), content)


def _token(token: Element) -> str:
    text = token.text or ""
    if token.tag == "mtext" or not text:
        return typst_string(text)
    if token.tag != "mn" and len(text) > 1 and text[0].isalpha():
        if token.tag == "mo" and text != "mod":
            return f"op({typst_string(text)})"
        return f'class("{"binary" if token.tag == "mo" else "normal"}",{typst_string(text)})'
    characters = "/**/".join(map(_escaped, text))
    if token.tag == "mo" and _LENGTH.fullmatch(size := token.get("minsize", "")):
        return f"stretch({characters},size:#{size})"
    if token.get("stretchy") != "true" and (token.tag == "mn" or token.get("lspace") == "0"):
        return f'class("normal",{characters})'
    return f'class("binary",{characters})' if text == "&" else characters


def _escaped(character: str) -> str:
    return f"\\u{{{ord(character):x}}}"
