"""What showing a problem may have to run first: its samples' answers, its unit tests' names and its time limit."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.errors import JudgeError, UsageError
from judge.model.events import Listener, Notice
from judge.model.package import Package, Sample
from judge.model.problem import Test
from judge.session.options import Options
from judge.session.prepare import with_tests
from judge.session.session import Session
from judge.statements.reading.files import StatementFiles
from judge.statements.reading.samples import polygon_examples, stated_samples

_MAX_SHOWN_BYTES = 1 << 16


def with_unit_tests_listed(package: Package, options: Options, listener: Listener) -> Package:
    if not package.unlisted:
        return package
    with Session(options, listener, [package]) as session:
        return with_tests(package, session)


def samples(package: Package, options: Options, listener: Listener) -> list[Sample]:
    """As the statement has them. Where it has an example of its own, the test itself may be a secret."""
    if polygon_examples(StatementFiles(package, lambda _: None)):
        return stated_samples(package, [])
    return stated_samples(package, _sample_tests(package, options, listener))


def _sample_tests(package: Package, options: Options, listener: Listener) -> list[Sample]:
    recipes = tuple(test for test in package.tests if test.sample and not test.setup.unit_test)
    if all(test.input and test.answer for test in recipes):
        return [_sample(test.name, test.input or "", test.answer) for test in recipes]
    with Session(options, listener, [package]) as session:
        return samples_of(session.prepare(replace(package, tests=recipes, timing=None)).tests)


def samples_of(tests: Iterable[Test]) -> list[Sample]:
    with_input = (test for test in tests if not test.setup.unit_test)
    return [_sample(test.name, test.input.path, test.answer.path if test.answer else None) for test in with_input]


def _sample(name: str, given: str, answer: str | None) -> Sample:
    return Sample(name, _shown(given), _shown(answer) if answer else None)


def _shown(path: str) -> str:
    with Path(path).open("rb") as file:
        data = file.read(_MAX_SHOWN_BYTES + 1)
    return text.decode(data) if len(data) <= _MAX_SHOWN_BYTES else text.head(text.normalize(data))


def with_derived_limit(package: Package, options: Options, listener: Listener) -> Package:
    """Derives the limit and the points if they are left out. A problem too broken for that is still shown."""
    if not (package.timing or package.scoring.needs_answers()):
        return package
    try:
        with Session(options, listener, [package]) as session:
            problem = session.prepare(package)
            return replace(package, limits=problem.limits, scoring=problem.scoring, timing=None)
    except (JudgeError, UsageError) as error:
        listener(Notice(f"{package.name}: cannot derive the {'time limit' if package.timing else 'points'}: {error}"))
        return package
