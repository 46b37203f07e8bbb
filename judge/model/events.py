"""What long work reports as it goes. A listener is always called on the thread that asked for the work."""

from collections.abc import Callable

from msgspec import Struct

from judge.model.results import Result, TestResult


class Started(Struct, frozen=True):
    """A new stage of `total` steps."""

    stage: str
    total: int


class Advanced(Struct, frozen=True):
    steps: float = 1


class Tested(Struct, frozen=True):
    problem: str
    submission: str
    test: TestResult


class Judged(Struct, frozen=True):
    result: Result


class Notice(Struct, frozen=True):
    """A warning that does not stop the work, or a fact that the user should see."""

    message: str
    is_warning: bool = True


Event = Started | Advanced | Tested | Judged | Notice
Listener = Callable[[Event], None]
