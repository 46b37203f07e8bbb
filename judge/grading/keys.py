"""Digests of everything, besides the submission, that can change a test's outcome."""

from msgspec.structs import replace

from judge.cache import digest
from judge.errors import UsageError
from judge.grading.builder import Builder
from judge.grading.hosting import with_host
from judge.model.problem import Problem, Source
from judge.version import __version__


def test_keys(problem: Problem, builder: Builder, guards: tuple[str, ...]) -> list[str]:
    """A test's name and points are left out, since they change no run."""
    source = problem.checker.source
    kit = with_host(source or Source("", ()))
    try:
        built = builder.key(kit) if source else digest(kit.files)
    except UsageError:  # every test will be a JE, which is never kept
        built = ""
    shared = digest(__version__, guards, problem.limits, replace(problem.checker, source=None), built)
    return [digest(shared, test.input.digest, test.answer and test.answer.digest) for test in problem.tests]
