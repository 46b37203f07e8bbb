"""A self-contained HTML report. The results are embedded as JSON, and the browser draws only the current view."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined

from checkers.text import character_start
from judge import text
from judge.model.results import Report, Result, Verdict
from judge.reports.documents import number
from judge.reports.totals import ProblemTally, Standing, max_scores, problem_tallies, standings
from judge.reports.wording import (
    MEANINGS,
    date_and_time,
    excerpts,
    mark_remarks,
    submission_remarks,
    suspicion,
    unprotected_tests,
)
from judge.text import escape_controls, first_few, natural_key, one_line

_MAX_SOURCE_BYTES = 64 << 10  # of one submission
_MAX_TESTS_WITH_EXCERPTS = 3  # besides the one that gave the verdict
_MAX_MOST_FAILED = 5
_CODES = {verdict: chr(ord("a") + index) for index, verdict in enumerate(Verdict)}
_SCRIPTS = (
    "elements.js",
    "data.js",
    "table.js",
    "detail.js",
    "views.js",
    "figures.js",
    "search.js",
    "find.js",
    "main.js",
)


def html_page(report: Report, source_of: Callable[[Result], Sequence[tuple[str, bytes]]]) -> Iterator[str]:
    loader = PackageLoader("judge.reports", "assets")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    style = "".join(loader.get_source(templates, name)[0] for name in ("theme.css", "page.css"))
    script = "".join(loader.get_source(templates, name)[0] for name in _SCRIPTS)
    students = standings(report.results)
    tallies = {problem.name: problem for problem in problem_tallies(report.results)}
    problems = [tallies.get(name) or ProblemTally(name, most, ()) for name, most in max_scores(report).items()]
    problems.sort(key=lambda problem: natural_key(problem.name))
    return templates.get_template("page.html").generate(
        title=one_line(report.title or _default_title(report, problems)),
        due=report.due and date_and_time(report.due),
        today=date.today().isoformat(),
        style=style,
        style_hash=policy_hash(style),
        script=script,
        script_hash=policy_hash(script),
        overview=_script_json(overview(students, problems, report)),
        details=(_script_json(detail(result, source_of(result))) for student in students for result in student.results),
    )


def _default_title(report: Report, problems: Sequence[ProblemTally]) -> str:
    """As in `CS101: sum, sort`. A course site names a download after its class."""
    downloads = {each.submission.partition("/")[0] for each in report.results if "/" in each.submission}
    name = downloads.pop().removesuffix(".zip") if len(downloads) == 1 else "Results"
    return ": ".join(filter(None, [name, first_few([problem.name for problem in problems])]))


def policy_hash(text: str) -> str:
    """How a content security policy names an inline style or script."""
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _script_json(data: object) -> str:
    """JSON that is safe in a <script> element. Only `<` could end the element or change how it is parsed."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def overview(students: Sequence[Standing], problems: Sequence[ProblemTally], report: Report) -> dict[str, object]:
    """The data of the tables, which the page parses when it loads."""
    problem_indexes = {problem.name: index for index, problem in enumerate(problems)}
    student_indexes = {(student.author, student.author_id): index for index, student in enumerate(students)}
    return {
        "verdicts": [[code, verdict, MEANINGS[verdict]] for verdict, code in _CODES.items()],
        "problems": [
            [
                one_line(problem.name),
                number(problem.max_score),
                [[one_line(test.name), test.passed, test.ran] for test in problem.tests],
            ]
            for problem in problems
        ],
        "mostFailed": _most_failed(problems),
        "assignments": list(map(one_line, report.assignments)),
        "students": [
            [
                student.rank,
                one_line(student.author),
                one_line(student.author_id or ""),
                one_line(text.fold(student.author)),
                number(student.total),
                [number(student.total_of(name)) for name in report.assignments],
                [_row(result, problem_indexes, problems) for result in student.results],
            ]
            for student in students
        ],
        "sameSources": [
            [
                problem_indexes[group.problem],
                [student_indexes[each] for each in group.authors if each in student_indexes],
            ]
            for group in report.same_sources
        ],
    }


def _most_failed(problems: Sequence[ProblemTally]) -> list[tuple[int, int]]:
    """The index of each one's problem, and its own index there."""
    worst = [(index, test) for index, each in enumerate(problems) for test in each.most_failed()[:_MAX_MOST_FAILED]]
    worst.sort(key=lambda each: -each[1].difficulty)
    return [(index, problems[index].tests.index(test)) for index, test in worst[:_MAX_MOST_FAILED]]


def _row(result: Result, problem_indexes: dict[str, int], problems: Sequence[ProblemTally]) -> list[object]:
    index = None if result.problem is None else problem_indexes[result.problem]
    codes = {test.name: _CODES[test.verdict] for test in result.tests}
    columns = () if index is None else problems[index].tests
    cells = "".join(codes.get(test.name, _CODES[Verdict.SKIPPED]) for test in columns)
    verdict: str = result.verdict
    if result.is_absent:
        verdict = "ABSENT" if result.score is None else "NO_FILE"
    return [
        index,
        one_line(result.submission),
        verdict,
        number(result.score),
        _tag(result),
        cells,
        [*mark_remarks(result), *filter(None, [suspicion(result)])],
    ]


def _tag(result: Result) -> str:
    """The shortest word on why a score may not be what the tests gave."""
    if result.adjustment and result.adjustment.reason:
        return "by hand"
    return "late" if result.late else ""


def detail(result: Result, files: Sequence[tuple[str, bytes]]) -> list[object]:
    """The data of one submission's dialog, which the page parses when the dialog opens."""
    facts = [one_line(result.language)] if result.language else []
    if result.memory_kib:
        facts += [f"{result.time_s:.3f} s", text.size(result.memory_kib << 10)]
    if result.submitted_at:
        facts.append(f"handed in {date_and_time(result.submitted_at)}")
    message = "" if result.failure else escape_controls(result.message)
    facts += (f"unprotected: {note}" for note in unprotected_tests([result]).values())
    return [facts + submission_remarks(result), message, _failures(result), _sources(files)]


def _failures(result: Result) -> list[object]:
    """The failed tests, starting with the one that gave the verdict."""
    decisive = result.failure
    failed = [test for test in result.tests if test.verdict not in (Verdict.AC, Verdict.SKIPPED)]
    failed.sort(key=lambda test: test != decisive)
    return [
        [
            one_line(test.name),
            test.verdict,
            escape_controls(test.message),
            [
                [label, escape_controls(body)]
                for label, body in excerpts(test).items()
                if index <= _MAX_TESTS_WITH_EXCERPTS
            ],
        ]
        for index, test in enumerate(failed)
    ]


def _sources(files: Sequence[tuple[str, bytes]]) -> list[object]:
    sources: list[object] = []
    bytes_left = _MAX_SOURCE_BYTES
    for name, data in files:
        data = text.normalize(data)
        shown = data
        if len(data) > bytes_left:
            shown = data[: data.rfind(b"\n", 0, bytes_left) + 1 or character_start(data, bytes_left)]
        bytes_left -= len(shown)
        left_out = text.size(len(data) - len(shown)) if len(shown) < len(data) else ""
        sources.append([one_line(name), escape_controls(text.decode(shown)), left_out])
    return sources
