"""Adds the files that `grade` found to an assignment: which are new, which were seen before, and which are gone."""

import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from fractions import Fraction

from msgspec.structs import replace

from judge import text
from judge.errors import Reason, UsageError
from judge.languages.cells import is_notebook
from judge.languages.sources import read_files
from judge.model.people import Author
from judge.model.problem import Files
from judge.model.record import Cell, FoundAgain, HandIn, Keep, Submission, Withdrawn, now
from judge.model.results import Result, Verdict
from judge.model.submissions import FoundSubmission
from judge.record.recognition import is_named_by_id
from judge.record.store import Assignment, source_digest


class HandInRecorder:
    """For one `grade` command. `paths` gives each PATH as the record names it, by its real path."""

    def __init__(
        self,
        assignment: Assignment,
        paths: Mapping[str, str],
        people: Mapping[int, Author],
        keep: Keep,
        language_of: Callable[[Files, str | None], str],
        warn: Callable[[str], None],
    ) -> None:
        self._assignment, self._store, self._contest = assignment, assignment.store, assignment.contest
        self._paths, self._keep, self._language_of, self._warn = paths, keep, language_of, warn
        self._people, self._time = people, now()
        self._seen: set[int] = set()  # the earlier submissions that are still there

    def record(
        self, found: Iterable[FoundSubmission], people: Mapping[Author, int], problems: Mapping[str, int]
    ) -> list[Cell]:
        """Gives the cells that have a file in these PATHs."""
        by_cell: dict[Cell, list[FoundSubmission]] = defaultdict(list)
        for each in found:
            if each.origin:
                problem = problems[each.problem] if each.problem else 0
                person = self._author(each, people[each.author])
                by_cell[Cell(person, problem, "" if problem else each.name)].append(each)
        replaced = {place for cell, own in by_cell.items() for place in self._add_hand_in(cell, own)}
        self._withdraw(by_cell, replaced, {*problems.values(), 0})
        self._assignment.catch_up()
        return list(by_cell)

    def _earlier(self) -> Iterator[Submission]:
        """What was found in these PATHs before."""
        paths = set(self._paths.values())
        return (each for each in self._contest.submissions.values() if each.path in paths and not each.withdrawn)

    @functools.cached_property
    def _earlier_by_place(self) -> dict[tuple[str, str], list[Submission]]:
        by_place = defaultdict(list)
        for each in self._earlier():
            by_place[each.path, each.name].append(each)
        return by_place

    def _place(self, found: FoundSubmission) -> tuple[str, str]:
        """Its PATH and name, as the record has them."""
        return self._paths[found.origin], text.escape_surrogates(found.name)

    def _author(self, found: FoundSubmission, person: int) -> int:
        """A file that is named by a number stays its author's when the roster gives that number to another."""
        author = self._people[person]
        numbers = {each for each in found.author.identities if is_named_by_id(found.author, each)}
        for earlier in self._earlier_by_place.get(self._place(found), ()) if numbers else ():
            other = self._people[earlier.person]
            is_passed_on = other.student and other.roster == author.roster and numbers.intersection(other.identities)
            if earlier.person != person and is_passed_on and earlier.source == source_digest(_read(found)[0]):
                self._warn(
                    f"{found.name} stays the work of {other.name}, though the roster now gives its number to "
                    f"{author.name}; if that is wrong, name the file after its author"
                )
                return earlier.person
        return person

    def _add_hand_in(self, cell: Cell, found: Sequence[FoundSubmission]) -> set[tuple[Cell, str]]:
        """Gives the cell with each PATH in which it has a new file."""
        previous = self._last_found(cell)
        paths = {self._paths[each.origin] for each in found}
        corrected = (self._contest.corrections.get((cell, path)) for path in paths)
        correction = None if previous else next(filter(None, corrected), None)
        # The file that a correction once replaced is older than it, though it is recorded only now.
        time = correction.received_at - timedelta(seconds=1) if correction else self._time
        drafts = [self._draft(cell, each) for each in [each for each in found if each.files] or found[-1:]]
        twins = _twins([draft for draft, _, _ in drafts], previous)
        submissions, new, is_same_work = [], set(), True
        for (draft, files, reason), twin in zip(drafts, twins, strict=True):
            if twin:
                submission = self._found_again(twin, draft)
            else:
                language = self._language_of(files, found[0].problem) if files else ""
                draft = replace(draft, language=language, received_at=time)
                submission = self._store.add_submission(self._assignment.id, draft, files)
                new.add((cell, draft.path))
                is_same_work &= any(self._is_converted_anew(each, draft, files) for each in previous)
            if reason:
                self._store.add_judging(submission, "", unjudged(reason), last=submission.judging)
            submissions.append(submission.id)
        if new:
            precedence = self._hand_in_of(cell, [each.id for each in previous]).rank[0] if is_same_work else None
            hand_in = HandIn(tuple(submissions), self._keep, 0 if correction else precedence, time=self._time)
            self._assignment.add(hand_in)
            if correction:
                self._warn(f"{correction.name} still counts in place of {found[-1].name}, which it corrected")
            return new
        # The same work, perhaps reordered or with another --keep, must stay behind a later correction.
        earlier = self._hand_in_of(cell, submissions)
        if earlier.keep != self._keep or [each for each in earlier.submissions if each in submissions] != submissions:
            self._assignment.add(HandIn(tuple(submissions), self._keep, earlier.rank[0], time=self._time))
        return new

    def _hand_in_of(self, cell: Cell, submissions: Collection[int]) -> HandIn:
        hand_ins = (each for each in self._contest.hand_ins[cell] if not set(submissions).isdisjoint(each.submissions))
        return max(hand_ins, key=lambda each: each.rank)

    def _is_converted_anew(self, earlier: Submission, draft: Submission, files: Files) -> bool:
        """A database of format 2 has another script for the same notebook, so the new script is no later work."""
        notebooks = {name for name, data in files if is_notebook(data)}
        if not (notebooks and earlier.source) or (earlier.path, earlier.name) != (draft.path, draft.name):
            return False
        return any(name in notebooks and not is_notebook(data) for name, data in self._store.source(earlier))

    def _draft(self, cell: Cell, found: FoundSubmission) -> tuple[Submission, Files, Reason | None]:
        (files, reason), (path, name) = _read(found), self._place(found)
        draft = Submission(
            person=cell.person,
            problem=cell.problem,
            name=name,
            path=path,
            source=source_digest(files),
            late=found.late,
            received_at=self._time,
            submitted_at=found.submitted_at,
        )
        return self._with_shared_time(draft), files, reason

    def _with_shared_time(self, draft: Submission) -> Submission:
        """A download that was copied or moved holds the same attempts, so a time for one copy holds for all."""
        inner = draft.name.partition("/")[2]
        for number in self._contest.cells.get(draft.cell, ()) if inner and draft.source else ():
            copy = self._contest.submissions[number]
            if copy.path == draft.path or (copy.source, copy.name.partition("/")[2]) != (draft.source, inner):
                continue
            if copy.submitted_at and not draft.submitted_at:
                draft = replace(draft, late=copy.late, submitted_at=copy.submitted_at)
            elif draft.submitted_at and not copy.submitted_at:
                self._assignment.add(FoundAgain(copy.id, copy.name, draft.late, draft.submitted_at, time=self._time))
        return draft

    def _found_again(self, twin: Submission, draft: Submission) -> Submission:
        """A time that a roster once gave is kept when the same file is graded without that roster."""
        self._seen.add(twin.id)
        timed = draft if draft.submitted_at or not twin.submitted_at else twin
        if (draft.name, timed.late, timed.submitted_at) != (twin.name, twin.late, twin.submitted_at):
            self._assignment.add(FoundAgain(twin.id, draft.name, timed.late, timed.submitted_at, time=self._time))
        return twin

    def _last_found(self, cell: Cell) -> list[Submission]:
        """The cell's files in each of the PATHs, as of the last time that it had new ones."""
        by_path: dict[str, list[Submission]] = {}
        for hand_in in sorted(self._contest.hand_ins.get(cell, ()), key=lambda each: each.id):
            own = [each for number in hand_in.submissions if not (each := self._contest.submissions[number]).withdrawn]
            by_path |= {path: [each for each in own if each.path == path] for path in {each.path for each in own}}
        return [each for path in self._paths.values() for each in by_path.get(path, ())]

    def _withdraw(
        self,
        found: Mapping[Cell, Sequence[FoundSubmission]],
        replaced: Collection[tuple[Cell, str]],
        problems: Collection[int],
    ) -> None:
        """Withdraws each file that is gone or is now another's.

        One that its author has replaced stays, so it still counts if the new one cannot be judged. So do all of a
        person who is gone from the PATH, since that may now be another section's download under the same name.
        """
        if not (unseen := [each for each in self._earlier() if each.problem in problems and each.id not in self._seen]):
            return
        places = {self._place(each): each for own in found.values() for each in own}
        names = {(cell, *self._place(each)) for cell, own in found.items() for each in own}
        present = {(cell.person, path) for cell, path, _ in names}
        missing = [each for each in unseen if (each.cell, each.path, each.name) not in names]
        passed_on = {(each.cell, each.path, each.name) for each in missing if self._is_anothers(each, places)}
        known = {*present, *((cell.person, path) for cell, path, _ in passed_on)}
        with_files = {(cell, path) for cell, path, _ in names}
        last_found = {each.name: None for cell in {each.cell for each in missing} for each in self._last_found(cell)}

        def is_gone(each: Submission) -> bool:
            if (each.cell, each.path, each.name) in passed_on:
                return True
            if (each.cell, each.path) in with_files:
                return (each.cell, each.path) not in replaced and each.name in last_found
            return (each.person, each.path) in known

        gone = list(filter(is_gone, missing))
        for each in gone:
            self._assignment.add(Withdrawn(each.id, time=self._time))
        if gone:
            files = text.count(len({(each.path, each.name) for each in gone}), "earlier file")
            self._warn(f"withdrew {files}, no longer found or now another's; `judge history` still has every source")
        if kept := {each.person for each in missing if each.problem and (each.person, each.path) not in known}:
            people = text.first_few(sorted(self._people[person].name for person in kept))
            self._warn(f"the files of {people} are no longer found, but their marks are kept; `judge mark` changes one")

    def _is_anothers(self, earlier: Submission, places: Mapping[tuple[str, str], FoundSubmission]) -> bool:
        """Whether its file is now found for another cell. Two rosters may each have a student whose file is 1.py."""
        if not (found := places.get((earlier.path, earlier.name))):
            return False
        return not self._people[earlier.person].student or source_digest(_read(found)[0]) == earlier.source


