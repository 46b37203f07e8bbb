"""How a checker or a validator says no."""


class WrongAnswer(Exception):
    """The submission's output is wrong; the message tells its author why."""


class InvalidInput(Exception):
    """A test's input breaks the rules of its problem."""
