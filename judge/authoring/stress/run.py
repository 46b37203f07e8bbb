"""Stresses one submission."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.authoring.stress.budget import Budget
from judge.authoring.stress.programs import build_checker_and_solver, calls_to_try, for_searching
from judge.authoring.stress.saving import save_test, testdata_of
from judge.authoring.stress.search import Search
from judge.authoring.stress.shrink import shrink
from judge.authoring.stress.trial import InputTester, reference_of
from judge.errors import JudgeError, UsageError
from judge.formats.generators import known_calls
from judge.graders.submission import CompiledSubmission
from judge.languages.compiler import CompileError
from judge.languages.messages import Messages
from judge.languages.sources import read_source
from judge.model.events import Listener, Notice
from judge.model.package import Package
from judge.model.results import Evidence, Finding, TestResult, Verdict
from judge.session.options import Options, require_plain_answers
from judge.session.session import Session

_MIN_SHRINKING_S = 10


class Counterexample(Struct, frozen=True):
    finding: Finding
    result: TestResult
    saved: str | None


class StressReport(Struct, frozen=True):
    inputs_tried: int
    counterexample: Counterexample | None = None


def stress(
    package: Package, path: Path, options: Options, listener: Listener | None, *, seed: int, seconds: float, save: bool
) -> StressReport:
    """Searches for `seconds`, and may then shrink for as long again."""
    require_plain_answers(package, "stress")
    if save:
        testdata_of(package)
    source = read_source(path, options.lang)
    with Session(options, listener, [package], [path]) as session, session.cache.workspace() as folder:
        source = session.with_language(source, package.rules)
        package = for_searching(session, package)
        known = known_calls(package, session.catalog, session.warn_once)
        if not (calls := calls_to_try(session, package, known, seed)):
            remedy = "; add generator.py with `def generate(rng, size)`" if package.native else ""
            raise UsageError(f"{package.location}: has no generator{remedy}")
        _require_solver(package)
        needs_tests = save or options.applied_to(package).timing
        problem = session.prepare(package if needs_tests else replace(package, tests=()))
        messages = Messages(source, session.catalog.of(source), problem.rules.included)
        try:
            submission = session.call(lambda worker: CompiledSubmission(worker, problem, source))
        except CompileError as error:
            raise UsageError(f"{path}: does not compile:\n{messages.compile_error(str(error))}") from None
        tester = InputTester(package, session.call(lambda worker: reference_of(worker, package, problem)), folder)
        build_checker_and_solver(session, package, problem)
        search = Search(session, tester, [submission], Budget(f"{package.name}: searching", seconds, session.emit))
        search.run(calls)
        if not (failure := search.failures.get(submission)):
            return StressReport(search.inputs_tried)
        if failure.result.verdict is Verdict.JE:
            raise JudgeError(f"{failure.result.message}\non this generated input:\n{text.head(failure.input)}")
        budget = Budget(f"{package.name}: shrinking", max(seconds, _MIN_SHRINKING_S), session.emit)
        failure = shrink(session, tester, submission, failure, budget)
        result = messages.test(failure.result)
        if budget.spent:
            session.emit(Notice("shrinking ran out of time; a larger --seconds may give a smaller input"))
        finding = Finding(
            kind="counterexample",
            message=f"{result.verdict}: {result.message}".removesuffix(": "),
            problem=package.name,
            submission=source.name,
            input=text.decode(failure.input),
            output=(result.evidence or Evidence()).output,
        )
        saved = save_test(session, package, problem, "stress", failure.input) if save else None
        return StressReport(search.inputs_tried, Counterexample(finding, result, saved))


def _require_solver(package: Package) -> None:
    if not (package.solution or package.checker.source):
        remedy = "add solution.py" if package.native else "add an accepted submission"
        raise UsageError(f"{package.location}: has no reference solver to answer new inputs; {remedy}")
