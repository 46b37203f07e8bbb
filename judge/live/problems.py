"""Prepares a contest's problems and languages, and refuses any that could not give a verdict."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from checkers.outcome import AnswerNeeded
from judge.authoring.attachments import attachments_of
from judge.errors import JudgeError, UsageError
from judge.graders import checking
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.languages.catalog import OUTPUTS_LANGUAGE, Language
from judge.languages.compiler import CompileError
from judge.languages.toolchain import MissingToolchain
from judge.model.contest import ContestLanguage, ContestProblem
from judge.model.package import Package, Sample
from judge.model.problem import Files, Problem, Test
from judge.model.results import Verdict
from judge.model.scoring import all_or_nothing
from judge.session.prepare import with_tests
from judge.session.session import Session
from judge.session.showing import samples_of
from judge.statements.reading.samples import stated_samples


class ServedProblem(NamedTuple):
    listed: ContestProblem
    package: Package
    problem: Problem
    samples: list[Sample]
    on_samples: Problem  # the problem with only those tests
    attachments: Files

    def inputs(self) -> Iterator[tuple[str, bytes]]:
        """For an output-only problem, whose inputs are public. Each is named like the output that it asks for."""
        for test in self.problem.tests:
            wanted = Path(test.setup.output_names[0])
            name = wanted.name.replace("output", "input") if wanted.suffix == ".txt" else f"{wanted.stem}.in"
            yield name, Path(test.input.path).read_bytes()


def prepare(session: Session, listed: ContestProblem, package: Package) -> ServedProblem:
    try:
        package = with_tests(package, session)
        problem = session.prepare(package)
        for warning in session.call(partial(_try_programs, package, problem)):
            session.warn_once(f"{package.name}: {warning}; `judge verify` says more")
    except JudgeError as error:
        raise JudgeError(f"{package.location}: {error}") from None
    samples = tuple(test for test in problem.tests if test.sample)
    to_try = () if problem.rules.output_only else samples
    listed = replace(
        listed, time_s=problem.limits.time_s, test_count=len(problem.tests), max_score=problem.scoring.points
    )
    attachments = attachments_of(package)
    return ServedProblem(
        replace(listed, attachments=tuple(name for name, _ in attachments)),
        replace(package, scoring=problem.scoring),
        problem,
        stated_samples(package, samples_of(samples)),
        replace(problem, tests=to_try, scoring=all_or_nothing(len(to_try), problem.scoring.points)),
        attachments,
    )


def _try_programs(package: Package, problem: Problem, worker: Worker) -> list[str]:
    """Builds the problem's programs, and shows the checker the first answer. Gives warnings."""
    for checker in [*problem.checker.chain(), *filter(None, [problem.rules.interactor])]:
        if checker.source and checker.name != "python":
            worker.tool(checker.source)
    if problem.rules.group_grader:
        worker.tool(problem.rules.group_grader)
    if problem.rules.unit_tests:
        return []
    tests = [problem.tests[0], *[test for test in problem.tests if not test.answer][:1]]
    warnings = (_try_checker(package, problem, test, worker) for test in tests if not problem.rules.interactor)
    return list(filter(None, warnings))


def _try_checker(package: Package, problem: Problem, test: Test, worker: Worker) -> str | None:
    is_output = test.answer is not None and package.answers_are_outputs
    output = Path(test.answer.path).read_bytes() if test.answer and is_output else b""
    try:
        checked = checking.check(worker, problem.checker, test, output, caller=object())
    except AnswerNeeded:
        raise JudgeError(f"the checker needs {test.name}.ans; add it, or a reference solution") from None
    except JudgeError:
        # A checker that fails only on a strange output is flawed, but good enough for a contest.
        if not _accepts_a_solution(package, problem, test, worker):
            raise
        return "the checker fails on some outputs, which will give JE"
    return f"the checker rejects the answer of {test.name}" if is_output and checked.verdict is Verdict.WA else None


def _accepts_a_solution(package: Package, problem: Problem, test: Test, worker: Worker) -> bool:
    for source in filter(None, [package.solution, *(each.source for each in package.examples if each.accepted)]):
        with contextlib.suppress(CompileError, UsageError):
            return CompiledSubmission(worker, problem, source).run_test(worker, test).verdict is Verdict.AC
    return False


def wanted_languages(session: Session, named: Sequence[str], problems: Collection[ServedProblem]) -> list[Language]:
    """Those that the contest names, or else all."""
    wanted = [language for language in session.catalog.languages.values() if language.id in named or not named]
    return [*wanted, OUTPUTS_LANGUAGE] if any(each.problem.rules.output_only for each in problems) else wanted


def usable_languages(
    session: Session, wanted: Sequence[Language], are_named: bool, file: Path | None
) -> tuple[ContestLanguage, ...]:
    """Those that are installed, which all must be if the contest names them."""
    usable = []
    for language in wanted:
        try:
            session.engine.backend.runtimes(language)
        except MissingToolchain as error:
            if are_named:
                raise UsageError(f"{file}: languages: {error}") from None
        else:
            usable.append(ContestLanguage(language.id, language.name, language.extensions))
    return tuple(usable)
