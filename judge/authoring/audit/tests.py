"""Finds weak tests: a small mistake in the reference solver that they pass, and an input that exposes it."""

import itertools
import time
from collections.abc import Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.authoring.audit.mutants import Mutant, mutants_of
from judge.authoring.stress.budget import Budget
from judge.authoring.stress.saving import save_test
from judge.authoring.stress.search import Search
from judge.authoring.stress.seeds import generator_calls
from judge.authoring.stress.shrink import shrink
from judge.authoring.stress.trial import FailingInput, InputTester, reference_of
from judge.errors import UsageError
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.languages.compiler import CompileError
from judge.model.events import Notice
from judge.model.package import Package
from judge.model.problem import Problem, Test
from judge.model.results import Evidence, Finding, Verdict
from judge.workflows.session import Session

_TESTING_SHARE = 0.65  # of the time, when survivors are to be stressed
_SEARCHING_SHARE = 0.7  # of what testing leaves; the rest is for shrinking
_MAX_INPUTS = 300
_SLOWDOWN, _GRACE_S = 3, 0.2  # a mutant is stopped at this multiple of the solver's time, plus this
_WRONG = (Verdict.WA, Verdict.PA, Verdict.RE)  # one that meets a limit may be right, and only slower

Timed = tuple[Test, float]  # with the reference solver's time on it


class TestsAudit(Struct, frozen=True):
    findings: tuple[Finding, ...] = ()
    mutants: int = 0
    killed: int = 0
    survived: int = 0  # passed every test, whether or not an input was found to expose them
    untried: int = 0
    saved: tuple[str, ...] = ()
    skipped: str | None = None  # why it could not be done


class _Skipped(Exception):
    pass


def audit_tests(
    session: Session, package: Package, problem: Problem, *, seed: int, seconds: float, save: bool
) -> TestsAudit:
    """Raises JudgeError if one of the problem's programs fails on a generated input."""
    start = time.monotonic()
    try:
        mutants = _mutants(session, package)
        reference = session.call(lambda worker: reference_of(worker, package, problem))
        assert reference
        tests = _timed_tests(session, problem, reference, start + seconds)
    except _Skipped as reason:
        return TestsAudit(skipped=str(reason))
    Random(seed).shuffle(mutants)  # so that a short budget samples the whole program
    testing_ends = start + seconds * (_TESTING_SHARE if package.generator else 1)
    outcomes = session.map(
        f"{package.name}: testing mutants",
        lambda worker, mutant: _survives(worker, problem, mutant, tests, testing_ends),
        mutants,
    )
    survivors = [mutant for mutant, survived in zip(mutants, outcomes, strict=True) if survived]
    survivors.sort(key=lambda mutant: (mutant.file, mutant.node.lineno, mutant.description))
    exposed: list[tuple[FailingInput, list[Mutant]]] = []
    if survivors and package.generator:
        tight = _with_tight_limit(problem, max(time_s for _, time_s in tests) + _GRACE_S)
        submissions = session.call(
            lambda worker: {CompiledSubmission(worker, tight, each.source()): each for each in survivors}
        )
        with session.cache.workspace() as folder:
            exposed = _expose(session, InputTester(package, reference, folder), submissions, seed, start + seconds)
    elif survivors:
        session.emit(Notice(f"{package.name}: without a generator, surviving mutants are only counted"))
    saved = [save_test(session, package, problem, "audit", failure.input) for failure, _ in exposed if save]
    return TestsAudit(
        findings=tuple(_finding(package, failure, wrong) for failure, wrong in exposed),
        mutants=len(mutants),
        killed=outcomes.count(False),
        survived=len(survivors),
        untried=outcomes.count(None),
        saved=tuple(filter(None, saved)),
    )


def _mutants(session: Session, package: Package) -> list[Mutant]:
    if not package.solution:
        raise _Skipped("there is no reference solver to mutate; add solution.py")
    try:
        solution = session.with_language(package.solution, package.rules)
        language = session.catalog.of(solution)
        if ".py" not in language.extensions:
            raise _Skipped(f"{solution.name} is in {language.name}, and only Python can be mutated")
        return mutants_of(solution)
    except (UsageError, SyntaxError, ValueError, RecursionError) as error:
        raise _Skipped(f"cannot mutate {package.solution.name}: {error}") from None


