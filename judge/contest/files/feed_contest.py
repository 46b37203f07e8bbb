"""Turns the objects of an event feed into the rows that would have made that contest here."""

from collections.abc import Iterator
from datetime import UTC, datetime
from fractions import Fraction
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.contest.files.event_feed import Objects
from judge.contest.files.values import parse_duration, parse_penalty, parse_rgb, parse_time
from judge.contest.state import Contest, replay
from judge.errors import UsageError
from judge.model.contest import (
    ACCOUNTS,
    ContestConfig,
    ContestProblem,
    Medals,
    Organization,
    Settings,
    Team,
    TeamGroup,
    WrittenRule,
)
from judge.model.record import Edition, Finalized, Judging, Row, Submission, Subtask, Thawed
from judge.model.results import Verdict

T = TypeVar("T")
Id = str | int

_UNDATED = datetime(2000, 1, 1, tzinfo=UTC)  # the start of a contest that has submissions, but no start_time
_MAX_DENOMINATOR = 10**6
_MAX_CELLS = 500_000  # of the scoreboard, which takes memory for each


class _Medals(Struct):
    """As in this judge's own feed, or in DOMjudge's contest.yaml."""

    enabled: bool = True
    gold: int = 0
    silver: int = 0
    bronze: int = 0


class _Contest(Struct):
    duration: str
    id: Id = "contest"
    name: str | None = None
    formal_name: str | None = None
    start_time: str | None = None
    scoreboard_freeze_duration: str | None = None
    scoreboard_type: str | None = None
    penalty_time: int | str | None = None
    rules: WrittenRule | None = None  # only in this judge's own feed, like a judgement's subtasks
    medals: _Medals | None = None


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
    points: int | None = None  # these two are DOMjudge's
    sortorder: int | None = None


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
    simplified_judgement_type_id: str | None = None  # since version 2026-01, a feed may give only this
    score: float | None = None
    subtasks: dict[str, float] = {}
    current: bool | None = None
    valid: bool | None = None  # DOMjudge's name for that, before version 2026-01


def contest_of(objects: Objects, shown_as: str) -> Contest:
    if not objects["contest"]:
        raise UsageError(f"{shown_as}: describes no contest; save the event feed from its first line")
    teams, problems = len(objects["teams"]), len(objects["problems"])
    if teams * problems > _MAX_CELLS:
        size = f"{text.count(teams, 'team')} and {text.count(problems, 'problem')}"
        raise UsageError(f"{shown_as}: has {size}, and teams times problems may be at most {_MAX_CELLS:,}; split it")
    try:
        return replay(_rows(objects), _UNDATED)
    except (ValueError, OverflowError) as error:
        raise UsageError(f"{shown_as}: {error}") from None


def _read(objects: Objects, kind: str, shape: type[T]) -> dict[str, T]:
    def convert(name: str, data: dict[str, Any]) -> T:
        try:
            return msgspec.convert({key: each for key, each in data.items() if each != ""}, shape, strict=False)
        except msgspec.ValidationError as error:
            raise ValueError(f"{kind} {name}".strip() + f": {error}") from None

    return {name: convert(name, data) for name, data in objects[kind].items()}


def _rows(objects: Objects) -> Iterator[Row]:
    state = _read(objects, "state", _State).get("", _State())
    yield (edition := _edition(objects, _read(objects, "contest", _Contest)[""], state))
    start, judgings = edition.config.settings.start or _UNDATED, _judgings(objects)
    people = {team.id: team.person for team in edition.teams}
    problems = {problem.id: problem.number for problem in edition.config.problems}
    for number, (name, each) in enumerate(_read(objects, "submissions", _Submission).items(), 1):
        if (person := people.get(str(each.team_id))) and (problem := problems.get(str(each.problem_id))):
            time = start + parse_duration(each.contest_time)
            yield Submission(
                id=number, person=person, problem=problem, source=name, received_at=time, submitted_at=time
            )
            if name in judgings:
                yield replace(judgings[name], submission=number)
    if state.thawed:
        yield Thawed(time=parse_time(state.thawed))
    if state.finalized:
        yield Finalized(time=parse_time(state.finalized))


