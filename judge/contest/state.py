"""An assignment or a contest in memory. Every command gets it by replaying the journal, so they all agree."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timezone
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from judge.contest.lateness import is_within_contest
from judge.contest.marks import Mark, Work, mark
from judge.contest.schedule import Schedule
from judge.model import record
from judge.model.contest import ContestConfig, ContestLanguage, ContestProblem, Phase, Settings, Team
from judge.model.record import Cell, Change, Clarification, Edition, Judging, MarkByHand, Row, Submission
from judge.model.results import Verdict

_NO_PROBLEM = ContestProblem(id="", max_score=Fraction())
_JURY = Team("", "")  # as the author of its solutions


class Rejudge(Struct):
    """A rejudge that has been started, and is neither applied nor discarded."""

    started: record.RejudgeStarted
    before: dict[int, Judging]  # by submission, the judging that stood at the start
    after: dict[int, Judging] = {}  # those that have run so far


class Contest:
    """People and problems are named by their ids in the record. It is not thread-safe."""

    def __init__(self, first: Edition) -> None:
        self.config: ContestConfig = first.config
        self.schedule = Schedule(first.config)
        self.problems: dict[int, ContestProblem] = {}
        self.languages: dict[str, ContestLanguage] = {}  # also those that are not offered, but were used
        self.teams: dict[int, Team] = {}  # everyone who ever had a place; see `takes_part`
        self.submissions: dict[int, Submission] = {}
        self.solutions: dict[int, Submission] = {}  # the jury's own, which are kept out of everything else
        self.expected: dict[int, Verdict] = {}  # by solution
        self.delivered: set[Cell] = set()  # the balloons
        self.cells: dict[Cell, list[int]] = defaultdict(list)  # the ids of each one's submissions
        self.hand_ins: dict[Cell, list[record.HandIn]] = defaultdict(list)
        self.marks_by_hand: dict[Cell, list[MarkByHand]] = defaultdict(list)  # oldest first
        self.corrections: dict[tuple[Cell, str], Submission] = {}  # by the cell and the PATH that each corrects
        self.clarifications: dict[int, Clarification] = {}
        self.rejudges: dict[int, Rejudge] = {}
        self.jury_changes: list[record.Decision | Clarification] = []
        self._by_person: dict[int, list[int]] = defaultdict(list)
        self._in_dialogue: set[int] = set()  # the people who have asked or been answered
        self._earlier_judgings: dict[int, list[Judging]] = defaultdict(list)  # all but a submission's only one
        self._merged: dict[int, int] = {}
        self._read(first)

    @property
    def settings(self) -> Settings:
        """With the jury's changes."""
        return self.schedule.settings

    def settings_of(self, person: int) -> Settings:
        """With that team's own start and end."""
        return self.schedule.settings_of(person)

    @property
    def is_final(self) -> bool:
        return self.schedule.finalized is not None

    def phase(self, now: datetime) -> Phase:
        return self.schedule.phase(now)

    def person(self, number: int) -> int:
        """Who this person is now, since they may have turned out to be another."""
        while number in self._merged:
            number = self._merged[number]
        return number

    def problem(self, number: int) -> ContestProblem:
        """Also one that the file no longer lists."""
        former = (each for each in self.config.former_problems if each.number == number)
        return self.problems.get(number) or next(former, _NO_PROBLEM)

    def submissions_of(self, person: int) -> list[Submission]:
        """In the order in which the judge saw them."""
        return [self.submissions[number] for number in self._by_person.get(person, ())]

    def judgings_of(self, submission: Submission) -> Sequence[Judging]:
        """Oldest first."""
        return self._earlier_judgings.get(submission.id) or ([submission.judging] if submission.judging else [])

    def language_of(self, submission: Submission) -> str | None:
        """The one that it was last judged in, or else the one that it came with."""
        languages = (each.language for each in reversed(self.judgings_of(submission)))
        return next(filter(None, languages), submission.language or None)

    def takes_part(self, person: int) -> bool:
        """Whether they are listed, or have work or a question. Such a team stays even if the files drop it."""
        if person not in self.teams:
            return False
        if self.teams[person].listed_in or person in self._in_dialogue:
            return True
        if any(not (each.withdrawn or each.practice) for each in self.submissions_of(person)):
            return True
        return any(self.mark_by_hand(Cell(person, problem)) for problem in self.problems)

    def participants(self) -> list[Team]:
        return [team for person, team in self.teams.items() if self.takes_part(person)]

    def readers(self, clarification: Clarification) -> tuple[int, ...]:
        """The teams that it names, and those that are now in its groups."""
        groups = set(clarification.to_groups)
        members = (team.person for team in self.teams.values() if groups.intersection(team.groups)) if groups else ()
        return tuple(dict.fromkeys([*clarification.people, *members]))

    def mark_by_hand(self, cell: Cell) -> MarkByHand | None:
        """The latest, unless it was taken back."""
        marks = self.marks_by_hand.get(cell)
        return marks[-1] if marks and marks[-1].score is not None else None

    def work(self, cell: Cell) -> Work:
        submissions = [self.submissions[number] for number in self.cells.get(cell, ())]
        settings, problem, team = self.settings_of(cell.person), self.problem(cell.problem), self.teams[cell.person]
        return Work(settings, problem, team, submissions, self.hand_ins.get(cell, ()), self.mark_by_hand(cell))

    def alone(self, submission: Submission) -> Work:
        """The work of one who had handed in only this."""
        team = self.teams[submission.person] if submission.person else _JURY
        return Work(self.settings_of(team.person), self.problem(submission.problem), team, [submission])

    def mark(self, cell: Cell) -> Mark:
        return mark(self.work(cell))

    def counts(self, submission: Submission) -> bool:
        """Whether it is a try at one of the problems, which the scoreboard and the Contest API know of."""
        judging = submission.judging
        if not submission.is_handed_in or submission.problem not in self.problems:
            return False
        is_program = not judging or judging.verdict is not Verdict.UNJUDGED or judging.retryable
        is_in_time = is_within_contest(self.settings_of(submission.person), submission)
        return bool(submission.source) and is_program and is_in_time

    def is_frozen(self, submission: Submission) -> bool:
        """Whether the freeze hides its verdict. That goes by when it was submitted, not by when it was judged."""
        return self.schedule.hides(submission.time, submission.person)

    def is_outdated(self, submission: Submission) -> bool:
        """Whether its score is from another version of the problem, or is in a language that is no longer allowed."""
        judging = submission.judging
        if not judging or judging.score is None or judging.by_hand or submission.practice or self.is_final:
            return False
        version = self.problem(submission.problem).version
        return judging.version not in ("", version) or not self._is_allowed(submission, judging)

    def applicable(self, rejudge: Rejudge) -> dict[int, Judging]:
        """What applying it would change: not a JE, nor a submission that has got another verdict since its start."""
        return {
            number: judging
            for number, judging in sorted(rejudge.after.items())
            if judging.score is not None and self.submissions[number].judging == rejudge.before[number]
        }

    def is_outside(self, row: Row) -> bool:
        """Whether it is about practice, the jury's solutions or balloons, none of which bears on the results."""
        if isinstance(row, Judging):
            row = self.submissions.get(row.submission) or self.solutions.get(row.submission) or row
        if isinstance(row, Submission):
            return row.practice or not row.person
        return isinstance(row, record.Expected | record.BalloonDelivered)

    def apply(self, change: Change) -> Sequence[int] | None:
        """Gives the ids of the submissions that it touched, or None if anything may have changed."""
        row = change.row
        if not isinstance(row, Edition | Submission | Judging) and row.by:
            self.jury_changes.append(row)
        if self.is_final and isinstance(row, Edition | Submission | Judging | MarkByHand | record.Withdrawn):
            self.schedule.last_update = self.schedule.last_update if self.is_outside(row) else change.time
        match row:
            case Submission(person=0):
                self.solutions[row.id] = replace(row, time=row.received_at)
                return []
            case Judging(submission=number) if number in self.solutions:
                self.solutions[number] = replace(self.solutions[number], judging=row)
                return []
            case Submission():
                self._add_submission(row)
                return [row.id]
            case Judging(rejudge=0):
                return self._add_judging(row)
            case Judging():
                if row.rejudge in self.rejudges:
                    self.rejudges[row.rejudge].after[row.submission] = row
                return []
            case Clarification():
                sender, receivers = self.person(row.from_person), tuple(map(self.person, row.to_people))
                self.clarifications[row.id] = replace(row, from_person=sender, to_people=receivers)
                self._in_dialogue.update(self.clarifications[row.id].people)
                return []
            case Edition():
                self._read(row)
                return None
        return self._decide(row)

    def _decide(self, decision: record.Decision) -> Sequence[int] | None:
        match decision:
            case record.HandIn():
                self.hand_ins[self.submissions[decision.submissions[0]].cell].append(decision)
                return decision.submissions
            case record.Corrects():
                correction = self.submissions[decision.submission]
                self.corrections[correction.cell, decision.path] = correction
            case record.FoundAgain(submission=number, name=name, late=late, submitted_at=time):
                self._put(replace(self.submissions[number], name=name, late=late, submitted_at=time))
                return [number]
            case record.Withdrawn(submission=number):
                self.submissions[number] = replace(self.submissions[number], withdrawn=True)
                return [number]
            case record.Ignored(submission=number) | record.Restored(submission=number):
                reason = decision.reason if isinstance(decision, record.Ignored) else ""
                self.submissions[number] = replace(self.submissions[number], ignored=reason)
                return [number]
            case record.VerdictByHand():
                return self._add_judging(self._as_judging(decision))
            case MarkByHand():
                cell = Cell(self.person(decision.person), decision.problem)
                self.marks_by_hand[cell].append(decision)
                return None
            case record.Merged():
                self._merge(decision.person, decision.into)
                return None
            case record.Adopted():
                self._give_up(decision)
                return None
            case record.Rescheduled():
                self.schedule.move(decision)
                return None
            case record.ExtraTimeSet():
                self.schedule.set_extra_time(self.person(decision.person), decision.extra)
                return None
            case record.WindowStarted():
                self.schedule.begin(person := self.person(decision.person), decision.time)
                return None if self.schedule.extra_time(person) or self._by_person.get(person) else []
            case record.Expected():
                self.expected[decision.submission] = decision.verdict
            case record.BalloonDelivered():
                cell = Cell(self.person(decision.person), decision.problem)
                (self.delivered.add if decision.delivered else self.delivered.discard)(cell)
            case record.Thawed():
                self.schedule.thawed = decision.time
                return None
            case record.Finalized():
                self.schedule.finalized = decision.time
                return None
            case record.RejudgeStarted():
                self._start_rejudge(decision)
            case record.RejudgeDiscarded():
                self.rejudges.pop(decision.rejudge, None)
            case record.RejudgeApplied() if rejudge := self.rejudges.pop(decision.rejudge, None):
                return [number for each in self.applicable(rejudge).values() for number in self._add_judging(each)]
        return []

    def _read(self, edition: Edition) -> None:
        earlier, zone, versions = self.config, self.settings.zone, self._versions()
        self.config = edition.config
        self.problems = {problem.number: problem for problem in self.config.problems}
        for team in edition.teams:
            self.teams[self.person(team.person)] = replace(team, person=self.person(team.person))
        self.schedule.read(edition.config, self.teams.values())
        if self.config.languages != earlier.languages or not self.languages:
            used = {each.language for each in self.submissions.values()}
            kept = (each for each in self.languages.values() if each.id in used)
            self.languages = {each.id: each for each in (*kept, *self.config.languages)}
        if (self.settings.zone, self.config.allowed_languages) != (zone, earlier.allowed_languages):
            for each in list(self.submissions.values()):
                self._put(replace(each, judging=self._standing(each, self.judgings_of(each))))
        changed = {problem for problem, _ in versions.items() - self._versions().items()}
        self.rejudges = {key: each for key, each in self.rejudges.items() if each.started.problem not in changed}

    def _versions(self) -> dict[int, str]:
        return {number: problem.version for number, problem in self.problems.items()}

    def _add_submission(self, submission: Submission) -> None:
        self._put(submission := replace(submission, person=self.person(submission.person)))
        self.cells[submission.cell].append(submission.id)
        self._by_person[submission.person].append(submission.id)
        if not (submission.path or self.settings.window or submission.person in self.schedule.starts):
            self.schedule.begin(submission.person, submission.received_at)  # in case the file gets a `window` later
        if (language := submission.language) and language not in self.languages:
            self.languages[language] = ContestLanguage(language, language, ())

    def _put(self, submission: Submission) -> None:
        """Stores it with its `time`. That has a fixed offset, since Python compares times of one zone by the clock."""
        time = submission.submitted_at or submission.received_at
        if not time.tzinfo:
            offset = time.replace(tzinfo=self.settings.zone or UTC).utcoffset()
            time = time.replace(tzinfo=timezone(offset) if offset else UTC)
        self.submissions[submission.id] = replace(submission, time=time)
        if not submission.practice:
            self.schedule.last_submission = max(time, self.schedule.last_submission or time)

    def _add_judging(self, judging: Judging) -> list[int]:
        if not (submission := self.submissions.get(judging.submission)):  # it was adopted while it was being judged
            return []
        judgings = [*self.judgings_of(submission), judging]
        if len(judgings) > 1:
            self._earlier_judgings[submission.id] = judgings
        self.submissions[submission.id] = replace(submission, judging=self._standing(submission, judgings))
        return [submission.id]

    def _standing(self, submission: Submission, judgings: Sequence[Judging]) -> Judging | None:
        """The latest with a verdict, or else the latest. Only a rejudge that the jury applies replaces its own."""
        standing = None
        for each in judgings:
            has_verdict = each.verdict is not Verdict.UNJUDGED and self._is_allowed(submission, each)
            is_overruled = standing and standing.by_hand and not (each.by_hand or each.rejudge)
            if has_verdict and not is_overruled:
                standing = each
        return standing or (judgings[-1] if judgings else None)

    def _is_allowed(self, submission: Submission, judging: Judging) -> bool:
        """What the server has once taken stays allowed."""
        allowed = self.config.allowed_languages
        return not (allowed and submission.path) or judging.language in (None, *allowed)

    def _as_judging(self, decision: record.VerdictByHand) -> Judging:
        """It keeps the subtasks that the tests gave, scaled down if the score is lowered, so raising costs none."""
        judgings = self.judgings_of(self.submissions[decision.submission])
        tested = next((each for each in reversed(judgings) if each.score is not None and not each.by_hand), None)
        share = min(decision.score / tested.score, Fraction(1)) if tested and tested.score else Fraction()
        return Judging(
            submission=decision.submission,
            time=decision.time,
            verdict=decision.verdict,
            score=decision.score,
            subtasks=tuple(each._replace(score=each.score * share) for each in (tested.subtasks if tested else ())),
            by_hand=decision,
        )

    def _start_rejudge(self, started: record.RejudgeStarted) -> None:
        """It replaces an open rejudge of the same submissions. A verdict by hand stays, unless it alone is named."""
        target = started.problem, started.submission
        self.rejudges = {
            key: each
            for key, each in self.rejudges.items()
            if (each.started.problem, each.started.submission) != target
        }
        named = [self.submissions[started.submission]] if started.submission else self.submissions.values()
        before = {
            each.id: each.judging
            for each in named
            if each.problem == started.problem and not each.withdrawn and each.judging and each.score is not None
            if started.submission or not each.judging.by_hand
        }
        self.rejudges[started.id] = Rejudge(started, before)

    def _merge(self, person: int, into: int) -> None:
        self._merged[person] = into
        self.schedule.merge(person, into)
        self.delivered = {cell._replace(person=self.person(cell.person)) for cell in self.delivered}
        if (team := self.teams.pop(person, None)) and (team.listed_in or into not in self.teams):
            self.teams[into] = replace(team, person=into)
        for number in self._by_person.pop(person, ()):
            self.submissions[number] = replace(self.submissions[number], person=into)
            self._by_person[into] = sorted([*self._by_person[into], number])
        for cell in [cell for cell in (*self.cells, *self.marks_by_hand) if cell.person == person]:
            own = cell._replace(person=into)
            self.cells[own] = sorted(self.cells[own] + self.cells.pop(cell, []))
            self.hand_ins[own] += self.hand_ins.pop(cell, [])
            marks = self.marks_by_hand[own] + self.marks_by_hand.pop(cell, [])
            self.marks_by_hand[own] = sorted(marks, key=lambda each: each.id)
        self.corrections = {
            (self.submissions[each.id].cell, path): each for (_, path), each in self.corrections.items()
        }
        for each in [each for each in self.clarifications.values() if person in each.people]:
            self.apply(Change(0, each.time, replace(each, by="")))

    def _give_up(self, adopted: record.Adopted) -> None:
        for number in adopted.submissions:
            cell = self.submissions.pop(number).cell
            self._by_person[cell.person].remove(number)
            self.cells[cell].remove(number)
            self.hand_ins[cell] = [each for each in self.hand_ins[cell] if number not in each.submissions]
            if not self.cells[cell]:
                del self.cells[cell], self.hand_ins[cell]
        for cell in adopted.marks:
            del self.marks_by_hand[cell]
        self.corrections = {key: each for key, each in self.corrections.items() if each.id in self.submissions}


def replay(rows: Iterable[Row], time: datetime) -> Contest:
    """The contest that these rows make, for one that has no journal. The first is an edition."""
    first, *rest = rows
    assert isinstance(first, Edition)
    contest = Contest(first)
    for row in rest:
        contest.apply(Change(0, time, row))
    return contest
