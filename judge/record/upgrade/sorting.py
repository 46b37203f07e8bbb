"""Works out which assignments a database of format 2 held, and which of them each submission was for."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judge.contest.files.contest_file import ContestFile, read_contest_file
from judge.errors import UsageError
from judge.model.contest import Settings
from judge.model.record import Cell, Submission
from judge.record.database import Database
from judge.record.listed_problems import listed_ids
from judge.record.upgrade.format_2 import Json, OldRecord, Reading, convert


@dataclass(eq=False)
class OldAssignment:
    readings: list[Reading] = field(default_factory=list)  # of its file by `grade`, or without a file, of its problems
    journal: list[Json] = field(default_factory=list)  # its part, if it was served
    problems: dict[int, None] = field(default_factory=dict)  # those that were graded
    graded: list[Submission] = field(default_factory=list)
    keeps_file: bool = True  # if not, the file stands for the contest that was served from it
    on_disk: ContestFile | None = None  # the file that it was served from, if that can be found
    fits_several: bool = False  # it could have been served from any of several files

    @property
    def file(self) -> str:
        return self.readings[-1].file if self.readings else ""

    @property
    def lineups(self) -> list[Json]:
        """What the server read from the files, at each start that found them changed."""
        return [each["lineup"] for each in self.journal if each["type"] == "FilesRead"]

    def has_problem(self, number: int) -> bool:
        return number in self.problems or any(number in _problems_of(lineup) for lineup in self.lineups)


class Sorter:
    def __init__(self, old: OldRecord, database: Database) -> None:
        self._old, self._database = old, database
        self._files = list(_contest_files(Path(database.folder))) if old.journal else []
        self.doubts: list[str] = []
        self._filed = self._by_file()
        self._served = self._by_serving()
        self._unfiled: list[OldAssignment] = []
        self._by_download = self._split_by_download()
        self._place_graded_work()

    @property
    def assignments(self) -> list[OldAssignment]:
        return list(dict.fromkeys([*self._unfiled, *self._filed, *self._served]))

    def assignment_of(self, cell: Cell) -> OldAssignment | None:
        """The one whose file last graded this person on this problem, as format 2 had it; or else another with it."""
        with_problem = [each for each in self._old.readings if each.file and cell.problem in each.problems]
        if with_person := [each for each in with_problem if cell.person in each.people] or with_problem:
            return next(each for each in self._filed if any(own is with_person[-1] for own in each.readings))
        # Graded work has no place under the ICPC rules of a contest that was only served.
        served = [each for each in self._served if each.lineups[-1]["settings"]["rule"] != "icpc"]
        return next((each for each in [*reversed(served), *self._unfiled] if each.has_problem(cell.problem)), None)

    def _by_file(self) -> list[OldAssignment]:
        """A file with none of its earlier problems is another assignment, and one that was renamed is the same."""
        found: list[OldAssignment] = []
        for reading in (each for each in self._old.readings if each.file):
            related = [each for each in reversed(found) if not each.problems.keys().isdisjoint(reading.problems)]
            same = [each for each in related if each.file == reading.file]
            same += [each for each in related if self._was_renamed(each.readings[-1], reading)]
            if not same:
                found.append(OldAssignment())
            assignment = same[0] if same else found[-1]
            assignment.readings.append(reading)
            assignment.problems |= dict.fromkeys(reading.problems)
        return found

    def _was_renamed(self, earlier: Reading, later: Reading) -> bool:
        assert earlier.settings and later.settings
        return earlier.settings.name == later.settings.name and not self._database.absolute(earlier.file).exists()

    def _by_serving(self) -> list[OldAssignment]:
        """All the files in one folder had one id, and so shared a journal. They differ by name or by problems."""
        found: list[OldAssignment] = []
        current, owners = OldAssignment(), dict[int, OldAssignment]()
        for change in self._old.journal:
            if change["type"] == "FilesRead":
                current = self._served_from(change["lineup"], current, found)
            elif change["type"] == "Submitted":
                owners[change["entry"]["id"]] = current
            owners.get(change.get("submission", 0), current).journal.append(change)
        return list(map(self._with_its_file, found))

    def _served_from(self, lineup: Json, last: OldAssignment, found: list[OldAssignment]) -> OldAssignment:
        name = lineup["settings"]["name"]
        related = [each for each in reversed(found) if any(map(each.has_problem, _problems_of(lineup)))]
        files = self._files_of(lineup)
        for each in related:
            own = self._files_of(each.lineups[-1])
            if each.lineups[-1]["settings"]["name"] == name and (own == files or not own or not files):
                return each
        if last in related and not self._files_of(last.lineups[-1]):  # no file has its name now, so it was renamed
            return last
        # The teams that the jury had added could log in to this one too.
        added = [each for earlier in found for each in earlier.journal if each["type"] == "TeamAdded"]
        found.append(OldAssignment(journal=list({each["username"]: each for each in added}.values())))
        return found[-1]

    def _files_of(self, lineup: Json) -> list[ContestFile]:
        """Those that fit best. Files that give no name all have their folder's."""
        wanted, ids = lineup["settings"], {each["id"] for each in lineup["problems"]}
        named = [
            each
            for each in self._files
            if each.settings.name == wanted["name"] and each.written_id in ("", wanted["id"])
        ]
        if not named and wanted["name"] == wanted["id"]:  # the folder has been renamed
            beside = (each for each in self._files if each.folder == Path(self._database.folder))
            named = [each for each in beside if not (each.written_name or each.written_id)]
        fitting = [each for each in named if not each.problems or ids.intersection(listed_ids(each))]
        served = convert(wanted, Settings)

        def likeness(file: ContestFile) -> tuple[bool, bool, bool]:
            own = file.settings
            has_its_day = (own.due and own.due.date()) == (served.due and served.due.date())
            return set(listed_ids(file)) == ids, own.rule == served.rule, has_its_day

        return [each for each in fitting if likeness(each) == max(map(likeness, fitting))]

    def _with_its_file(self, served: OldAssignment) -> OldAssignment:
        """Joins it to what was graded with the same file, unless the two had different rules for want of one."""
        settings, files = served.lineups[-1]["settings"], self._files_of(served.lineups[-1])
        if len(files) > 1:
            served.fits_several = True
            return served
        on_disk = files[0] if files else None
        for each in self._filed:
            graded = each.readings[-1].settings
            assert graded
            is_same = (graded.id, graded.name) == (settings["id"], settings["name"])
            is_same = self._database.relative(on_disk.path) == each.file if on_disk else is_same
            if is_same and not each.journal and any(map(served.has_problem, each.problems)):
                if each.readings[-1].names_a_rule or settings["rule"] != "icpc":
                    each.journal, served = served.journal, each
                else:
                    each.keeps_file = False
                break
        served.on_disk = on_disk
        return served

    def _split_by_download(self) -> dict[int, OldAssignment]:
        """Where several files graded the same people on one problem, each download goes to its own file, in order.

        A correction goes with the download before it. Gives the assignment of each submission that is placed so.
        """
        placed: dict[int, OldAssignment] = {}
        by_problem: dict[int, list[Submission]] = defaultdict(list)
        for each in self._old.submissions.values():
            if each.path:
                by_problem[each.problem].append(each)
        for problem, submissions in by_problem.items():
            files = [each for each in self._filed if problem in each.problems]
            classes = [set().union(*(own.people for own in each.readings)) for each in files]
            if sum(map(len, classes)) == len(set().union(*classes)):
                continue
            rounds = _rounds_of_downloads(submissions)
            if len(set(rounds.values())) != len(files):
                names = ", ".join(each.file for each in files)
                self.doubts.append(
                    f"{names} share the problem {self._old.latest_version(problem).id}, and it is not known which "
                    "download was for which; each student's work stays with the file that last graded them. "
                    "To part them, give each file a new `id`, and grade its download again"
                )
                continue
            current = files[0]
            for each in submissions:
                current = files[rounds[each.path]] if each.path in rounds else current
                placed[each.id] = current
        return placed

    def _place_graded_work(self) -> None:
        old = self._old
        graded = [each for each in old.submissions.values() if each.path]
        self._group_unfiled(graded)
        by_path: dict[str, OldAssignment] = {}
        for each in sorted(graded, key=lambda each: not each.problem):  # a stray goes with its download
            found = self._by_download.get(each.id) or (each.problem and self.assignment_of(each.cell))
            assignment = found or by_path.get(each.path) or self.assignments[-1]
            by_path[each.path] = assignment
            assignment.graded.append(each)
            if each.problem:
                assignment.problems.setdefault(each.problem)

    def _group_unfiled(self, graded: Sequence[Submission]) -> None:
        """Problems that were graded together are one assignment. Format 1 tells that only by their shared PATHs."""
        old, by_path = self._old, defaultdict[str, list[int]](list)
        for each in graded:
            if each.id in old.from_format_1:
                by_path[each.path].append(each.problem)
        sets = [*by_path.values(), *(each.problems for each in old.readings if not each.file)]
        sets += [[cell.problem] for cell, _ in old.hand_ins] + [[each.problem] for each in old.marks]
        served = {number for each in self._served for lineup in each.lineups for number in _problems_of(lineup)}
        with_files = {each.problem for each in graded}
        for problems in dict.fromkeys(map(tuple, sets)):
            free = [each for each in problems if each and (each in with_files or each not in served)]
            free = [each for each in free if self.assignment_of(Cell(0, each)) in (None, *self._unfiled)]
            joined = [each for each in self._unfiled if not each.problems.keys().isdisjoint(free)]
            if free:
                every = dict.fromkeys([*(number for each in joined for number in each.problems), *free])
                self._unfiled = [*(each for each in self._unfiled if each not in joined), OldAssignment(problems=every)]
        for group in self._unfiled:
            group.readings = [
                each for each in old.readings if not each.file and any(map(group.has_problem, each.problems))
            ]


def _problems_of(lineup: Json) -> list[int]:
    return [each["number"] for each in lineup["problems"]]


def _rounds_of_downloads(submissions: Sequence[Submission]) -> dict[str, int]:
    """Numbers the PATHs with several authors, or failing those all. Those of a class's sections share a number."""
    authors: dict[str, set[int]] = defaultdict(set)
    for each in submissions:
        authors[each.path].add(each.person)
    rounds, seen, number = {}, set[int](), 0
    for path in [path for path, own in authors.items() if len(own) > 1] or authors:
        if seen & authors[path]:
            seen, number = set(), number + 1
        seen |= authors[path]
        rounds[path] = number
    return rounds


def _contest_files(folder: Path) -> Iterator[ContestFile]:
    """Those beside the database, and in the folders there."""
    for path in sorted([*folder.glob("*.y*ml"), *folder.glob("*/contest.*")]):
        with contextlib.suppress(UsageError, OSError):
            file = read_contest_file(path, lambda _: None)
            if file.problems or file.written_name or path.stem == "contest":
                yield file
