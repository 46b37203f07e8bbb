"""Builds contests in memory, change by change."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction

from msgspec.structs import replace

from judge.contest.feed import Feed
from judge.contest.scoreboard import Ranking
from judge.contest.state import Contest
from judge.model.contest import (
    ACCOUNTS,
    Account,
    ContestConfig,
    ContestLanguage,
    ContestProblem,
    Settings,
    Team,
    TeamGroup,
)
from judge.model.record import Cell, Change, Edition, ExtraTimeSet, Judging, Submission, Subtask, WindowStarted
from judge.model.results import Verdict

START = datetime(2027, 1, 15, 18, tzinfo=UTC)
PEOPLE = {"ann": 1, "bob": 2, "cy": 3, "guest": 4}
PROBLEMS = {"a": 1, "b": 2}
GROUPS = TeamGroup("north", "North"), TeamGroup("south", "South"), TeamGroup("visitors", "Visitors", category=1)


def at(minutes):
    return START + timedelta(minutes=minutes)


def account(team):
    return Account(team, type="team", team=team, person=PEOPLE[team])


class Played:
    """Five hours, with the last one frozen, on the problems a and b."""

    def __init__(self, extensions=(), groups=(), weights=(), **settings):
        """`groups` gives each team's, by its name."""
        times = {"start": START, "duration": timedelta(hours=5), "freeze": timedelta(hours=1)}
        config = ContestConfig(
            settings=Settings(id="club", name="Club", **times | settings),
            problems=tuple(
                ContestProblem(id=name, label=name.upper(), name=name, number=n, weight=dict(weights).get(name, 1))
                for name, n in PROBLEMS.items()
            ),
            languages=(ContestLanguage("python", "Python", (".py",)),),
            first_served=at(-60),
            groups=GROUPS if groups else (),
        )
        teams = tuple(
            Team(
                name,
                name.title(),
                hidden=name == "guest",
                person=person,
                listed_in=ACCOUNTS,
                extension=dict(extensions).get(name),
                groups=dict(groups).get(name, ()),
            )
            for name, person in PEOPLE.items()
        )
        self.changes = [Change(1, at(-60), Edition(config=config, teams=teams))]
        self.contest = Contest(self.changes[0].row)
        self.feed = Feed(self.contest)
        self.feed.follow(self.changes[0], None)

    def apply(self, row, minute=None):
        """A row with no id gets one."""
        number = len(self.changes) + 1
        change = Change(number, row.time if minute is None else self.after(minute), replace(row, id=row.id or number))
        self.changes.append(change)
        self.feed.follow(change, self.contest.apply(change))

    def edit(self, minute, **settings):
        config = self.contest.config
        self.apply(Edition(config=replace(config, settings=replace(config.settings, **settings))), minute)

    def submit(self, team, minute, verdict=None, score=None, problem="a", practice=False, **subtasks):
        number, times = len(self.contest.submissions) + 1, {"received_at": at(minute), "submitted_at": at(minute)}
        sent = Submission(
            id=number,
            person=PEOPLE[team],
            problem=PROBLEMS[problem],
            source="x",
            language="python",
            practice=practice,
            **times,
        )
        self.apply(sent, minute)
        if verdict:
            self.rule(number, verdict, score, **subtasks)
        return number

    def rule(self, number, verdict, score=None, **subtasks):
        score = sum(subtasks.values()) if subtasks else 100 * (verdict == "AC") if score is None else score
        judging = Judging(
            submission=number,
            time=self.after(0),
            verdict=Verdict(verdict),
            score=None if verdict == "JE" else Fraction(score),
            subtasks=tuple(Subtask(name, Fraction(each), Fraction(70)) for name, each in subtasks.items()),
            time_s=0.25,
        )
        self.apply(judging)

    def begin(self, team, minute):
        self.apply(WindowStarted(PEOPLE[team], time=at(minute)))

    def extend(self, team, minute, minutes):
        self.apply(ExtraTimeSet(PEOPLE[team], timedelta(minutes=minutes), time=at(minute)))

    def events(self, viewer, token=None):
        return self.feed.page(viewer, token, limit=10**6).events

    def after(self, minute):
        return max(at(minute), self.changes[-1].time)

    def board(self, public=False):
        return Ranking(self.contest, public).scoreboard(self.contest.phase(self.changes[-1].time))

    def cell(self, team, public=False):
        return next(row.cells[0] for row in self.board(public).rows if row.team.id == team)

    def mark(self, team):
        return self.contest.mark(Cell(PEOPLE[team], 1))
