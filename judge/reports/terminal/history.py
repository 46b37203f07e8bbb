"""The views of `judge history`."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace
from rich.console import Console
from rich.text import Text

from judge.model.record import Attempt, Marking
from judge.reports.terminal.columns import Cell, print_columns
from judge.reports.terminal.runs import show_failure
from judge.reports.terminal.style import COLOURS, badge, plain, points
from judge.reports.wording import date_and_time, full_name, mark_remarks, out_of, submission_remarks
from judge.text import count


def show_history(out: Console, attempts: Sequence[Attempt], markings: Sequence[Marking]) -> None:
    rows: list[list[Cell]] = [
        [
            str(each.submission.id),
            _local_time(each.submission.received_at),
            each.result.author or "",
            each.result.problem or "-",
            (each.result.verdict, COLOURS[each.result.verdict]),
            points(each.result.score),
            ", ".join(filter(None, [_status(each), "late" * each.result.late])),
        ]
        for each in attempts
    ]
    print_columns(out, [">Id", "Received", "Author", "Problem", "Verdict", ">Score", ""], rows, whole=["Received"])
    if markings:
        out.print()
        _show_markings(out, markings)
    out.print(Text(f"\n{count(len(attempts), 'submission')}; --author NAME shows why each failed"))


def show_attempts(out: Console, attempts: Sequence[Attempt], markings: Sequence[Marking]) -> None:
    """Each attempt with its evidence, for the history of one student."""
    for attempt in attempts:
        submission, result = attempt.submission, attempt.result
        received = _local_time(submission.received_at, "%a %Y-%m-%d %H:%M")
        author = full_name(result.author or "", result.author_id)
        out.print(plain(f"{submission.id}  {received}  {author}, {result.problem or 'no problem'}", "bold"))
        score = [] if result.score is None else [f"{points(result.score)}/{points(result.max_score)} points"]
        facts = filter(
            None, [*score, submission.name, *submission_remarks(replace(result, attempts=1)), _status(attempt)]
        )
        out.print(Text.assemble(badge(result.verdict), "  ", plain(", ".join(facts))), soft_wrap=True)
        handed_in = [f"handed in {date_and_time(result.submitted_at)}"] if result.submitted_at else []
        if timing := handed_in + mark_remarks(result):
            out.print(plain(f"  {', '.join(timing)}"), soft_wrap=True)
        show_failure(out, result, "", ())
        for judging, judged in attempt.judgings if len(attempt.judgings) > 1 else ():
            outcome = judged.message if judged.score is None else f"{points(judged.score)} points"
            out.print(
                plain(f"  judged {_local_time(judging.judged_at)}: {judged.verdict}, {outcome}", "dim"), soft_wrap=True
            )
        out.print()
    if markings:
        _show_markings(out, markings)
        out.print()
    out.print(Text(count(len(attempts), "submission")))


def _show_markings(out: Console, markings: Sequence[Marking]) -> None:
    out.print(Text("Set by hand", "bold"))
    for mark, author, problem, counts in markings:
        score = "taken back" if mark.score is None else out_of(mark.score, mark.max_score) + ", counts" * counts
        line = f"  {_local_time(mark.marked_at)}  {full_name(author.name, author.id)}, {problem}: {score}"
        out.print(plain(line + f": {mark.reason}" * bool(mark.reason)), soft_wrap=True)


def _status(attempt: Attempt) -> str:
    if attempt.ignored:
        return "ignored"
    return "counts" if attempt.counts else "withdrawn" * attempt.submission.withdrawn


def _local_time(stored: str, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return datetime.fromisoformat(stored).astimezone().strftime(pattern)
