"""Makes a package into a snapshot: copies its tests to the cache, generates inputs, and makes missing answers."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from judge import text
from judge.cache import blobs
from judge.cache.cache import digest
from judge.engine.client import EngineClient
from judge.errors import JudgeError
from judge.graders.keys import rules_key
from judge.graders.sources import checker_for_tests, for_tests
from judge.graders.worker import Worker
from judge.languages.builder import Builder
from judge.model.package import Generator, Package, TestRecipe
from judge.model.problem import Blob, Problem, Test
from judge.session import jury
from judge.session.maximum import with_maximums


def prepare(package: Package, client: EngineClient) -> Problem:
    """Raises JudgeError if one of the problem's programs fails."""
    pool = client.engine.pool
    package = with_programs_for_tests(with_tests(package, client), pool.builder)
    sources = [checker.source for checker in (package.checker, package.rules.interactor) if checker]
    for source in filter(None, [*sources, package.rules.group_grader]):
        pool.builder.key(source)  # a missing compiler or header is the user's mistake, found before any work
    maker = _TestMaker(package, pool.builder)
    tests = {recipe.name: test for recipe in package.tests if (test := maker.test(None, recipe))}
    if missing := [recipe for recipe in package.tests if recipe.name not in tests]:
        tests |= {test.name: test for test in client.map(f"{package.name}: making tests", maker.test, missing) if test}
        pool.each_worker(Worker.release_hosts)
    problem = Problem(
        name=package.name,
        limits=package.limits,
        checker=package.checker,
        tests=tuple(tests[recipe.name] for recipe in package.tests),
        scoring=package.scoring,
        rules=package.rules,
    )
    return with_maximums(problem, package.solution, client)


def with_tests(package: Package, client: EngineClient) -> Package:
    """Lists its unit tests, if it has any. Raises JudgeError if they are broken."""
    if not package.unlisted:
        return package
    from judge.session.unit_listing import with_listed_tests

    return with_listed_tests(package, client)


def with_programs_for_tests(package: Package, builder: Builder) -> Package:
    """Marks the programs that must keep their bytes, since the tests that the package holds are not UTF-8."""

    def given() -> Iterator[Blob]:
        paths = (path for recipe in package.tests for path in (recipe.input, recipe.answer) if path)
        return (blobs.import_file(builder.cache, path) for path in paths)

    interactor = package.rules.interactor and checker_for_tests(package.rules.interactor, given, builder)
    return replace(
        package,
        checker=checker_for_tests(package.checker, given, builder),
        rules=replace(package.rules, interactor=interactor),
        solution=package.solution and for_tests(package.solution, given, builder),
        validators=tuple(replace(each, source=for_tests(each.source, given, builder)) for each in package.validators),
        examples=tuple(replace(each, source=for_tests(each.source, given, builder)) for each in package.examples),
    )


class _TestMaker:
    def __init__(self, package: Package, builder: Builder) -> None:
        self._package = package
        self._builder = builder
        self._cache = builder.cache
        self._generator_keys: dict[Generator, str] = {}

    def test(self, worker: Worker | None, recipe: TestRecipe) -> Test | None:
        """Without a worker, it gives the test only if nothing has to be run for it."""
        try:
            given = blobs.import_file(self._cache, recipe.input) if recipe.input else self._generated(recipe, worker)
            if not given:
                return None
            package, solution = self._package, self._package.solution
            answer = blobs.import_file(self._cache, recipe.answer) if recipe.answer else None
            test = Test(recipe.name, given, answer, recipe.sample, recipe.setup)
            needs_none = package.rules.unit_tests or (package.rules.interactor and not package.checker.source)
            if test.answer or not solution or needs_none:
                return test
            key = digest(self._builder.key(solution), rules_key(package.rules, self._builder), test.setup, given.digest)
            answer = self._cached(key, worker, lambda worker: jury.solve(worker, solution, package, test))
            return replace(test, answer=answer) if answer else None
        except JudgeError as error:
            raise JudgeError(f"cannot make test {recipe.name}: {error}") from None

    def _generated(self, recipe: TestRecipe, worker: Worker | None) -> Blob | None:
        call = recipe.generation
        assert call
        if call.generator not in self._generator_keys:
            self._generator_keys[call.generator] = self._builder.key(jury.program_of(call.generator))
        key = digest(self._generator_keys[call.generator], call.seed, call.size, call.args, call.argv, call.produces)
        blob = self._cached(key, worker, lambda worker: jury.generate(worker, call))
        if blob and recipe.sha256 not in (None, blob.digest):
            remedy = "if it was changed on purpose, run `judge generate`; otherwise it is not deterministic"
            raise JudgeError(f"what {call.generator.source.name} made does not match SHA256SUMS; {remedy}")
        return blob

    def _cached(self, key: str, worker: Worker | None, make: Callable[[Worker], bytes]) -> Blob | None:
        blob = blobs.recall(self._cache, key)
        return blobs.store(self._cache, text.normalize(make(worker)), key) if worker and not blob else blob
