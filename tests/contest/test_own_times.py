"""Extra time, windows, practice, and the cap on submissions."""

from datetime import timedelta

import pytest
from journals import PEOPLE, Played, account, at

from judge.contest import visibility
from judge.contest.admission import allowance, stage
from judge.errors import Refused
from judge.model import record
from judge.model.contest import JURY, PUBLIC
from judge.model.record import Cell, Clarification

HOUR = timedelta(hours=1)


def stages(played, minute):
    return [stage(played.contest, PEOPLE[team], at(minute)) for team in ("ann", "bob")]


def test_extra_time_counts_for_its_team_alone_and_stays_frozen():
    played = Played(practice_after_end=True)
    played.extend("ann", 100, 30)
    for team in "ann", "bob":
        played.submit(team, 310, "AC")
    assert (played.cell("ann").minute, played.cell("bob").solved) == (310, False)
    assert (played.cell("ann", public=True).pending, played.contest.settings.freeze_start) == (1, at(240))
    assert [stages(played, minute) for minute in (299, 300, 330)] == [
        ["running"] * 2,
        ["running", "over"],
        ["practice"] * 2,
    ]
    assert [played.contest.phase(at(minute)).ended for minute in (329, 331)] == [None, at(330)]
    (contest,) = played.feed.objects(PUBLIC, "contest")
    assert (contest["duration"], contest["scoreboard_freeze_duration"]) == ("5:30:00.000", "1:30:00.000")


def test_extra_time_after_a_thaw_freezes_the_scoreboard_again():
    played = Played()
    played.apply(record.Thawed(time=at(305)))
    played.extend("ann", 306, 30)
    played.submit("ann", 310, "AC")
    assert played.cell("ann").solved and not played.cell("ann", public=True).solved


def test_a_window_that_the_end_cuts_short_is_frozen_before_that_end():
    played = Played(window=2 * HOUR)
    played.begin("ann", 290)
    sent = played.submit("ann", 295, "AC")
    assert played.contest.is_frozen(played.contest.submissions[sent])


def test_a_window_has_its_own_minutes_its_own_freeze_and_ends_with_the_contest():
    played = Played(window=2 * HOUR)
    played.begin("ann", 0)
    played.submit("ann", 50, "AC")
    played.submit("ann", 70, "AC", problem="b")
    assert stages(played, 100) == ["running", "ready"]
    played.begin("bob", 200)
    played.submit("bob", 210, "AC")
    assert (stages(played, 210), played.contest.settings_of(PEOPLE["bob"]).end) == (["over", "running"], at(300))
    assert [(played.cell(team).minute, played.cell(team).first) for team in ("ann", "bob")] == [(50, False), (10, True)]
    played.apply(record.ClockPassed(time=at(300)))
    assert [(row.team.id, row.solved) for row in played.board(public=True).rows] == [("bob", 1), ("ann", 1), ("cy", 0)]
    played.extend("ann", 301, 15)
    assert played.contest.settings_of(PEOPLE["ann"]).end == at(135) and played.contest.phase(at(302)).ended


def test_before_its_window_a_team_reads_nothing_of_the_problems_or_of_other_teams():
    played = Played(window=HOUR)
    played.begin("ann", 1)
    played.submit("ann", 2, "AC")
    played.apply(Clarification(id=1, time=at(3), text="a hint", problem=1))

    def kinds(viewer):
        return {event["type"] for event in played.events(viewer)} & {"problems", "clarifications", "submissions"}

    assert kinds(PUBLIC) == kinds(account("bob")) == set() and len(kinds(account("ann"))) == 3
    token = played.events(account("bob"))[-1]["token"]
    played.begin("bob", 10)
    assert kinds(account("bob")) == {"problems", "clarifications"} and kinds(PUBLIC) == set()
    with pytest.raises(Refused, match="from the start"):
        played.events(account("bob"), token)
    played.apply(record.ClockPassed(time=at(300)))
    assert len(kinds(PUBLIC)) == len(kinds(account("cy"))) == 3


def test_a_window_from_a_rehearsal_does_not_hold_once_the_start_is_moved():
    played = Played(window=HOUR)
    played.begin("ann", 1)
    played.apply(record.Rescheduled(at(600), 5 * HOUR, None, time=at(5)))
    assert stages(played, 601) == ["ready"] * 2
    assert not visibility.sees_problems(account("ann"), played.contest, played.contest.phase(at(601)))
    played.begin("ann", 610)
    assert played.contest.settings_of(PEOPLE["ann"]).end == at(670)


def test_a_window_that_is_added_later_runs_from_a_teams_first_submission():
    played = Played()
    played.submit("ann", 20, "AC")
    played.edit(30, window=2 * HOUR)
    assert played.cell("ann").solved and stages(played, 139) == ["running", "ready"]


@pytest.mark.parametrize("rule", ["icpc", "ioi", "best", "last"])
def test_practice_changes_no_mark_and_no_event_even_if_the_end_is_moved_past_it(rule):
    played = Played(rule=rule, practice_after_end=True)
    played.submit("ann", 10, "WA", 20)
    played.apply(record.ClockPassed(time=at(300)))
    before = played.mark("ann"), played.mark("bob"), played.board().rows, played.events(JURY)
    for team in "ann", "bob":
        played.submit(team, 310, "AC", practice=True)
    assert (played.mark("ann"), played.mark("bob"), played.board().rows, played.events(JURY)) == before
    played.apply(record.Rescheduled(at(0), 9 * HOUR, None, time=at(320)))
    assert (played.mark("ann"), played.mark("bob"), played.board().rows) == before[:3]


def test_practice_leaves_final_results_final():
    played = Played(freeze=None, practice_after_end=True)
    played.apply(record.Finalized(time=at(301)))
    played.submit("ann", 310, "AC", practice=True)
    assert played.contest.phase(at(400)).end_of_updates == at(301)


def test_the_cap_and_the_interval_are_for_each_team_and_problem():
    played = Played(max_submissions=2, submission_interval=timedelta(minutes=5), practice_after_end=True)

    def left(team, problem, minute):
        return allowance(played.contest, Cell(PEOPLE[team], problem), at(minute))

    first = played.submit("ann", 10, "CE")
    assert (left("ann", 1, 14), left("ann", 1, 15)) == ((1, at(15)), (1, None))
    assert left("ann", 2, 11) == left("bob", 1, 11) == (2, None)
    played.submit("ann", 20)
    assert (left("ann", 1, 30), left("ann", 1, 300)) == ((0, None), (None, None))
    played.apply(record.Ignored(first, "a slip", time=at(31)))
    assert left("ann", 1, 32) == (1, None)
