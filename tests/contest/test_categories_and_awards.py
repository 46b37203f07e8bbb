from datetime import timedelta

from journals import GROUPS, Played, account, at

from judge.contest import api
from judge.contest.awards import awards, final_awards
from judge.contest.balloons import balloons
from judge.contest.scoreboard import of_group
from judge.model import record
from judge.model.contest import JURY, PUBLIC, Medals
from judge.model.record import Clarification

WITH_A_VISITOR = {"ann": ("north",), "bob": ("south",), "cy": ("north", "visitors")}


def ranks(board):
    return [(row.team.id, row.rank) for row in board.rows]


def winners(board):
    return {each.id: [team.id for team in each.teams] for each in awards(board)}


def test_a_visitor_takes_no_place_no_medal_and_no_first_solve():
    played = Played(groups=WITH_A_VISITOR, medals=Medals(1, 1, 1))
    for team, minute in ("cy", 1), ("bob", 2), ("ann", 3):
        played.submit(team, minute, "AC")
    board = played.board()
    assert ranks(board) == [("bob", 1), ("ann", 2), ("cy", 1)]
    assert ranks(of_group(board, GROUPS[0])) == [("ann", 1), ("cy", 1)]
    assert [row["team_id"] for row in api.scoreboard_object(board, at(9))["rows"]] == ["bob", "ann"]
    assert winners(board) == {
        "winner": ["bob"],
        "gold-medal": ["bob"],
        "silver-medal": ["ann"],
        "bronze-medal": [],
        "group-winner-north": ["ann"],
        "group-winner-south": ["bob"],
        "group-winner-visitors": ["cy"],
        "first-to-solve-a": ["bob"],
        "first-to-solve-b": [],
    }


def test_teams_that_tie_share_a_medal_and_one_that_has_not_scored_gets_none():
    played = Played(rule="best", medals=Medals(1, 1, 1))
    for team in "ann", "bob":
        played.submit(team, 5, "PA", 40)
    won = winners(played.board())
    assert won == {"winner": ["ann", "bob"], "gold-medal": ["ann", "bob"], "silver-medal": [], "bronze-medal": []}


def test_a_problem_counts_with_its_weight_only_under_icpc_rules():
    for rule, first in ("icpc", ("bob", 1)), ("best", ("ann", 1)):
        played = Played(weights={"b": 2}, rule=rule)
        played.submit("ann", 1, "AC")
        played.submit("bob", 200, "AC", problem="b")
        assert ranks(played.board())[0] == first
    assert ranks(played.board())[1] == ("bob", 1)


def test_the_freeze_holds_back_awards_and_balloons_until_the_thaw():
    played = Played(medals=Medals(1, 0, 0))
    played.submit("ann", 100, "AC")
    for problem in "ab":
        played.submit("bob", 250, "AC", problem=problem)

    def gold(viewer):
        return [each["team_ids"] for each in played.feed.objects(viewer, "awards") if each["id"] == "gold-medal"]

    def solvers():
        return [each.team.id for each in balloons(played.contest, played.board(public=True))]

    played.apply(record.Finalized(time=at(301)))
    assert (gold(JURY), gold(PUBLIC), gold(account("bob"))) == ([["bob"]], [["ann"]], [["ann"]])
    assert final_awards(played.board()) and not final_awards(played.board(public=True)) and solvers() == ["ann"]
    played.apply(record.Thawed(time=at(302)))
    assert gold(PUBLIC) == [["bob"]] and final_awards(played.board(public=True)) and solvers() == ["ann", "bob", "bob"]


def test_an_assignment_has_no_awards():
    assert awards(Played(rule="best", due=at(0) + timedelta(days=1)).board()) == []


def test_a_message_to_a_group_reaches_its_teams_and_names_no_other_reader():
    played = Played(groups=WITH_A_VISITOR)
    played.apply(Clarification(id=1, time=at(1), text="Cold?", from_person=1))
    played.apply(Clarification(id=2, time=at(2), text="Yes.", to_groups=("north",), reply_to=1))

    def answers(viewer):
        keys = "to_team_id", "to_group_ids", "reply_to_id"
        return [
            tuple(map(each.get, keys)) for each in played.feed.objects(viewer, "clarifications") if each["id"] == "2"
        ]

    assert answers(JURY) == [(None, ["north"], "1")]
    assert (answers(account("ann")), answers(account("cy"))) == ([("ann", None, "1")], [("cy", None, None)])
    assert answers(account("bob")) == answers(PUBLIC) == []
