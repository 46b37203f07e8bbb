"""The one list of what needs judging. `grade` drains it, and a server takes it in turns."""

from collections import Counter
from collections.abc import Callable, Container

from judge import text
from judge.contest.marks import candidate_groups
from judge.contest.state import Contest
from judge.model.record import Cell, Submission
from judge.model.results import Verdict


def submissions_to_judge(
    contest: Contest, cell: Cell, again: Callable[[Submission], bool] = lambda _: False, done: Container[int] = ()
) -> list[Submission]:
    """Those with no verdict, and those that `again` wants judged once more, unless they are `done`.

    Under `latest`, an earlier hand-in is judged only if no later one can be. So ask again until the list is empty.
    """

    def needs_judging(submission: Submission) -> bool:
        judging = submission.judging
        if not submission.source or submission.id in done or (judging and judging.by_hand):
            return False
        return submission.is_pending or again(submission)

    if cell.problem not in contest.problems:
        return []
    work = contest.work(cell)
    if work.settings.rule != "latest":
        return [each for each in work.submissions if not (each.withdrawn or each.ignored) and needs_judging(each)]
    for candidates, _ in candidate_groups(work):
        if left := list(filter(needs_judging, candidates)):
            return left
        if any(each.judging and each.judging.verdict is not Verdict.UNJUDGED for each in candidates):
            break
    return []


def outdated_verdicts(contest: Contest) -> dict[int, str]:
    """For each problem that has changed since some of its submissions were judged, a sentence for the jury."""
    counts = Counter(
        each.problem for each in contest.submissions.values() if contest.is_outdated(each) and contest.counts(each)
    )
    return {
        problem: f"{contest.problems[problem].id} has changed since {text.count(count, 'submission')} to it got a "
        "verdict; the jury can rejudge"
        for problem, count in counts.items()
    }
