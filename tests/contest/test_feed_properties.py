"""Invariants of the scoreboard and the event feed, over random contests."""

import json
import random
from collections import Counter
from datetime import timedelta

import pytest
from journals import PEOPLE, Played, account, at
from msgspec.structs import replace

from judge.contest import api
from judge.contest.api_objects import KINDS
from judge.contest.awards import awards
from judge.contest.ceremony import steps
from judge.contest.files.event_feed import read_objects
from judge.contest.files.feed_contest import contest_of
from judge.contest.files.values import parse_duration
from judge.contest.scoreboard import Ranking, by_category
from judge.errors import Refused
from judge.model import record
from judge.model.contest import JURY, PUBLIC, Medals
from judge.model.record import Clarification

VIEWERS = JURY, PUBLIC, account("ann"), account("guest")
REFERENCES = {"team_id": "teams", "from_team_id": "teams", "to_team_id": "teams", "problem_id": "problems",
              "language_id": "languages", "submission_id": "submissions", "reply_to_id": "clarifications"}  # fmt: skip
SETUPS = (
    {},
    {
        "groups": {"ann": ("north",), "bob": ("south",), "cy": ("north", "visitors")},
        "medals": Medals(1, 1, 0),
        "weights": {"b": 2},
    },
    {"window": timedelta(hours=3)},
)
CASES = [(seed, rule) for seed in range(3) for rule in ("icpc", "ioi", "best", "last")]


def play(seed, rule, frozen_seed=0):
    """Contests that differ only in `frozen_seed` differ only in the frozen verdicts of teams other than ann."""
    rng, frozen_rng = random.Random(seed), random.Random(frozen_seed)
    played = Played(rule=rule, **SETUPS[seed])
    contest = played.contest
    for minute in range(-10, 310, 4):
        team, action, time = rng.choice(list(PEOPLE)), rng.random(), at(minute)
        if minute in (30, 50, 74, 90) and contest.settings.window:
            played.begin(list(PEOPLE)[len(contest.schedule.starts)], minute)
        if minute == 282 and seed:
            played.extend("bob", minute, 6)
        if contest.settings.window and not contest.schedule.window_start(PEOPLE[team]):
            continue
        number = rng.randint(1, len(contest.submissions) or 1)
        if action < 0.65 or not contest.submissions:
            number = played.submit(team, minute, problem=rng.choice("ab"))
        if action < 0.75 and rng.random() < 0.9:
            entry = contest.submissions[number]
            chooser = frozen_rng if contest.is_frozen(entry) and entry.person != PEOPLE["ann"] else rng
            verdict = chooser.choice(["AC", "WA", "WA", "CE", "PA", "RE", "JE"])
            played.rule(number, verdict, small=chooser.choice([0, 30]), large=chooser.choice([0, 35, 70]))
        elif action < 0.85:
            played.apply(rng.choice([record.Ignored, record.Restored])(number, "why", time=time))
        elif action < 0.97:
            count = len(contest.clarifications)
            sent = Clarification(id=count + 1, time=time, text="?", from_person=PEOPLE[team], problem=int(minute > 0))
            answer = replace(
                sent, id=count + 2, from_person=0, to_people=rng.choice([(PEOPLE[team],), ()]), reply_to=sent.id
            )
            played.apply(sent)
            played.apply(answer)
        elif minute < 200:
            start = rng.choice([0, 20])
            played.apply(record.Rescheduled(at(start), timedelta(minutes=300 - start), timedelta(hours=1), time=time))
    played.apply(record.ClockPassed(time=at(310)))
    return played


@pytest.mark.parametrize(("seed", "rule"), CASES)
def test_no_frozen_verdict_changes_anything_that_others_see(seed, rule):
    one, other = play(seed, rule, frozen_seed=1), play(seed, rule, frozen_seed=2)
    for played in one, other:
        played.apply(record.Finalized(time=at(320)))
    assert one.events(JURY) != other.events(JURY)
    assert one.board(public=True) == other.board(public=True)
    for viewer in PUBLIC, account("ann"):
        assert one.events(viewer) == other.events(viewer)


@pytest.mark.parametrize(("seed", "rule"), CASES)
def test_the_feed_refers_only_backwards_and_adds_up_to_the_collections(seed, rule):
    played = play(seed, rule)
    played.apply(record.Finalized(time=at(320)))
    played.apply(record.Thawed(time=at(330)))
    for viewer in VIEWERS:
        known = {kind: {} for kind in KINDS}
        for event in (seen := played.events(viewer)):
            if event["data"] is None:
                del known[event["type"]][event["id"]]
                continue
            assert all(event["data"].get(key) in (None, *known[kind]) for key, kind in REFERENCES.items()), event
            known[event["type"]][event["id"]] = event["data"]
        for kind in KINDS:
            assert sorted(map(str, known[kind].values())) == sorted(map(str, played.feed.objects(viewer, kind)))
        judged = [each["submission_id"] for each in known["judgements"].values()]
        assert len(set(judged)) == len(judged) and set(judged) <= set(known["submissions"])
        assert seen[-1]["data"]["end_of_updates"] and played.feed.page(viewer, seen[-1]["token"], 1).ended
        assert played.events(viewer, seen[40]["token"]) == seen[41:]