def _edition(objects: Objects, contest: _Contest, state: _State) -> Edition:
    start, freeze = contest.start_time or state.started, contest.scoreboard_freeze_duration
    medals = contest.medals
    settings = Settings(
        id=str(contest.id),
        name=_text(contest.formal_name or contest.name or contest.id),
        rule=contest.rules or ("best" if contest.scoreboard_type == "score" else "icpc"),
        start=parse_time(start) if start else _UNDATED,
        duration=parse_duration(contest.duration),
        freeze=parse_duration(freeze) if freeze else None,
        penalty_minutes=20 if contest.penalty_time is None else parse_penalty(str(contest.penalty_time)),
        medals=Medals(medals.gold, medals.silver, medals.bronze) if medals and medals.enabled else Medals(),
    )
    groups = _read(objects, "groups", _Named)
    hidden = {name for name, group in groups.items() if group.hidden}
    teams = (
        Team(
            id=name,
            name=_text(each.display_name or each.name or name),
            organization=None if each.organization_id is None else str(each.organization_id),
            groups=tuple(map(str, each.group_ids or ())),
            hidden=bool(each.hidden) or not hidden.isdisjoint(map(str, each.group_ids or ())),
            person=person,
            listed_in=ACCOUNTS,
        )
        for person, (name, each) in enumerate(_read(objects, "teams", _Named).items(), 1)
    )
    listed = sorted(_read(objects, "problems", _Named).items(), key=lambda item: item[1].ordinal or 0)
    problems = (
        ContestProblem(
            id=name,
            label=_text(each.label or name),
            name=_text(each.name or name),
            rgb=parse_rgb(each.rgb or ""),
            weight=1 if each.points is None else each.points,
            max_score=_score(each.max_score or 100),
            unbounded=True,  # the scores are taken as the feed gives them
            number=number,
        )
        for number, (name, each) in enumerate(listed, 1)
    )
    organizations = (
        Organization(name, _text(each.formal_name or each.name or name))
        for name, each in _read(objects, "organizations", _Named).items()
    )
    config = ContestConfig(
        settings=settings,
        problems=tuple(problems),
        organizations=tuple(organizations),
        groups=tuple(TeamGroup(name, _text(each.name or name), each.sortorder or 0) for name, each in groups.items()),
        first_served=settings.start,
    )
    return Edition(config=config, teams=tuple(teams))


def _judgings(objects: Objects) -> dict[str, Judging]:
    """By submission, its last finished judgement. Of its verdict, only the effect on the scoreboard is kept."""
    verdicts = {"AC": Verdict.AC, "CE": Verdict.CE}
    for name, kind in _read(objects, "judgement-types", _JudgementType).items():
        verdicts[name] = Verdict.AC if kind.solved else Verdict.WA if kind.penalty else Verdict.CE
    verdicts["JE"] = Verdict.JE
    judgings = {}
    for each in _read(objects, "judgements", _Judgement).values():
        named = each.judgement_type_id or each.simplified_judgement_type_id
        if named and False not in (each.current, each.valid):
            verdict = verdicts.get(named, Verdict.WA)
            judgings[str(each.submission_id)] = Judging(
                submission=0,
                time=_UNDATED,
                verdict=verdict,
                score=None if verdict is Verdict.JE else _score(each.score or 0),
                subtasks=tuple(Subtask(name, _score(score), Fraction()) for name, score in each.subtasks.items()),
            )
    return judgings


def _score(written: float) -> Fraction:
    return Fraction(written).limit_denominator(_MAX_DENOMINATOR)


def _text(written: Id) -> str:
    return text.escape_surrogates(str(written))
