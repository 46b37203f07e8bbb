"""Corrects latex2mathml's output, so that a browser spaces and draws it as LaTeX would."""

import html
import unicodedata
from itertools import pairwise
from xml.etree.ElementTree import Element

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
