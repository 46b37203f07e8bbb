"""The view of `judge verify`: a grid of submissions by tests, then the findings."""

from collections.abc import Sequence

from rich.console import Console, Group
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from judge.model.package import Package
from judge.model.results import Finding, Margin, Report, Result, Verdict
from judge.reports.terminal.problems import time_limit
from judge.reports.terminal.runs import show_failure
from judge.reports.terminal.style import COLOURS, badge, labelled, plain, points, seconds, table
from judge.text import count, escape_surrogates, head, size

_MARKS = {Verdict.AC: ".", Verdict.SKIPPED: "-"}
_GRID_WIDTH = 25
_BAR_WIDTH = 30


def show_verification(out: Console, report: Report, packages: Sequence[Package], flags: Sequence[str]) -> None:
    for package in packages:
        results = {result.submission: result for result in report.results if result.problem == package.name}
        findings = [finding for finding in report.findings if finding.problem == package.name]
        tests = max([len(package.tests), *(len(result.tests) for result in results.values())])  # or unit tests
        facts = f"{count(tests, 'test')}, {time_limit(package)} CPU time, {size(package.limits.memory)}"
        out.print(Text.assemble(plain(package.name, "bold"), f"  {facts}"))
        if results:
            out.print(_grid(list(results.values()), {finding.submission for finding in findings}))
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
    if report.results:
        out.print(Text("One mark a test: . accepted, - not needed, else the verdict's first letter", "dim"))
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
        ("slowest accepted", margin.slowest_accepted, "green", ""),
        ("time limit", margin.time_limit, "", f"  (suggested: {margin.suggested_limit:g} s)"),
    ]
    if margin.fastest_too_slow:
        bars.append(("fastest too slow", margin.fastest_too_slow, "yellow", " or more" * margin.stopped))
    longest, block = max(value for _, value, _, _ in bars), "#" if out.options.ascii_only else "█"
    out.print()
    for label, value, style, note in bars:
        bar = block * max(round(_BAR_WIDTH * value / longest), 1)
        out.print(Text.assemble((f"{label:<17}", "dim"), (f"{bar:<{_BAR_WIDTH}}", style), f" {value:.2f} s{note}"))


def _grid(results: Sequence[Result], unexpected: set[str | None]) -> Table:
    grid = table("Submission", "Verdict", ">Time", "Tests")
    marks_width = max(min(len(results[0].tests), _GRID_WIDTH), len("Tests"))
    grid.columns[1].no_wrap = True
    grid.columns[3].width = marks_width
    for result in results:
        reason = result.message.partition("\n")[0][:150]
        name = Group(plain(result.submission), *[Padding(plain(reason, "dim"), (0, 0, 0, 2))] * bool(reason))
        verdict = Text.assemble(badge(result.verdict), (" (!)", "bold red") if result.submission in unexpected else "")
        marks = [(_MARKS.get(test.verdict, test.verdict[0]), COLOURS[test.verdict]) for test in result.tests]
        if result.groups and result.score is not None:
            verdict.append(f" {points(result.score)}")
        grid.add_row(name, verdict, seconds(result.time_s), Text.assemble(*marks))
    return grid
