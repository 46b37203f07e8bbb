"""Digests of everything that can change a test's outcome."""

from msgspec.structs import replace

from judge.cache.cache import digest
from judge.graders.hosting import with_host
from judge.graders.sources import for_problem
from judge.languages.builder import Builder
from judge.model.problem import Checker, Problem, Rules, Source
from judge.version import __version__


def program_key(source: Source, problem: Problem, builder: Builder) -> str:
    """Leaves out the toolchain, which depends on the machine. Includes the rules that can refuse a source."""
    language, rules = builder.catalog.of(source), problem.rules
    layout = builder.layout(for_problem(source, problem, builder), language)
    return digest(language.id, layout, rules.is_too_long(source), rules.languages)


def test_keys(problem: Problem, builder: Builder) -> list[str]:
    """A test's name and points are left out, since they change no run."""
    judge = __version__, with_host(Source("", ())).files
    shared = digest(judge, problem.limits, _checker_key(problem.checker, builder), rules_key(problem.rules, builder))
    return [digest(shared, test.input.digest, test.answer and test.answer.digest, test.setup) for test in problem.tests]


def rules_key(rules: Rules, builder: Builder) -> str:
    return digest(replace(rules, interactor=None), _checker_key(rules.interactor, builder))


def _checker_key(checker: Checker | None, builder: Builder) -> str:
    if not checker:
        return ""
    built = checker.source and builder.key(checker.source)
    return digest(checker.name, checker.dialect, checker.options, built, _checker_key(checker.then, builder))
