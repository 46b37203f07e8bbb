"""The jury's changes, in words."""

from judge import text
from judge.contest.state import Contest
from judge.contest.words import clock, shown_time, words_for
from judge.model import record


def describe(contest: Contest, change: record.Decision | record.Clarification) -> str:
    settings = contest.settings
    words = words_for(settings)
    match change:
        case record.VerdictByHand():
            points = "" if settings.rule == "icpc" else f" with {text.decimal(change.score, 2)} points"
            return f"set submission {change.submission} to {change.verdict}{points}: {change.reason}"
        case record.Ignored():
            return f"ignored submission {change.submission}: {change.reason}"
        case record.Restored():
            return f"restored submission {change.submission}: {change.reason}"
        case record.Clarification():
            readers = [*(contest.teams[contest.person(each)].id for each in change.to_people), *change.to_groups]
            return f"wrote to {text.first_few(readers) or 'everyone'}: {change.text}"
        case record.ExtraTimeSet():
            return f"set the extra time of {contest.teams[contest.person(change.person)].id} to {clock(change.extra)}"
        case record.TeamAdded():
            return f"added the {words.team} {change.name} ({change.username})"
        case record.PasswordReset():
            return f"reset the password of {change.username}"
        case record.Rescheduled(start=start, duration=duration):
            end = f"end on {shown_time(settings, start + duration)}" if duration else "have no end"
            return f"moved the {words.contest} to start on {shown_time(settings, start)} and {end}"
        case record.ProblemMended():
            return f"loaded a new version of {contest.problem(change.problem).id}"
        case record.RejudgeApplied():
            count = text.count(change.count, "submission")
            return f"applied a rejudge of {count} to {contest.problem(change.problem).id}"
    return "thawed the scoreboard" if isinstance(change, record.Thawed) else "finalized the results"
