"""The view of `judge verify`: a table of the submissions, then the findings."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from judge.model.package import Package
from judge.model.results import Finding, Margin, Report
from judge.reports.terminal.problems import time_limit
from judge.reports.terminal.runs import show_failure
from judge.reports.terminal.solutions import show_by_subtask, show_by_test
from judge.reports.terminal.style import labelled, plain
from judge.statements.facts import subtask_groups
from judge.text import count, escape_surrogates, head, size

_BAR_WIDTH = 30
_BY_TEST = "One mark a test: . accepted, - not needed, else the verdict's first letter"
_BY_SUBTASK = "Under a group: its points. After AC: the seconds of its slowest test. -: not run"


def show_verification(out: Console, report: Report, packages: Sequence[Package], flags: Sequence[str]) -> None:
    legends: dict[str, None] = {}
    for package in packages:
        results = {result.submission: result for result in report.results if result.problem == package.name}
        findings = [finding for finding in report.findings if finding.problem == package.name]
        derived = report.derived_limits.get(package.name)
        limit = f"{derived:g} s CPU time (derived)" if derived else f"{time_limit(package)} CPU time"
        tests = max([len(package.tests), *(len(result.tests) for result in results.values())])  # or unit tests
        facts = f"{count(tests, 'test')}, {limit}, {size(package.limits.memory)}"
        out.print(Text.assemble(plain(package.name, "bold"), f"  {facts}"))
        unexpected, subtasks = {finding.submission for finding in findings}, subtask_groups(package)
        if results and any(group.points for group in subtasks):
            show_by_subtask(out, list(results.values()), subtasks, unexpected)
            legends[_BY_SUBTASK] = None
        elif results:
            show_by_test(out, list(results.values()), unexpected)
            legends[_BY_TEST] = None
        for margin in report.margins:
            if margin.problem == package.name:
                _show_margin(out, margin)
        for finding in findings:
            out.print()
            result = results.get(finding.submission or "")
            show_finding(out, finding, brief=result is not None)
            if result:
                show_failure(out, result, package.location, flags)
        out.print()
    for legend in legends:
        out.print(Text(legend, "dim"))
    if report.findings:
        out.print(Text(f"Failed: {count(len(report.findings), 'finding')}", "bold red"))
    else:
        totals = f"{count(len(packages), 'problem')}, {count(len(report.results), 'submission')}"
        out.print(Text(f"Verified {totals}: every verdict is as expected", "bold green"))


def show_finding(out: Console, finding: Finding, brief: bool = False) -> None:
    message = finding.message.partition(" on ")[0].partition("\n")[0] if brief else finding.message
    out.print(Text.assemble((finding.kind, "bold red"), "  ", plain(message)))
    for label, body in () if brief else (("input", finding.input), ("output", finding.output)):
        if body:
            labelled(out, label, head(escape_surrogates(body).encode()))
    if finding.waiver:
        labelled(out, "waive", f"if this is intended, add `waive: [{finding.waiver}]` to problem.yaml")


def _show_margin(out: Console, margin: Margin) -> None:
    bars = [
        ("slowest accepted", margin.slowest_accepted, "green", " or more" if margin.accepted_stopped else ""),
        ("time limit", margin.time_limit, "", f"  (suggested: {margin.suggested_limit:g} s)"),
    ]
    if margin.fastest_too_slow:
        bars.append(("fastest too slow", margin.fastest_too_slow, "yellow", " or more" if margin.stopped else ""))
    longest, block = max(value for _, value, _, _ in bars), "#" if out.options.ascii_only else "█"
    out.print()
    for label, value, style, note in bars:
        bar = block * max(round(_BAR_WIDTH * value / longest), 1)
        out.print(Text.assemble((f"{label:<17}", "dim"), (f"{bar:<{_BAR_WIDTH}}", style), f" {value:.2f} s{note}"))
