"""Whose fault it is. The command line turns these into a message and an exit status."""

import sys
from collections.abc import Iterable
from typing import NamedTuple


class Reason(NamedTuple):
    """Why something cannot be done, and what the user can do about it."""

    cause: str
    remedy: str = ""

    def __str__(self) -> str:
        return f"{self.cause}; {self.remedy}" if self.remedy else self.cause

    def about(self, subject: str) -> "Reason":
        return Reason(f"{subject}: {self.cause}", self.remedy) if subject else self


class UsageError(Exception):
    """The user's mistake. The message names the file, the place and the remedy.

    Give the `subject` and the `remedy` apart where the error may become a result, which shows them to different people.
    """

    def __init__(self, cause: str = "", *, subject: str = "", remedy: str = "") -> None:
        self._subject, self._reason = subject, Reason(cause, remedy)
        super().__init__(str(self._reason.about(subject)))

    def reason_for(self, name: str) -> Reason:
        """Without the subject, if that is `name`."""
        return self._reason if self._subject == name else self._reason.about(self._subject)


class JudgeError(Exception):
    """The problem or the judge is at fault, never the contestant."""


class ProgramHung(JudgeError):
    """One of a problem's programs ran out of time."""

    def __init__(self, name: str, seconds: float) -> None:
        super().__init__(name, seconds)

    def __str__(self) -> str:
        return f"{self.args[0]} gave no result within {self.args[1]:g} s"


class WorkStopped(JudgeError):
    """A fault of the machine, after which the same command can carry on."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)

    def __str__(self) -> str:
        return f"{self.args[0]}. What was judged is kept; {self.args[1]} the same command to carry on"


def cause_of(error: BaseException | None) -> str:
    """Its message, without the advice to run the command again, which a server does not need."""
    return str(error.args[0] if isinstance(error, WorkStopped) else error)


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
    return (
        f"choose from {', '.join(choices[:20])}{', ...' if len(choices) > 20 else ''}" if choices else "there are none"
    )
