"""Invariants of the scoreboard and the event feed, over random contests."""

import json
import random
from datetime import timedelta

import pytest
from journals import PEOPLE, Played, account, at
from msgspec.structs import replace

from judge.contest import api
from judge.contest.api_objects import KINDS
from judge.contest.files.event_feed import read_objects
from judge.contest.files.feed_contest import contest_of
from judge.contest.scoreboard import Ranking
from judge.errors import Refused
from judge.model import record
from judge.model.contest import JURY, PUBLIC
from judge.model.record import Clarification

VIEWERS = JURY, PUBLIC, account("ann"), account("guest")
REFERENCES = {"team_id": "teams", "from_team_id": "teams", "to_team_id": "teams", "problem_id": "problems",
              "language_id": "languages", "submission_id": "submissions", "reply_to_id": "clarifications"}  # fmt: skip
CASES = [(seed, rule) for seed in range(3) for rule in ("icpc", "ioi", "best", "last")]


def play(seed, rule, frozen_seed=0):
    """Contests that differ only in `frozen_seed` differ only in the frozen verdicts of teams other than ann."""
    rng, frozen_rng, played = random.Random(seed), random.Random(frozen_seed), Played(rule=rule)
    contest = played.contest
    for minute in range(-10, 310, 4):
        team, action, time = rng.choice(list(PEOPLE)), rng.random(), at(minute)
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
    return played


def events(played, viewer, token=None):
    return played.feed.page(viewer, token, limit=10**6).events


@pytest.mark.parametrize(("seed", "rule"), CASES)
def test_no_frozen_verdict_changes_anything_that_others_see(seed, rule):
    one, other = play(seed, rule, frozen_seed=1), play(seed, rule, frozen_seed=2)
    assert events(one, JURY) != events(other, JURY)
    assert one.board(public=True) == other.board(public=True)
    for viewer in PUBLIC, account("ann"):
        assert events(one, viewer) == events(other, viewer)


@pytest.mark.parametrize(("seed", "rule"), CASES[:6])
def test_the_feed_refers_only_backwards_and_adds_up_to_the_collections(seed, rule):
    played = play(seed, rule)
    played.apply(record.Finalized(time=at(320)))
    played.apply(record.Thawed(time=at(330)))
    for viewer in VIEWERS:
        known = {kind: {} for kind in KINDS}
        for event in (seen := events(played, viewer)):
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
        assert events(played, viewer, seen[40]["token"]) == seen[41:]


@pytest.mark.parametrize(("seed", "rule"), CASES[:8])
def test_the_standings_of_the_feed_are_the_scoreboard(seed, rule, tmp_path):
    played, path = play(seed, rule), tmp_path / "feed"
    for viewer in JURY, PUBLIC:
        path.write_text("".join(json.dumps(event) + "\n" for event in events(played, viewer)))
        read = contest_of(read_objects(path, pytest.fail), "feed")
        board = Ranking(read, public=False).scoreboard(read.phase(at(400)))
        ours = played.board(public=viewer is PUBLIC)
        assert api.scoreboard_object(board, at(0))["rows"] == api.scoreboard_object(ours, at(0))["rows"]


def test_before_the_start_nothing_names_a_problem():
    played = Played()
    played.apply(Clarification(id=1, time=at(-5), text="a hint", problem=1))
    assert not {"problems", "clarifications"} & {event["type"] for event in events(played, account("ann"))}
    assert not played.board(public=True).problems and not played.board(public=True).rows[0].cells
    played.apply(record.ClockPassed(time=at(0)))
    assert [event["type"] for event in events(played, PUBLIC)][-4:] == [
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
        events(played, PUBLIC, token.format(prefix=events(played, PUBLIC)[0]["token"][:-1]))
