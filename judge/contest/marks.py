"""Which attempt gives the mark.

The latest hand-in counts, and within it the best or the last attempt. What could not be judged (a PDF, a language
that is not installed) displaces nothing: the hand-in or the judging before it then counts.
"""

from collections.abc import Collection
from typing import NamedTuple

from judge.model.record import Cell, HandIn, Judging, ProblemVersion, Record, Submission
from judge.model.results import Verdict


class Mark(NamedTuple):
    submission: Submission | None  # None if the student was absent
    judging: Judging | None  # None if it has not been judged yet
    attempts: int
    is_fallback: bool = False  # something later could not be judged

    @property
    def is_judged(self) -> bool:
        return self.judging is not None and self.judging.verdict is not Verdict.UNJUDGED


def mark_of(record: Record, cell: Cell) -> Mark | None:
    """None if the cell has nothing, or only what was withdrawn."""
    hand_ins = record.hand_ins.get(cell, [])
    marks = [_best_attempt(record, hand_in) for hand_in in _latest_first(record, hand_ins)]
    for position, mark in enumerate(marks):
        if mark.is_judged and mark.submission:
            rejudge_failed = record.judgings[mark.submission.id][-1] is not mark.judging
            return mark._replace(is_fallback=position > 0 or rejudge_failed)
    if marks:
        return marks[0]
    return Mark(None, None, 1) if any(not hand_in.submissions for hand_in in hand_ins) else None


def owed(record: Record, cell: Cell, judged: Collection[int]) -> list[Submission]:
    """What to judge next to bring the cell's mark up to date. `judged` are the submissions that already are."""
    for hand_in in _latest_first(record, record.hand_ins[cell]):
        if left := [each for each in _candidates(record, hand_in) if each.source and each.id not in judged]:
            return left
        if _best_attempt(record, hand_in).is_judged:
            break
    return []


def standing_judging(record: Record, submission: int) -> Judging | None:
    """The latest that gave a verdict, or else the latest."""
    judgings = record.judgings.get(submission, [])
    with_verdict = [each for each in judgings if each.verdict is not Verdict.UNJUDGED]
    return (with_verdict or judgings)[-1] if judgings else None


def is_up_to_date(record: Record, submission: int, version: ProblemVersion) -> bool:
    """Whether it has a score on this content of the problem. Format 1 kept no content, so its scores pass."""
    judging = standing_judging(record, submission)
    if not judging or judging.score is None:
        return False
    return record.problems[judging.problem_version or version.id].content in (None, version.content)


def _latest_first(record: Record, hand_ins: list[HandIn]) -> list[HandIn]:
    return sorted(filter(record.attempts, hand_ins), key=lambda each: (each.precedence, each.id), reverse=True)


def _candidates(record: Record, hand_in: HandIn) -> list[Submission]:
    attempts = record.attempts(hand_in)
    return attempts if hand_in.keep == "best" else attempts[-1:]


def _best_attempt(record: Record, hand_in: HandIn) -> Mark:
    """Of equally good ones, the later."""
    count = len(record.attempts(hand_in))
    marks = [Mark(each, standing_judging(record, each.id), count) for each in _candidates(record, hand_in)]
    return max(reversed(marks), key=lambda mark: _merit(record, mark.judging))


def _merit(record: Record, judging: Judging | None) -> tuple[object, ...]:
    """An attempt that may yet get a score might be the best, so it wins unless another has full marks."""
    if not judging:
        return False, True, -1, True
    version = record.problems.get(judging.problem_version or 0)
    perfect = judging.verdict is Verdict.AC and version is not None and judging.score == version.max_score
    score = -1 if judging.score is None else judging.score
    return perfect, judging.retryable, score, judging.verdict is not Verdict.CE
