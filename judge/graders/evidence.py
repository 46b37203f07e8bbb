"""Chooses the parts of a failed test's files to show."""

import re
from pathlib import Path

from checkers.errors import Place
from checkers.text import common_prefix_length, line_number, line_offset, token_offset, tokens_before
from judge import text
from judge.cache import blobs
from judge.model.problem import Blob

_SMALL_INPUT_BYTES, _SMALL_INPUT_LINES = 2048, 40
# How the standard comparisons, and a Python checker's failed read, begin their messages.
_POSITION = r"(?:output )?line (\d{1,9})(?:, token (\d{1,9}))?\b"


def input_excerpt(given: Blob) -> str:
    """A small input is shown whole, so that it can be tried by hand."""
    if given.size <= _SMALL_INPUT_BYTES and (data := Path(given.path).read_bytes()).count(b"\n") <= _SMALL_INPUT_LINES:
        return data.rstrip(b"\n").decode(errors="backslashreplace")
    return blobs.excerpt(given)


def output_excerpts(message: str, output: bytes, answer: Blob | None, place: Place | None = None) -> tuple[str, str]:
    """The output and the answer around `place`, or the position that `message` names, or else their first lines."""
    if not (position := re.match(_POSITION, message)):
        return text.head(output), blobs.excerpt(answer) if answer else ""
    expected = Path(answer.path).read_bytes() if answer else b""
    if not (place and answer):
        place = _find(output, expected, int(position[1]), int(position[2]) if position[2] else None)
    return (
        text.around(output, place.output_offset, place.output_line),
        text.around(expected, place.answer_offset, _answer_line(output, expected, place)),
    )


def _find(output: bytes, expected: bytes, line: int, token: int | None) -> Place:
    start = line_offset(output, line)
    if token is not None:  # line breaks do not count, so the answer's token may be on another line
        index = tokens_before(output, start) + token - 1
        offsets = token_offset(output, index), token_offset(expected, index)
    else:
        answer_start = line_offset(expected, line)
        column = common_prefix_length(output[start:], expected[answer_start:])
        offsets = start + column, answer_start + column
    return Place(*offsets, line_number(output, offsets[0]))


def _answer_line(output: bytes, expected: bytes, place: Place) -> int:
    """Counting lines is slow, so those that the answer shares with the output are not counted again."""
    shared = min(common_prefix_length(output, expected), place.output_offset, place.answer_offset)
    line = place.output_line - output.count(b"\n", shared, place.output_offset)
    return line + expected.count(b"\n", shared, place.answer_offset)
