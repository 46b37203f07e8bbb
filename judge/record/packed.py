"""Keeps a result's tests compressed, since a report holds those of every submission at once."""

import pickle
import zlib
from collections.abc import Iterator, Sequence
from typing import overload

from msgspec.structs import replace

from judge.model.results import Result, TestResult


def packed(result: Result) -> Result:
    return replace(result, tests=_PackedTests(tuple(result.tests)))


class _PackedTests(Sequence[TestResult]):
    """Behaves as the tuple of tests. Each use decompresses it again."""

    __slots__ = ("_data", "_length")

    def __init__(self, tests: tuple[TestResult, ...]) -> None:
        self._data = zlib.compress(pickle.dumps(tests), level=1)
        self._length = len(tests)

    def _unpacked(self) -> tuple[TestResult, ...]:
        tests: tuple[TestResult, ...] = pickle.loads(zlib.decompress(self._data))
        return tests

    @overload
    def __getitem__(self, index: int) -> TestResult: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[TestResult]: ...
    def __getitem__(self, index: int | slice) -> TestResult | Sequence[TestResult]:
        return self._unpacked()[index]

    def __iter__(self) -> Iterator[TestResult]:
        return iter(self._unpacked())

    def __len__(self) -> int:
        return self._length

    def __eq__(self, other: object) -> bool:
        return self._unpacked() == other

    def __hash__(self) -> int:
        return hash(self._unpacked())

    def __repr__(self) -> str:
        return repr(self._unpacked())
