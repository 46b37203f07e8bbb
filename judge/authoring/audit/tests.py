"""Finds weak tests: a small mistake in the reference solver that they pass, and an input that exposes it."""

import itertools
import time
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from msgspec import Struct

from judge import text
from judge.authoring.audit.mutants import Mutant
from judge.authoring.audit.mutation import CannotMutate, MutationPlan, for_new_inputs, run_mutants
from judge.authoring.stress.budget import Budget
from judge.authoring.stress.programs import calls_to_try
from judge.authoring.stress.saving import save_test
from judge.authoring.stress.search import NoLegalInput, Search
from judge.authoring.stress.shrink import shrink
from judge.authoring.stress.trial import FailingInput, InputTester
from judge.formats.generators import known_calls
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.model.events import Notice
from judge.model.package import Generation, Package
from judge.model.problem import Problem
from judge.model.results import Evidence, Finding, Verdict
from judge.session.session import Session

_TESTING_SHARE = 0.65  # of the time, when survivors are to be stressed
_SEARCHING_SHARE = 0.7  # of what testing leaves; the rest is for shrinking
_MAX_INPUTS = 300
_WRONG = (Verdict.WA, Verdict.PA, Verdict.RE)  # one that meets a limit may be right, and only slower

Exposed = tuple[FailingInput, list[Mutant]]


class TestsAudit(Struct, frozen=True):
    findings: tuple[Finding, ...] = ()
    mutants: int = 0
    killed: int = 0
    survived: int = 0  # passed every test, whether or not an input was found to expose them
    invalid: int = 0  # did not compile
    untried: int = 0
    inputs_tried: int = 0  # on the survivors
    saved: tuple[str, ...] = ()
    skipped: str | None = None  # why it could not be done
    complete: bool = True  # false if the time ran out


class _Stressed(NamedTuple):
    exposed: Sequence[Exposed] = ()
    inputs_tried: int = 0
    complete: bool = True


def audit_tests(
    session: Session,
    package: Package,
    problem: Problem,
    plan: MutationPlan | CannotMutate,
    *,
    seed: int,
    seconds: float,
    save: bool,
) -> TestsAudit:
    """Raises JudgeError if one of the problem's programs fails on a generated input."""
    if isinstance(plan, CannotMutate):
        return TestsAudit(skipped=plan.reason, complete=not plan.timed_out)
    known = known_calls(package, session.catalog, session.warn_once)
    start, mutants = time.monotonic(), list(plan.mutants)
    Random(seed).shuffle(mutants)  # so that a short budget samples the whole program
    outcomes = run_mutants(session, problem, mutants, plan.tests, start + seconds * (_TESTING_SHARE if known else 1))
    survivors = [mutant for mutant, outcome in zip(mutants, outcomes, strict=True) if outcome == "survived"]
    survivors.sort(key=lambda mutant: (mutant.file, mutant.line, mutant.description))
    left_s, stressed = start + seconds - time.monotonic(), _Stressed()
    if survivors and (calls := calls_to_try(session, package, known, seed)):
        tight = for_new_inputs(problem, plan.tests)
        submissions = session.call(
            lambda worker: {CompiledSubmission(worker, tight, each.source()): each for each in survivors}
        )
        with session.cache.workspace() as folder:
            stressed = _stress(session, InputTester(package, plan.reference, folder), submissions, calls, left_s)
    elif survivors:
        session.emit(Notice(f"{package.name}: without a generator, surviving mutants are only counted"))
    saved = [save_test(session, package, problem, "audit", failure.input) for failure, _ in stressed.exposed if save]
    return TestsAudit(
        findings=tuple(_finding(package, failure, wrong) for failure, wrong in stressed.exposed),
        mutants=len(mutants),
        killed=outcomes.count("killed"),
        survived=len(survivors),
        invalid=outcomes.count("invalid"),
        untried=outcomes.count("untried"),
        inputs_tried=stressed.inputs_tried,
        saved=tuple(filter(None, saved)),
        complete=stressed.complete and "untried" not in outcomes,
    )


def _stress(
    session: Session,
    tester: InputTester,
    survivors: Mapping[CompiledSubmission, Mutant],
    calls: Iterable[Generation],
    seconds: float,
) -> _Stressed:
    name, deadline = tester.package.name, time.monotonic() + seconds
    budget = Budget(f"{name}: stressing survivors", seconds * _SEARCHING_SHARE, session.emit)
    search = Search(session, tester, list(survivors), budget)
    try:
        search.run(itertools.islice(calls, _MAX_INPUTS))
    except NoLegalInput as error:
        if tester.package.native and not budget.spent:
            raise
        # Another judge's package does not say how its generators take a seed, so the fault may not be its own.
        session.emit(Notice(f"{name}: surviving mutants are only counted, since {error}"))
    complete = not budget.spent
    return _Stressed(_expose(session, tester, survivors, search.failures, deadline), search.inputs_tried, complete)


def _expose(
    session: Session,
    tester: InputTester,
    survivors: Mapping[CompiledSubmission, Mutant],
    failures: Mapping[CompiledSubmission, FailingInput],
    deadline: float,
) -> list[Exposed]:
    """Small inputs, each with the survivors that are wrong on it and on none before it."""
    name = tester.package.name
    if broken := next((each for each in failures.values() if each.result.verdict is Verdict.JE), None):
        session.emit(Notice(f"{name}: a mutant could not be judged: {broken.result.message}"))
    waiting = {each: failure for each, failure in failures.items() if failure.result.verdict in _WRONG}
    exposed: dict[bytes, Exposed] = {}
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
            return not trial.validation_error() and trial.judge(submission).verdict in _WRONG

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
