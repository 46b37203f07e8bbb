"""From a package to a problem: generated inputs and missing answers, each made once and cached."""

from collections.abc import Callable

from msgspec.structs import replace

from judge import text
from judge.engine.pool import Crew
from judge.errors import JudgeError, UsageError
from judge.graders.keys import rules_key
from judge.graders.worker import Worker
from judge.languages.builder import Builder
from judge.model.events import Listener
from judge.model.package import Generator, Package, TestRecipe
from judge.model.problem import Blob, Problem, Test
from judge.problems import jury
from judge.storage.cache import Cache, digest
from judge.workflows.time_limit import derived_limit


def prepare(package: Package, crew: Crew, listener: Listener) -> Problem:
    """Raises JudgeError if one of the problem's programs fails."""
    for checker in (package.checker, package.rules.interactor):
        if checker and checker.source:  # a missing compiler or header is the user's to mend, before any work
            crew.builder.key(checker.source)
    maker = _TestMaker(package, crew.builder)
    tests = {recipe.name: test for recipe in package.tests if (test := maker.test(recipe, worker=None))}
    missing = [recipe for recipe in package.tests if recipe.name not in tests]
    stage = f"{package.name}: making tests"
    for test in crew.map(stage, lambda worker, recipe: maker.test(recipe, worker), missing, listener):
        assert test
        tests[test.name] = test
    for worker in crew.workers if missing else ():
        worker.release_hosts()
    problem = Problem(
        name=package.name,
        limits=package.limits,
        checker=package.checker,
        tests=tuple(tests[recipe.name] for recipe in package.tests),
        scoring=package.scoring,
        rules=package.rules,
    )
    if not package.timing:
        return problem
    return replace(
        problem, limits=replace(problem.limits, time_s=derived_limit(problem, package.timing, crew, listener))
    )


class _TestMaker:
    def __init__(self, package: Package, builder: Builder) -> None:
        self._package = package
        self._builder = builder
        self._cache: Cache = builder.cache
        self._generator_keys: dict[Generator, str] = {}

    def test(self, recipe: TestRecipe, worker: Worker | None) -> Test | None:
        """Without a worker, it gives the test only if nothing has to be run for it."""
        try:
            given = self._admit(recipe.input) if recipe.input else self._generated(recipe, worker)
            if not given:
                return None
            package, solution = self._package, self._package.solution
            test = Test(
                recipe.name, given, self._admit(recipe.answer) if recipe.answer else None, recipe.sample, recipe.setup
            )
            if test.answer or not solution or (package.rules.interactor and not package.checker.source):
                return test
            key = digest(self._builder.key(solution), rules_key(package.rules, self._builder), test.setup, given.digest)
            answer = self._made(key, worker, lambda worker: jury.solve(worker, solution, package, test))
            return replace(test, answer=answer) if answer else None
        except JudgeError as error:
            raise JudgeError(f"cannot make test {recipe.name}: {error}") from None

    def _generated(self, recipe: TestRecipe, worker: Worker | None) -> Blob | None:
        call = recipe.generation
        assert call
        if call.generator not in self._generator_keys:
            self._generator_keys[call.generator] = self._builder.key(jury.program_of(call.generator))
        key = digest(self._generator_keys[call.generator], call.seed, call.size, call.args, call.argv, call.produces)
        blob = self._made(key, worker, lambda worker: jury.generate(worker, call))
        if blob and recipe.sha256 not in (None, blob.digest):
            remedy = "if it was changed on purpose, run `judge generate`; otherwise it is not deterministic"
            raise JudgeError(f"what {call.generator.source.name} made does not match SHA256SUMS; {remedy}")
        return blob

    def _admit(self, path: str) -> Blob:
        try:
            return self._cache.admit(path)
        except OSError as error:
            raise UsageError(f"{path}: {error.strerror}") from None

    def _made(self, key: str, worker: Worker | None, make: Callable[[Worker], bytes]) -> Blob | None:
        name = self._cache.read("recipes", key)
        if name and (blob := self._cache.find(name.decode(errors="replace"))):
            return blob
        if not worker:
            return None
        blob = self._cache.keep(text.clean(make(worker)))
        self._cache.write("recipes", key, blob.digest.encode())
        return blob
