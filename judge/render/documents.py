"""The JSON that the commands print."""

import json
from collections.abc import Mapping
from fractions import Fraction

from msgspec.structs import asdict

from judge.model.package import Package
from judge.model.problem import MIB
from judge.model.results import Report, Result, TestResult

SCHEMA = 1
Document = dict[str, object]


def dumps(document: Mapping[str, object]) -> str:
    return json.dumps({"schema": SCHEMA, **document}) + "\n"


def number(value: Fraction) -> int | float:
    return int(value) if value.denominator == 1 else round(float(value), 6)


def report_document(report: Report) -> Document:
    return {
        "runs": {"executed": report.executed, "reused": report.reused},
        "sandbox": report.sandbox and asdict(report.sandbox),
        "findings": [asdict(finding) for finding in report.findings],
        "results": [_result(result) for result in report.results],
    }


def package_document(package: Package) -> Document:
    limits = package.limits
    return {
        "name": package.name,
        "title": package.title,
        "path": package.folders[0],
        "limits": {"time_limit": limits.time_s, "memory": limits.memory / MIB, "output": limits.output / MIB},
        "checker": package.checker.source.name if package.checker.source else package.checker.name,
        "tests": len(package.tests),
        "max_score": number(package.scoring.points),
    }


def _result(result: Result) -> Document:
    return {
        "problem": result.problem,
        "submission": result.submission,
        "author": result.author,
        "language": result.language,
        "verdict": result.verdict,
        "message": result.message,
        "score": None if result.score is None else number(result.score),
        "max_score": number(result.max_score),
        "time_s": result.time_s,
        "memory_kib": result.memory_kib,
        "tests": [_test(test) for test in result.tests],
    }


def _test(test: TestResult) -> Document:
    return {
        "name": test.name,
        "verdict": test.verdict,
        "message": test.message,
        "time_s": test.time_s,
        "memory_kib": test.memory_kib,
        "borderline": test.borderline,
        **(asdict(test.evidence) if test.evidence else {}),
    }
