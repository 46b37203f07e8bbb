"""Text formatting shared by the reports."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime
from fractions import Fraction

from judge.model.results import Lateness, Report, Result, TestResult, Verdict
from judge.reports.totals import Standing, standings
from judge.text import count, decimal, escape_controls, first_few, natural_key, one_line, unaccented

MEANINGS = {
    Verdict.AC: "accepted",
    Verdict.PA: "partly accepted",
    Verdict.WA: "wrong answer",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.OLE: "output limit exceeded",
    Verdict.RE: "run-time error",
    Verdict.CE: "compile error",
    Verdict.JE: "judge error, not the submission's fault",
    Verdict.SKIPPED: "not run",
    Verdict.UNJUDGED: "could not be judged",
}
_RULES = {"ioi": "the best of each subtask over all attempts", "icpc": "no points unless it is accepted"}
_LONGEST_STEM_BYTES = 120
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


def out_of(score: Fraction, max_score: Fraction) -> str:
    return f"{decimal(score, 2)} / {decimal(max_score, 2)}"


def date_and_time(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M}"


def full_name(author: str, author_id: str | None) -> str:
    """A namesake's name already holds the id."""
    return one_line(f"{author} ({author_id})" if author_id and f"({author_id})" not in author else author)


def students_by_name(report: Report) -> list[Standing]:
    """Sorted by name, ignoring accents, so that Émile is among the Es."""
    return sorted(
        standings(report.results),
        key=lambda student: (natural_key(unaccented(student.author)), natural_key(student.author_id or "")),
    )


def file_stem(name: str, default: str) -> str:
    """Only its letters, digits and dashes, with `_` between the words, as a name that any system allows."""
    name = unicodedata.normalize("NFC", name)
    words = "".join(each if each == "-" or unicodedata.category(each)[0] in "LMN" else " " for each in name).split()
    stem = "_".join(words).encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").strip("-_") or default
    return f"{stem}_" if _WINDOWS_DEVICE.fullmatch(stem) else stem


def remarks(result: Result) -> list[str]:
    return submission_remarks(result) + mark_remarks(result)


def submission_remarks(result: Result) -> list[str]:
    is_explained = result.adjustment is not None and result.adjustment.lateness != Lateness()
    return (["late"] if result.late and not is_explained else []) + (
        [f"{result.attempts} attempts"] if result.attempts > 1 else []
    )


def mark_remarks(result: Result) -> list[str]:
    """Why the mark is not simply what the tests gave."""
    if not (adjustment := result.adjustment):
        return []
    judged = adjustment.judged_score
    late = late_remark(adjustment.lateness, None if adjustment.reason or adjustment.rule else judged)
    found = [late, _RULES[adjustment.rule] if adjustment.rule else ""]
    if adjustment.reason:
        tests = "" if judged is None else f" (the tests gave {decimal(judged, 2)})"
        found.append(f"set by hand{tests}: {one_line(adjustment.reason)}")
    return list(filter(None, found))


def suspicion(result: Result) -> str:
    """For the teacher only. Empty for most results."""
    if not (names := [test.name for test in result.tests if test.passes_in_process]):
        return ""
    return f"fails {first_few(names)}, but passes in the test's own process: it either cheats or needs a look"


def unprotected_tests(results: Iterable[Result]) -> dict[str, str]:
    """For the teacher only: a sentence for each problem that has any."""
    found: dict[str, dict[str, None]] = {}
    for result in results:
        for name in (test.name for test in result.tests if test.unprotected):
            found.setdefault(result.problem or "", {})[name] = None
    return {
        problem: f"{first_few(list(names))} ran in the submission's process; `judge verify` says why"
        for problem, names in found.items()
    }


def late_remark(lateness: Lateness, earned: Fraction | None) -> str:
    """As in `2 days late: 20% off 80 points`. Empty for work that met the common deadline."""
    cost = f": {decimal(lateness.penalty, 2)}% off {decimal(earned, 2)} points" if lateness.penalty and earned else ""
    return _lateness(lateness) + cost


def _lateness(lateness: Lateness) -> str:
    extension = lateness.extension and f"extension to {date_and_time(lateness.extension)}"
    if lateness.practice:
        return "practice after the end"
    if lateness.before_start:
        return "handed in before the start"
    if lateness.after_end:
        return "handed in after the end"
    if lateness.flagged and extension:
        return f"marked LATE with no time, excused by an {extension}"
    if lateness.flagged:
        return "marked LATE with no time, counted as 1 day late"
    if lateness.days:
        return f"{count(lateness.days, 'day')} late" + (f" after an {extension}" if extension else "")
    return f"on time with an {extension}" if extension else ""


def excerpts(test: TestResult) -> dict[str, str]:
    """By label, in the order in which they are shown."""
    if not (evidence := test.evidence):
        return {}
    empty = "" if evidence.is_unit_test else "(empty)"
    parts = {
        "args": evidence.args,
        "input": evidence.input or empty,
        "output": "" if evidence.transcript else evidence.output or empty,
        "transcript": evidence.transcript,
        "answer": evidence.answer,
        "stderr": evidence.stderr,
    }
    return {label: body for label, body in parts.items() if body}


def describe_test(test: TestResult) -> Iterator[str]:
    """Lines with the test's name, verdict, message and excerpts."""
    yield f"{one_line(test.name)}: {test.verdict}"
    yield from indented(test.message, 2)
    for label, body in excerpts(test).items():
        yield f"  {label}:"
        yield from indented(body, 4)


def indented(text: str, width: int) -> list[str]:
    return [" " * width + line for line in escape_controls(text).splitlines()]
