"""Builds contests in memory, change by change."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction

from judge.contest.feed import Feed
from judge.contest.scoreboard import Ranking
from judge.contest.state import Contest
from judge.model import journal
from judge.model.contest import Account, ContestLanguage, ContestProblem, Lineup, Settings, Team
from judge.model.live import Entry, Ruling
from judge.model.results import Verdict

START = datetime(2027, 1, 15, 18, tzinfo=UTC)
TEAMS = Team("ann", "Ann"), Team("bob", "Bob"), Team("cy", "Cy"), Team("guest", "Guest", hidden=True)


def at(minutes):
    return START + timedelta(minutes=minutes)


def account(team):
    return Account(team, type="team", team=team)


class Played:
    """Five hours, with the last one frozen, on the problems a and b."""

    def __init__(self, **settings):
        times = {"start": START, "duration": timedelta(hours=5), "freeze": timedelta(hours=1)}
        lineup = Lineup(
            settings=Settings(id="club", name="Club", **times | settings),
            problems=tuple(ContestProblem(id=name, label=name.upper(), name=name) for name in "ab"),
            languages=(ContestLanguage("python", "Python", (".py",)),),
            teams=TEAMS,
        )
        self.changes = [journal.FilesRead(lineup, time=at(-60))]
        self.contest = Contest(self.changes[0])
        self.feed = Feed(self.contest)

    def apply(self, change):
        self.changes.append(change)
        self.contest.apply(change)
        self.feed.follow(change)

    def submit(self, team, minute, verdict=None, score=None, problem="a", **subtasks):
        number = len(self.contest.entries) + 1
        self.apply(journal.Submitted(Entry(number, team, problem, "python", at(minute)), time=self.after(minute)))
        if verdict:
            self.rule(number, verdict, score, **subtasks)
        return number

    def rule(self, number, verdict, score=None, **subtasks):
        score = sum(subtasks.values()) if subtasks else 100 * (verdict == "AC") if score is None else score
        ruling = Ruling(
            id=len(self.changes),
            time=self.after(0),
            verdict=Verdict(verdict),
            score=None if verdict == "JE" else Fraction(score),
            subtasks={name: Fraction(each) for name, each in subtasks.items()},
            time_s=0.25,
        )
        self.apply(journal.Ruled(number, ruling, time=ruling.time))

    def after(self, minute):
        return max(at(minute), self.changes[-1].time)

    def board(self, public=False):
        return Ranking(self.contest, public).scoreboard(self.contest.phase(self.changes[-1].time))

    def cell(self, team, public=False):
        return next(row.cells[0] for row in self.board(public).rows if row.team.id == team)
