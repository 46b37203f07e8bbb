"""Tells from a file's path whether it is an input or an answer, and of which test."""

import re
from typing import Literal, NamedTuple

_INPUTS = ("input", "in", "inp", "i")
# In order of preference, since an .out beside an .ans is often somebody's own output.
_ANSWERS = ("answer", "ans", "a", "expected", "exp", "ok", "sol", "res", "output", "out", "ou", "o")
_PLAIN_SUFFIX = r"(?i)\.(txt|dat)$"
_DATA_FILE_NAME = r"(?is)[^.]*|.*\.(txt|dat|[a-z]?\d+[a-z]*|(in|out?|ans)\d+[a-z]*)"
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


class TestFile(NamedTuple):
    test: str  # the path without the words that tell an input from an answer
    role: Literal["input", "answer", "unmarked"]
    rank: int = 0  # of a test's several answer files, the lowest rank is used


def classify_file(relative: str) -> TestFile | None:
    """For example, a/output3.txt is the answer of test a/3. None for a program, a document or the like."""
    *folders, name = relative.split("/")
    if not (re.fullmatch(_DATA_FILE_NAME, name) or _first_match(_SUFFIX_MARKS, name)):
        return None
    name, word, kept = re.sub(_PLAIN_SUFFIX, "", name), "", []
    for folder in folders:
        if mark := re.search(_FOLDER_MARK, folder):
            word, folder = mark[1] or mark[2], _without_match(mark)
        kept.append(folder)
    if mark := _first_match(_SUFFIX_MARKS, name):
        word, name = mark[1], re.sub(r"(?i)^(in|out)put[-_]?(?=\d)", "", _without_match(mark))  # input1.in, output1.out
    elif mark := _first_match(_WORD_MARKS, name):
        word, name = word or mark[1], _without_match(mark)  # in/large_answer.txt is an input
    test, word = "/".join(filter(None, (*kept, name))), word.lower()
    if word in _ANSWERS:
        return TestFile(test, "answer", _ANSWERS.index(word))
    return TestFile(test, "input" if word else "unmarked")


def is_sample(test: str) -> bool:
    return re.search(r"(?i)(^|/)(sample|example)|\.dummy\b", test) is not None


def _first_match(patterns: tuple[str, ...], name: str) -> re.Match[str] | None:
    return next(filter(None, (re.search(pattern, name) for pattern in patterns)), None)


def _without_match(mark: re.Match[str]) -> str:
    return (mark.string[: mark.start()] + mark.string[mark.end() :]).strip("-_. ")
