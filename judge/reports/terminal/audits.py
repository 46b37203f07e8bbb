"""The views of `judge audit`."""

from msgspec.structs import asdict
from rich.console import Console
from rich.text import Text

from judge.authoring.audit.run import Audit
from judge.reports.documents import Document
from judge.reports.terminal.style import plain
from judge.reports.terminal.verification import show_finding
from judge.text import count


def audit_document(audit: Audit) -> Document:
    parts = {"checker": audit.checker, "tests": audit.tests}
    counts = {name: part and {k: v for k, v in asdict(part).items() if k != "findings"} for name, part in parts.items()}
    return {"findings": map(asdict, audit.findings), **counts}


def show_audit(out: Console, audit: Audit) -> None:
    for finding in audit.findings:
        show_finding(out, finding)
        out.print()
    if checker := audit.checker:
        waived = f", {count(checker.waived, 'suspicion')} waived" * bool(checker.waived)
        cut_short = "; the time ran out, and --seconds gives more" * (not checker.complete)
        out.print(Text(f"Checker: {count(checker.outputs_tried, 'output')} tried{waived}{cut_short}"))
    if tests := audit.tests:
        untried = f", {tests.untried} not tried in the time" * bool(tests.untried)
        tally = f"{count(tests.mutants, 'mutant')} of the solver, {tests.killed} caught, {tests.survived} survived"
        out.print(plain(f"Tests: {f'not audited: {tests.skipped}' if tests.skipped else tally + untried}"))
        for path in tests.saved:
            out.print(plain(f"Saved {path}"), soft_wrap=True)
        if tests.findings and not tests.saved:
            out.print(Text("--save adds the inputs that were found to the tests"))
    if audit.findings:
        out.print(Text(count(len(audit.findings), "finding"), "bold red"))
    else:
        out.print(Text("No findings", "bold green"))
