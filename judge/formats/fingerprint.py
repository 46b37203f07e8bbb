"""A digest of a problem's content, by which the results database knows it after its folder has moved."""

import msgspec

from judge.cache import blobs
from judge.cache.cache import Cache, digest
from judge.model.package import Package
from judge.text import escape_surrogates

_NOT_CONTENT = ("path", "location", "folders", "testdata", "notes", "examples", "waivers", "timing", "arrange",
                "subtasks", "known_points", "statement_language", "tool_tests")  # fmt: skip


def fingerprint(package: Package, cache: Cache) -> str:
    """Covers the statement, the limits, the scoring, the tests and the programs, but not where any of them is."""

    def without_places(value: object) -> object:
        if isinstance(value, msgspec.Struct):
            # Empty fields are left out, so that a release which adds one keeps the same digests.
            fields = msgspec.structs.asdict(value)
            return {name: without_places(each) for name, each in fields.items() if each and name not in _NOT_CONTENT}
        if isinstance(value, tuple):
            return list(map(without_places, value))
        return escape_surrogates(value) if isinstance(value, str) else value

    def hashed(path: str | None) -> str | None:
        return path and blobs.import_file(cache, path).digest

    tests = (
        msgspec.structs.replace(test, input=hashed(test.input), answer=hashed(test.answer)) for test in package.tests
    )
    return digest(without_places(msgspec.structs.replace(package, tests=tuple(tests))))
