"""The views of `judge stress`."""

import shlex
from collections.abc import Sequence

from msgspec.structs import asdict
from rich.console import Console
from rich.text import Text

from judge.authoring.stress.run import StressReport
from judge.reports.documents import Document
from judge.reports.terminal.style import badge, plain, show_excerpts
from judge.reports.wording import excerpts
from judge.text import count

_MAX_LINES = 30


def stress_document(report: StressReport) -> Document:
    found = report.counterexample
    findings = [asdict(found.finding) | {"verdict": found.result.verdict, "saved": found.saved}] if found else []
    return {"findings": findings, "inputs_tried": report.inputs_tried}


def show_stress(out: Console, report: StressReport, command: Sequence[str]) -> None:
    tried = count(report.inputs_tried, "generated input")
    if not (found := report.counterexample):
        out.print(Text(f"No failure on {tried}", "bold green"))
        return
    out.print(Text.assemble(badge(found.result.verdict), "  ", plain(found.result.message)))
    lines = found.finding.input.rstrip("\n").split("\n")
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES:] = [f"... {count(len(lines), 'line')} in all; --json or --save gives the whole input"]
    show_excerpts(out, excerpts(found.result) | {"input": "\n".join(lines)})
    out.print()
    out.print(plain(f"Found after {tried}. To repeat: {shlex.join(command)}"), soft_wrap=True)
    if found.saved:
        out.print(plain(f"Saved as {found.saved}"), soft_wrap=True)
