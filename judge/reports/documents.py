"""The JSON that the commands print."""

import json
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from judge.model.package import Package
from judge.model.problem import MIB
from judge.model.results import Adjustment, Change, Report, Result, TestResult

if TYPE_CHECKING:  # `judge run` needs none of these
    from judge.model.submissions import FoundSubmission
    from judge.record.history import ListedMark, ListedSubmission

SCHEMA = 1
Document = dict[str, object]


def dumps(document: Mapping[str, object]) -> Iterator[str]:
    """In pieces. A value that is an iterator becomes a list, without ever being held whole."""
    yield f'{{"schema": {SCHEMA}'
    for key, value in document.items():
        yield f", {json.dumps(key)}: "
        if isinstance(value, Iterator):
            yield "["
            yield from ((", " if index else "") + json.dumps(item) for index, item in enumerate(value))
            yield "]"
        else:
            yield json.dumps(value)
    yield "}\n"


def number(value: Fraction | None) -> int | float | None:
    if value is None:
        return None
    return int(value) if value.denominator == 1 else round(float(value), 6)


def report_document(report: Report) -> Document:
    return {
        "runs": {"executed": report.executed, "reused": report.reused},
        "sandbox": report.sandbox and asdict(report.sandbox),
        "findings": [asdict(finding) for finding in report.findings],
        "warnings": report.warnings,
        "margins": map(asdict, report.margins),
        "derived_time_limits": report.derived_limits,
        "changes": map(_change, report.changes),
        "same_sources": [
            {"problem": each.problem, "authors": [{"author": name, "author_id": id} for name, id in each.authors]}
            for each in report.same_sources
        ],
        "totals": _totals(report),
        "results": map(result_document, report.results),
    }


def _totals(report: Report) -> Iterator[Document]:
    """Over several assignments, each student's total in each."""
    if report.assignments:
        from judge.reports.totals import standings

        for student in standings(report.results):
            totals = {name: number(student.total_of(name)) for name in report.assignments}
            yield {
                "author": student.author,
                "author_id": student.author_id,
                "total": number(student.total),
                "assignments": totals,
            }


def package_document(package: Package) -> Document:
    limits = package.limits
    return {
        "name": package.name,
        "title": package.title,
        "path": package.folders[0],
        "limits": {
            "time_limit": None if package.timing else limits.time_s,
            "memory": limits.memory / MIB,
            "output": limits.output / MIB,
        },
        "checker": package.checker.source.name if package.checker.source else package.checker.name,
        "tests": None if package.unlisted else len(package.tests),
        "max_score": number(package.scoring.points),
    }


def submission_document(submission: "FoundSubmission") -> Document:
    return {
        "problem": submission.problem,
        "submission": submission.name,
        "author": submission.author.name,
        "author_id": submission.author.id,
        "late": submission.late,
        "submitted_at": submission.submitted_at and submission.submitted_at.isoformat(),
        "files": list(submission.files),
        "message": str(submission.reason or ""),
    }


def listed_submission_document(listed: "ListedSubmission") -> Document:
    submission = listed.submission
    return result_document(listed.result) | {
        "id": str(submission.id),
        "received_at": submission.received_at.isoformat(timespec="seconds"),
        "counts": listed.counts,
        "withdrawn": submission.withdrawn,
        "ignored": submission.ignored or None,
        "judgings": [
            {
                "judged_at": each.time.isoformat(timespec="seconds"),
                "verdict": result.verdict,
                "score": number(result.score),
                "message": result.message,
            }
            for each, result in listed.judgings
        ],
    }


def listed_mark_document(listed: "ListedMark") -> Document:
    return {
        "author": listed.author.name,
        "author_id": listed.author.id,
        "assignment": listed.assignment,
        "problem": listed.problem,
        "score": number(listed.mark.score),
        "reason": listed.mark.reason,
        "marked_at": listed.mark.time.isoformat(timespec="seconds"),
        "counts": listed.counts,
    }


def _change(change: Change) -> Document:
    result = change.result
    return {
        "problem": result.problem,
        "author": result.author,
        "author_id": result.author_id,
        "before": {"verdict": change.verdict_before, "score": number(change.score_before)},
        "after": {"verdict": result.verdict, "score": number(result.score)},
    }


def result_document(result: Result) -> Document:
    return {
        "assignment": result.assignment,
        "problem": result.problem,
        "submission": result.submission,
        "submission_id": result.submission_id,
        "author": result.author,
        "author_id": result.author_id,
        "late": result.late,
        "submitted_at": result.submitted_at and result.submitted_at.isoformat(),
        "adjustment": result.adjustment and _adjustment(result.adjustment),
        "attempts": result.attempts,
        "language": result.language,
        "toolchain": result.toolchain,
        "worker": result.worker,
        "verdict": result.verdict,
        "message": result.message,
        "score": number(result.score),
        "max_score": number(result.max_score),
        "time_s": result.time_s,
        "memory_kib": result.memory_kib,
        "groups": [
            {
                "name": each.name,
                "verdict": each.verdict,
                "score": number(each.score),
                "max_score": number(each.max_score),
            }
            for each in result.groups
        ],
        "tests": [_test(test) for test in result.tests],
    }


def _adjustment(adjustment: Adjustment) -> Document:
    lateness = adjustment.lateness
    return {
        "judged_score": number(adjustment.judged_score),
        "days_late": lateness.days,
        "late_penalty": number(lateness.penalty),
        "flagged_late": lateness.flagged,
        "before_start": lateness.before_start,
        "after_end": lateness.after_end,
        "practice": lateness.practice,
        "extension": lateness.extension and lateness.extension.isoformat(),
        "rule": adjustment.rule,
        "reason": adjustment.reason or None,
    }


def _test(test: TestResult) -> Document:
    return {
        "name": test.name,
        "verdict": test.verdict,
        "message": test.message,
        "time_s": test.time_s,
        "memory_kib": test.memory_kib,
        "borderline": test.borderline,
        **({"unprotected": True} if test.unprotected else {}),
        **({"passes_in_process": True} if test.passes_in_process else {}),
        **{
            key: part for key, part in (asdict(test.evidence) if test.evidence else {}).items() if key != "is_unit_test"
        },
    }
