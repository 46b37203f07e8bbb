"""Derives a time limit that a package leaves out, from how long its own submissions take here."""

import math
from collections.abc import Iterable

from msgspec.structs import replace

from judge.cache.cache import Cache, digest
from judge.engine.client import EngineClient
from judge.errors import JudgeError, UsageError
from judge.formats.fingerprint import fingerprint
from judge.graders.keys import test_keys
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.languages.compiler import CompileError
from judge.languages.pypy import with_pypy
from judge.model.events import Notice
from judge.model.package import Package, Timing
from judge.model.problem import Problem, Source, Test
from judge.model.results import Verdict

_LONGEST_RUN_S = 30.0


def derived_limit(problem: Problem, timing: Timing, client: EngineClient) -> float:
    """It is cached, so that the same submissions and tests give the same limit every time."""
    runs, builder = {}, client.engine.pool.builder
    for source, names in timing.runs:
        try:
            source = with_pypy(source, builder.catalog, problem.rules, (), builder.toolchain)
            runs[builder.key(source), tuple(sorted(names or ()))] = source, names
        except UsageError:
            continue
    key = digest(sorted(runs), test_keys(problem, builder))
    try:
        slowest = float(builder.cache.read("timings", key) or "")
    except ValueError:
        if slowest := _slowest(problem, list(runs.values()), client):
            builder.cache.write("timings", key, str(slowest).encode())
    if not slowest:
        fallback = problem.limits.time_s
        reason = "has no time limit, and no submission to derive one from"
        client.emit(Notice(f"{problem.name}: {reason}; using {fallback:g} s, which --time-limit replaces"))
        return fallback
    limit = max(round(math.ceil(slowest * timing.factor / timing.resolution) * timing.resolution, 6), timing.least)
    reason = f"derived from a slowest run of {slowest:.2f} s"
    client.emit(Notice(f"{problem.name}: the time limit is {limit:g} s, {reason}", is_warning=False))
    return limit


def remember_limit(package: Package, limit: float, cache: Cache) -> None:
    cache.write("timings", _package_key(package, cache), str(limit).encode())


def with_known_limit(package: Package, cache: Cache) -> Package:
    """Fills in the limit that was last derived here, unless the problem has changed since. It runs nothing."""
    try:
        known = package.timing and float(cache.read("timings", _package_key(package, cache)) or "")
    except ValueError:
        return package
    return replace(package, limits=replace(package.limits, time_s=known), timing=None) if known else package


def _package_key(package: Package, cache: Cache) -> str:
    runs = package.timing.runs if package.timing else ()
    return digest(fingerprint(package, cache), [(source.files, sorted(names or ())) for source, names in runs])


def _slowest(problem: Problem, runs: list[tuple[Source, frozenset[str] | None]], client: EngineClient) -> float:
    generous = replace(problem, limits=replace(problem.limits, time_s=_LONGEST_RUN_S))
    timed_out: set[CompiledSubmission] = set()

    def build(worker: Worker, source: Source) -> CompiledSubmission | None:
        try:
            return CompiledSubmission(worker, generous, source)
        except CompileError:  # `verify` will say so
            return None

    def time(worker: Worker, run: tuple[CompiledSubmission, Test]) -> float:
        submission, test = run
        if submission in timed_out:
            return 0
        result = submission.run_test(worker, test)
        if result.verdict is Verdict.JE:
            raise JudgeError(f"cannot derive the time limit: {result.message}")
        if result.verdict is Verdict.TLE:  # it cannot be what the limit was meant to allow
            timed_out.add(submission)
        return result.time_s / factors[submission]

    built = client.map(f"{problem.name}: building", build, [source for source, _ in runs])
    languages = (client.engine.pool.builder.catalog.of(source).id for source, _ in runs)
    factors = {each: problem.limits.time_factors.get(name, 1) for each, name in zip(built, languages, strict=True)}
    pairs = [
        (submission, test)
        for submission, (_, names) in zip(built, runs, strict=True)
        for test in _distinct(test for test in problem.tests if names is None or test.name in names)
        if submission
    ]
    times = client.map(f"{problem.name}: deriving the time limit", time, pairs)
    return max(
        (each for each, (submission, _) in zip(times, pairs, strict=True) if submission not in timed_out), default=0
    )


def _distinct(tests: Iterable[Test]) -> Iterable[Test]:
    """Groups often share their tests."""
    return {(test.input.digest, test.setup): test for test in tests}.values()
