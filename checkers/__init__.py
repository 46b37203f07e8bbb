"""What the author of a checker or a validator imports."""

from checkers.errors import InvalidInput, WrongAnswer
from checkers.reader import Reader

__all__ = ["InvalidInput", "Reader", "WrongAnswer"]
