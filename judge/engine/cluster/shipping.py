"""A problem as files named by digest, so that each reaches a worker once."""

import pickle
from collections.abc import Callable

from msgspec.structs import replace

from judge.model.problem import Blob, Problem
from judge.storage.cache import Cache


def packed(problem: Problem, cache: Cache) -> list[Blob]:
    """The problem's description first, then its tests' files."""
    description = cache.keep(pickle.dumps(_relocated(problem, lambda blob: "")))
    return [description, *(blob for test in problem.tests for blob in test.blobs)]


def unpacked(digest: str, cache: Cache) -> Problem:
    problem = pickle.loads(cache.path("data", digest).read_bytes())
    return _relocated(problem, lambda blob: str(cache.path("data", blob.digest)))


def _relocated(problem: Problem, path_of: Callable[[Blob], str]) -> Problem:
    def moved(blob: Blob) -> Blob:
        return replace(blob, path=path_of(blob), modified_ns=0)

    tests = (
        replace(test, input=moved(test.input), answer=test.answer and moved(test.answer)) for test in problem.tests
    )
    return replace(problem, tests=tuple(tests))
