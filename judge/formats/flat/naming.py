"""What a file's name says of its part in a test. Pure."""

import re
from typing import Literal, NamedTuple

_INPUTS = ("input", "in", "inp", "i")
# Where a test has several, the first is its answer: an .out beside an .ans is often somebody's own output.
_ANSWERS = ("answer", "ans", "a", "expected", "exp", "ok", "sol", "res", "output", "out", "ou", "o")
_PLAIN_SUFFIX = r"(?i)\.(txt|dat)$"
_DATA = r"(?is)[^.]*|.*\.(txt|dat|[a-z]?\d+[a-z]*|(in|out?|ans)\d+[a-z]*)"
_FILE_MARKS = (
    rf"(?i)\.({'|'.join(_INPUTS + _ANSWERS)})$",
    r"(?i)\.(in|out?|ans)(?=\.?\d+[a-z]*$)",  # name.in.1a, name.in1
    r"(?i)^(i|o)(?=\.\d+$)",
    r"(?i)[-_. ]?(expected)[-_. ]?out(?:put)?(?![a-z])",
    r"(?i)[-_. ]?(input|output|answer|expected)(?![a-z])",
    r"(?i)[-_. ]?(?<![a-z])(in|out|ans)(?=[-_. ]?\d|$)",
)
_FOLDER_MARK = r"(?i)^(in|out|ans)s?$|[-_. ]?(?:expected[-_. ]?)?(input|output|answer|expected)s?(?![a-z])"


class Part(NamedTuple):
    test: str  # the path without the words that tell an input from an answer
    role: Literal["input", "answer", "unmarked"]
    rank: int = 0


def part_of(relative: str) -> Part | None:
    """None for what cannot be test data, such as a program or a document."""
    *folders, name = relative.split("/")
    if not (re.fullmatch(_DATA, name) or re.search(_FILE_MARKS[0], name)):
        return None
    name, word, kept = re.sub(_PLAIN_SUFFIX, "", name), "", []
    for folder in folders:
        if mark := re.search(_FOLDER_MARK, folder):
            word, folder = mark[1] or mark[2], _without(mark)
        kept.append(folder)
    if mark := next(filter(None, (re.search(pattern, name) for pattern in _FILE_MARKS)), None):
        word, name = mark[1], _without(mark)
        if twice := re.search(_FILE_MARKS[4], name):  # input1.in with output1.out
            name = _without(twice)
    test, word = "/".join(filter(None, (*kept, name))), word.lower()
    if word in _ANSWERS:
        return Part(test, "answer", _ANSWERS.index(word))
    return Part(test, "input" if word else "unmarked")


def is_sample(test: str) -> bool:
    return re.search(r"(?i)(^|/)(sample|example)|\.dummy\b", test) is not None


def _without(mark: re.Match[str]) -> str:
    return (mark.string[: mark.start()] + mark.string[mark.end() :]).strip("-_. ")
