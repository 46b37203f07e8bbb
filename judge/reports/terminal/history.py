"""The views of `judge history`."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace
from rich.console import Console
from rich.text import Text

from judge.model.results import Result
from judge.record.history import ListedMark, ListedSubmission
from judge.reports.terminal.columns import Cell, print_columns
from judge.reports.terminal.runs import show_failure
from judge.reports.terminal.style import COLOURS, badge, plain, points
from judge.reports.wording import date_and_time, full_name, mark_remarks, out_of, submission_remarks
from judge.text import count


def show_history(
    out: Console, submissions: Sequence[ListedSubmission], marks: Sequence[ListedMark], names_assignments: bool
) -> None:
    rows: list[list[Cell]] = [
        [
            str(each.submission.id),
            _local_time(each.submission.received_at),
            each.result.author or "",
            _problem(each.result, names_assignments) or "-",
            (each.result.verdict, COLOURS[each.result.verdict]),
            points(each.result.score),
            ", ".join(filter(None, [_status(each), "late" if each.result.late else ""])),
        ]
        for each in submissions
    ]
    print_columns(out, [">Id", "Received", "Author", "Problem", "Verdict", ">Score", ""], rows, whole=["Received"])
    if marks:
        out.print()
        _show_marks(out, marks, names_assignments)
    out.print(Text(f"\n{count(len(submissions), 'submission')}; --author NAME shows why each failed"))


def show_submissions(
    out: Console, submissions: Sequence[ListedSubmission], marks: Sequence[ListedMark], names_assignments: bool
) -> None:
    """Each submission with its evidence, for the history of one student."""
    for listed in submissions:
        submission, result = listed.submission, listed.result
        received = _local_time(submission.received_at, "%a %Y-%m-%d %H:%M")
        author = full_name(result.author or "", result.author_id)
        out.print(
            plain(
                f"{submission.id}  {received}  {author}, {_problem(result, names_assignments) or 'no problem'}", "bold"
            )
        )
        score = [] if result.score is None else [f"{points(result.score)}/{points(result.max_score)} points"]
        facts = filter(
            None, [*score, submission.name, *submission_remarks(replace(result, attempts=1)), _status(listed)]
        )
        out.print(Text.assemble(badge(result.verdict), "  ", plain(", ".join(facts))), soft_wrap=True)
        handed_in = [f"handed in {date_and_time(result.submitted_at)}"] if result.submitted_at else []
        if timing := handed_in + mark_remarks(result):
            out.print(plain(f"  {', '.join(timing)}"), soft_wrap=True)
        show_failure(out, result, "", ())
        for judging, judged in listed.judgings if len(listed.judgings) > 1 else ():
            outcome = judged.message if judged.score is None else f"{points(judged.score)} points"
            out.print(
                plain(f"  judged {_local_time(judging.time)}: {judged.verdict}, {outcome}", "dim"), soft_wrap=True
            )
        out.print()
    if marks:
        _show_marks(out, marks, names_assignments)
        out.print()
    out.print(Text(count(len(submissions), "submission")))


def _show_marks(out: Console, marks: Sequence[ListedMark], names_assignments: bool) -> None:
    out.print(Text("Set by hand", "bold"))
    for mark, author, assignment, problem, counts in marks:
        problem = f"{assignment}: {problem}" if names_assignments else problem
        score = (
            "taken back" if mark.score is None else out_of(mark.score, mark.max_score) + (", counts" if counts else "")
        )
        line = f"  {_local_time(mark.time)}  {full_name(author.name, author.id)}, {problem}: {score}"
        out.print(plain(line + (f": {mark.reason}" if mark.reason else "")), soft_wrap=True)


def _problem(result: Result, names_assignments: bool) -> str | None:
    return f"{result.assignment}: {result.problem or '-'}" if names_assignments else result.problem


def _status(listed: ListedSubmission) -> str:
    if listed.submission.ignored:
        return "ignored"
    if listed.submission.practice:
        return "practice"
    return "counts" if listed.counts else ("withdrawn" if listed.submission.withdrawn else "")


def _local_time(time: datetime, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return time.astimezone().strftime(pattern)
