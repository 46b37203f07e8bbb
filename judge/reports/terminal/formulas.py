"""Writes MathML as plain text for a terminal, such as `1 ≤ a_i ≤ 10⁹`."""

import re
import unicodedata
from xml.etree.ElementTree import Element

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_UNSPACED = "()[]{}⌊⌋⌈⌉⟨⟩|‖/!.∑∏∫¬"
_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0304", "˙": "\u0307", "→": "\u20d7", "⏞": "", "⏟": ""}
_FRACTION_NEEDS_BRACKETS = {"before": (*")]/÷", "mod"), "after": (*"([/!∑∏∫",)}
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
        base = f"({parts[0]})" if _is_fraction(node[0]) or _unwrapped(node[0]).tag == "mroot" else parts[0].rstrip()
        return base + scripts + (" " if node[0].tag == "mo" and node[0].text not in (*")]}|⌋⌉",) else "")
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
        case "menclose", _ if "strike" in node.get("notation", ""):
            return "".join(each + "\u0336" for each in "".join(parts))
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
    return "".join(_set_apart(node, index, part) for index, part in enumerate(parts))


def _set_apart(row: Element, index: int, text: str) -> str:
    """Keeps an element from running into its neighbours: 2(1/n) is not 21/n, and 2^n m is not 2^nm."""
    sides = {"before": row[max(index - 1, 0) : index], "after": row[index + 1 : index + 2]}
    if _is_fraction(row[index]):
        beside = ((each, _FRACTION_NEEDS_BRACKETS[side]) for side in sides for each in sides[side])
        return f"({text})" if any(each.tag != "mo" or each.text in signs for each, signs in beside) else text
    tag = _unwrapped(row[index]).tag
    is_open = tag in ("msqrt", *_SCRIPT_MARKS) and text[-1:].isalnum()
    touches = any(each.tag != "mo" or (tag == "msqrt" and each.text in ("(", "!")) for each in sides["after"])
    return text + (" " if is_open and touches else "")


def _unwrapped(node: Element) -> Element:
    while node.tag in ("mrow", "mstyle") and len(node) == 1:
        node = node[0]
    return node


def _is_fraction(node: Element) -> bool:
    return _unwrapped(node).tag == "mfrac" and _unwrapped(node).get("linethickness") != "0"


def _token(token: Element) -> str:
    # Few terminal fonts have the mathematical alphabets.
    text = "".join(unicodedata.normalize("NFKC", each) if ord(each) > 0xFFFF else each for each in token.text or "")
    text = text.replace("\u2212", "-")
    if token.tag == "mspace":
        return "" if token.get("width", "").startswith("-") else " "
    if token.tag != "mo" or text in _UNSPACED or token.get("form") == "prefix" or token.get("lspace") == "0":
        return text
    return (" " if text not in ",;" else "") + text + (" " if token.get("rspace") != "0" else "")


def _script(mark: str, text: str) -> str:
    text = re.sub(r"\B | \B", "", text)  # those between two words stay, as in n mod m
    if mark + text == "^∘":
        return "°"
    if mark == "^" and re.fullmatch("-?[0-9]+|\u2032+", text):
        return text.translate(_SUPERSCRIPTS)
    return mark + _operand(text)


def _operand(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"\d+|.|\([^()]*\)", text) else f"({text})"
