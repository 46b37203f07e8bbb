"""A contest's parts as objects of the ICPC Contest API, version 2023-06."""

import mimetypes
from collections.abc import Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Any
from urllib.parse import quote

from judge.contest.lateness import lateness
from judge.contest.marks import Work, points
from judge.contest.scoreboard import by_category
from judge.model.contest import Account, ContestLanguage, ContestProblem, Organization, Phase, Settings, Team, TeamGroup
from judge.model.live import Award, BoardCell, BoardRow, Scoreboard
from judge.model.record import Clarification, Judging, Submission
from judge.model.results import Verdict
from judge.version import __version__

_PROPERTIES = {
    "contest": "id name formal_name shortname start_time duration scoreboard_freeze_duration scoreboard_type "
    "penalty_time rules medals",
    "judgement-types": "id name solved penalty",
    "languages": "id name entry_point_required extensions",
    "problems": "id label name ordinal rgb color time_limit test_data_count max_score points attachments",
    "groups": "id name sortorder",
    "organizations": "id name",
    "teams": "id name label organization_id group_ids hidden",
    "accounts": "id username name type team_id",
    "state": "started frozen ended thawed finalized end_of_updates",
    "submissions": "id language_id problem_id team_id time contest_time entry_point files",
    "judgements": "id submission_id judgement_type_id score start_time start_contest_time end_time end_contest_time "
    "max_run_time subtasks",
    "clarifications": "id from_team_id to_team_id to_team_ids to_group_ids reply_to_id problem_id text time "
    "contest_time",
    "awards": "id citation team_ids",
    "scoreboard": "time contest_time state rows",
    "event-feed": "type id data token",
}
Object = dict[str, Any]

INFORMATION = {
    "version": "2023-06",
    "version_url": "https://ccs-specs.icpc.io/2023-06/contest_api",
    "provider": {"name": "judge", "version": __version__},
}
_JUDGEMENT_TYPES = {
    "AC": "Accepted",
    "WA": "Wrong Answer",
    "TLE": "Time Limit Exceeded",
    "MLE": "Memory Limit Exceeded",
    "OLE": "Output Limit Exceeded",
    "RTE": "Run-Time Error",
    "CE": "Compile Error",
    "JE": "Judging Error",
}
# The ICPC tools take a score only from a type that is `solved`, and the standard has no other such id but AC.
_PARTLY = "APE"
NO_END = timedelta(days=3650)  # the API requires a duration
_RENAMED = {Verdict.RE: "RTE", Verdict.PA: "WA", Verdict.UNJUDGED: "JE"}  # the API lacks the last two