def _twins(drafts: Sequence[Submission], previous: Sequence[Submission]) -> list[Submission | None]:
    """For each file, the submission that it already is: the same source under the same name, or at the same time."""

    def likeness(draft: Submission, earlier: Submission) -> int:
        if (draft.path, draft.source) != (earlier.path, earlier.source):
            return 0
        has_same_time = draft.source and (draft.submitted_at, draft.late) == (earlier.submitted_at, earlier.late)
        return 2 if draft.name == earlier.name else 1 if has_same_time else 0

    twins: list[Submission | None] = [None] * len(drafts)
    for wanted in (2, 1):
        for position, draft in enumerate(drafts):
            fitting = (each for each in previous if each not in twins and likeness(draft, each) == wanted)
            twins[position] = twins[position] or next(fitting, None)
    return twins


def unjudged(reason: Reason, language: str | None = None, verdict: Verdict = Verdict.UNJUDGED) -> Result:
    """A result without a score. Its problem, its author and its maximum are filled in when it is reported."""
    return Result(
        problem=None,
        submission="",
        language=language,
        verdict=verdict,
        message=str(reason),
        team_message=reason.cause if verdict is Verdict.UNJUDGED else "",
        score=None,
        max_score=Fraction(),
    )


def _read(found: FoundSubmission) -> tuple[Files, Reason | None]:
    """Its files, or else the reason why it has none."""
    try:
        return read_files(found.name, found.files) if found.files else (), found.reason
    except UsageError as error:
        return (), error.reason_for(found.name)
