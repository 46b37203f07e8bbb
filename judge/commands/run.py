"""Judges a few submissions on one problem."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.errors import JudgeError, UsageError, suggestion
from judge.languages.sources import read_source
from judge.model.events import Listener
from judge.model.job import Job
from judge.model.package import Package
from judge.model.problem import Source
from judge.model.results import Report, Result, Verdict
from judge.model.scoring import all_or_nothing
from judge.session.options import Options, as_paths
from judge.session.session import Session


def run(
    problem: Package,
    sources: str | Path | Iterable[str | Path],
    options: Options | None = None,
    listener: Listener | None = None,
) -> Report:
    """Judges each file or folder, always afresh. The results are in the order of `sources`."""
    options = options or Options()
    paths = as_paths(sources)
    read = [replace(read_source(path, options.lang), debug=options.debug) for path in paths]
    with Session(options, listener, [problem], paths) as session:
        submissions = _with_short_names([session.with_language(source, problem.rules) for source in read])
        try:
            ready = session.prepare(problem)
        except JudgeError as error:
            return session.report(judge_error(problem, source, str(error)) for source in submissions)
        jobs = [Job(ready, source, options.all_tests) for source in submissions]
        return session.report(session.judge_all(problem.name, jobs))


def only_tests(package: Package, names: Sequence[str]) -> Package:
    """The package with just these tests, scored as all or nothing."""
    known = [test.name for test in package.tests]
    for name in names:
        if name not in known:
            raise UsageError(f"{package.location}: has no test '{name}'; {suggestion(name, known)}")
    tests = tuple(test for test in package.tests if test.name in names)
    return replace(package, tests=tests, scoring=all_or_nothing(len(tests), package.scoring.points))


def judge_error(package: Package, source: Source, reason: str) -> Result:
    """The result of a submission to a broken problem."""
    return Result(
        problem=package.name,
        submission=source.name,
        path=source.path,
        language=source.language,
        verdict=Verdict.JE,
        message=reason,
        score=None,
        max_score=package.scoring.points,
    )


def _with_short_names(sources: list[Source]) -> list[Source]:
    brief = [os.path.basename(os.path.abspath(source.name)) for source in sources]
    uses = Counter(brief)
    return [replace(each, name=name) if uses[name] == 1 else each for each, name in zip(sources, brief, strict=True)]
