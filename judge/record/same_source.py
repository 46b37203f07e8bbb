"""Reduces a source to what is left without its comments and spacing, so that copies can be pointed out."""

import hashlib
import re

from judge import text
from judge.model.problem import Files

# Every part may end at the end of its line or file, so that no source takes more than one pass.
_STRING = r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_LONG_STRING = r'''""".*?(?:"""|\Z)|\'\'\'.*?(?:\'\'\'|\Z)'''
_BLOCK_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"


def _tokens(comment: str, string: str = _STRING) -> re.Pattern[str]:
    """Its one group is empty for a comment."""
    return re.compile(rf"{comment}|({string}|\w+|\S)", re.DOTALL | re.MULTILINE)


_OTHER = _tokens(_BLOCK_COMMENT, rf"{_LONG_STRING}|`[^`]*`?|{_STRING}")
_BY_SUFFIX = {
    # A docstring is a comment too.
    **dict.fromkeys(("py", "py3"), _tokens(rf"#[^\n]*|^[ \t]*+(?:{_LONG_STRING})", rf"{_LONG_STRING}|{_STRING}")),
    **dict.fromkeys(("rb", "sh", "pl", "r", "jl"), _tokens(r"#[^\n]*")),
    **dict.fromkeys(("hs", "lua", "sql"), _tokens(r"--[^\n]*")),
    "rs": _tokens(_BLOCK_COMMENT, r'"(?:\\.|[^"\\])*+"?|\'\\?.\''),  # a lone ' starts a lifetime
}


def code_digest(files: Files) -> bytes | None:
    """The same for sources that differ only in comments, spacing and file names. None if there is no code."""
    codes = sorted(filter(None, (_code(name, content) for name, content in files)))
    return hashlib.sha256(repr(codes).encode()).digest() if codes else None


def _code(name: str, content: bytes) -> str:
    pattern = _BY_SUFFIX.get(name.rpartition(".")[2].lower(), _OTHER)
    return "\n".join(filter(None, pattern.findall(text.decode(content))))
