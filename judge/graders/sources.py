"""Fits a source to its problem: names its files, adds the included ones, and decides whether it is recoded to UTF-8."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.cache.blobs import restore
from judge.cache.cache import Cache, digest
from judge.errors import UsageError
from judge.languages.builder import Builder
from judge.languages.catalog import C_FAMILY, Language, extension
from judge.languages.cells import going_on_after_errors, is_notebook
from judge.languages.file_names import with_names
from judge.languages.layout import included_for, with_included
from judge.languages.make import with_make
from judge.model.problem import HEADERS, Blob, Checker, Files, Problem, Rules, Source, Test

_Tests = Callable[[], Iterable[Blob]]  # called only for a source that is not UTF-8
_JUNIT_TEST = rb"(?m)^\s*@(Parameterized)?Test\b"


def for_problem(source: Source, problem: Problem, builder: Builder) -> Source:
    return for_tests(for_rules(source, builder.catalog.of(source), problem.rules), problem.blobs, builder)


def for_rules(source: Source, language: Language, rules: Rules) -> Source:
    source = replace(source, defines=rules.defines, flags=rules.compile_flags.get(language.id, ()))
    if rules.make and language.id in C_FAMILY:
        source = with_make(replace(source, language=language.id), rules.make, included_for(language, rules.included))
    source = with_names(source, language, rules.file_names)
    if not rules.unit_tests:
        return with_included(source, language, rules.included, rules.driver_names)
    if language.id in C_FAMILY:
        from judge.languages.c_test_files import without_tests

        library = with_included(replace(source, is_library=True, language=language.id), language, rules.included)
        return replace(library, files=without_tests(library.files, rules.file_names), entry=None)
    files = tuple(file for file in source.files if not _is_own_test(*file, rules)) or source.files
    files = tuple((name, going_on_after_errors(body) if is_notebook(body) else body) for name, body in files)
    library = replace(source, files=files, is_library=True, class_path=rules.unit_tests.libraries * language.jvm)
    entry = next((name for name in rules.file_names if name in dict(files)), None)  # Python checks its syntax
    library = with_included(library, language, rules.included)
    if rules.unit_tests.classes:
        from judge.graders.unit.java_sources import needed_files

        library = replace(library, files=needed_files(library.files, rules.unit_tests.classes))
    return replace(library, entry=entry)


def telling_language(source: Source, rules: Rules) -> Source:
    """The source with only the files that show its language. A project in C may hold scripts, and tests in C++."""
    is_tested = rules.unit_tests and not set(rules.languages or ()).isdisjoint(C_FAMILY)
    if source.language or not (rules.make or is_tested):
        return source
    from judge.languages.c_test_files import is_code, without_tests

    files = tuple(file for file in source.files if is_code(file[0]))
    return replace(source, files=without_tests(files, rules.file_names) or source.files)


def _is_own_test(name: str, content: bytes, rules: Rules) -> bool:
    """A student's own JUnit tests are not needed, and might not compile."""
    return name.endswith(".java") and name not in rules.file_names and re.search(_JUNIT_TEST, content) is not None


def working_files(source: Source, language: Language, rules: Rules) -> Files:
    """Those of the source's files that it finds in its working folder: its data, or by some rules, everything."""
    if rules.beside_own_files:
        return source.files
    if len(source.files) == 1:
        return ()
    code = (*language.extensions, *HEADERS)
    return tuple(file for file in source.files if extension(file[0]) not in code and file[0] != rules.output_file)


def suspect_data(source: Source, language: Language, rules: Rules, test: Test) -> list[str]:
    """The data files that were handed in, and that the source or its unit test names. No program opens a README."""
    if not (data := [name for name, _ in working_files(source, language, replace(rules, beside_own_files=False))]):
        return []
    code = b"".join(content for name, content in source.files if name not in data)
    if rules.unit_tests:
        from judge.graders.unit.grader import file_of

        code += b"".join(content for _, content in file_of(test).files)
    return [name for name in data if Path(name).name.encode() in code]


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
