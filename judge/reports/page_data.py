"""What the page's script is given. Whatever repeats is an array, which assets/data.js takes apart in the same order."""

from collections.abc import Sequence
from fractions import Fraction

from judge import text
from judge.contest.standings import ProblemTally, Standing
from judge.model.results import Result, Verdict
from judge.reports.documents import number
from judge.reports.wording import MEANINGS, excerpts, legible, one_line, remarks

_MOST_SOURCE_BYTES = 64 << 10  # of one submission
_MOST_TESTS_WITH_EVIDENCE = 3  # besides the one that gave the verdict
_CODES = {verdict: chr(ord("a") + index) for index, verdict in enumerate(Verdict)}


def overview(students: Sequence[Standing], problems: Sequence[ProblemTally]) -> dict[str, object]:
    """What the tables need, read when the page loads."""
    places = {problem.name: place for place, problem in enumerate(problems)}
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
        "students": [
            [
                student.rank,
                one_line(student.author),
                one_line(student.author_id or ""),
                _score(student.total),
                [_row(result, places, problems) for result in student.results],
            ]
            for student in students
        ],
    }


def _row(result: Result, places: dict[str, int], problems: Sequence[ProblemTally]) -> list[object]:
    place = None if result.problem is None else places[result.problem]
    codes = {test.name: _CODES[test.verdict] for test in result.tests}
    columns = () if place is None else problems[place].tests
    cells = "".join(codes.get(test.name, _CODES[Verdict.SKIPPED]) for test in columns)
    return [place, one_line(result.submission), result.verdict, _score(result.score), result.late, cells]


def _score(score: Fraction | None) -> float | None:
    return None if score is None else number(score)


def detail(result: Result, files: Sequence[tuple[str, bytes]]) -> list[object]:
    """What one submission's dialog needs, read when it is opened."""
    facts = [one_line(result.language)] if result.language else []
    if result.memory_kib:
        facts += [f"{result.time_s:.3f} s", text.size(result.memory_kib << 10)]
    message = "" if result.failure else legible(result.message)
    return [facts + remarks(result), message, _failures(result), _sources(files)]


def _failures(result: Result) -> list[object]:
    """The test that gave the verdict comes first."""
    decisive = result.failure
    failed = [test for test in result.tests if test.verdict not in (Verdict.AC, Verdict.SKIPPED)]
    failed.sort(key=lambda test: test != decisive)
    return [
        [
            one_line(test.name),
            test.verdict,
            legible(test.message),
            [[label, legible(body)] for label, body in excerpts(test).items() if place <= _MOST_TESTS_WITH_EVIDENCE],
        ]
        for place, test in enumerate(failed)
    ]


def _sources(files: Sequence[tuple[str, bytes]]) -> list[object]:
    sources: list[object] = []
    room = _MOST_SOURCE_BYTES
    for name, data in files:
        data = text.clean(data)
        shown = data
        if len(data) > room:
            shown = data[: data.rfind(b"\n", 0, room) + 1 or room]  # a line's end is never inside a character
        room -= len(shown)
        left_out = text.size(len(data) - len(shown)) if len(shown) < len(data) else ""
        sources.append([one_line(name), legible(text.decode(shown)), left_out])
    return sources
