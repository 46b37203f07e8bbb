"""Fits a source to its problem: adds the included files, and decides whether it is recoded to UTF-8."""

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.errors import UsageError
from judge.languages.builder import Builder
from judge.languages.layout import with_included
from judge.model.problem import Blob, Checker, Problem, Source
from judge.storage.blobs import restore
from judge.storage.cache import Cache, digest

_Tests = Callable[[], Iterable[Blob]]  # called only for a source that is not UTF-8


def for_problem(source: Source, problem: Problem, builder: Builder) -> Source:
    whole = with_included(source, builder.catalog.of(source), problem.rules.included)
    return for_tests(whole, problem.blobs, builder)


def for_tests(source: Source, tests: _Tests, builder: Builder) -> Source:
    """Where tests are not UTF-8, a recoded literal would no longer match them."""
    if all(text.is_utf8(content) for _, content in source.files):
        return source
    try:
        if not builder.catalog.of(source).takes_bytes:
            return source
    except UsageError:  # it is reported if the source is ever built
        return source
    return replace(source, keeps_bytes=not _are_utf8(list(tests()), builder.cache))


def checker_for_tests(checker: Checker, tests: _Tests, builder: Builder) -> Checker:
    source = checker.source and for_tests(checker.source, tests, builder)
    return replace(checker, source=source, then=checker.then and checker_for_tests(checker.then, tests, builder))


def _are_utf8(tests: list[Blob], cache: Cache) -> bool:
    key = digest([blob.digest for blob in tests])
    if (known := cache.read("encodings", key)) not in (b"utf-8", b"other"):
        known = b"utf-8" if all(text.is_utf8(_read(blob, cache)) for blob in tests) else b"other"
        cache.write("encodings", key, known)
    return known == b"utf-8"


def _read(blob: Blob, cache: Cache) -> bytes:
    restore(cache, blob)
    return Path(blob.path).read_bytes()
