"""The tables of `judge verify`: example submissions by subtask, or by test."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from judge.model.results import Result, TestResult, Verdict
from judge.model.scoring import Group
from judge.reports.terminal.style import COLOURS, badge, plain, points, seconds

_MARKS = {Verdict.AC: ".", Verdict.SKIPPED: "-"}
_MARKS_PER_LINE = 25
_MAX_NAME = 36  # a longer name gets a line of its own
_MAX_REASON = 200
_GAP = 2


class _Column(NamedTuple):
    headers: Sequence[str]
    cells: Sequence[Text]

    @property
    def width(self) -> int:
        return max(each.cell_len for each in (*map(plain, self.headers), *self.cells)) + _GAP


def show_by_test(out: Console, results: Sequence[Result], unexpected: Collection[str | None]) -> None:
    verdicts = [_flagged(_verdict(result), result, unexpected) for result in results]
    columns = [_Column(["Verdict"], verdicts), _Column(["Time"], [Text(seconds(each.time_s)) for each in results])]
    marks = [_marks(result.tests) for result in results]
    columns.append(_Column(["Tests"], [lines[0] for lines in marks]))
    indent = _name_width(results) + columns[0].width + columns[1].width
    for result, lines, _ in zip(results, marks, _print_rows(out, results, columns), strict=True):
        for line in lines[1:]:
            out.print(Text(" " * indent) + line, soft_wrap=True)
        if result.message:
            _print_reason(out, _reason(result))


def show_by_subtask(
    out: Console, results: Sequence[Result], groups: Sequence[Group], unexpected: Collection[str | None]
) -> None:
    """Names and times are left out of a table that would be too wide, and then it is split."""
    scores = [_flagged(Text(points(result.score), "bold"), result, unexpected) for result in results]
    total = _Column(["Score", points(results[0].max_score)], scores)
    room = out.width + _GAP - _name_width(results) - total.width
    names = [group.name.removeprefix("secret/") for group in groups]
    numbers = [f"#{number}" for number in range(1, len(groups) + 1)]
    for headers, timed in ((names, True), (numbers, True), (numbers, False)):
        columns = [
            _Column([header, points(group.points)], [_cell(result, group, timed) for result in results])
            for header, group in zip(headers, groups, strict=True)
        ]
        if sum(column.width for column in columns) <= room:
            break
    for part in _fitting(columns, room):
        list(_print_rows(out, results, [*part, total]))
        out.print()
    if headers is numbers:
        out.print(plain(", ".join(map(" ".join, zip(numbers, names, strict=True))), "dim"))
        out.print()
    for result in (each for each in results if each.verdict is not Verdict.AC):
        out.print(plain(result.submission))
        failures = {name: test for name, group in zip(names, groups, strict=True) if (test := _failure(result, group))}
        reasons = [f"{name}: {test.verdict} on {_reason(result, test)}" for name, test in failures.items()]
        for reason in reasons or [f"{result.verdict} {_reason(result)}"]:
            _print_reason(out, reason)


def _verdict(result: Result) -> Text:
    return Text.assemble(badge(result.verdict), f" {points(result.score)}" if result.groups else "")


def _cell(result: Result, group: Group, timed: bool) -> Text:
    """The verdict; then the points if they are neither all nor none, or else the time of the slowest test."""
    own = next((each for each in result.groups if each.name == group.name), None)
    if not own or own.verdict is Verdict.SKIPPED or not result.tests:
        return Text("-", "dim")
    cell = badge(own.verdict)
    if 0 < own.score != own.max_score:
        cell.append(f" {points(own.score)}/{points(own.max_score)}")
    elif timed and own.verdict is Verdict.AC:
        cell.append(f" {max((result.tests[index].time_s for index in group.tests()), default=0):.2f}", "not bold dim")
    return cell


def _failure(result: Result, group: Group) -> TestResult | None:
    tests = (result.tests[index] for index in sorted(group.tests()) if result.tests)
    return next((test for test in tests if test.verdict not in (Verdict.AC, Verdict.SKIPPED)), None)


def _fitting(columns: Sequence[_Column], room: int) -> Iterator[list[_Column]]:
    part: list[_Column] = []
    for column in columns:
        if part and sum(each.width for each in (*part, column)) > room:
            yield part
            part = []
        part.append(column)
    yield part


def _print_rows(out: Console, results: Sequence[Result], columns: Sequence[_Column]) -> Iterator[None]:
    """Prints the headers and each row. It yields after each row, for the caller to add lines."""
    widths = [_name_width(results), *(column.width for column in columns)]

    def print_line(cells: Sequence[Text]) -> None:
        line = Text.assemble(*(cell + " " * (width - cell.cell_len) for cell, width in zip(cells, widths, strict=True)))
        line.rstrip()
        out.print(line, soft_wrap=True)

    for headers in zip(("Submission", ""), *(column.headers for column in columns), strict=False):
        print_line([plain(header, "bold") for header in headers])
    out.print(Text(("-" if out.options.ascii_only else "─") * min(sum(widths) - _GAP, out.width)))
    for row, result in enumerate(results):
        if (name := plain(result.submission)).cell_len > _MAX_NAME:
            out.print(name, soft_wrap=True)
            name = Text()
        print_line([name, *(column.cells[row] for column in columns)])
        yield


def _name_width(results: Sequence[Result]) -> int:
    widths = [plain(result.submission).cell_len for result in results]
    return max([len("Submission"), *(width for width in widths if width <= _MAX_NAME)]) + _GAP


def _flagged(cell: Text, result: Result, unexpected: Collection[str | None]) -> Text:
    return Text.assemble(cell, (" (!)", "bold red") if result.submission in unexpected else "")


def _marks(tests: Sequence[TestResult]) -> list[Text]:
    marks = [(_MARKS.get(test.verdict, test.verdict[0]), COLOURS[test.verdict]) for test in tests]
    starts = range(0, len(marks) or 1, _MARKS_PER_LINE)
    return [Text.assemble(*marks[start : start + _MARKS_PER_LINE]) for start in starts]


def _reason(result: Result, test: TestResult | None = None) -> str:
    test = test or result.failure
    message = (test or result).message.partition("\n")[0][:_MAX_REASON]
    return ": ".join(filter(None, (test.name if test else "", message)))


def _print_reason(out: Console, reason: str) -> None:
    for line in plain(reason, "dim").wrap(out, max(out.width - 4, 20)):
        line.rstrip()
        out.print(Text("    ") + line, soft_wrap=True)
