"""Checks a problem's tests: legal inputs, answers that the checker accepts, and a deterministic generator."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.authoring.generate import generated_digests, nondeterministic
from judge.authoring.verify.warnings import data_warnings, subtask_warnings
from judge.errors import JudgeError, UsageError
from judge.graders import checking
from judge.graders.worker import Worker
from judge.model.events import Notice
from judge.model.package import Generation, Package, TestRecipe, Validator
from judge.model.problem import Problem, Test
from judge.model.results import Finding
from judge.problems.validation import first_error, validations
from judge.storage.blobs import excerpt
from judge.workflows.session import Session

_TRIAL_SIZE = 20


def data_findings(session: Session, package: Package, problem: Problem) -> list[Finding]:
    for warning in (*data_warnings(problem), *subtask_warnings(package)):
        session.emit(Notice(f"{problem.name}: {warning}"))
    findings = list(_generator_findings(session, package, problem))

    def each_test(stage: str, examine: Callable[[Package, Worker, TestRecipe, Test], Finding | None]) -> None:
        pairs = list(zip(package.tests, problem.tests, strict=True))
        title = f"{package.name}: {stage}"
        found = session.map(title, lambda worker, pair: examine(package, worker, *pair), pairs)
        findings.extend(filter(None, found))
        session.release_hosts()

    package = replace(package, validators=runnable_validators(session, package))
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
