"""What was found in a download."""

from datetime import datetime

from msgspec import Struct

from judge.errors import Reason
from judge.model.people import Author

NOTHING = Reason("nothing was handed in")


class FoundSubmission(Struct, frozen=True, kw_only=True):
    """One attempt, or the reason why there is nothing to judge."""

    author: Author
    problem: str | None  # None when it matches no problem
    name: str  # where it was found, as in class.zip/ann/main.py; empty for an absent author
    origin: str  # the real path of the file or folder that the user named; empty for an absent author
    files: dict[str, str] = {}  # their paths, by their names within the program; empty exactly when there is a reason
    reason: Reason | None = None
    late: bool = False
    submitted_at: datetime | None = None  # from the file's name or the roster, which seldom give a zone
