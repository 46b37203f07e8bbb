"""Finds what a test is worth where only its checker knows: the points that the jury's answer gets."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from judge.engine.client import EngineClient
from judge.errors import JudgeError
from judge.graders import checking
from judge.graders.keys import test_keys
from judge.graders.scoring import exact
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.languages.compiler import CompileError
from judge.model.problem import TOOL_LIMITS, Problem, Source, Test
from judge.model.results import Verdict
from judge.model.scoring import Case, Group, combined

_NO_POINTS = b"none"


def with_maximums(problem: Problem, solution: Source | None, client: EngineClient) -> Problem:
    """Raises JudgeError if the checker fails on the jury's answer, or rejects it."""
    wanted = sorted({case.test for case in problem.scoring.cases() if case.worth_the_answer})
    if not wanted or len(problem.scoring.tests()) != len(problem.tests):  # some of the tests are not for scoring
        return problem
    builder = client.engine.pool.builder
    cache, keys = builder.cache, test_keys(problem, builder)
    known = {index: cache.read("maximums", keys[index]) for index in wanted if not problem.rules.interactor}
    missing = [index for index in wanted if not known.get(index)]
    tests = [problem.tests[index] for index in missing]
    found = client.map(f"{problem.name}: scoring the jury's answers", partial(_points, problem, solution), tests)
    for index, points in zip(missing, found, strict=True):
        known[index] = written = _NO_POINTS if points is None else repr(points).encode()
        cache.write("maximums", keys[index], written)
    maximums = {index: exact(float(each)) for index, each in known.items() if each and each != _NO_POINTS}
    return replace(problem, scoring=_filled_in(problem.scoring, maximums))


def _points(problem: Problem, solution: Source | None, worker: Worker, test: Test) -> float | None:
    """None if the answer is accepted without points."""
    if problem.rules.interactor and solution:
        generous = replace(problem, limits=TOOL_LIMITS)
        try:
            ran = CompiledSubmission(worker, generous, solution).run_test(worker, test)
        except CompileError as error:
            raise JudgeError(f"{solution.name} does not compile:\n{error}") from None
        verdict, message, points = ran.verdict, ran.message, ran.points
    elif test.answer and not problem.rules.interactor:
        checked = checking.check(worker, problem.checker, test, Path(test.answer.path).read_bytes(), caller=None)
        verdict, message, points = checked.verdict, checked.message, checked.points
    else:
        raise JudgeError(f"test {test.name} has no points, and no main solution shows what it is worth; add one")
    if verdict is not Verdict.AC and points is None:
        raise JudgeError(f"test {test.name} has no points, and the jury's answer gets {verdict}: {message}")
    return points


def _filled_in(group: Group, maximums: Mapping[int, Fraction]) -> Group:
    def filled_case(case: Case) -> Case:
        if not case.worth_the_answer:
            return case
        points = maximums.get(case.test)
        return replace(case, points=points or Fraction(), worth_the_answer=False, points_are_partial=points is None)

    members = tuple(
        filled_case(each) if isinstance(each, Case) else _filled_in(each, maximums) for each in group.members
    )
    points = combined(group.rule, [each.points for each in members])
    return replace(group, members=members, points=points, unbounded=group.unbounded and not points)
