"""Chooses the parts of a failed test's files to show."""

import re
from pathlib import Path

from checkers.text import common_prefix_length, line_offset, token_offset, tokens_before
from judge import text
from judge.model.problem import Blob
from judge.storage import blobs

_SMALL_INPUT_BYTES, _SMALL_INPUT_LINES = 2048, 40
# How the standard comparisons, and a Python checker's failed read, begin their messages.
_POSITION = r"(?:output )?line (\d{1,9})(?:, token (\d{1,9}))?\b"


def input_excerpt(given: Blob) -> str:
    """A small input is shown whole, so that it can be tried by hand."""
    if given.size <= _SMALL_INPUT_BYTES and (data := Path(given.path).read_bytes()).count(b"\n") <= _SMALL_INPUT_LINES:
        return data.rstrip(b"\n").decode(errors="backslashreplace")
    return blobs.excerpt(given)


def output_excerpts(message: str, output: bytes, answer: Blob | None) -> tuple[str, str]:
    """The output and the answer around the position that `message` names, or else their first lines."""
    if not (position := re.match(_POSITION, message)):
        return text.head(output), blobs.excerpt(answer) if answer else ""
    expected, line = Path(answer.path).read_bytes() if answer else b"", int(position[1])
    start = line_offset(output, line)
    if position[2]:  # line breaks do not count, so the answer's token may be on another line
        index = tokens_before(output, start) + int(position[2]) - 1
        offsets = token_offset(output, index), token_offset(expected, index)
    else:
        answer_start = line_offset(expected, line)
        column = common_prefix_length(output[start:], expected[answer_start:])
        offsets = start + column, answer_start + column
    return text.around(output, offsets[0]), text.around(expected, offsets[1])
