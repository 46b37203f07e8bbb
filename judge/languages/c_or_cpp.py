"""Tells the language of a `.C` file. On Unix that means C++, but old Windows editors give C files that name."""

import re

from judge import text
from judge.model.problem import Files

_COMMENT_OR_LITERAL = r"""(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
_ONLY_IN_CPP = (
    r"#[ \t]*include[ \t]*<(?:\w+>|bits/)",
    r"\w::[\w~]|\busing\s+namespace\b|\btemplate\s*<\s*(?:class|typename)\b|\bclass\s+\w+\s*[:{]",
    r"=\s*new\s+\w",
    r"\b(?:char|int|long|float|double)\s*&\s*\w",
)


def is_cpp(files: Files) -> bool:
    if not any(name.endswith(".C") for name, _ in files):
        return False
    return any(_needs_cpp(content) for name, content in files if name.endswith((".C", ".H", ".h")))


def _needs_cpp(content: bytes) -> bool:
    code = re.sub(_COMMENT_OR_LITERAL, " ", text.decode(content))
    uses_builtin_bool = re.search(r"\bbool\b", code) and not re.search(r"stdbool|define\s+bool\b|\bbool\s*;", code)
    return bool(uses_builtin_bool) or any(re.search(pattern, code) for pattern in _ONLY_IN_CPP)
