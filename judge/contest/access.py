"""The Contest API's `access` object: what an account may do, and the properties that each endpoint may have."""

from judge.contest.api import Object
from judge.model.contest import Account

_PROPERTIES = {
    "contest": "id name formal_name shortname start_time duration scoreboard_freeze_duration scoreboard_type "
    "penalty_time rules",
    "judgement-types": "id name solved penalty",
    "languages": "id name entry_point_required extensions",
    "problems": "id label name ordinal rgb color time_limit test_data_count max_score",
    "groups": "id name",
    "organizations": "id name",
    "teams": "id name label organization_id group_ids hidden",
    "accounts": "id username name type team_id",
    "state": "started frozen ended thawed finalized end_of_updates",
    "submissions": "id language_id problem_id team_id time contest_time entry_point files",
    "judgements": "id submission_id judgement_type_id score start_time start_contest_time end_time end_contest_time "
    "max_run_time subtasks",
    "clarifications": "id from_team_id to_team_id reply_to_id problem_id text time contest_time",
    "scoreboard": "time contest_time state rows",
    "event-feed": "type id data token",
}


def access_object(viewer: Account) -> Object:
    capabilities = ["contest_start", "contest_thaw", "admin_clar"] if viewer.is_jury else []
    return {
        "capabilities": capabilities + ["team_submit", "team_clar"] * bool(viewer.team),
        "endpoints": [{"type": kind, "properties": names.split()} for kind, names in _PROPERTIES.items()],
    }