@pytest.mark.parametrize(("seed", "rule"), CASES)
def test_the_standings_of_the_feed_are_the_scoreboard(seed, rule, tmp_path):
    played, path = play(seed, rule), tmp_path / "feed"
    for viewer in JURY, PUBLIC:
        path.write_text("".join(json.dumps(event) + "\n" for event in played.events(viewer)))
        read = contest_of(read_objects(path, pytest.fail), "feed")
        board = Ranking(read, public=False).scoreboard(read.phase(at(400)))
        ours = played.board(public=viewer is PUBLIC)
        assert api.scoreboard_object(board, at(0))["rows"] == api.scoreboard_object(ours, at(0))["rows"]
        assert list(map(api.award_object, awards(board))) == list(map(api.award_object, awards(ours)))


@pytest.mark.parametrize(("seed", "rule"), [each for each in CASES if each[1] in ("ioi", "best")])
def test_the_highest_score_of_a_solved_type_is_the_mark(seed, rule):
    """That is how the ICPC tools score a problem, from the submissions within the contest's duration."""
    played, best = play(seed, rule), Counter()
    listed = {kind: {each.get("id"): each for each in played.feed.objects(JURY, kind)} for kind in KINDS}
    for judgement in listed["judgements"].values():
        sent = listed["submissions"][judgement["submission_id"]]
        assert parse_duration(sent["contest_time"]) < parse_duration(listed["contest"]["club"]["duration"])
        if listed["judgement-types"][judgement["judgement_type_id"]]["solved"]:
            best |= {(sent["team_id"], sent["problem_id"]): judgement["score"]}
    for row in played.board().rows:
        assert [cell.score for cell in row.cells] == [best[row.team.id, problem] for problem in "ab"]


@pytest.mark.parametrize(("seed", "rule"), CASES)
def test_a_ceremony_leads_from_the_frozen_scoreboard_to_the_final_one(seed, rule):
    played = play(seed, rule)
    frozen, final = played.board(public=True), played.board()
    played.apply(record.Thawed(time=at(320)))
    assert Ranking(played.contest, public=True, thaws=False).scoreboard(frozen.phase) == frozen != final
    rows, finished = list(by_category(frozen)[0]), []
    for position, column, row, new_position in steps(frozen, final):
        before = rows.pop(position)
        assert [place for place in (0, 1) if before.cells[place] != row.cells[place]] == [column] * (column is not None)
        rows.insert(new_position, row)
        finished += [row.team] if column is None else []
    assert [replace(row, rank=0) for row in rows] == [replace(row, rank=0) for row in by_category(final)[0]]
    assert len(finished) == len(rows) and (rule == "last" or finished == [row.team for row in reversed(rows)])


def test_before_the_start_nothing_names_a_problem():
    played = Played()
    played.apply(Clarification(id=1, time=at(-5), text="a hint", problem=1))
    assert not {"problems", "clarifications"} & {event["type"] for event in played.events(account("ann"))}
    assert not played.board(public=True).problems and not played.board(public=True).rows[0].cells
    played.apply(record.ClockPassed(time=at(0)))
    assert [event["type"] for event in played.events(PUBLIC)][-4:] == [
        "state",
        "problems",
        "problems",
        "clarifications",
    ]


def test_a_question_and_its_answer_are_for_that_team_alone():
    played = Played()
    for number, people in enumerate([{"from_person": 1}, {"to_people": (1,), "reply_to": 1}, {"reply_to": 1}], 1):
        played.apply(Clarification(id=number, time=at(1), text="?", **people))
    seen = [[each["reply_to_id"] for each in played.feed.objects(who, "clarifications")] for who in VIEWERS]
    assert seen == [[None, "1", "1"], [None], [None, "1", "1"], [None]]


@pytest.mark.parametrize("token", ["", "3", "abc-3", "{prefix}", "{prefix}-1", "{prefix}999", "{prefix}" + "9" * 5000])
def test_a_token_from_elsewhere_is_refused(token):
    played = Played()
    with pytest.raises(Refused, match="since_token"):
        played.events(PUBLIC, token.format(prefix=played.events(PUBLIC)[0]["token"][:-1]))
