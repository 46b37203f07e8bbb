"""What the judge and a test runner say to each other. Pure.

The request is the runner's standard input, which it closes before any other code runs. Its fields each follow their
length in four bytes: the framework's settings, and then a name and a content for each module or class. In C and
C++ it is only the token and the test's id.

The report goes to descriptor 3, and each of its fields ends with a zero byte. It begins with `started` and the CPU time
used so far. Then comes the token, a share and a message, if the test earned something; `failed`, `crashed` or `skipped`
with a message; or `listed` with the fields of a `Listed` for each test. The token is random, so that code which only
writes to the descriptor cannot claim a pass.

When a Python test runs apart, the submission's process has a request and a report of its own, which ends with `piped`
and the CPU time that the pipe took. With the reference solver, a pass is followed by what makes an `Isolation`.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judge.graders.protocols import CheckResult
from judge.model.unit_tests import Shown

SKIPPED = "the test was skipped, which earns nothing"
_UNFINISHED = "ended before the test finished"
_SHOWN: dict[str, Shown] = {"verdicts": "verdicts", "names": "names", "all": "all"}


class Listed(NamedTuple):
    id: str
    name: str
    weight: str  # as it was written; empty if it has none
    shown: Shown | None


class Report(NamedTuple):
    start_s: float  # the CPU time that the runner took to start
    fields: list[str]

    def result(self, token: str) -> CheckResult:
        match self.fields:
            case [word, share, message, *_] if word == token:
                partly = f"the test gave {float(share):.0%} of its points"
                return CheckResult(float(share), "" if float(share) == 1 else message or partly)
            case ["failed", message]:
                return CheckResult(0, message)
            case ["skipped", _]:
                return CheckResult(0, SKIPPED)
            case ["crashed", message]:
                return CheckResult(0, message, crashed=True)
        return CheckResult(0, _UNFINISHED, crashed=True)

    def listed(self) -> list[Listed] | None:
        if self.fields[:1] != ["listed"]:
            return None
        rows = zip(*(self.fields[start::4] for start in range(1, 5)), strict=False)
        return [Listed(test_id, name, weight, _SHOWN.get(shown)) for test_id, name, weight, shown in rows]


def request(settings: Sequence[bytes], code: Mapping[str, bytes]) -> bytes:
    fields = [*settings, *(field for name, content in code.items() for field in (name.encode(), content))]
    return b"".join(len(field).to_bytes(4) + field for field in fields)


def read_report(data: bytes) -> Report | None:
    """None if the runner did not start."""
    try:
        word, seconds, *fields, _ = data.decode(errors="replace").split("\0")
        return Report(float(seconds), fields) if word == "started" else None
    except ValueError:
        return None
