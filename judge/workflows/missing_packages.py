"""Tells a submission that imports a package by mistake from a teacher who forgot `--python`."""

from judge.languages.blame import missing_module
from judge.model.results import Result


def missing_package(result: Result) -> str | None:
    """A module that the submission failed to import."""
    messages = (test.message for test in result.tests) if result.language == "python" else ()
    return next(filter(None, map(missing_module, messages)), None)


def had_package(earlier: Result, now: Result) -> bool:
    """Whether the same source scored more before, when it had every module that it imports."""
    return (earlier.score or 0) > (now.score or 0) and not missing_package(earlier)
