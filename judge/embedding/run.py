"""`judge.run`: judges a few submissions on one problem."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.embedding.service import Judge
from judge.errors import UsageError, suggestion
from judge.model.events import Listener
from judge.model.package import Package
from judge.model.results import Report
from judge.model.scoring import all_or_nothing
from judge.session.options import Options, as_paths
from judge.session.session import Session


class _ForOneCall(Judge):
    """It knows its problem from the start, tells of progress on the caller's thread, and only warns of few guards."""

    def __init__(self, problem: Package, paths: list[Path], options: Options, listener: Listener | None) -> None:
        self._begin(Session(options, listener, [problem], paths), None, needs_guards=False)


def run(
    problem: Package,
    sources: str | Path | Iterable[str | Path],
    options: Options | None = None,
    listener: Listener | None = None,
) -> Report:
    """Judges each file or folder, always afresh. The results are in the order of `sources`."""
    paths = as_paths(sources)
    with _ForOneCall(problem, paths, options or Options(), listener) as judge:
        return judge.run(problem, paths)


def only_tests(package: Package, names: Sequence[str]) -> Package:
    """The package with just these tests, scored as all or nothing."""
    known = [test.name for test in package.tests]
    for name in names:
        if name not in known:
            raise UsageError(f"{package.location}: has no test '{name}'; {suggestion(name, known)}")
    tests = tuple(test for test in package.tests if test.name in names)
    return replace(package, tests=tests, scoring=all_or_nothing(len(tests), package.scoring.points))
