from datetime import timedelta
from fractions import Fraction

import pytest
from journals import Played, at

from judge.contest.marks import subtask_scores
from judge.errors import Refused
from judge.live.dispatcher import FairQueue
from judge.model import record
from judge.model.results import GroupResult, Result, Verdict
from judge.model.scoring import Case, Group


@pytest.mark.parametrize(
    ("submissions", "judged", "pending", "penalty"),
    [
        ([(10.99, "AC")], 1, 0, 10),
        ([(1, "WA"), (2, "CE"), (3, "PA"), (4, "TLE"), (61, "AC")], 4, 0, 121),
        ([(1, "WA"), (2, "RE")], 2, 0, None),
        ([(1, "AC"), (2, "WA"), (3, None)], 1, 0, 1),
        ([(1, "JE"), (2, None), (3, "AC")], 1, 2, 3),
        ([(9, "WA"), (5, "AC")], 1, 0, 5),
        ([(-0.01, "AC"), (0, "WA"), (300, "AC")], 1, 0, None),
        ([(299.99, "AC")], 1, 0, 299),
    ],
)
def test_icpc_cell(submissions, judged, pending, penalty):
    played = Played()
    for minute, verdict in submissions:
        played.submit("ann", minute, verdict)
    cell = played.cell("ann")
    assert (cell.judged, cell.pending, cell.solved, cell.penalty) == (judged, pending, bool(penalty), penalty or 0)


def test_icpc_ties_go_to_the_earlier_last_solve_and_then_share_a_rank():
    played = Played()
    for team, minutes in {"cy": (20, 20), "bob": (10, 30), "ann": (30, 10), "guest": (1, 1)}.items():
        for problem, minute in zip("ab", minutes, strict=True):
            played.submit(team, minute, "AC", problem=problem)
    assert [(row.rank, row.team.id) for row in played.board().rows] == [(1, "cy"), (2, "ann"), (2, "bob")]


def test_nobody_is_first_while_an_earlier_submission_is_pending():
    played = Played()
    earlier = played.submit("ann", 1)
    played.submit("bob", 2, "AC")
    played.submit("cy", 3, "AC")
    assert not played.cell("bob").first
    played.rule(earlier, "WA")
    assert [played.cell(team).first for team in ("ann", "bob", "cy")] == [False, True, False]


def test_the_freeze_goes_by_the_time_of_submission_and_counts_every_try():
    played = Played()
    before = played.submit("bob", 239.9)
    for minute, verdict in (239, "WA"), (240, "CE"), (241, "AC"), (242, "WA"):
        played.submit("ann", minute, verdict)
    played.rule(before, "AC")
    public = played.cell("ann", public=True)
    assert (public.judged, public.pending, public.solved) == (1, 3, False)
    assert played.cell("ann").solved and played.cell("bob", public=True).solved
    played.apply(record.Thawed(time=at(301)))
    assert played.board(public=True) == played.board()


def test_a_later_end_does_not_lift_the_freeze():
    played = Played()
    assert played.contest.schedule.freeze_after_moving(at(0), at(360)) == timedelta(hours=1)
    played.submit("ann", 250, "AC")
    assert played.contest.schedule.freeze_after_moving(at(0), at(360)) == timedelta(hours=2)
    with pytest.raises(Refused):
        played.contest.schedule.freeze_after_moving(at(0), None)


def test_a_mistyped_end_and_its_correction_do_not_lift_the_freeze():
    played = Played()
    played.submit("ann", 250, "AC")
    for end in at(200), at(360):
        freeze = played.contest.schedule.freeze_after_moving(at(0), end)
        played.apply(record.Rescheduled(at(0), end - at(0), freeze, time=at(255)))
    assert played.cell("ann", public=True).pending == 1


def test_a_later_end_in_the_files_does_not_lift_the_freeze():
    played = Played()
    played.submit("ann", 250, "AC")
    for minute, hours in (255, 6), (256, 6), (257, 7):
        played.edit(minute, duration=timedelta(hours=hours))
        assert played.contest.settings.freeze_start == at(240) and played.cell("ann", public=True).pending == 1
    played.edit(258, freeze=timedelta(minutes=30))
    assert played.cell("ann", public=True).solved


