"""Audits a problem's checker and then its tests, within one budget of time."""

import time
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from judge.authoring.audit.checker import CheckerAudit, audit_checker
from judge.authoring.audit.mutation import MutationPlan, plan_mutation
from judge.authoring.audit.tests import TestsAudit, audit_tests
from judge.authoring.stress.programs import build_checker_and_solver, for_searching
from judge.authoring.stress.saving import testdata_of
from judge.errors import UsageError
from judge.formats.locate import load_checker
from judge.model.events import Listener, Notice
from judge.model.package import Package
from judge.model.results import Finding
from judge.session.options import Options, require_plain_answers
from judge.session.session import Session

_NUMBERS = "the `numbers` comparison is not audited, since it is meant to accept any other text"
_CHECKER_SHARE = 0.45  # of the time; the tests get whatever it leaves


class Request(NamedTuple):
    only: Literal["checker", "tests"] | None
    against: Path | None
    seed: int
    seconds: float
    save: bool


class Audit(NamedTuple):
    checker: CheckerAudit | None
    tests: TestsAudit | None

    @property
    def findings(self) -> list[Finding]:
        return [finding for part in (self.checker, self.tests) if part for finding in part.findings]

    @property
    def complete(self) -> bool:
        """False if the time ran out."""
        return all(part.complete for part in (self.checker, self.tests) if part)


def audit(package: Package, request: Request, options: Options, listener: Listener) -> Audit:
    require_plain_answers(package, "audit")
    checker = tests = None
    if request.save:
        testdata_of(package)
    if package.rules.interactor or package.rules.passes > 1:
        if request.only == "checker":
            raise UsageError(f"{package.location}: is interactive or multi-pass, so it has no outputs to change")
        listener(Notice("the checker of an interactive or multi-pass problem is not audited"))
        request = request._replace(only="tests")
    elif package.checker.name == "numbers" and not request.against:
        if request.only == "checker":
            raise UsageError(f"{package.location}: {_NUMBERS}")
        listener(Notice(_NUMBERS))
        request = request._replace(only="tests")
    if request.only == "checker":  # no run is timed, and deriving a limit can take minutes
        package = replace(package, timing=None)
    with Session(options, listener, [package]) as session:
        against = load_checker(request.against, package.checker, session.catalog) if request.against else None
        problem = session.prepare(package)
        package = for_searching(session, package)
        build_checker_and_solver(session, package, problem)
        deadline = time.monotonic() + request.seconds
        # First, so that the checker gets all of the time if the tests cannot be audited.
        planning_s = request.seconds * (1 if request.only else 1 - _CHECKER_SHARE)
        plan = plan_mutation(session, package, problem, planning_s) if request.only != "checker" else None
        if request.only != "tests":
            seconds = _left(deadline) * _CHECKER_SHARE if isinstance(plan, MutationPlan) else _left(deadline)
            checker = audit_checker(session, package, problem, against=against, seed=request.seed, seconds=seconds)
            session.release_hosts()
        if plan:
            seconds = _left(deadline)
            tests = audit_tests(session, package, problem, plan, seed=request.seed, seconds=seconds, save=request.save)
    return Audit(checker, tests)


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0)
