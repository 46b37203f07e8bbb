"""Writes MathML as plain text for a terminal, such as `1 ≤ a_i ≤ 10⁹`."""

import re
import unicodedata
from xml.etree.ElementTree import Element

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_UNSPACED = "()[]{}⌊⌋⌈⌉⟨⟩|‖/!.∑∏∫¬"
_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0304", "˙": "\u0307", "→": "\u20d7", "⏞": "", "⏟": ""}
_SCRIPT_MARKS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}


def formula_text(math: Element) -> str:
    """The rows of a table are lines in a displayed formula. In a sentence, semicolons separate them."""
    lines = [re.sub(" +", " ", line).strip(" ") for line in _text(math).split("\n")]
    text = ("\n" if math.get("display") == "block" else "; ").join(filter(None, lines))
    return text.replace(" ,", ",").replace("=;", "=")


def _text(node: Element) -> str:
    parts = [_text(child) for child in node]
    if not parts:
        return _token(node)
    if marks := _SCRIPT_MARKS.get(node.tag):
        if node[-1].text in _ACCENTS and node.tag in ("mover", "munder"):
            return _operand(parts[0]) + _ACCENTS[node[-1].text]
        scripts = "".join(map(_script, marks, parts[1:]))
        return parts[0].rstrip() + scripts + " " * (node[0].tag == "mo" and node[0].text not in (*")]}|⌋⌉",))
    match node.tag, parts:
        case "mfrac", [top, bottom]:
            return (
                f"{top} choose {bottom}" if node.get("linethickness") == "0" else f"{_operand(top)}/{_operand(bottom)}"
            )
        case "mroot", [base, degree]:
            return f"{_operand(base)}^(1/{_operand(degree)})"
        case "msqrt", _:
            return "√" + _operand("".join(parts))
        case "menclose", _ if node.get("notation") == "top":
            return "".join(each + "\u0305" for each in "".join(parts))
        case "mtable", _:
            return "\n" + "\n".join(parts)
        case "mtr", _:
            return "\u00a0\u00a0".join(part.strip() for part in parts)
        case "mrow", [opening, rows, closing] if node[1].tag == "mtable":  # a matrix
            return opening + rows.strip().replace("\n", "; ") + closing
        case "mphantom", _:
            return ""
        case "mrow", ["{", rows] if node[1].tag == "mtable":  # cases
            return rows.replace("\n", "\n\u00a0\u00a0")
    for index, child in enumerate(node):  # 2(1/n) is not 21/n
        neighbours = [*node[max(index - 1, 0) : index], *node[index + 1 : index + 2]]
        if child.tag == "mfrac" and any(each.tag != "mo" or each.text == "/" for each in neighbours):
            parts[index] = f"({parts[index]})"
    return "".join(parts)


def _token(token: Element) -> str:
    # Few terminal fonts have the mathematical alphabets.
    text = "".join(unicodedata.normalize("NFKC", each) if ord(each) > 0xFFFF else each for each in token.text or "")
    text = text.replace("\u2212", "-")
    if token.tag == "mspace":
        return "" if token.get("width", "").startswith("-") else " "
    if token.tag != "mo" or text in _UNSPACED or token.get("form") == "prefix" or token.get("lspace") == "0":
        return text
    return " " * (text not in ",;") + text + " " * (token.get("rspace") != "0")


def _script(mark: str, text: str) -> str:
    text = text.replace(" ", "")
    if mark + text == "^∘":
        return "°"
    if mark == "^" and re.fullmatch("-?[0-9]+|\u2032+", text):
        return text.translate(_SUPERSCRIPTS)
    return mark + _operand(text)


def _operand(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"\d+|.|\([^()]*\)", text) else f"({text})"
