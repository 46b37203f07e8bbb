"""Who may see what. The pages, the API, the event feed and the students' letters all ask here."""

from msgspec.structs import replace

from judge.contest.state import Contest
from judge.model.contest import Account, Phase, Rule, Team
from judge.model.live import Clarification, Entry, Update
from judge.model.problem import Problem
from judge.model.results import Result, TestResult, Verdict

_BY_THE_JURY = "decided by the jury"


def sees_problems(viewer: Account, phase: Phase) -> bool:
    return viewer.is_jury or phase.started is not None


def sees_team(viewer: Account, team: Team) -> bool:
    return viewer.is_jury or not team.hidden or viewer.team == team.id


def sees_work(viewer: Account, entry: Entry, phase: Phase) -> bool:
    """Its source, its tests and its verdict."""
    return viewer.is_jury or (viewer.team == entry.team and sees_problems(viewer, phase))


def sees_submission(viewer: Account, contest: Contest, entry: Entry, phase: Phase) -> bool:
    """That it was made, as the scoreboard shows."""
    return contest.counts(entry) and sees_problems(viewer, phase) and sees_team(viewer, contest.teams[entry.team])


def sees_verdict(viewer: Account, contest: Contest, entry: Entry, phase: Phase) -> bool:
    if not entry.ruling or not sees_submission(viewer, contest, entry, phase):
        return False
    return viewer.is_jury or (not entry.is_pending and (viewer.team == entry.team or not contest.is_frozen(entry)))


def sees_clarification(viewer: Account, clarification: Clarification, phase: Phase) -> bool:
    is_for_viewer = clarification.team in (None, viewer.team)
    return viewer.is_jury or (is_for_viewer and (not clarification.problem or sees_problems(viewer, phase)))


def may_be_told(viewer: Account, update: Update) -> bool:
    return viewer.is_jury or update.public or (update.team is not None and update.team == viewer.team)


def shown_clarification(viewer: Account, contest: Contest, clarification: Clarification, phase: Phase) -> Clarification:
    """An answer to everyone does not point to a question that the viewer may not read."""
    question = contest.clarifications.get(clarification.reply_to or 0)
    if question and not sees_clarification(viewer, question, phase):
        return replace(clarification, reply_to=None)
    return clarification


def shown_entry(viewer: Account, entry: Entry, rule: Rule) -> Entry:
    """For its own team: a judge error looks pending, and the jury's reasons and the secret tests' times are gone."""
    if viewer.is_jury:
        return entry
    ruling = None if entry.is_pending else entry.ruling
    if ruling:
        ruling = replace(ruling, time_s=None, reason=ruling.reason and _BY_THE_JURY)
    if ruling and rule == "icpc":
        ruling = replace(ruling, score=None, subtasks={})
    return replace(entry, ruling=ruling, ignored=entry.ignored and _BY_THE_JURY)


def shown_result(viewer: Account, result: Result, rule: Rule, problem: Problem) -> Result:
    """A team sees the samples in full. Of a secret test it sees only the verdict, and under ICPC rules not even that.

    A secret test's time and memory are left out too, since a program could spell out the test's data with them.
    """
    if viewer.is_jury:
        return result
    tests, failed_test = list[TestResult](), None
    for index, test in enumerate(result.tests):
        if test.sample or rule != "icpc":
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


def author_sees_data(test: TestResult) -> bool:
    """Even on a sample, a checker that fails may have printed the jury's code or data."""
    return test.sample and test.verdict is not Verdict.JE


def message_for_author(test: TestResult) -> str:
    """Of a secret test, only what a Kattis checker wrote in teammessage.txt."""
    return test.public_message if author_sees_data(test) else test.team_message or ""


def _shown_test(test: TestResult, number: int, problem: Problem) -> TestResult:
    message = message_for_author(test)
    if not author_sees_data(test):
        return TestResult(test.name if test.sample else f"test {number}", test.verdict, message, sample=test.sample)
    if problem.rules.interactor and test.evidence:  # the sample's files are the interactor's, not the team's
        test = replace(test, evidence=replace(test.evidence, input="", output="", answer=""))
    return replace(test, message=message)