def absolute_time(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds")


def relative_time(span: timedelta) -> str:
    seconds, milliseconds = divmod(abs(span) // timedelta(milliseconds=1), 1000)
    sign = "-" if span < timedelta() else ""
    return f"{sign}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"


def contest_object(settings: Settings, last_end: datetime | None) -> Object:
    """It lasts until the last team's time is over, since other tools leave out what comes after the duration."""
    assert settings.start
    scoring = {"scoreboard_type": "pass-fail", "penalty_time": settings.penalty_minutes}
    frozen = settings.freeze_start
    return {
        "id": settings.id,
        "name": settings.short_name or settings.name,
        "formal_name": settings.name,
        "shortname": settings.id,  # DOMjudge's submit script needs it
        "start_time": absolute_time(settings.start),
        "duration": relative_time(last_end - settings.start if last_end else NO_END),
        "scoreboard_freeze_duration": relative_time(last_end - frozen) if last_end and frozen else None,
        **(scoring if settings.rule == "icpc" else {"scoreboard_type": "score", "rules": settings.rule}),
        **({"medals": settings.medals._asdict()} if any(settings.medals) else {}),
    }


def judgement_type_objects(settings: Settings) -> list[Object]:
    names = _JUDGEMENT_TYPES if settings.rule == "icpc" else _JUDGEMENT_TYPES | {_PARTLY: "Partly Accepted"}
    return [
        {
            "id": kind,
            "name": name,
            "solved": kind in ("AC", _PARTLY),
            "penalty": kind not in ("AC", _PARTLY, "CE", "JE"),
        }
        for kind, name in names.items()
    ]


def state_object(phase: Phase) -> Object:
    return {name: (time := getattr(phase, name)) and absolute_time(time) for name in phase.__struct_fields__}


def language_object(language: ContestLanguage) -> Object:
    extensions = [each.removeprefix(".") for each in language.extensions]
    return {"id": language.id, "name": language.name, "entry_point_required": False, "extensions": extensions}


def problem_object(settings: Settings, problem: ContestProblem, ordinal: int) -> Object:
    return _without_nulls(
        id=problem.id,
        label=problem.label,
        name=problem.name,
        ordinal=ordinal,
        rgb=problem.rgb,
        color=problem.color,
        time_limit=problem.time_s and round(problem.time_s, 3),
        test_data_count=problem.test_count,
        max_score=None if settings.rule == "icpc" else _number(problem.max_score),
        points=problem.weight if settings.rule == "icpc" and problem.weight != 1 else None,
        attachments=[_attachment_object(settings, problem, name) for name in problem.attachments],
    )


def _attachment_object(settings: Settings, problem: ContestProblem, name: str) -> Object:
    return {
        "href": f"contests/{settings.id}/problems/{problem.id}/attachments/{quote(name)}",
        "filename": name.replace("/", "-"),
        "mime": mimetypes.guess_type(name)[0] or "application/octet-stream",
    }


def organization_object(organization: Organization) -> Object:
    return {"id": organization.id, "name": organization.name}


def group_object(group: TeamGroup) -> Object:
    return _without_nulls(id=group.id, name=group.name, sortorder=group.category or None)


def award_object(award: Award) -> Object:
    return {"id": award.id, "citation": award.citation, "team_ids": [team.id for team in award.teams]}


def team_object(team: Team) -> Object:
    return {
        "id": team.id,
        "name": team.name,
        "label": team.label or team.id,
        "organization_id": team.organization,
        "group_ids": list(team.groups),
        "hidden": team.hidden,
    }


def account_object(account: Account) -> Object:
    name, kind = account.username, "staff" if account.type == "balloon" else account.type
    return {"id": name, "username": name, "name": account.name or name, "type": kind, "team_id": account.team}


def submission_object(work: Work, submission: Submission, with_files: bool) -> Object:
    href = f"contests/{work.settings.id}/submissions/{submission.id}/files"
    return {
        "id": str(submission.id),
        "language_id": submission.language,
        "problem_id": work.problem.id,
        "team_id": work.team.id or None,
        **_times(work.settings, _time_of(work.settings, submission)),
        "entry_point": submission.entry_point if with_files and submission.language not in ("c", "cpp") else None,
        "files": [{"href": href, "filename": "files.zip", "mime": "application/zip"}] if with_files else [],
    }


def judgement_id(judging: Judging) -> str:
    return f"by-hand-{judging.by_hand.id}" if judging.by_hand else str(judging.id)


def judgement_object(work: Work, submission: Submission, so_far: Fraction | None, with_run_time: bool) -> Object:
    """Other tools take a problem's highest score, and know of no subtasks or marks by hand.

    So the score is the problem's `so_far` where subtasks add up, and a mark by hand is every judgement's score.
    """
    settings, judging, started = work.settings, submission.judging, _time_of(work.settings, submission)
    assert judging
    score = work.by_hand.score if work.by_hand else so_far or points(work, submission)
    kind = _RENAMED.get(judging.verdict, judging.verdict.value)
    if settings.rule != "icpc" and score and score > 0 and kind not in ("AC", "JE"):
        kind = _PARTLY
    # The API has no subtasks. Without them, `judge standings` could not add up an IOI contest from its feed.
    subtasks = judging.subtasks if settings.rule == "ioi" and not work.by_hand else ()
    share = lateness(settings, work.team, submission).share
    return _without_nulls(
        id=judgement_id(judging),
        submission_id=str(submission.id),
        judgement_type_id=kind,
        score=None if settings.rule == "icpc" else _number(max(score or Fraction(), Fraction())),
        subtasks={each.name: _number(each.score * share) for each in subtasks} or None,
        **_times(settings, started, "start_"),
        **_times(settings, max(started, judging.time), "end_"),
        max_run_time=round(judging.time_s, 3) if with_run_time and judging.time_s is not None else None,
    )


def clarification_object(
    settings: Settings, clarification: Clarification, teams: Sequence[Team], problem: ContestProblem | None
) -> Object:
    """`teams` are those that it names. The lists of version 2026-01 stand in where `to_team_id` cannot say it."""
    to_teams = [] if clarification.from_person else [team.id for team in teams]
    to_team = to_teams.pop() if len(to_teams) == 1 and not clarification.to_groups else None
    return {
        "id": str(clarification.id),
        "from_team_id": teams[0].id if clarification.from_person else None,
        "to_team_id": to_team,
        **_without_nulls(to_team_ids=to_teams or None, to_group_ids=list(clarification.to_groups) or None),
        "reply_to_id": clarification.reply_to and str(clarification.reply_to),
        "problem_id": problem and problem.id,
        "text": clarification.text,
        **_times(settings, clarification.time),
    }


def scoreboard_object(board: Scoreboard, now: datetime) -> Object:
    """The API has one ranking, so this has only the first category, as DOMjudge's does."""
    is_icpc = not board.by_points

    def cell_object(problem: ContestProblem, cell: BoardCell) -> Object:
        counts = {"problem_id": problem.id, "num_judged": cell.judged, "num_pending": cell.pending}
        outcome = {"solved": cell.solved} if is_icpc else {"score": _number(cell.score)}
        return counts | outcome if cell.minute is None else counts | outcome | {"time": cell.minute}

    def row_object(row: BoardRow) -> Object:
        score = {"num_solved": row.solved, "total_time": row.penalty} if is_icpc else {"score": _number(row.score)}
        return {
            "rank": row.rank,
            "team_id": row.team.id,
            "score": _without_nulls(**score, time=row.minute),
            "problems": list(map(cell_object, board.problems, row.cells)),
        }

    return {
        **_times(board.settings, now),
        "state": state_object(board.phase),
        "rows": list(map(row_object, by_category(board)[0])),
    }


def _time_of(settings: Settings, submission: Submission) -> datetime:
    """A time within the contest, since other tools leave out the rest. A graded file may have none, or an earlier."""
    assert settings.start
    if submission.practice or not submission.person:
        return submission.time
    time = min(submission.time, settings.end - timedelta(milliseconds=1)) if settings.end else submission.time
    return max(time, settings.start)


def _times(settings: Settings, time: datetime, prefix: str = "") -> Object:
    assert settings.start
    return {f"{prefix}time": absolute_time(time), f"{prefix}contest_time": relative_time(time - settings.start)}


def _number(score: Fraction) -> float:
    return score.numerator if score.denominator == 1 else float(score)


def _without_nulls(**fields: object) -> Object:
    return {name: value for name, value in fields.items() if value is not None}


def access_object(viewer: Account) -> Object:
    capabilities = ["contest_start", "contest_thaw", "admin_clar"] if viewer.is_jury else []
    return {
        "capabilities": capabilities + (["team_submit", "team_clar"] if viewer.team else []),
        "endpoints": [{"type": kind, "properties": names.split()} for kind, names in _PROPERTIES.items()],
    }
