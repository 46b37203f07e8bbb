"""Chooses the problem's programs that a search uses, among those that can run here."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from judge.authoring.audit.mutants import can_mutate
from judge.authoring.stress.seeds import generator_calls
from judge.authoring.verify.data import runnable_validators
from judge.authoring.verify.examples import runnable_examples
from judge.errors import JudgeError
from judge.graders.worker import Worker
from judge.model.package import Generation, Generator, Package, Validator
from judge.model.problem import Problem, Source
from judge.session import jury
from judge.session.session import Session


def for_searching(session: Session, package: Package) -> Package:
    """Without the programs that cannot run. Kattis has no reference solver, so an accepted example stands in."""
    right = replace(package, solution=None, examples=tuple(each for each in package.examples if each.accepted))
    examples, solution = runnable_examples(session, right), package.solution
    if not (solution or package.native):
        accepted = [each.source for each in examples if each.source.name.startswith("accepted/")]
        solution = min(accepted, key=lambda source: not can_mutate(session.catalog.of(source)), default=None)
    validators = runnable_validators(session, package)
    return replace(package, solution=solution, examples=tuple(examples), validators=validators)


def calls_to_try(
    session: Session, package: Package, known: Sequence[Generation], seed: int
) -> Iterator[Generation] | None:
    """None if no generator can be built. Lowering numbers needs a validator, to check the result."""
    generators = list(dict.fromkeys(call.generator for call in known))
    tools: list[Generator | Validator] = [*generators, *package.validators] if known else []
    errors = dict(zip(generators, _build_ahead(session, list(map(jury.program_of, tools))), strict=False))
    for error in filter(None, errors.values()):
        if package.native:
            raise error
        session.warn_once(f"{package.name}: skipped a generator: {str(error).splitlines()[0]}")
    usable = [call for call in known if not errors[call.generator]]
    return generator_calls(usable, seed, may_lower=bool(package.validators)) if usable else None


def build_checker_and_solver(session: Session, package: Package, problem: Problem) -> None:
    """Whatever is wrong with one of them is reported when it is first used."""
    checkers = [each.source for each in problem.checker.chain() if each.name != "python"]
    interactor = problem.rules.interactor.source if problem.rules.interactor else None
    _build_ahead(session, list(filter(None, [*checkers, interactor, package.solution])))


def _build_ahead(session: Session, sources: Sequence[Source]) -> list[JudgeError | None]:
    """Builds programs before a budget of time starts, since compiling testlib.h could use all of it."""

    def build(worker: Worker, source: Source) -> JudgeError | None:
        try:
            worker.tool(source)
        except JudgeError as error:
            return error
        return None

    return session.map("building the problem's programs", build, sources)
