"""Blanks out the comments of a source in C, C++, Java or the like, so that a search finds only code.

Every other byte keeps its place, and lines keep their ends.
"""

import re
from collections.abc import Iterable

# Each part may end where its line or its file does, so that no source takes more than one pass.
_COMMENT_OR_LITERAL = (
    rb"(?s)(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))"
    rb'|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?'
    rb"|(?<![0-9])'(?:\\.|[^'\\\n])*+'?"  # after a digit, it groups the digits of a number
)


def without_comments(code: bytes) -> bytes:
    return re.sub(_COMMENT_OR_LITERAL, lambda found: _blank(found) if found["comment"] else found[0], code)


def without_comments_and_literals(code: bytes) -> bytes:
    return re.sub(_COMMENT_OR_LITERAL, _blank, code)


def blanked(code: bytes, matches: Iterable[re.Match[bytes]]) -> bytes:
    """The code with a space in place of each match, which may have been found in a copy without comments."""
    for found in reversed(list(matches)):
        code = code[: found.start()] + b" " + b"\n" * found[0].count(b"\n") + code[found.end() :]
    return code


def _blank(found: re.Match[bytes]) -> bytes:
    return b"\n".join(b" " * len(line) for line in found[0].split(b"\n"))
