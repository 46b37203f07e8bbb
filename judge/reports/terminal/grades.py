"""The views of `judge grade` and `judge report`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from judge.model.results import Change, Report, Result, Verdict
from judge.model.submissions import FoundSubmission
from judge.reports.terminal.columns import Cell, print_columns
from judge.reports.terminal.style import COLOURS, plain, points
from judge.reports.totals import ProblemTally, Standing, problem_tallies, standings
from judge.reports.wording import date_and_time, mark_remarks, suspicion, unprotected_tests
from judge.text import count, first_few

_MAX_TALLIES = 60
_ROOMY_COLUMN = 12
_MAX_SAME_SOURCES = 10


def show_grades(out: Console, report: Report) -> None:
    problems = problem_tallies(report.results)
    table = standings(report.results)
    _show_standings(out, table, report.assignments, [problem.name for problem in problems])
    for problem in problems:
        _show_tally(out, problem)
    several = len(problems) > 1
    _show_list(out, "Without a score", list(_unscored(report.results, len(problems))))
    adjusted = [
        (result.author, result.problem if several else None, ", ".join(remarks))
        for result in report.results
        if (remarks := mark_remarks(result))
    ]
    _show_list(out, "Notes on the marks", adjusted)
    suspected = [
        (result.author, result.problem if several else None, note)
        for result in report.results
        if (note := suspicion(result))
    ]
    _show_list(out, "Read these submissions", suspected)
    _show_list(out, "Unprotected tests", list(unprotected_tests(report.results).items()))
    _show_list(out, "The same source, but for comments and spacing", _same_sources(report))
    if report.changes:
        out.print(Text("\nMoved by this rejudge", "bold"))
        print_columns(out, ["Author", "Problem", "Before", "After"], [_moved(change) for change in report.changes])
    runs = f"; {count(report.executed, 'test')} run, {report.reused:,} reused" if report.sandbox else ""
    out.print(Text(f"\n{count(len(table), 'author')}, {count(len(report.results), 'result')}{runs}"))


def _show_list(out: Console, heading: str, lines: Sequence[Sequence[str | None]]) -> None:
    if lines:
        out.print(Text(f"\n{heading}", "bold"))
    for parts in lines:
        out.print(plain("  " + ": ".join(filter(None, parts))), soft_wrap=True)


def _unscored(results: Sequence[Result], problems: int) -> Iterator[tuple[str | None, ...]]:
    """A student with nothing to judge has the same row for each problem, and gets one line."""
    alike = defaultdict(list)
    for result in results:
        if result.score is None:
            alike[result.author, result.author_id, result.submission, result.message].append(result.problem or "")
    for (author, _, submission, message), own in alike.items():
        yield author, submission or (", ".join(own) if len(own) < problems else None), message


def _same_sources(report: Report) -> list[tuple[str, ...]]:
    groups = report.same_sources
    lines: list[tuple[str, ...]] = [(each.problem, first_few([name for name, _ in each.authors])) for each in groups]
    more = len(lines) - _MAX_SAME_SOURCES
    return lines[:_MAX_SAME_SOURCES] + ([(f"and {more:,} more; --html and --json list them all",)] if more > 0 else [])


def show_submissions(out: Console, submissions: Sequence[FoundSubmission]) -> None:
    for each in submissions:
        author = each.author.name + (f" [{each.author.id}]" if each.author.id else "")
        what = each.reason or (f"{each.name} ({', '.join(each.files)})" if len(each.files) > 1 else "") or each.name
        where = f"{each.name}: " if each.reason and each.name else ""
        line = plain(author, "bold").append(plain(f"  {each.problem or '(no problem)'}  {where}{what}"))
        time = f"  {date_and_time(each.submitted_at)}" if each.submitted_at else ""
        out.print(line.append(time + ("  late" if each.late else "")), soft_wrap=True)
    authors = count(len({each.author for each in submissions}), "author")
    out.print(Text(f"\n{authors}, {count(sum(bool(each.files) for each in submissions), 'submission')} to judge"))


def _show_standings(
    out: Console, table: Sequence[Standing], assignments: Sequence[str], problems: Sequence[str]
) -> None:
    identified = any(row.author_id for row in table)
    roomy = 40 + _ROOMY_COLUMN * (len(assignments) + len(problems)) <= out.width
    headers = [">#", "Author", *(["Id"] if identified else []), ">Total", *(f">{name}" for name in assignments)]
    headers += [f">{name if roomy else number}" for number, name in enumerate(problems, 1)]
    if len(problems) == 1:
        headers.append("Reason")
    rows = []
    for row in table:
        results = [row.on(problem) for problem in problems]
        cells: list[Cell] = [
            str(row.rank or "-"),
            row.author,
            *([row.author_id or ""] if identified else []),
            points(row.total),
        ]
        cells += [points(row.total_of(name)) for name in assignments]
        if len(problems) == 1:
            only = results[0] or row.results[0]
            cells += [(only.verdict, COLOURS[only.verdict]), _reason(only)]
        else:
            cells += [_cell(result, roomy) for result in results]
        rows.append(cells)
    print_columns(out, headers, rows)
    if not roomy:
        out.print(plain(", ".join(f"{number}: {name}" for number, name in enumerate(problems, 1)), "dim"))


def _reason(result: Result) -> str:
    lines = result.message.splitlines()
    return next((line for line in lines if "error" in line.lower()), result.message).removeprefix("./")


def _cell(result: Result | None, roomy: bool) -> Cell:
    if result is None:
        return ""
    if roomy:
        return _outcome(result.verdict, result.score)
    brief = points(result.score) if result.score or result.verdict is Verdict.UNJUDGED else result.verdict
    return brief, COLOURS[result.verdict]


def _outcome(verdict: Verdict, score: Fraction | None) -> Cell:
    return (verdict if score is None else f"{points(score)} {verdict}"), COLOURS[verdict]


def _moved(change: Change) -> list[Cell]:
    now = change.result
    before = _outcome(change.verdict_before, change.score_before)
    return [now.author or "", now.problem or "", before, _outcome(now.verdict, now.score)]


def _show_tally(out: Console, problem: ProblemTally) -> None:
    if not problem.tests:
        return
    tests, heading = problem.tests, "each test"
    if len(tests) > _MAX_TALLIES:
        tests = tuple(sorted(tests, key=lambda test: -test.difficulty)[:_MAX_TALLIES])
        heading = f"the {_MAX_TALLIES} most failed of {len(problem.tests):,} tests"
    out.print(plain(f"\n{problem.name}: how many passed {heading}, of those who reached it", "bold"))
    width = 2 * len(str(max(test.ran for test in tests))) + 1
    cells = [plain(f"{f'{test.passed}/{test.ran}':>{width}} {test.name}") for test in tests]
    out.print(Columns(cells, padding=(0, 3), column_first=True))
    if len(tests) > 1 and (failed := problem.most_failed()):
        out.print(plain(f"Most failed: {failed[0].name}, by {failed[0].failed:,} of {failed[0].ran:,}"), soft_wrap=True)
