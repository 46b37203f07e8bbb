"""The exceptions with which a checker rejects an output, and a validator rejects an input."""


class WrongAnswer(Exception):
    """The submission's output is wrong; the message tells its author why."""


class InvalidInput(Exception):
    """A test's input breaks the rules of its problem."""
