"""JUnit XML: a suite for each problem, and a case for each submission."""

from collections import Counter
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape, quoteattr

from judge.model.results import Report, Result, Verdict
from judge.reports.wording import describe_test, full_name, indented, mark_remarks
from judge.text import decimal, escape_controls, one_line

_NO_PROBLEM = "(no problem)"
_LONGEST_SUMMARY = 200


def junit_xml(report: Report) -> Iterator[str]:
    suites: dict[str, list[Result]] = {}
    for result in report.results:
        suites.setdefault(result.problem or _NO_PROBLEM, []).append(result)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f'<testsuites name="judge" {_counts(report.results)}>\n'
    for problem, results in suites.items():
        yield f"  <testsuite name={_quoted(problem)} {_counts(results)}>\n"
        yield from (_case(problem, result) for result in results)
        yield "  </testsuite>\n"
    yield "</testsuites>\n"


def _outcome_element(result: Result) -> str | None:
    elements = {Verdict.AC: None, Verdict.JE: "error", Verdict.UNJUDGED: "skipped", Verdict.SKIPPED: "skipped"}
    return elements.get(result.verdict, "failure")


def _counts(results: Sequence[Result]) -> str:
    seen = Counter(map(_outcome_element, results))
    return (
        f'tests="{len(results)}" failures="{seen["failure"]}" errors="{seen["error"]}" skipped="{seen["skipped"]}" '
        f'time="{sum(map(_seconds, results)):.3f}"'
    )


def _case(problem: str, result: Result) -> str:
    opening = f'    <testcase classname={_quoted(problem)} name={_quoted(_name(result))} time="{_seconds(result):.3f}"'
    outcome = _outcome_element(result)
    notes = f"      <system-out>{escape(_mark_text(result))}</system-out>\n" if mark_remarks(result) else ""
    if outcome is None:
        return f"{opening}>\n{notes}    </testcase>\n" if notes else f"{opening}/>\n"
    summary = _quoted(f"{result.verdict}: {result.message[:_LONGEST_SUMMARY]}" if result.message else result.verdict)
    kind = "" if outcome == "skipped" else f' type="{result.verdict}"'
    body = escape(_failure_text(result))
    return f"{opening}>\n      <{outcome}{kind} message={summary}>{body}</{outcome}>\n{notes}    </testcase>\n"


def _name(result: Result) -> str:
    """The test case's name. CI tracks cases by name, so the file name, which may change, is used only if needed."""
    if result.author is None:
        return result.submission
    author = full_name(result.author, result.author_id)
    return f"{author}: {result.submission}" if result.problem is None else author


def _score(result: Result) -> list[str]:
    return [] if result.score is None else [f"{decimal(result.score)} / {decimal(result.max_score)}"]


def _mark_text(result: Result) -> str:
    return ", ".join(_score(result) + mark_remarks(result))


def _failure_text(result: Result) -> str:
    summary = ", ".join([f"{result.submission}: {result.verdict}", *_score(result)])
    details = describe_test(result.failure) if result.failure else indented(result.message, 0)
    return "\n".join([escape_controls(summary), *details])


def _seconds(result: Result) -> float:
    return sum(test.time_s for test in result.tests)


def _quoted(text: str) -> str:
    return quoteattr(one_line(text))
