"""Turns the objects of an event feed into the changes that would have made that contest here."""

from collections.abc import Iterator
from datetime import UTC, datetime
from fractions import Fraction
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from judge import text
from judge.errors import UsageError
from judge.importers.contest_values import parse_duration, parse_penalty, parse_rgb, parse_time
from judge.importers.event_feed import Objects
from judge.model import journal
from judge.model.contest import Affiliation, ContestProblem, Lineup, Rule, Settings, Team
from judge.model.live import Entry, Ruling
from judge.model.results import Verdict

T = TypeVar("T")
Id = str | int

_UNDATED = datetime(2000, 1, 1, tzinfo=UTC)  # the start of a contest that has submissions, but no start_time
_MAX_DENOMINATOR = 10**6


class _Contest(Struct):
    duration: str
    id: Id = "contest"
    name: str | None = None
    formal_name: str | None = None
    start_time: str | None = None
    scoreboard_freeze_duration: str | None = None
    scoreboard_type: str | None = None
    penalty_time: int | str | None = None
    rules: Rule | None = None  # only in this judge's own feed, like a judgement's subtasks


class _State(Struct):
    started: str | None = None
    thawed: str | None = None
    finalized: str | None = None


class _Named(Struct):
    """A team, a group, an organization or a problem."""

    name: str | None = None
    display_name: str | None = None
    formal_name: str | None = None
    label: Id | None = None
    hidden: bool | None = None
    organization_id: Id | None = None
    group_ids: list[Id] | None = None
    ordinal: int | None = None
    rgb: str | None = None
    max_score: float | None = None


class _JudgementType(Struct):
    solved: bool
    penalty: bool = True


class _Submission(Struct):
    problem_id: Id
    contest_time: str
    team_id: Id | None = None


class _Judgement(Struct):
    submission_id: Id
    judgement_type_id: str | None = None
    score: float | None = None
    subtasks: dict[str, float] = {}
    current: bool | None = None
    valid: bool | None = None  # DOMjudge's name for that, before version 2026-01


def feed_changes(objects: Objects, shown_as: str) -> list[journal.Change]:
    if not objects["contest"]:
        raise UsageError(f"{shown_as}: describes no contest; save the event feed from its first line")
    try:
        return list(_changes(objects))
    except (ValueError, OverflowError) as error:
        raise UsageError(f"{shown_as}: {error}") from None


def _read(objects: Objects, kind: str, shape: type[T]) -> dict[str, T]:
    def convert(name: str, data: dict[str, Any]) -> T:
        try:
            return msgspec.convert({key: each for key, each in data.items() if each != ""}, shape, strict=False)
        except msgspec.ValidationError as error:
            raise ValueError(f"{kind} {name}".strip() + f": {error}") from None

    return {name: convert(name, data) for name, data in objects[kind].items()}


def _changes(objects: Objects) -> Iterator[journal.Change]:
    state = _read(objects, "state", _State).get("", _State())
    lineup = _lineup(objects, _read(objects, "contest", _Contest)[""], state)
    start, teams = lineup.settings.start or _UNDATED, {team.id for team in lineup.teams}
    yield journal.FilesRead(lineup, time=start)
    rulings = _rulings(objects, start)
    for number, (name, each) in enumerate(_read(objects, "submissions", _Submission).items(), 1):
        if str(each.team_id) in teams:
            time = start + parse_duration(each.contest_time)
            entry = Entry(number, str(each.team_id), str(each.problem_id), "", time, ruling=rulings.get(name))
            yield journal.Submitted(entry, time=time)
    if state.thawed:
        yield journal.Thawed(time=parse_time(state.thawed))
    if state.finalized:
        yield journal.Finalized(time=parse_time(state.finalized))


def _lineup(objects: Objects, contest: _Contest, state: _State) -> Lineup:
    start, freeze = contest.start_time or state.started, contest.scoreboard_freeze_duration
    settings = Settings(
        id=str(contest.id),
        name=_text(contest.formal_name or contest.name or contest.id),
        rule=contest.rules or ("best" if contest.scoreboard_type == "score" else "icpc"),
        start=parse_time(start) if start else None,
        duration=parse_duration(contest.duration),
        freeze=parse_duration(freeze) if freeze else None,
        penalty_minutes=20 if contest.penalty_time is None else parse_penalty(str(contest.penalty_time)),
    )
    hidden = {name for name, group in _read(objects, "groups", _Named).items() if group.hidden}
    teams = (
        Team(
            id=name,
            name=_text(each.display_name or each.name or name),
            organization=None if each.organization_id is None else str(each.organization_id),
            hidden=bool(each.hidden) or not hidden.isdisjoint(map(str, each.group_ids or ())),
        )
        for name, each in _read(objects, "teams", _Named).items()
    )
    problems = (
        ContestProblem(
            id=name,
            label=_text(each.label or name),
            name=_text(each.name or name),
            rgb=parse_rgb(each.rgb or ""),
            max_score=_score(each.max_score or 100),
        )
        for name, each in sorted(_read(objects, "problems", _Named).items(), key=lambda item: item[1].ordinal or 0)
    )
    organizations = (
        Affiliation(name, _text(each.formal_name or each.name or name))
        for name, each in _read(objects, "organizations", _Named).items()
    )
    return Lineup(settings=settings, problems=tuple(problems), teams=tuple(teams), organizations=tuple(organizations))


def _rulings(objects: Objects, time: datetime) -> dict[str, Ruling]:
    """By submission, its last finished judgement. Of its verdict, only the effect on the scoreboard is kept."""
    verdicts = {"AC": Verdict.AC, "CE": Verdict.CE}
    for name, kind in _read(objects, "judgement-types", _JudgementType).items():
        verdicts[name] = Verdict.AC if kind.solved else Verdict.WA if kind.penalty else Verdict.CE
    verdicts["JE"] = Verdict.JE
    return {
        str(each.submission_id): Ruling(
            id=number,
            time=time,
            verdict=verdicts.get(each.judgement_type_id, Verdict.WA),
            score=_score(each.score or 0),
            subtasks={name: _score(score) for name, score in each.subtasks.items()},
        )
        for number, each in enumerate(_read(objects, "judgements", _Judgement).values(), 1)
        if each.judgement_type_id and False not in (each.current, each.valid)
    }


def _score(written: float) -> Fraction:
    return Fraction(written).limit_denominator(_MAX_DENOMINATOR)


def _text(written: Id) -> str:
    return text.escape_surrogates(str(written))
