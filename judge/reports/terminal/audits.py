"""The views of `judge audit`."""

from msgspec.structs import asdict
from rich.console import Console
from rich.text import Text

from judge.authoring.audit.run import Audit
from judge.authoring.audit.tests import TestsAudit
from judge.reports.documents import Document
from judge.reports.terminal.style import plain
from judge.reports.terminal.verification import show_finding
from judge.text import count


def audit_document(audit: Audit) -> Document:
    parts = {"checker": audit.checker, "tests": audit.tests}
    counts = {name: part and {k: v for k, v in asdict(part).items() if k != "findings"} for name, part in parts.items()}
    return {"findings": map(asdict, audit.findings), "complete": audit.complete, **counts}


def show_audit(out: Console, audit: Audit) -> None:
    for finding in audit.findings:
        show_finding(out, finding)
        out.print()
    if checker := audit.checker:
        waived = f", {count(checker.waived, 'suspicion')} waived" if checker.waived else ""
        cut_short = ", until the time ran out" if not checker.complete else ""
        out.print(Text(f"Checker: {count(checker.outputs_tried, 'output')} tried{waived}{cut_short}"))
    if tests := audit.tests:
        out.print(plain(f"Tests: not audited: {tests.skipped}" if tests.skipped else f"Tests: {_tally(tests)}"))
        for path in tests.saved:
            out.print(plain(f"Saved {path}"), soft_wrap=True)
        if tests.findings and not tests.saved:
            out.print(Text("--save adds the inputs that were found to the tests"))
    if audit.findings:
        out.print(Text(count(len(audit.findings), "finding"), "bold red"))
    if not audit.complete:
        out.print(Text("Incomplete: the time ran out, so flaws may be left; raise --seconds", "bold yellow"))
    elif audit.tests and audit.tests.skipped and not audit.findings:
        conclusion = "No findings in the checker; the tests were not audited" if checker else "Nothing was audited"
        out.print(Text(conclusion, "bold yellow"))
    elif not audit.findings:
        out.print(Text("No findings", "bold green"))


def _tally(tests: TestsAudit) -> str:
    parts = [f"{count(tests.mutants, 'mutant')} of the solver", f"{tests.killed} caught", f"{tests.survived} survived"]
    if tests.invalid:
        parts.append(f"{tests.invalid} did not compile")
    if tests.untried:
        parts.append(f"{tests.untried} not tried in the time")
    stressed = f"\nSurvivors: tried on {count(tests.inputs_tried, 'generated input')}" if tests.inputs_tried else ""
    return ", ".join(parts) + stressed
