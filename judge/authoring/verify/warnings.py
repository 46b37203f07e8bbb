"""What is legal in a problem's tests, but is seldom meant."""

import codecs
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from checkers.text import parse_float, token_batches
from judge.languages.testlib import TESTLIB
from judge.model.package import Package
from judge.model.problem import MIB, Blob, Checker, Problem, Test

_MAX_NAMED = 5


def data_warnings(problem: Problem) -> Iterator[str]:
    if duplicates := _duplicates(problem.tests):
        yield f"duplicate tests: {_first_few(duplicates)}"
    if files := list(_files_failing(_is_utf8, problem.tests)):
        yield f"not UTF-8: {_first_few(files)}; a right program may fail to read or match these, so save them as UTF-8"
    if files := list(_files_failing(_has_usual_line_ends, problem.tests)):
        yield f"lines end with a carriage return alone in {_first_few(files)}; save them with Unix or Windows line ends"
    tolerant = [test.answer for test in problem.tests if test.answer and _has_tolerance(problem.checker, test)]
    if _numbers_are_integers(tolerant):
        yield (
            "every number in the answers is an integer, but the checker has a float tolerance, which can accept "
            "a wrong integer; compare exactly, unless the answers are real numbers"
        )


def subtask_warnings(package: Package) -> Iterator[str]:
    """Says so if nothing holds the tests to the bounds of their subtasks."""
    bounded = [each.name for each in package.subtasks if each.validator_args]
    if bounded and not package.validators:
        yield f"there is no validator, so nothing checks the validator_args of {_first_few(bounded)}"
    for source in (validator.source for validator in package.validators if bounded):
        code = b"".join(content for name, content in source.files if name != TESTLIB)
        if b"registerValidation" in code and not re.search(rb"prepareOpts|argv\s*\[\s*[^\s\]]", code):
            yield f"{source.name} does not read validator_args: testlib's `opt` needs prepareOpts(argc, argv) first"


def _first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:_MAX_NAMED]) + f", and {len(names) - _MAX_NAMED} more" * (len(names) > _MAX_NAMED)


def _duplicates(tests: Sequence[Test]) -> list[str]:
    first: dict[object, Test] = {}
    return [
        f"{test.name} repeats {earlier.name}"
        for test in tests
        if (earlier := first.setdefault((test.input.digest, test.setup), test)) is not test
        and _real_path(test) != _real_path(earlier)  # a link is on purpose
    ]


def _real_path(test: Test) -> str:
    return os.path.realpath(test.input.origin or test.input.path)


def _files_failing(check: Callable[[Blob], bool], tests: Sequence[Test]) -> Iterator[str]:
    for test in tests:
        for role, blob in (("input", test.input), ("answer", test.answer)):
            if blob and not check(blob):
                yield f"the {role} of {test.name}"


def _is_utf8(blob: Blob) -> bool:
    """A NUL is legal in UTF-8, but in a test it is a sign of UTF-16 without a byte order mark."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        with open(blob.path, "rb") as file:
            while chunk := file.read(MIB):
                if "\0" in decoder.decode(chunk):
                    return False
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def _has_usual_line_ends(blob: Blob) -> bool:
    with open(blob.path, "rb") as file:
        start = file.read(MIB)
    return b"\n" in start or b"\r" not in start


def _has_tolerance(checker: Checker, test: Test) -> bool:
    if checker.name == "floats":
        return checker.options.get("tolerance") != 0
    return not checker.source and any(flag.startswith("float_") for flag in test.setup.checker_args)


def _numbers_are_integers(answers: Sequence[Blob]) -> bool:
    """False if they hold no number at all."""
    found = False
    for answer in answers:
        data = Path(answer.path).read_bytes()
        for tokens in token_batches(data, 0, len(data)):
            for token in tokens:
                if re.fullmatch(rb"[-+]?[0-9]+", token):
                    found = True
                elif parse_float(token) is not None:
                    return False
    return found
