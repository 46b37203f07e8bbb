"""The jury's changes, in words."""

from judge import text
from judge.model import journal


def describe(change: journal.Change) -> str:
    match change:
        case journal.Ruled(ruling=ruling):
            return f"set submission {change.submission} to {ruling.verdict}: {ruling.reason}"
        case journal.Ignored():
            return f"ignored submission {change.submission}: {change.reason}"
        case journal.Restored():
            return f"restored submission {change.submission}: {change.reason}"
        case journal.Clarified(clarification=sent):
            return f"wrote to {sent.to_team or 'everyone'}: {sent.text}"
        case journal.TeamAdded():
            return f"added the team {change.team.name} ({change.username})"
        case journal.PasswordReset():
            return f"reset the password of {change.username}"
        case journal.Rescheduled(start=start, duration=duration):
            end = f"end at {(start + duration).isoformat(timespec='seconds')}" if duration else "have no end"
            return f"moved the contest to start at {start.isoformat(timespec='seconds')} and {end}"
        case journal.ProblemMended():
            return f"loaded a new version of {change.problem}"
        case journal.RejudgeApplied():
            return f"applied a rejudge of {text.count(change.count, 'submission')} to {change.problem}"
    return "thawed the scoreboard" if isinstance(change, journal.Thawed) else "finalized the results"
