"""A text file for each student, about their own work only."""

import unicodedata
from collections.abc import Iterator

from msgspec.structs import replace

from judge.contest.standings import Standing
from judge.model.results import Report, Result, Verdict
from judge.reports.wording import (
    MEANINGS,
    decimal,
    describe_test,
    file_stem,
    full_name,
    indented,
    one_line,
    remarks,
    students_by_name,
)


def feedback_files(report: Report, reveal_secrets: bool) -> Iterator[tuple[str, str]]:
    taken: dict[str, int] = {}
    for student in students_by_name(report):
        stem = file_stem(f"{student.author} {student.author_id or ''}", "student")
        folded = unicodedata.normalize("NFKD", stem.upper().casefold())
        taken[folded] = copy = taken.get(folded, 0) + 1
        # A stem has no dot, so a numbered name cannot collide with another student's.
        name = f"{stem}.txt" if copy == 1 else f"{stem}.{copy}.txt"
        yield name, "\n".join(_feedback_lines(student, reveal_secrets)) + "\n"


def _feedback_lines(student: Standing, reveal_secrets: bool) -> Iterator[str]:
    yield f"Feedback for {full_name(student.author, student.author_id)}"
    yield f"Total: {'no score' if student.total is None else decimal(student.total)}"
    for result in student.results:
        yield ""
        yield from _summary(result)
        yield from indented(_message(result, reveal_secrets), 2)
        yield from _tests(result, reveal_secrets)


def _summary(result: Result) -> Iterator[str]:
    yield f"== {one_line(result.problem or 'Not matched to a problem')} =="
    if result.submission:
        yield f"Submission: {', '.join([one_line(result.submission), *remarks(result)])}"
    yield "Score: none" if result.score is None else f"Score: {decimal(result.score)} / {decimal(result.max_score)}"
    yield f"Verdict: {result.verdict} ({MEANINGS[result.verdict]})"


def _message(result: Result, reveal_secrets: bool) -> str:
    if result.failure or any(test.message == result.message for test in result.tests):
        return ""  # the message is a test's, and is shown or withheld with that test
    if reveal_secrets or result.verdict in (Verdict.CE, Verdict.UNJUDGED):
        return result.message
    return ""


def _tests(result: Result, reveal_secrets: bool) -> Iterator[str]:
    if all(test.verdict is Verdict.SKIPPED for test in result.tests):
        return
    yield ""
    for position, test in enumerate(result.tests, 1):
        # Even on a sample, a failing checker may have printed the jury's code or data.
        if reveal_secrets or (test.sample and test.verdict is not Verdict.JE):
            heading, *details = describe_test(replace(test, message=test.public_message))
            yield f"Test {position}, {heading}"
            yield from details
        else:
            yield f"Test {position}, {'sample' if test.sample else 'secret'}: {test.verdict}"
            yield from indented(test.team_message or "", 2)
