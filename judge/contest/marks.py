"""The one rule that turns a person's submissions to a problem into a mark.

The gradebook, the letters, the scoreboard, the pages and the feed all show what `mark` gives.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from judge.contest.lateness import ON_TIME, is_within_contest, lateness
from judge.model.contest import ContestProblem, Settings, Team
from judge.model.record import HandIn, MarkByHand, Submission, Subtask
from judge.model.results import Lateness, Result, Verdict
from judge.model.scoring import Group


class Work(NamedTuple):
    """All that one mark is computed from."""

    settings: Settings  # with the team's own start and end
    problem: ContestProblem
    team: Team
    submissions: Sequence[Submission]  # each with the judging that stands, and the decisions about it
    hand_ins: Sequence[HandIn] = ()
    by_hand: MarkByHand | None = None


class Mark(Struct, frozen=True, kw_only=True):
    score: Fraction | None = None  # so far, after any late penalty; None if nothing has a score
    submission: Submission | None = None  # the one that counts; None if nothing was handed in
    lateness: Lateness = ON_TIME  # of that submission
    awaited: Submission | None = None  # a pending submission that could still change the score
    attempts: int = 0
    tries: int = 0  # those with a score. Under ICPC rules: up to the first accepted one, without compile errors
    pending: int = 0
    solved: bool = False
    minute: int | None = None  # of the contest, when the problem was solved or reached its score
    penalty: int = 0  # under ICPC rules, the minutes that it adds to the team's total
    subtasks: tuple[tuple[str, Fraction], ...] = ()  # under IOI rules, the best of each
    changed_by: Literal["icpc", "ioi"] | None = None  # the rule, if it gives another score than the submission's own
    by_hand: MarkByHand | None = None
    is_fallback: bool = False  # something later could not be judged

    @property
    def final_score(self) -> Fraction | None:
        """The score for a report, which shows none that could still change."""
        return None if self.awaited else self.score


class CandidateGroup(NamedTuple):
    """Submissions that compete for the mark."""

    candidates: Sequence[Submission]  # oldest first
    attempts: int  # with those that are no candidates


def mark(work: Work) -> Mark:
    """A mark by hand is final: no penalty is taken from it, and no judging replaces it."""
    found = _from_submissions(work)
    if not work.by_hand or (score := work.by_hand.score) is None:
        return found
    return replace(
        found,
        score=score,
        awaited=None,
        solved=score >= work.problem.max_score > 0,
        subtasks=(),
        changed_by=None,
        by_hand=work.by_hand,
    )


def points(work: Work, submission: Submission) -> Fraction | None:
    """What one submission earns by itself, after any late penalty."""
    if (score := submission.score) is None:
        return None
    late = lateness(work.settings, work.team, submission)
    return _capped(work, score) * late.share if late.penalty else _capped(work, score)


def candidate_groups(work: Work) -> list[CandidateGroup]:
    """Submissions grouped by priority, highest first. The first group that has a score gives the mark.

    Those from outside the contest's times are candidates only if there are no others.
    """
    handed_in = [each for each in work.submissions if each.is_handed_in]
    eligible = [each for each in handed_in if is_within_contest(work.settings, each)] or handed_in
    eligible.sort(key=lambda each: (each.time, each.id))
    if work.settings.rule == "latest":
        return list(_by_hand_in(work.hand_ins, {each.id: each for each in eligible}))
    if work.settings.rule == "last":
        return [CandidateGroup([each], len(handed_in)) for each in reversed(eligible)]
    return [CandidateGroup(eligible, len(handed_in))] if eligible else []


def _by_hand_in(hand_ins: Sequence[HandIn], eligible: dict[int, Submission]) -> Iterator[CandidateGroup]:
    for hand_in in sorted(hand_ins, key=lambda each: each.rank, reverse=True):
        if own := [eligible[number] for number in hand_in.submissions if number in eligible]:
            yield CandidateGroup(own if hand_in.keep == "best" else own[-1:], len(own) + hand_in.unkept)


def _from_submissions(work: Work) -> Mark:
    """What cannot be judged, such as a PDF, displaces nothing. What is pending leaves the mark open."""
    if not (groups := candidate_groups(work)):
        return Mark()
    ahead: list[Submission] = []  # pending, in a group of higher priority
    for position, group in enumerate(groups):
        if scored := [each for each in group.candidates if each.score is not None]:
            found = _by_the_rule(work, scored, [each for each in group.candidates if _may_get_score(each)])
            if work.settings.rule == "last":
                found = replace(found, tries=sum(each.candidates[0].score is not None for each in groups))
            found = replace(
                found,
                awaited=ahead[0] if ahead else found.awaited,
                pending=found.pending + len(ahead),
                is_fallback=position > 0 and not ahead,
            )
            break
        ahead += [each for each in reversed(group.candidates) if each.is_pending and each not in ahead]
    else:
        group = groups[0]
        ahead = ahead or [each for each in reversed(group.candidates) if _may_get_score(each)]
        awaited = ahead[0] if ahead else None
        found = Mark(submission=awaited or group.candidates[-1], awaited=awaited, pending=len(ahead))
    assert found.submission
    found = replace(found, attempts=group.attempts, lateness=lateness(work.settings, work.team, found.submission))
    if is_within_contest(work.settings, group.candidates[0]):
        return found
    return replace(found, tries=0, pending=0, solved=False, minute=None, penalty=0)


def _may_get_score(submission: Submission) -> bool:
    return submission.judging is None or submission.judging.retryable or submission.is_pending


def _by_the_rule(work: Work, scored: Sequence[Submission], pending: Sequence[Submission]) -> Mark:
    if work.settings.rule == "icpc":
        found = _first_accepted(work, scored, pending)
    else:
        found = _best(work, scored)
        if work.settings.rule == "ioi":
            found = _with_best_subtasks(work, scored, found)
        assert found.score is not None
        found = replace(found, pending=len(pending), solved=found.score >= work.problem.max_score > 0)
    could_change = (each for each in reversed(pending) if _could_change(work, each, found))
    return replace(found, awaited=next(could_change, None))


def _could_change(work: Work, pending: Submission, found: Mark) -> bool:
    assert found.score is not None and found.submission
    if work.settings.rule == "icpc" and found.solved and is_after(pending, found.submission):
        return False
    share = lateness(work.settings, work.team, pending).share
    if work.problem.unbounded:
        return share > 0
    if work.settings.rule == "ioi":  # even a late one may add a subtask
        return share > 0 and found.score < work.problem.max_score
    return found.score < work.problem.max_score * share


def is_after(one: Submission, other: Submission) -> bool:
    return (one.time, one.id) > (other.time, other.id)


def _first_accepted(work: Work, scored: Sequence[Submission], pending: Sequence[Submission]) -> Mark:
    tries = 0
    for each in scored:
        assert each.judging
        if each.judging.verdict is Verdict.AC:
            minute = _minute(work.settings, each)
            return Mark(
                score=points(work, each),
                submission=each,
                tries=tries + 1,
                pending=sum(is_after(each, other) for other in pending),
                solved=True,
                minute=minute,
                penalty=minute + tries * work.settings.penalty_minutes,
            )
        tries += each.judging.verdict is not Verdict.CE
    last = scored[-1]
    changed_by: Literal["icpc"] | None = "icpc" if points(work, last) else None
    return Mark(score=Fraction(), submission=last, tries=tries, pending=len(pending), changed_by=changed_by)


def _best(work: Work, scored: Sequence[Submission]) -> Mark:
    """The highest-scoring submission. A tie goes to the later one, but the minute is that of the earlier."""

    def merit(submission: Submission) -> tuple[Fraction, bool, bool, int]:
        assert submission.judging
        score, verdict = points(work, submission) or Fraction(), submission.judging.verdict
        days = lateness(work.settings, work.team, submission).days
        return score, verdict is Verdict.AC, verdict is not Verdict.CE, -days

    merits = list(map(merit, scored))
    best = max(reversed(range(len(scored))), key=merits.__getitem__)
    score = merits[best][0]
    earliest = next(each for each, (own, *_) in zip(scored, merits, strict=True) if own == score)
    minute = _minute(work.settings, earliest) if score else None
    return Mark(score=score, submission=scored[best], tries=len(scored), minute=minute)


def _with_best_subtasks(work: Work, scored: Sequence[Submission], best: Mark) -> Mark:
    """Only judgings with the same subtasks and points are combined, so no test is paid twice after a change."""
    assert best.score is not None
    found, own_score = best, best.score
    bests: dict[frozenset[tuple[str, Fraction]], dict[str, Fraction]] = {}
    for each in scored:
        assert each.judging and found.score is not None
        subtasks, share = each.judging.subtasks, lateness(work.settings, work.team, each).share
        so_far = bests.setdefault(frozenset((name, most) for name, _, most in subtasks), {})
        earned = ((name, score if share == 1 else score * share) for name, score, _ in subtasks)
        so_far |= {name: score for name, score in earned if name not in so_far or score > so_far[name]}
        total, minute = _capped(work, sum(so_far.values(), Fraction())), _minute(work.settings, each)
        if subtasks and total > found.score:
            found = replace(found, score=total, subtasks=tuple(so_far.items()), minute=minute, changed_by="ioi")
        elif total == own_score == found.score and found.minute is not None:
            found = replace(found, minute=min(minute, found.minute))
    return found


def _capped(work: Work, score: Fraction) -> Fraction:
    """An outdated judging may have been given when the problem was worth more."""
    return score if work.problem.unbounded else min(score, work.problem.max_score)


def _minute(settings: Settings, submission: Submission) -> int:
    if not (settings.start and submission.submitted_at):
        return 0
    return max((submission.time - settings.start) // timedelta(minutes=1), 0)


def subtask_scores(scoring: Group, result: Result) -> tuple[Subtask, ...]:
    """Splits a score into the named groups that are added up to give it. Any other points are under ''."""
    names = set(_subtask_names(scoring))
    named = [Subtask(group.name, group.score, group.max_score) for group in result.groups if group.name in names]
    if not named:
        return ()
    rest = (result.score or 0) - sum((each.score for each in named), Fraction())
    return *named, Subtask("", rest, result.max_score - sum(each.max_score for each in named))


def _subtask_names(group: Group) -> Iterator[str]:
    inner = [member for member in group.members if isinstance(member, Group) and member.counts]
    adds_up = group.rule == "sum" or (group.rule != "all" and len(group.members) == 1)
    names = [name for member in inner for name in _subtask_names(member)] if adds_up else []
    is_divided = names and (not group.name or sum(member.points for member in inner) == group.points)
    yield from names if is_divided else filter(None, [group.name])
