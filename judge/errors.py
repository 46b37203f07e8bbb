"""Whose fault it is. The command line turns these into a message and an exit status."""

import sys
from collections.abc import Iterable


class UsageError(Exception):
    """The user's mistake. The message names the file, the place and the remedy."""


class JudgeError(Exception):
    """The problem or the judge is at fault, never the contestant."""


class Refused(Exception):
    """A live contest turns down one request, and carries on. The message is for whoever made the request."""

    def __init__(self, kind: str, message: str) -> None:
        """`kind` is invalid, forbidden, missing, conflict, too large, too many or disk full."""
        super().__init__(message)
        self.kind = kind


def refuse_windows() -> None:
    """Call this before importing the engine, which needs modules that Windows lacks."""
    if sys.platform in ("win32", "cygwin"):
        raise UsageError("the sandbox needs Linux; on Windows, use WSL (wsl --install)")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    import difflib

    choices = sorted(known)
    if close := difflib.get_close_matches(word, choices, n=1):
        return f"did you mean '{close[0]}'?"
    return f"choose from {', '.join(choices[:20])}{', ...' * (len(choices) > 20)}" if choices else "there are none"
