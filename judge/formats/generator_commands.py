"""A generator's command line, in which {seed} and {size} stand for numbers."""

import re
import shlex

from judge.model.package import Generation

SEED, SIZE = "{seed}", "{size}"
# As in 1000, -1000, 1e9, n=1000, --n=1000 and -n1000.
_NUMBER = re.compile(r"(?P<key>-?|.*=-?|-[A-Za-z])(?P<digits>[1-9]\d{0,18})(?:e(?P<exponent>1?\d))?")


def split_command(command: str) -> list[str]:
    """Words may be quoted, and a backslash is an ordinary character. Raises ValueError for an unclosed quote."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    return list(lexer)


def arguments_of(call: Generation) -> list[str]:
    """What a generator that is a program is called with."""
    if call.argv is None:
        return [str(call.seed), str(call.size), *(f"{name}={value}" for name, value in call.args.items())]
    words = [_lowered(word, call.size) for word in call.argv] if call.lowered else call.argv
    return [word.replace(SEED, str(call.seed)).replace(SIZE, str(call.size)) for word in words]


def largest_number(call: Generation) -> int:
    return max((_value(number) for word in call.argv or () if (number := _NUMBER.fullmatch(word))), default=0)


def described(call: Generation) -> str:
    """Completes "an input made ..."."""
    if call.argv is None:
        return f"with seed {call.seed} and size {call.size}"
    return f"by `{shlex.join([call.generator.source.name, *arguments_of(call)])}`"


def _lowered(word: str, size: int) -> str:
    number = _NUMBER.fullmatch(word)
    return f"{number['key']}{size}" if number and _value(number) > size else word


def _value(number: re.Match[str]) -> int:
    return int(number["digits"] + "0" * int(number["exponent"] or 0))
