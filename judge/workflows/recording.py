"""Adds what an importer found to the record, in one transaction, before anything is judged."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from judge import text
from judge.contest import hand_ins
from judge.contest.marks import mark_of, or_by_hand
from judge.errors import UsageError
from judge.importers.people import recognise
from judge.languages.sources import read_files
from judge.model.package import Package
from judge.model.people import Author
from judge.model.problem import Files
from judge.model.record import Cell, Keep, ProblemVersion, Record
from judge.model.results import Result, Verdict
from judge.model.submissions import FoundSubmission
from judge.storage.record import Before, RecordStore, source_digest


class Batch(NamedTuple):
    """The paths, problems and cells that one `grade` command covers."""

    paths: set[str]  # relative to the database
    versions: dict[str, ProblemVersion]  # by the problem's name
    cells: list[Cell]  # of everyone whom it found, or found absent
    before: dict[Cell, Before]  # for those cells, and for any from which it withdrew work


class _AttemptKey(NamedTuple):
    """An attempt that is found with the same key as last time is the same submission."""

    name: str
    content: tuple[str, str | None, bool, str | None]  # its PATH, its source's digest, whether it is late, its time


class Recorder:
    def __init__(self, store: RecordStore, keep: Keep, warn: Callable[[str], None]) -> None:
        self._store, self._keep, self._warn = store, keep, warn

    def record(
        self, problems: Sequence[tuple[Package, str]], paths: Collection[str], found: Sequence[FoundSubmission]
    ) -> Batch:
        """Each problem comes with its fingerprint, and `paths` are the real paths of what was named."""
        relative = {path: self._store.database.relative(path) for path in paths}
        with self._store.database.transaction():
            versions = self._add_problems(problems)
            people = self._add_people(list(dict.fromkeys(each.author for each in found)))
            attempts: dict[Cell, list[FoundSubmission]] = {}
            for each in found:
                problem = versions[each.problem].problem if each.problem else None
                attempts.setdefault(Cell(people[each.author], problem, "" if problem else each.name), []).append(each)
            batch = Batch(set(relative.values()), versions, list(attempts), {})
            return self._add_hand_ins(batch, attempts, relative)

    def _add_problems(self, problems: Sequence[tuple[Package, str]]) -> dict[str, ProblemVersion]:
        """A problem is known by its path, or else by its name and content. One from format 1 has only a name."""
        unmatched = {version.problem: version for version in self._store.problems().values()}  # the latest of each
        versions: dict[str, ProblemVersion] = {}
        for package, content in problems:
            name, path = text.escape_surrogates(package.name), self._store.database.relative(package.path)
            namesakes = [each for each in reversed(unmatched.values()) if each.name == name]
            matches = [each for each in unmatched.values() if each.path == path]
            matches += [each for each in namesakes if each.content in (content, None)]
            version = unmatched.pop(matches[0].problem) if matches else None
            if namesakes and not matches:
                self._warn(f"{path} is kept as a new problem, apart from the {name} at {namesakes[0].path}")
            if not version or (version.name, version.path, version.content) != (name, path, content):
                version = self._store.add_problem(
                    version.problem if version else None, name, path, content, package.scoring.points
                )
            versions[package.name] = version
        return versions

    def _add_people(self, authors: Sequence[Author]) -> dict[Author, int]:
        known, ids = self._store.people(), {}
        for found, (same, author) in zip(authors, recognise(authors, known, self._warn), strict=True):
            ids[found] = (
                same[0]
                if same and known[same[0]] == author
                else self._store.add_person(min(same, default=None), author)
            )
            for other in same[1:]:
                self._store.add_person(other, known[other], merged_into=ids[found])
        return ids

    def _add_hand_ins(self, batch: Batch, attempts: dict[Cell, list[FoundSubmission]], paths: dict[str, str]) -> Batch:
        record, problems = self._store.load(), {version.problem for version in batch.versions.values()}
        found = {(cell, paths[each.origin], each.name) for cell, own in attempts.items() for each in own if each.origin}
        gone = hand_ins.withdrawn(record, found, batch.paths, problems)
        present = {cell for cell, _, _ in found}
        batch.before.update((cell, outcome(record, cell)) for cell in [*attempts, *(each.cell for each in gone)])
        batch.before.update(self._store.begin({cell: batch.before[cell] for cell in present}))
        if gone:
            self._store.withdraw(gone)
            record = self._store.load()
        if removed := {each.cell for each in gone} - present:
            self._warn(
                f"removed {text.count(len(removed), 'earlier result')} whose files are no longer found; "
                "`judge history` still has the files"
            )
        with_work = {cell.person for cell in hand_ins.cells_with_work(record, problems, batch.paths)}
        for cell, own in attempts.items():
            if cell in present:
                self._add_hand_in(record, cell, own, paths)
            elif cell.person not in with_work and not mark_of(record, cell):
                self._store.add_hand_in(cell, [], self._keep)
        return batch

    def _add_hand_in(self, record: Record, cell: Cell, found: list[FoundSubmission], paths: dict[str, str]) -> None:
        previous = {
            _AttemptKey(each.name, (each.path, each.source, each.late, each.submitted_at)): each.id
            for each in hand_ins.last_found(record, cell, paths.values())
        }
        submissions: dict[_AttemptKey, int] = {}
        for attempt in [each for each in found if each.files] or found[-1:]:
            files, reason = _read(attempt)
            path, time = paths[attempt.origin], attempt.submitted_at.isoformat() if attempt.submitted_at else None
            key = _AttemptKey(attempt.name, (path, source_digest(files), attempt.late, time))
            if key not in submissions:
                submissions[key] = previous.get(key) or self._store.add_submission(
                    cell, attempt.name, path, files, attempt.late, time
                )
            if not files:
                last = record.judgings.get(submissions[key], [None])[-1]
                self._store.add_judging(submissions[key], None, unjudged(attempt.name, reason), False, last)
        ids = list(submissions.values())
        if {key.content for key in submissions} != {key.content for key in previous}:
            self._store.add_hand_in(cell, ids, self._keep)
            return
        # The same work, perhaps renamed, reordered or with another --keep, must stay behind a later correction.
        earlier = hand_ins.latest_with(record, cell, previous.values())
        if earlier.keep != self._keep or [each for each in earlier.submissions if each in ids] != ids:
            self._store.add_hand_in(cell, ids, self._keep, earlier.precedence)


def unjudged(name: str, reason: str, language: str | None = None, verdict: Verdict = Verdict.UNJUDGED) -> Result:
    """A result without a score. Its problem, author and maximum are filled in when it is reported."""
    return Result(
        problem=None,
        submission=name,
        language=language,
        verdict=verdict,
        message=reason,
        score=None,
        max_score=Fraction(),
    )


def _read(attempt: FoundSubmission) -> tuple[Files, str]:
    """Its files, or else the reason why it has none."""
    try:
        return read_files(attempt.name, attempt.files) if attempt.files else (), attempt.reason
    except UsageError as error:
        return (), str(error).removeprefix(f"{attempt.name}: ")


def outcome(record: Record, cell: Cell) -> Before:
    if not (mark := or_by_hand(record, cell, mark_of(record, cell))):
        return None
    return mark.judging.verdict if mark.judging else Verdict.UNJUDGED, mark.score
