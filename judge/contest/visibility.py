"""Who may see what. The pages, the API, the event feed and the students' letters all ask here."""

from msgspec.structs import replace

from judge.contest.state import Contest
from judge.model.contest import Account, Phase, Rule, Settings, Team
from judge.model.live import Update
from judge.model.problem import Problem
from judge.model.record import Cell, Clarification, MarkByHand, Submission
from judge.model.results import Result, TestResult, Verdict

_BY_THE_JURY = "decided by the jury"


def sees_problems(viewer: Account, contest: Contest, phase: Phase) -> bool:
    return viewer.is_jury or (phase.started is not None and not waits_for_window(viewer, contest, phase))


def waits_for_window(viewer: Account, contest: Contest, phase: Phase) -> bool:
    """With windows, a team sees the problems from the start of its own, and anyone else only after the end."""
    return _waits_for_end(viewer, contest.settings, phase) and not contest.schedule.window_start(viewer.person)


def _waits_for_end(viewer: Account, settings: Settings, phase: Phase) -> bool:
    return bool(settings.window and not (phase.ended or viewer.is_jury))


def sees_balloons(viewer: Account) -> bool:
    return viewer.is_jury or viewer.type == "balloon"


def sees_other_teams(viewer: Account, settings: Settings, phase: Phase) -> bool:
    """Their names, submissions and marks. If not, the functions below hold only for the viewer's own team.

    With windows, nobody does before the end, since they would show a later team which problems are easy.
    """
    if _waits_for_end(viewer, settings, phase):
        return False
    if settings.scoreboard == "teams":
        return viewer.is_jury or bool(viewer.username and viewer.type != "balloon")
    return viewer.is_jury or settings.scoreboard == "public"


def sees_team(viewer: Account, team: Team) -> bool:
    return viewer.is_jury or not team.hidden or viewer.person == team.person


def sees_work(viewer: Account, contest: Contest, submission: Submission, phase: Phase) -> bool:
    """Its source, its tests and its verdict. A file that was withdrawn may be another student's."""
    if submission.withdrawn or not submission.problem:
        return False
    return viewer.is_jury or (viewer.person == submission.person != 0 and sees_problems(viewer, contest, phase))


def sees_submission(viewer: Account, contest: Contest, submission: Submission, phase: Phase) -> bool:
    """That it was made, as the scoreboard shows."""
    team = contest.teams[submission.person]
    return contest.counts(submission) and bool(viewer.is_jury or phase.started) and sees_team(viewer, team)


def sees_verdict(viewer: Account, contest: Contest, submission: Submission, phase: Phase) -> bool:
    if not submission.judging or not sees_submission(viewer, contest, submission, phase):
        return False
    is_shown = viewer.person == submission.person or not contest.is_frozen(submission)
    return viewer.is_jury or (submission.score is not None and is_shown)


def sees_clarification(viewer: Account, contest: Contest, clarification: Clarification, phase: Phase) -> bool:
    is_shown = not clarification.problem or sees_problems(viewer, contest, phase)
    return is_shown and may_read(viewer, contest, clarification)


def may_read(viewer: Account, contest: Contest, clarification: Clarification) -> bool:
    """Whether it is for the viewer, now or once they see the problems."""
    if viewer.is_jury or clarification.is_for_everyone or viewer.person in clarification.people:
        return True
    team = contest.teams.get(viewer.person)
    return bool(team and not set(team.groups).isdisjoint(clarification.to_groups))


def may_be_told(viewer: Account, update: Update) -> bool:
    return viewer.is_jury or update.public or viewer.person in update.people


def shown_mark_by_hand(viewer: Account, contest: Contest, cell: Cell) -> MarkByHand | None:
    """One that was set during the freeze may tell of a frozen submission."""
    by_hand = contest.mark_by_hand(cell)
    is_hidden = by_hand and contest.schedule.hides(by_hand.time) and viewer.person != cell.person
    return None if is_hidden and not viewer.is_jury else by_hand


def shown_clarification(viewer: Account, contest: Contest, clarification: Clarification) -> Clarification:
    """A team is not told who else got a message, and an answer does not point to a question that it may not read."""
    question = contest.clarifications.get(clarification.reply_to or 0)
    if question and not may_read(viewer, contest, question):
        clarification = replace(clarification, reply_to=None)
    if viewer.is_jury or clarification.from_person or clarification.is_for_everyone:
        return clarification
    return replace(clarification, to_people=(viewer.person,), to_groups=())


def shown_submission(viewer: Account, submission: Submission, rule: Rule) -> Submission:
    """For its own team: a judge error looks pending, and the jury's reasons and the secret tests' times are gone."""
    if viewer.is_jury:
        return submission
    judging = None if submission.is_pending else submission.judging
    if judging:
        by_hand = judging.by_hand and replace(judging.by_hand, by="", reason=_BY_THE_JURY)
        judging = replace(judging, time_s=None, by_hand=by_hand)
    if judging and rule == "icpc":
        judging = replace(judging, score=None, subtasks=())
    return replace(submission, judging=judging, ignored=submission.ignored and _BY_THE_JURY)


def shown_result(viewer: Account, result: Result, rule: Rule, problem: Problem) -> Result:
    """A team sees the samples in full. Of a secret test it sees only the verdict, and under ICPC rules not even that.

    A problem's `secret_tests` may show more. Otherwise a secret test's time and memory are left out too,
    since a program could spell out the test's data with them.
    """
    if viewer.is_jury:
        return result
    tests, failed_test = list[TestResult](), None
    for index, test in enumerate(result.tests):
        if author_sees_name(test) or rule != "icpc":
            failed_test = len(tests) if index == result.failed_test else failed_test
            tests.append(_shown_test(test, index + 1, problem))
    message = message_for_author(result.failure) if result.failure else ""
    return replace(
        result,
        message=result.message if result.verdict is Verdict.CE else message,
        score=None if rule == "icpc" else result.score,
        tests=tuple(tests),
        failed_test=failed_test,
        groups=() if rule == "icpc" else result.groups,
        worker=None,
    )


def author_sees_name(test: TestResult) -> bool:
    return test.sample or test.shown in ("names", "all")


def author_sees_data(test: TestResult) -> bool:
    """Even on a sample, a checker that fails may have printed the jury's code or data."""
    return (test.sample or test.shown == "all") and test.verdict is not Verdict.JE


def message_for_author(test: TestResult) -> str:
    """Of a secret test, only what a Kattis checker wrote in teammessage.txt."""
    return test.public_message if author_sees_data(test) else test.team_message or ""


def _shown_test(test: TestResult, number: int, problem: Problem) -> TestResult:
    message = message_for_author(test)
    if not author_sees_data(test):
        name = test.name if author_sees_name(test) else f"test {number}"
        return TestResult(name, test.verdict, message, sample=test.sample, shown=test.shown)
    if problem.rules.interactor and test.evidence:  # the sample's files are the interactor's, not the team's
        test = replace(test, evidence=replace(test.evidence, input="", output="", answer=""))
    return replace(test, message=message, unprotected=False, passes_in_process=False)
