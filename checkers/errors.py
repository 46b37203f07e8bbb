"""The exceptions with which a checker rejects an output, and a validator rejects an input."""

from typing import NamedTuple


class WrongAnswer(Exception):
    """The submission's output is wrong; the message tells its author why."""


class Place(NamedTuple):
    """Where an output first differs from the answer."""

    output_offset: int
    answer_offset: int
    output_line: int


class Mismatch(WrongAnswer):
    """A standard comparison's rejection. It keeps the place, which is slow to find again in a large output."""

    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message)
        self.place = place


class InvalidInput(Exception):
    """A test's input breaks the rules of its problem."""
