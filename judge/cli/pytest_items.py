"""A problem as pytest tests: one for its data, and one for each example submission."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from msgspec.structs import replace

from judge.authoring.verify.data import data_findings
from judge.authoring.verify.examples import judge_examples
from judge.errors import JudgeError, UsageError
from judge.model.package import Example, Package
from judge.model.results import Finding
from judge.session.options import Options, load_problem
from judge.session.prepare import with_tests
from judge.session.session import Session
from judge.text import printable


class ProblemFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            package = load_problem(self.path.parent)
        except UsageError as error:
            raise self.CollectError(printable(str(error))) from None
        yield ProblemItem.from_parent(self, name="testdata", package=package, example=None)
        for example in package.all_examples:
            yield ProblemItem.from_parent(self, name=example.source.name, package=package, example=example)


class ProblemItem(pytest.Item):
    def __init__(self, *, package: Package, example: Example | None, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._package = package
        self._example = example

    def runtest(self) -> None:
        try:
            with Session(Options(), None, [self._package]) as session:
                complaints = [_described(finding) for finding in self._findings(session)]
        except (JudgeError, UsageError) as error:
            complaints = [str(error)]
        if complaints:
            pytest.fail(printable("\n\n".join(complaints)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self._package.name}: {self.name}"

    def _findings(self, session: Session) -> list[Finding]:
        if not self._example:
            package = with_tests(self._package, session)
            return data_findings(session, package, session.prepare(package))
        try:
            example = replace(self._example, source=session.with_language(self._example.source, self._package.rules))
        except UsageError as error:
            pytest.skip(str(error))
        (verified,) = judge_examples(session, session.prepare(self._package), [example])
        return [verified.finding] if verified.finding else []


def _described(finding: Finding) -> str:
    excerpts = [f"{label}:\n{body}" for label, body in (("input", finding.input), ("output", finding.output)) if body]
    return "\n".join([finding.message, *excerpts])
