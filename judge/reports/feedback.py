"""A letter for each student, about their own work only."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from judge.contest.visibility import author_sees_data, author_sees_name, message_for_author
from judge.model.results import Report, Result, Verdict
from judge.reports.totals import Standing, max_scores
from judge.reports.wording import (
    MEANINGS,
    date_and_time,
    describe_test,
    file_stem,
    full_name,
    indented,
    mark_remarks,
    out_of,
    students_by_name,
    submission_remarks,
)
from judge.text import decimal, natural_key, one_line

_OPENING = re.compile(r"Feedback for (.*)\n(?:Assignment: .*\n)?Total: ")


def letters(report: Report, reveal_secrets: bool) -> Iterator[tuple[Standing, str]]:
    every = dict(sorted(max_scores(report).items(), key=lambda problem: natural_key(problem[0])))
    for student in students_by_name(report):
        others = _of_other_sections(report, student)
        problems = {name: most for name, most in every.items() if name not in others}
        yield student, "\n".join(_letter(student, report, problems, reveal_secrets)) + "\n"


def _of_other_sections(report: Report, student: Standing) -> set[str]:
    """The problems that the student has in one assignment, as they are called in another that is not theirs."""
    assignments = {each.assignment for each in student.results}
    own = {each.number for each in report.problems if each.assignment in assignments}
    return {each.name for each in report.problems if each.assignment not in assignments and each.number in own}


def feedback_files(report: Report, reveal_secrets: bool) -> Iterator[tuple[str, str]]:
    taken: dict[str, int] = {}
    for student, letter in letters(report, reveal_secrets):
        stem = file_stem(full_name(student.author, student.author_id), "student")
        folded = unicodedata.normalize("NFKD", stem.upper().casefold())
        taken[folded] = copy = taken.get(folded, 0) + 1
        # A stem has no dot, so a numbered name cannot collide with another student's.
        yield f"{stem}.txt" if copy == 1 else f"{stem}.{copy}.txt", letter


def is_letter(name: str, start: str) -> bool:
    """Whether a file with this name and start is one that `feedback_files` wrote, in this or an earlier release.

    A copy under another name is the teacher's own.
    """
    if not (opening := _OPENING.match(start)):
        return False
    stem = re.sub(r"(\.\d+)?\.txt$", "", unicodedata.normalize("NFC", name))
    return stem == file_stem(opening[1], "student")


def _letter(student: Standing, report: Report, problems: dict[str, Fraction], reveal_secrets: bool) -> Iterator[str]:
    yield f"Feedback for {full_name(student.author, student.author_id)}"
    if report.title:
        yield f"Assignment: {one_line(report.title)}"
    maximum = sum(problems.values(), Fraction())
    yield f"Total: {'no score' if student.total is None else out_of(student.total, maximum)}"
    for assignment in report.assignments:
        if own := [
            each.max_score for each in report.problems if each.assignment == assignment and each.name in problems
        ]:
            total = student.total_of(assignment)
            yield f"  {one_line(assignment)}: {'no score' if total is None else out_of(total, sum(own, Fraction()))}"
    results = {problem: student.on(problem) for problem in problems}
    if pending := [problem for problem, result in results.items() if result and result.pending]:
        yield f"The total is not final: {one_line(', '.join(pending))} could not be judged yet."
    for problem, result in results.items():
        yield ""
        yield f"== {one_line(problem)} =="
        if result and (not result.is_absent or result.score is not None):
            yield from _details(result, reveal_secrets)
        else:
            yield f"Nothing was handed in for this problem, which is worth {decimal(problems[problem], 2)} points."
    for result in student.results:
        if result.problem is None:
            yield ""
            yield "== Not matched to a problem =="
            yield from _details(result, reveal_secrets)


def _details(result: Result, reveal_secrets: bool) -> Iterator[str]:
    yield f"Submission: {', '.join([one_line(result.submission) or 'none', *submission_remarks(result)])}"
    if result.submitted_at:
        yield f"Handed in: {date_and_time(result.submitted_at)}"
    yield f"Score: {'none' if result.score is None else out_of(result.score, result.max_score)}"
    for remark in mark_remarks(result):
        yield f"  {remark[0].upper()}{remark[1:]}"
    if not result.is_absent:
        yield f"Verdict: {result.verdict} ({MEANINGS[result.verdict]})"
        yield from indented(_message(result, reveal_secrets), 2)
        yield from _tests(result, reveal_secrets)


def _message(result: Result, reveal_secrets: bool) -> str:
    if result.failure or any(test.message == result.message for test in result.tests):
        return ""  # the message is a test's, and is shown or withheld with that test
    if result.verdict is Verdict.UNJUDGED:
        return result.team_message
    return result.message if reveal_secrets or result.verdict is Verdict.CE else ""


def _tests(result: Result, reveal_secrets: bool) -> Iterator[str]:
    if all(test.verdict is Verdict.SKIPPED for test in result.tests):
        return
    yield ""
    for position, test in enumerate(result.tests, 1):
        if reveal_secrets or author_sees_data(test):
            heading, *details = describe_test(replace(test, message=test.public_message))
            yield f"Test {position}, {heading}"
            yield from details
        else:
            name = one_line(test.name) if author_sees_name(test) else "secret"
            yield f"Test {position}, {'sample' if test.sample else name}: {test.verdict}"
            yield from indented(message_for_author(test), 2)
