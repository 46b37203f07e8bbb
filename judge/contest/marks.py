"""Which attempt gives the mark, and what the mark is.

The latest hand-in counts, and within it the best or the last attempt. An assignment's rule chooses among the attempts
of all hand-ins, after any late penalty. What could not be judged (a PDF, a language that is not installed) displaces
nothing: the attempt or the judging before it then counts.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from judge.contest.assignments import assignment_of, handed_in_at, lateness_of
from judge.contest.rules import best_subtasks
from judge.model.record import Assignment, Cell, Judging, ManualMark, ProblemVersion, Record, Submission
from judge.model.results import Lateness, Verdict


class Mark(NamedTuple):
    submission: Submission | None  # None if the student was absent
    judging: Judging | None  # None if it has not been judged yet
    attempts: int
    score: Fraction | None = None
    lateness: Lateness = Lateness()
    changed_by: Literal["icpc", "ioi"] | None = None  # the rule, if it gives another score than this attempt's own
    subtasks: tuple[tuple[str, Fraction], ...] = ()  # under IOI rules, the best of each
    by_hand: ManualMark | None = None
    is_fallback: bool = False  # something later could not be judged

    @property
    def is_judged(self) -> bool:
        return self.judging is not None and self.judging.verdict is not Verdict.UNJUDGED

    @property
    def is_pending(self) -> bool:
        """Whether it has no score, and could get one."""
        return bool(self.score is None and self.submission and (not self.judging or self.judging.retryable))


ABSENT = Mark(None, None, 1)


class _Round(NamedTuple):
    """Attempts that compete for the mark."""

    candidates: list[Submission]  # oldest first
    attempts: int  # with those that are no candidates


def mark_of(record: Record, cell: Cell) -> Mark | None:
    """From what `grade` recorded. None if the cell has nothing, or only what was withdrawn."""
    assignment = assignment_of(record, cell)
    marks = [_best_attempt(record, assignment, each) for each in _rounds(record, assignment, cell)]
    for position, mark in enumerate(marks):
        if mark.is_judged and mark.submission:
            rejudge_failed = record.judgings[mark.submission.id][-1] is not mark.judging
            return mark._replace(is_fallback=position > 0 or rejudge_failed)
    if marks:
        return marks[0]
    return ABSENT if any(not hand_in.submissions for hand_in in record.hand_ins.get(cell, ())) else None


def attempt_mark(record: Record, submission: Submission, lateness: Lateness, attempts: int = 1) -> Mark:
    """What one attempt earns by itself."""
    judging = standing_judging(record, submission.id)
    score = judging.score if judging else None
    if score and lateness.penalty:
        score *= lateness.share
    return Mark(submission, judging, attempts, score, lateness)


def or_by_hand(record: Record, cell: Cell, mark: Mark | None) -> Mark | None:
    """A mark set by hand is final: no penalty is taken from it, and no judging replaces it."""
    if by_hand := record.manual_mark(cell):
        return (mark or ABSENT)._replace(score=by_hand.score, by_hand=by_hand, changed_by=None, subtasks=())
    return mark


def owed(record: Record, cell: Cell, judged: Collection[int]) -> list[Submission]:
    """What to judge next to bring the cell's mark up to date. `judged` are the submissions that already are."""
    assignment = assignment_of(record, cell)
    for contenders in _rounds(record, assignment, cell):
        if left := [each for each in contenders.candidates if each.source and each.id not in judged]:
            return left
        if _best_attempt(record, assignment, contenders).is_judged:
            break
    return []


def standing_judging(record: Record, submission: int) -> Judging | None:
    """The latest that gave a verdict in a language that is still allowed, or else the latest."""
    judgings = record.judgings.get(submission, [])
    with_verdict = [each for each in judgings if each.verdict is not Verdict.UNJUDGED]
    if (assignment := assignment_of(record, record.submissions[submission].cell)) and assignment.languages:
        with_verdict = [each for each in with_verdict if each.language in (None, *assignment.languages)]
    return (with_verdict or judgings)[-1] if judgings else None


def is_up_to_date(record: Record, submission: int, version: ProblemVersion) -> bool:
    """Whether it has a score on this content of the problem. Format 1 kept no content, so its scores pass."""
    judging = standing_judging(record, submission)
    if not judging or judging.score is None:
        return False
    return record.problems[judging.problem_version or version.id].content in (None, version.content)


def _rounds(record: Record, assignment: Assignment | None, cell: Cell) -> list[_Round]:
    """The first that can be judged gives the mark."""
    hand_ins = sorted(record.hand_ins.get(cell, ()), key=lambda each: (each.precedence, each.id))
    found = [(attempts, each.keep) for each in hand_ins if (attempts := record.attempts(each))]
    if not (assignment and assignment.rule and found):
        return [_Round(own if keep == "best" else own[-1:], len(own)) for own, keep in reversed(found)]
    latest_first = {each.id: each for own, _ in reversed(found) for each in reversed(own)}
    attempts = _oldest_first(assignment, list(latest_first.values())[::-1])
    in_time = [each for each in attempts if not lateness_of(assignment, each).after_end] or attempts
    if assignment.rule == "last":
        return [_Round([each], len(attempts)) for each in reversed(in_time)]
    return [_Round(in_time, len(attempts))]


def _oldest_first(assignment: Assignment, attempts: list[Submission]) -> list[Submission]:
    """Attempts with a time are sorted by it. One without, such as a file sent by email, keeps its place."""
    times = {each.id: time.timestamp() for each in attempts if (time := handed_in_at(assignment, each))}
    timed = iter(sorted((each for each in attempts if each.id in times), key=lambda each: times[each.id]))
    return [next(timed) if each.id in times else each for each in attempts]


def _best_attempt(record: Record, assignment: Assignment | None, contenders: _Round) -> Mark:
    """Of equally good ones, the later."""
    marks = [
        attempt_mark(record, each, lateness_of(assignment, each), contenders.attempts) for each in contenders.candidates
    ]
    rule = assignment and assignment.rule
    if rule == "icpc":
        marks = list(map(_all_or_nothing, marks))
    best = max(reversed(marks), key=lambda mark: _merit(record, mark))
    return _with_best_subtasks(best, marks) if rule == "ioi" else best


def _merit(record: Record, mark: Mark) -> tuple[object, ...]:
    """An attempt that may yet get a score might be the best, so it wins unless another has full marks."""
    if not (judging := mark.judging):
        return False, True, -1, True, 0
    version = record.problems.get(judging.problem_version or 0)
    perfect = judging.verdict is Verdict.AC and version is not None and mark.score == version.max_score
    score = -1 if mark.score is None else mark.score
    return perfect, judging.retryable, score, judging.verdict is not Verdict.CE, -mark.lateness.days


def _all_or_nothing(mark: Mark) -> Mark:
    is_partial = mark.score and mark.judging and mark.judging.verdict is not Verdict.AC
    return mark._replace(score=Fraction(), changed_by="icpc") if is_partial else mark


def _with_best_subtasks(best: Mark, marks: Sequence[Mark]) -> Mark:
    attempts = [
        (each.judging.subtasks or {"": each.judging.score}, each.lateness.share)
        for each in marks
        if each.judging and each.judging.score is not None
    ]
    subtasks = max(best_subtasks(attempts), key=lambda each: sum(each.values()), default={})
    total = sum(subtasks.values(), Fraction())
    if best.score is None or total <= best.score:
        return best
    return best._replace(score=total, changed_by="ioi", subtasks=tuple(subtasks.items()))
