"""Verifies problems: their test data, their example submissions and their time limits."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.authoring.verify.data import data_findings
from judge.authoring.verify.examples import judge_examples, runnable_examples
from judge.authoring.verify.margin import margin_of
from judge.authoring.verify.protection import protection_warnings
from judge.errors import JudgeError
from judge.model.events import Listener
from judge.model.package import Package
from judge.model.results import Finding, Margin, Report, Result
from judge.record.database import Database
from judge.record.runs import RunStore
from judge.session.options import Options
from judge.session.prepare import with_tests
from judge.session.session import Session


def verify(
    packages: Sequence[Package], options: Options, listener: Listener | None = None, db: str | None = None
) -> Report:
    results: list[Result] = []
    findings: list[Finding] = []
    margins: list[Margin] = []
    with (
        Session(options, listener, packages, [db] if db else []) as session,
        Database(Path(db), writable=True) if db else contextlib.nullcontext() as database,
    ):
        if database:
            session.engine.reuse_results(RunStore(database))
        for package in packages:
            try:
                package = with_tests(package, session)
                problem = session.prepare(package)
                findings += data_findings(session, package, problem)
            except JudgeError as error:
                findings.append(Finding(kind="broken-program", message=str(error), problem=package.name))
                continue
            for warning in protection_warnings(problem):
                session.warn_once(warning)
            verified = judge_examples(session, problem, runnable_examples(session, package))
            results += [each.result for each in verified]
            findings += [each.finding for each in verified if each.finding]
            margins += filter(None, [margin_of(session, problem, verified)])
            session.release_hosts()
        return replace(session.report(results, findings), margins=tuple(margins))