def _timed_tests(session: Session, problem: Problem, reference: CompiledSubmission, deadline: float) -> list[Timed]:
    """The cheapest first."""

    def timed(worker: Worker, test: Test) -> Timed:
        if time.monotonic() >= deadline:
            raise _Skipped("the time ran out before the reference solver had taken every test; raise --seconds")
        result = reference.run_test(worker, test)
        if result.verdict is not Verdict.AC:
            raise _Skipped(f"the reference solver gets {result.verdict} on {test.name}: {result.message}")
        return test, result.time_s

    tests = session.map(f"{problem.name}: timing the solver", timed, problem.tests)
    return sorted(tests, key=lambda each: (round(each[1], 1), each[0].input.size))


def _with_tight_limit(problem: Problem, solver_s: float) -> Problem:
    return replace(problem, limits=replace(problem.limits, time_s=_SLOWDOWN * solver_s + _GRACE_S, time_factors={}))


def _survives(worker: Worker, problem: Problem, mutant: Mutant, tests: Sequence[Timed], deadline: float) -> bool | None:
    """None if the time ran out first."""
    source = None
    for test, solver_s in tests:
        if time.monotonic() >= deadline:
            return None
        source = source or mutant.source()
        try:
            submission = CompiledSubmission(worker, _with_tight_limit(problem, solver_s), source)
        except CompileError:
            return False
        if submission.run_test(worker, test).verdict is not Verdict.AC:
            return False
    return True


def _expose(
    session: Session, tester: InputTester, survivors: dict[CompiledSubmission, Mutant], seed: int, deadline: float
) -> list[tuple[FailingInput, list[Mutant]]]:
    """Small inputs, each with the survivors that are wrong on it and on none before it."""
    name = tester.package.name
    budget = Budget(f"{name}: stressing survivors", (deadline - time.monotonic()) * _SEARCHING_SHARE, session.emit)
    search = Search(session, tester, list(survivors), budget)
    search.run(itertools.islice(generator_calls(tester.package, seed), _MAX_INPUTS))
    if broken := next((each for each in search.failures.values() if each.result.verdict is Verdict.JE), None):
        session.emit(Notice(f"{name}: a mutant could not be judged: {broken.result.message}"))
    waiting = {each: failure for each, failure in search.failures.items() if failure.result.verdict in _WRONG}
    exposed: dict[bytes, tuple[FailingInput, list[Mutant]]] = {}
    while waiting:
        first = next(iter(waiting))
        budget = Budget(f"{name}: shrinking", (deadline - time.monotonic()) / min(len(waiting), 2), session.emit)
        failure = shrink(session, tester, first, waiting.pop(first), budget)
        also = [] if time.monotonic() >= deadline else _wrong_on(session, tester, list(waiting), failure.input)
        for each in also:
            del waiting[each]
        exposed.setdefault(failure.input, (failure, []))[1].extend(survivors[each] for each in (first, *also))
    return list(exposed.values())


def _wrong_on(
    session: Session, tester: InputTester, submissions: Sequence[CompiledSubmission], data: bytes
) -> list[CompiledSubmission]:
    def is_wrong(worker: Worker, submission: CompiledSubmission) -> bool:
        with tester.trial(worker, data) as trial:
            return trial.judge(submission).verdict in _WRONG

    wrong = session.map(f"{tester.package.name}: comparing survivors", is_wrong, submissions)
    return list(itertools.compress(submissions, wrong))


def _finding(package: Package, failure: FailingInput, wrong: Sequence[Mutant]) -> Finding:
    result = failure.result
    others = f" (it also exposes {text.count(len(wrong) - 1, 'other mutant')})" if len(wrong) > 1 else ""
    reason = f": {result.message}" if result.message else ""
    return Finding(
        kind="weak-tests",
        message=f"{wrong[0].description} passes every test, but gets {result.verdict} on this input{others}{reason}",
        problem=package.name,
        input=text.decode(failure.input),
        output=(result.evidence or Evidence()).output,
    )
