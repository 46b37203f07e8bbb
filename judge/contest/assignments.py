"""Which assignment file a graded cell falls under, and how late each of its attempts is."""

from datetime import datetime

from judge.contest.lateness import lateness
from judge.model.record import Assignment, Cell, Record, Submission
from judge.model.results import Lateness


def assignment_of(record: Record, cell: Cell) -> Assignment | None:
    """The latest reading of the file that last graded this student on this problem.

    So two sections may have a deadline each, and a `grade` without a file changes no deadline. A student whom no file
    has graded falls under the latest that has the problem.
    """
    with_problem = [each for each in record.assignments if each.file and cell.problem in each.problems]
    with_person = [each for each in with_problem if cell.person in each.people] or with_problem
    return next((each for each in reversed(with_problem) if each.file == with_person[-1].file), None)


def handed_in_at(assignment: Assignment | None, submission: Submission) -> datetime | None:
    """A course site's time has no zone, and is read in that of the deadline."""
    if not submission.submitted_at:
        return None
    time, settings = datetime.fromisoformat(submission.submitted_at), assignment and assignment.settings
    known = settings and (settings.due or settings.start)
    return time.replace(tzinfo=known.tzinfo) if known and not time.tzinfo else time


def lateness_of(assignment: Assignment | None, submission: Submission) -> Lateness:
    if not (assignment and assignment.settings):
        return Lateness()
    name = assignment.extended.get(submission.cell.person, "")
    return lateness(assignment.settings, name, handed_in_at(assignment, submission), submission.late)