def test_a_thaw_lasts_until_the_end_is_moved_past_it():
    played = Played()
    played.submit("ann", 250, "AC")
    played.apply(record.Thawed(time=at(301)))
    played.edit(302, name="Renamed")
    assert played.cell("ann", public=True).solved
    played.edit(303, start=at(1000))
    played.submit("bob", 1250, "AC")
    assert played.contest.settings.freeze_start == at(1240) and played.cell("bob", public=True).pending == 1
    played.apply(record.Thawed(time=at(1301)))
    played.apply(record.Rescheduled(at(1000), timedelta(hours=5), timedelta(hours=1), time=at(1302)))
    assert played.cell("bob", public=True).solved


@pytest.mark.parametrize(
    ("rule", "score", "counts", "minute"), [("ioi", 90, 3, 2), ("best", 60, 3, 2), ("last", 5, 4, 4)]
)
def test_rules_by_points(rule, score, counts, minute):
    played = Played(rule=rule)
    for time, (small, large) in enumerate([(30, 0), (0, 60), (0, 60), (5, 0)], 1):
        played.submit("ann", time, "WA", small=small, large=large)
    played.submit("ann", 5, "JE")
    cell = played.cell("ann")
    assert (cell.score, played.mark("ann").submission.id, cell.minute, cell.judged, cell.pending) == (
        score,
        counts,
        minute,
        4,
        1,
    )


def test_ioi_pays_no_test_twice_after_the_subtasks_are_renamed():
    played = Played(rule="ioi")
    played.submit("ann", 1, "WA", small=30, large=0)
    played.submit("ann", 2, "WA", easy=30, hard=0)
    played.submit("ann", 3, "WA", 20)
    assert played.cell("ann").score == 30


@pytest.mark.parametrize(
    ("team", "minutes_late", "score"),
    [("ann", 0, 80), ("ann", 0.01, 56), ("ann", 1440, 56), ("ann", 1441, 32), ("ann", 9999, 0), ("bob", 1441, 80)],
)
def test_each_day_begun_costs_a_share_of_the_points_earned(team, minutes_late, score):
    late = {"due": at(60), "late_penalty": Fraction(30), "extensions": {"bob": at(2000)}}
    played = Played(rule="best", duration=None, freeze=None, **late)
    played.submit(team, 60 + minutes_late, "PA", 80)
    assert played.cell(team).score == score


def test_the_best_is_chosen_after_the_late_penalty():
    played = Played(rule="best", due=at(60), late_penalty=Fraction(50))
    on_time = played.submit("ann", 59, "PA", 60)
    played.submit("ann", 61, "AC")
    assert (played.cell("ann").score, played.mark("ann").submission.id) == (60, on_time)


def test_subtasks_are_the_innermost_groups_that_are_added_up():
    def group(name, rule, points, *members):
        return Group(name=name, rule=rule, points=Fraction(points), members=members or (Case(0, Fraction()),))

    hard = group("hard", "min", 70, group("hard/a", "all", 70), group("hard/b", "all", 70))
    scoring = group("", "sum", 105, group("secret", "sum", 100, group("easy", "all", 30), hard), Case(1, Fraction(5)))
    earned = {"secret": 30, "easy": 30, "hard": 0, "hard/a": 70, "hard/b": 0}
    groups = tuple(GroupResult(name, Verdict.WA, score, 0) for name, score in earned.items())
    result = Result(problem="a", submission="", language="", verdict=Verdict.WA, score=35, max_score=105, groups=groups)
    assert [each[:2] for each in subtask_scores(scoring, result)] == [("easy", 30), ("hard", 0), ("", 5)]


def test_teams_take_turns_in_the_queue():
    queue, order = FairQueue(), []
    for item in "a1", "a2", "a3", "b1", "b2":
        queue.add(item[0], item)
    while queue:
        order.append(queue.start())
        if len(order) == 2:
            queue.add("c", "c1")
        queue.finish(order[-1][0])
    assert order == ["a1", "b1", "c1", "a2", "b2", "a3"]
