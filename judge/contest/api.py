"""A contest's parts as objects of the ICPC Contest API, version 2023-06."""

from datetime import datetime, timedelta
from fractions import Fraction
from typing import Any

from judge.contest.lateness import share_kept
from judge.contest.rules import points
from judge.model.contest import Account, Affiliation, ContestLanguage, ContestProblem, Phase, Settings, Team
from judge.model.live import BoardCell, BoardRow, Clarification, Entry, Scoreboard
from judge.model.results import Verdict
from judge.version import __version__

Object = dict[str, Any]

INFORMATION = {
    "version": "2023-06",
    "version_url": "https://ccs-specs.icpc.io/2023-06/contest_api",
    "provider": {"name": "judge", "version": __version__},
}
JUDGEMENT_TYPES = [
    {"id": kind, "name": name, "solved": kind == "AC", "penalty": kind not in ("AC", "CE", "JE")}
    for kind, name in {
        "AC": "Accepted",
        "WA": "Wrong Answer",
        "TLE": "Time Limit Exceeded",
        "MLE": "Memory Limit Exceeded",
        "OLE": "Output Limit Exceeded",
        "RTE": "Run-Time Error",
        "CE": "Compile Error",
        "JE": "Judging Error",
    }.items()
]
NO_END = timedelta(days=3650)  # the API requires a duration
_RENAMED = {Verdict.RE: "RTE", Verdict.PA: "WA"}  # the API has no verdict for a partial score


def absolute_time(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds")


def relative_time(span: timedelta) -> str:
    seconds, milliseconds = divmod(abs(span) // timedelta(milliseconds=1), 1000)
    sign = "-" * (span < timedelta())
    return f"{sign}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"


def contest_object(settings: Settings) -> Object:
    assert settings.start
    scoring = {"scoreboard_type": "pass-fail", "penalty_time": settings.penalty_minutes}
    return {
        "id": settings.id,
        "name": settings.name,
        "formal_name": settings.name,
        "shortname": settings.id,  # DOMjudge's submit script needs it
        "start_time": absolute_time(settings.start),
        "duration": relative_time(settings.duration or NO_END),
        "scoreboard_freeze_duration": relative_time(settings.freeze) if settings.freeze else None,
        **(scoring if settings.rule == "icpc" else {"scoreboard_type": "score", "rules": settings.rule}),
    }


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
    )


def affiliation_object(affiliation: Affiliation) -> Object:
    return {"id": affiliation.id, "name": affiliation.name}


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
    name = account.username
    return {"id": name, "username": name, "name": account.name or name, "type": account.type, "team_id": account.team}


def submission_object(settings: Settings, entry: Entry, with_files: bool) -> Object:
    href = f"contests/{settings.id}/submissions/{entry.id}/files"
    return {
        "id": str(entry.id),
        "language_id": entry.language,
        "problem_id": entry.problem,
        "team_id": entry.team,
        **_times(settings, entry.time),
        "entry_point": entry.entry_point if with_files and entry.language not in ("c", "cpp") else None,
        "files": [{"href": href, "filename": "files.zip", "mime": "application/zip"}] if with_files else [],
    }


def judgement_object(settings: Settings, entry: Entry, with_run_time: bool) -> Object:
    ruling = entry.ruling
    assert ruling
    # The API has no subtasks. Without them, `judge standings` could not add up an IOI contest from its feed.
    subtasks, share = ruling.subtasks if settings.rule == "ioi" else {}, share_kept(settings, entry.team, entry.time)
    return _without_nulls(
        id=str(ruling.id),
        submission_id=str(entry.id),
        judgement_type_id=_RENAMED.get(ruling.verdict, ruling.verdict.value),
        score=None if settings.rule == "icpc" else _number(max(points(settings, entry), Fraction())),
        subtasks={name: _number(score * share) for name, score in subtasks.items()} or None,
        **_times(settings, entry.time, "start_"),
        **_times(settings, max(entry.time, ruling.time), "end_"),
        max_run_time=round(ruling.time_s, 3) if with_run_time and ruling.time_s is not None else None,
    )


def clarification_object(settings: Settings, clarification: Clarification) -> Object:
    return {
        "id": str(clarification.id),
        "from_team_id": clarification.from_team,
        "to_team_id": clarification.to_team,
        "reply_to_id": clarification.reply_to and str(clarification.reply_to),
        "problem_id": clarification.problem,
        "text": clarification.text,
        **_times(settings, clarification.time),
    }


def scoreboard_object(board: Scoreboard, now: datetime) -> Object:
    is_icpc = board.settings.rule == "icpc"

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
        "rows": list(map(row_object, board.rows)),
    }


def _times(settings: Settings, time: datetime, prefix: str = "") -> Object:
    assert settings.start
    return {f"{prefix}time": absolute_time(time), f"{prefix}contest_time": relative_time(time - settings.start)}


def _number(score: Fraction) -> float:
    return score.numerator if score.denominator == 1 else float(score)


def _without_nulls(**fields: object) -> Object:
    return {name: value for name, value in fields.items() if value is not None}
