"""Runs the mutants of a reference solver on a problem's tests."""

import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from judge.authoring.audit.mutants import Mutant, can_mutate, mutants_of
from judge.authoring.stress.trial import reference_of
from judge.errors import UsageError
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.languages.compiler import CompileError
from judge.model.package import Package
from judge.model.problem import Problem, Test
from judge.model.results import TestResult, Verdict
from judge.session.session import Session

_SLOWDOWN, _GRACE_S = 3, 0.2  # a mutant is stopped at this multiple of the solver's time, plus this

Timed = tuple[Test, TestResult]  # with the reference solver's result on it
Outcome = Literal["killed", "survived", "invalid", "untried"]


class MutationPlan(NamedTuple):
    mutants: list[Mutant]
    reference: CompiledSubmission
    tests: list[Timed]  # the cheapest first


class CannotMutate(NamedTuple):
    reason: str
    timed_out: bool = False


class _Stop(Exception):
    pass


def plan_mutation(session: Session, package: Package, problem: Problem, seconds: float) -> MutationPlan | CannotMutate:
    """Makes the mutants, and times the reference solver on each test."""
    if not package.solution:
        return CannotMutate("there is no reference solver to mutate; add solution.py or solution.cpp")
    try:
        solution = session.with_language(package.solution, package.rules)
        if not can_mutate(language := session.catalog.of(solution)):
            return CannotMutate(f"{solution.name} is in {language.name}, and only Python, C and C++ can be mutated")
        mutants = mutants_of(solution, language)
    except (UsageError, SyntaxError, ValueError, RecursionError) as error:
        return CannotMutate(f"cannot mutate {package.solution.name}: {error}")
    reference = session.call(lambda worker: reference_of(worker, package, problem))
    assert reference
    deadline = time.monotonic() + seconds

    def timed(worker: Worker, test: Test) -> Timed:
        if time.monotonic() >= deadline:
            raise _Stop("the time ran out before the reference solver had taken every test; raise --seconds", True)
        result = reference.run_test(worker, test)
        if result.verdict is not Verdict.AC:
            raise _Stop(f"the reference solver gets {result.verdict} on {test.name}: {result.message}")
        return test, result

    distinct = list({(test.input.digest, test.setup): test for test in problem.tests}.values())
    try:
        tests = session.map(f"{problem.name}: timing the solver", timed, distinct)
    except _Stop as stop:
        return CannotMutate(*stop.args)
    return MutationPlan(
        mutants, reference, sorted(tests, key=lambda each: (round(each[1].time_s, 1), each[0].input.size))
    )


def run_mutants(
    session: Session, problem: Problem, mutants: Sequence[Mutant], tests: Sequence[Timed], deadline: float
) -> list[Outcome]:
    def outcome(worker: Worker, mutant: Mutant) -> Outcome:
        source = None
        for test, own in tests:
            if time.monotonic() >= deadline:
                return "untried"
            source = source or mutant.source()
            try:
                submission = CompiledSubmission(worker, _with_tight_limit(problem, own.time_s), source)
            except CompileError:
                return "invalid"
            result = submission.run_test(worker, test)
            if result.verdict is not Verdict.AC or (result.points or 0) < (own.points or 0):
                return "killed"
        return "survived"

    session.builder.plan_header(mutant.source() for mutant in mutants[:2])
    return session.map(f"{problem.name}: testing mutants", outcome, mutants)


def for_new_inputs(problem: Problem, tests: Sequence[Timed]) -> Problem:
    """The problem with a time limit that stops a looping mutant early."""
    return _with_tight_limit(problem, max(own.time_s for _, own in tests) + _GRACE_S)


def _with_tight_limit(problem: Problem, solver_s: float) -> Problem:
    return replace(problem, limits=replace(problem.limits, time_s=_SLOWDOWN * solver_s + _GRACE_S, time_factors={}))
