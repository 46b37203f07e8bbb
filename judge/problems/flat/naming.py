"""What a file's name says of its part in a test. Pure."""

import re
from typing import Literal, NamedTuple

_INPUTS = ("input", "in", "inp", "i")
# Where a test has several, the first is its answer: an .out beside an .ans is often somebody's own output.
_ANSWERS = ("answer", "ans", "a", "expected", "exp", "ok", "sol", "res", "output", "out", "ou", "o")
_PLAIN_SUFFIX = r"(?i)\.(txt|dat)$"
_DATA = r"(?is)[^.]*|.*\.(txt|dat|[a-z]?\d+[a-z]*|(in|out?|ans)\d+[a-z]*)"
_SUFFIX_MARKS = (
    rf"(?i)\.({'|'.join(_INPUTS + _ANSWERS)})$",
    r"(?i)\.(in|out?|ans)(?=\.?\d+[a-z]*$)",  # name.in.1a, name.in1
    r"(?i)^(i|o)(?=\.\d+$)",
)
_WORD_MARKS = (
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
    if not (re.fullmatch(_DATA, name) or _mark(_SUFFIX_MARKS, name)):
        return None
    name, word, kept = re.sub(_PLAIN_SUFFIX, "", name), "", []
    for folder in folders:
        if mark := re.search(_FOLDER_MARK, folder):
            word, folder = mark[1] or mark[2], _without(mark)
        kept.append(folder)
    if mark := _mark(_SUFFIX_MARKS, name):
        word, name = mark[1], re.sub(r"(?i)^(in|out)put[-_]?(?=\d)", "", _without(mark))  # input1.in, output1.out
    elif mark := _mark(_WORD_MARKS, name):
        word, name = word or mark[1], _without(mark)  # in/large_answer.txt is an input
    test, word = "/".join(filter(None, (*kept, name))), word.lower()
    if word in _ANSWERS:
        return Part(test, "answer", _ANSWERS.index(word))
    return Part(test, "input" if word else "unmarked")


def is_sample(test: str) -> bool:
    return re.search(r"(?i)(^|/)(sample|example)|\.dummy\b", test) is not None


def _mark(patterns: tuple[str, ...], name: str) -> re.Match[str] | None:
    return next(filter(None, (re.search(pattern, name) for pattern in patterns)), None)


def _without(mark: re.Match[str]) -> str:
    return (mark.string[: mark.start()] + mark.string[mark.end() :]).strip("-_. ")
