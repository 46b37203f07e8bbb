"""Derives a time limit that a package leaves out, from how long its own submissions take here."""

import math
from collections.abc import Iterable

from msgspec.structs import replace

from judge.engine.pool import Crew
from judge.errors import JudgeError, UsageError
from judge.graders.keys import test_keys
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.languages.compiler import CompileError
from judge.model.events import Listener, Notice
from judge.model.package import Timing
from judge.model.problem import Problem, Source, Test
from judge.model.results import Verdict
from judge.storage.cache import digest

_LONGEST_RUN_S = 30.0


def derived_limit(problem: Problem, timing: Timing, crew: Crew, listener: Listener) -> float:
    """It is kept, so that the same submissions and tests give the same limit every time."""
    runs = {}
    for source, names in timing.runs:
        try:
            runs[crew.builder.key(source), tuple(sorted(names or ()))] = source, names
        except UsageError:
            continue
    key = digest(sorted(runs), test_keys(problem, crew.builder))
    try:
        slowest = float(crew.builder.cache.read("timings", key) or "")
    except ValueError:
        if slowest := _slowest(problem, list(runs.values()), crew, listener):
            crew.builder.cache.write("timings", key, str(slowest).encode())
    if not slowest:
        fallback = problem.limits.time_s
        reason = "has no time limit, and no submission to derive one from"
        listener(Notice(f"{problem.name}: {reason}; using {fallback:g} s, which --time-limit replaces"))
        return fallback
    return round(math.ceil(slowest * timing.factor / timing.resolution) * timing.resolution, 6)


def _slowest(
    problem: Problem, runs: list[tuple[Source, frozenset[str] | None]], crew: Crew, listener: Listener
) -> float:
    patient = replace(problem, limits=replace(problem.limits, time_s=_LONGEST_RUN_S))
    hopeless: set[CompiledSubmission] = set()

    def build(worker: Worker, source: Source) -> CompiledSubmission | None:
        try:
            return CompiledSubmission(worker, patient, source)
        except CompileError:  # `verify` will say so
            return None

    def time(worker: Worker, run: tuple[CompiledSubmission, Test]) -> float:
        contestant, test = run
        if contestant in hopeless:
            return 0
        result = contestant.run_test(worker, test)
        if result.verdict is Verdict.JE:
            raise JudgeError(f"cannot derive the time limit: {result.message}")
        if result.verdict is Verdict.TLE:  # it cannot be what the limit was meant to allow
            hopeless.add(contestant)
        return result.time_s

    built = crew.map(f"{problem.name}: building", build, [source for source, _ in runs], listener)
    pairs = [
        (contestant, test)
        for contestant, (_, names) in zip(built, runs, strict=True)
        for test in _distinct(test for test in problem.tests if names is None or test.name in names)
        if contestant
    ]
    times = crew.map(f"{problem.name}: deriving the time limit", time, pairs, listener)
    return max(
        (each for each, (contestant, _) in zip(times, pairs, strict=True) if contestant not in hopeless), default=0
    )


def _distinct(tests: Iterable[Test]) -> Iterable[Test]:
    """Groups often share their tests."""
    return {(test.input.digest, test.setup): test for test in tests}.values()
