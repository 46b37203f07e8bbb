"""The view of `judge run`: each submission's tests, and why it failed."""

import shlex
from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from judge.model.results import GroupResult, Report, Result, TestResult, Verdict
from judge.reports.terminal.style import badge, mebibytes, plain, points, seconds, show_excerpts, table
from judge.reports.wording import excerpts, suspicion
from judge.text import count, printable

_MAX_ROWS = 40
_MAX_MESSAGE_LINES = 30


def show_run(out: Console, report: Report, location: str, flags: Sequence[str]) -> None:
    """`flags` are the command-line flags to include in the printed command that repeats a failed test."""
    for index, result in enumerate(report.results):
        if index:
            out.print()
        out.print(plain(f"{result.submission} on {result.problem}", "bold"))
        _show_tests(out, result.tests)
        _show_groups(out, result.groups)
        out.print(_summary(result))
        show_failure(out, result, location, flags)
        if note := suspicion(result):
            out.print(plain(f"  It {note}"), soft_wrap=True)
    if len(report.results) > 1:
        overview = table("Submission", "Verdict", ">Score", ">Time", ">Memory")
        for result in report.results:
            measures = points(result.score), seconds(result.time_s), mebibytes(result.memory_kib)
            overview.add_row(plain(result.submission), badge(result.verdict), *measures)
        out.print()
        out.print(overview)


def show_failure(out: Console, result: Result, location: str, flags: Sequence[str]) -> None:
    if result.verdict is Verdict.AC:
        return
    lines = result.message.split("\n")
    message = "\n".join(lines[:_MAX_MESSAGE_LINES] + (["..."] if len(lines) > _MAX_MESSAGE_LINES else []))
    failure = result.failure
    if failure:
        out.print(Padding(plain(f"{failure.name}: {message}"), (0, 0, 0, 2), expand=False))
    elif message:
        out.print(plain(message), soft_wrap=True)
    if failure:
        show_excerpts(out, excerpts(failure))
    if failure and result.path:
        path = f"./{result.path}" if result.path.startswith("-") else result.path
        command = shlex.join(["judge", "run", location, path, "--test", failure.name, *flags])
        out.print(Text.assemble(("  repeat  ", "dim"), printable(command)), soft_wrap=True)


def _show_tests(out: Console, tests: Sequence[TestResult]) -> None:
    ran = [test for test in tests if test.verdict is not Verdict.SKIPPED]
    if not ran:
        return
    shown = ran
    if len(ran) > _MAX_ROWS:
        slowest = max(ran, key=lambda test: test.time_s)
        shown = [test for test in ran if test.verdict is not Verdict.AC or test.borderline or test is slowest]
        shown = shown[:_MAX_ROWS]
    noted = any(map(_note, shown))
    rows = table("Test", "Verdict", ">Time", ">Memory", *(["Note"] if noted else []))
    for test in shown:
        measures = seconds(test.time_s), mebibytes(test.memory_kib)
        rows.add_row(plain(test.name), badge(test.verdict), *measures, *([_note(test)] if noted else []))
    out.print(rows)
    if len(shown) < len(ran):
        out.print(Text(f"{count(len(ran) - len(shown), 'more test')} ran; --json lists them all", "dim"))
    if len(ran) < len(tests):
        out.print(Text(f"{count(len(tests) - len(ran), 'test')} skipped; --all-tests runs them", "dim"))
    out.print()


def _note(test: TestResult) -> str:
    notes = {"borderline": test.borderline, "unprotected": test.unprotected}
    return ", ".join(name for name, holds in notes.items() if holds)


def _show_groups(out: Console, groups: Sequence[GroupResult]) -> None:
    if groups:
        rows = table("Group", "Verdict", ">Score")
        for group in groups:
            rows.add_row(plain(group.name), badge(group.verdict), f"{points(group.score)}/{points(group.max_score)}")
        out.print(rows)
        out.print()


def _summary(result: Result) -> Text:
    facts = [] if result.score is None else [f"{points(result.score)}/{points(result.max_score)} points"]
    if any(test.verdict is not Verdict.SKIPPED for test in result.tests):
        passed = sum(test.verdict is Verdict.AC for test in result.tests)
        facts += [f"{passed} of {count(len(result.tests), 'test')} passed"]
        facts += [seconds(result.time_s), mebibytes(result.memory_kib)]
    if result.verdict is Verdict.JE:
        facts = ["the problem or the judge is at fault, not the submission"]
    return Text.assemble(badge(result.verdict), "  ", ", ".join(facts))
