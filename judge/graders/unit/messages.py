"""What the judge and a test runner say to each other. Pure.

The request is the runner's standard input, which it closes before any other code runs. Its fields each follow their
length in four bytes: the test's id (empty to list the tests), a token, the CPU seconds, what to load, and then a name
and a content for each module or class.

The report goes to descriptor 3, and each of its fields ends with a zero byte. It begins with `started` and the CPU time
used so far. Then comes the token if the test passed; `failed`, `crashed` or `skipped` with a message; or `listed` with
each test's id and name. The token is random, so that code which only writes to the descriptor cannot claim a pass.
"""

from collections.abc import Mapping
from typing import NamedTuple

from judge.graders.protocols import CheckResult
from judge.model.problem import Files
from judge.sandbox.command import Command

SKIPPED = "the test was skipped, which earns nothing"
_UNFINISHED = "ended before the test finished"


class Launch(NamedTuple):
    command: Command  # starts the runner
    load: str  # JUnit's test classes; or pytest's test file and the modules that it tests, with slashes between
    code: dict[str, bytes]  # what the runner loads from memory, by name
    files: Files  # for the working folder


class Report(NamedTuple):
    start_s: float  # the CPU time that the runner took to start
    fields: list[str]

    def result(self, token: str) -> CheckResult:
        match self.fields:
            case [word] if word == token:
                return CheckResult(1, "")
            case ["failed", message]:
                return CheckResult(0, message)
            case ["skipped", _]:
                return CheckResult(0, SKIPPED)
            case ["crashed", message]:
                return CheckResult(0, message, crashed=True)
        return CheckResult(0, _UNFINISHED, crashed=True)

    def listed(self) -> dict[str, str] | None:
        """Each test's name, by its id."""
        return dict(zip(self.fields[1::2], self.fields[2::2], strict=False)) if self.fields[:1] == ["listed"] else None


def request(test: str, token: str, seconds: float, load: str, code: Mapping[str, bytes]) -> bytes:
    fields = [each.encode() for each in (test, token, str(seconds), load)]
    fields += [field for name, content in code.items() for field in (name.encode(), content)]
    return b"".join(len(field).to_bytes(4) + field for field in fields)


def read_report(data: bytes) -> Report | None:
    """None if the runner did not start."""
    try:
        word, seconds, *fields, _ = data.decode(errors="replace").split("\0")
        return Report(float(seconds), fields) if word == "started" else None
    except ValueError:
        return None
