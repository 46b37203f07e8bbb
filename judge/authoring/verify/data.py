"""Checks a problem's tests: legal inputs, answers that the checker accepts, and a deterministic generator."""

import codecs
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from checkers.text import parse_float, token_batches
from judge import text
from judge.authoring.generate import generated_digests, nondeterministic
from judge.authoring.verify.tools import tool_findings
from judge.cache.blobs import excerpt
from judge.errors import JudgeError, UsageError
from judge.graders import checking
from judge.graders.worker import Worker
from judge.languages.testlib import own_code
from judge.model.events import Notice
from judge.model.package import Generation, Package, TestRecipe, Validator
from judge.model.problem import MIB, Blob, Checker, Problem, Test
from judge.model.results import Finding
from judge.session.session import Session
from judge.session.validation import first_error, validations

_MAX_NAMED = 5
_TRIAL_SIZE = 20


def data_findings(session: Session, package: Package, problem: Problem) -> list[Finding]:
    for warning in (*_data_warnings(problem), *_subtask_warnings(package)):
        session.emit(Notice(f"{problem.name}: {warning}"))
    findings = list(_generator_findings(session, package, problem))

    def each_test(stage: str, examine: Callable[[Package, Worker, TestRecipe, Test], Finding | None]) -> None:
        pairs = list(zip(package.tests, problem.tests, strict=True))
        title = f"{package.name}: {stage}"
        found = session.map(title, lambda worker, pair: examine(package, worker, *pair), pairs)
        findings.extend(filter(None, found))
        session.release_hosts()

    validators = runnable_validators(session, package)
    has_every_validator, package = validators == package.validators, replace(package, validators=validators)
    if package.tool_tests:
        findings += tool_findings(session, package, has_every_validator)
    if package.validators:
        each_test("validating inputs", _illegal_input)
    if (
        problem.checker.source
        and package.answers_are_outputs
        and not problem.rules.interactor
        and problem.rules.passes == 1
    ):
        each_test("checking answers", _rejected_answer)
    return findings


def runnable_validators(session: Session, package: Package) -> tuple[Validator, ...]:
    runnable = []
    for validator in package.validators:
        try:
            session.builder.key(validator.source)
            runnable.append(validator)
        except UsageError as error:
            session.emit(Notice(f"{package.name}: skipped a validator: {error}"))
    return tuple(runnable)


def _illegal_input(package: Package, worker: Worker, recipe: TestRecipe, test: Test) -> Finding | None:
    if not (reason := first_error(worker, validations(package, recipe), test)):
        return None
    message = f"{test.name}: {reason}"
    return Finding(kind="invalid-input", message=message, problem=package.name, input=excerpt(test.input))


def _rejected_answer(package: Package, worker: Worker, recipe: TestRecipe, test: Test) -> Finding | None:
    if not test.answer:
        return None
    answer = Path(test.answer.path).read_bytes()
    try:
        outcome = checking.check(worker, package.checker, test, answer, caller=None)
    except JudgeError as error:
        kind, message = "broken-checker", f"{test.name}: on the jury's answer, {error}"
    else:
        if outcome.share or outcome.accepted:
            return None
        kind, message = "rejected-answer", f"{test.name}: the checker rejects the jury's answer: {outcome.message}"
    return Finding(
        kind=kind, message=message, problem=package.name, input=excerpt(test.input), output=text.head(answer)
    )


def _generator_findings(session: Session, package: Package, problem: Problem) -> Iterator[Finding]:
    """Generates the tests again, apart from those that were generated just now and match their sums."""
    known = {test.name: test.input.digest for test in problem.tests}
    calls = {}
    for recipe in package.tests:
        if recipe.sha256 not in (None, known[recipe.name]):
            message = f"{recipe.name}.in does not match its sum; restore it, or run `judge generate`"
            yield Finding(kind="stale-test", message=message, problem=package.name)
        elif recipe.generation and (recipe.input or not recipe.sha256) and package.native:
            calls[recipe.name] = recipe.generation
    if package.generator and not any(recipe.generation for recipe in package.tests):
        calls[f"seed 1 and size {_TRIAL_SIZE}"] = Generation(package.generator, 1, _TRIAL_SIZE)
    made = generated_digests(session, calls)
    changed = {name: call for name, call in calls.items() if made[name] != known.get(name)}
    for name, digest in generated_digests(session, changed).items():
        written = any(recipe.name == name and recipe.input for recipe in package.tests)
        if digest != made[name] or (name in known and not written):
            yield nondeterministic(package, name)
        elif written:
            message = f"{name}.in is not what the generator makes now; run `judge generate`"
            yield Finding(kind="stale-test", message=message, problem=package.name)


def _data_warnings(problem: Problem) -> Iterator[str]:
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


def _subtask_warnings(package: Package) -> Iterator[str]:
    """Says so if nothing holds the tests to the bounds of their subtasks."""
    bounded = [each.name for each in package.subtasks if each.validator_args]
    keys = dict.fromkeys(key for each in package.subtasks for key in each.validator_args)
    if bounded and not package.validators:
        yield f"there is no validator, so nothing checks the validator_args of {_first_few(bounded)}"
    for source in (validator.source for validator in package.validators if bounded):
        code = own_code(source)
        if b"registerValidation" in code and not re.search(rb"prepareOpts|argv\s*\[\s*[^\s\]]", code):
            yield f"{source.name} does not read validator_args: testlib's `opt` needs prepareOpts(argc, argv) first"
        elif unread := [key for key in keys if not re.search(rb"\b%b\b" % re.escape(key.encode()), code)]:
            yield f"{source.name} never mentions {_first_few(unread)} of validator_args, so it may not check that bound"


def _first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:_MAX_NAMED]) + (f", and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else "")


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
