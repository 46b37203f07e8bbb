"""Turns one author's files into submissions: one for each attempt, or a reason why nothing can be judged."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.downloads.names import ProblemNames, is_scratch_file, without_version
from judge.downloads.programs import Program, find_outputs, find_programs, with_required_files
from judge.downloads.projects import find_projects, is_c_source
from judge.downloads.tree import SubmittedFile
from judge.errors import Reason
from judge.languages.sources import is_ignored_name
from judge.model.people import Author
from judge.model.problem import HEADERS, header_extensions
from judge.model.submissions import NOTHING, FoundSubmission

T = TypeVar("T")
K = TypeVar("K")

_DOCUMENTS = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".xls", ".xlsx", ".md", ".html", ".htm"),
    *(".png", ".jpg", ".jpeg", ".heic", ".gif", ".mp4", ".mov", ".jar", ".ipynb"),
)
_SITE_ENTRIES = {
    "text.html": "a text entry",
    "onlinetext.html": "a text entry",
    "link.html": "a link",
    ".txt": "a receipt",
}
_NON_CODE_STEMS = ("readme", "notes", "license", "makefile")
_SUSPICIOUS_ATTEMPTS = 10
_COPYING_SECONDS = 10  # dates this close probably come from copying the files, not from writing them


class SubmissionBuilder(Struct):
    problems: ProblemNames
    extensions: Collection[str]
    any_extension: bool  # any text file may be source code
    warn: Callable[[str], None]
    file_names: Mapping[str, Sequence[str]]  # those that each problem asks for
    outputs: Mapping[str, Collection[str]]  # for each output-only problem, the names of its files in lower case
    made: Mapping[str, str]  # for each problem that is built with make, the file to build

    def submissions(self, author: Author, files: Sequence[SubmittedFile]) -> list[FoundSubmission]:
        if not files:
            absent = FoundSubmission(author=author, problem=None, name="", origin="", reason=NOTHING)
            return [replace(absent, problem=problem) for problem in self.problems.all]
        hand_ins = _group(files, lambda file: (file.origin, file.identity.download, file.site.attempt)).values()
        files = [file for hand_in in hand_ins for file in hand_in]
        programs = [program for hand_in in hand_ins for program in self._programs(hand_in)]
        used = {id(file) for program in programs for file in program.files.values()}
        attempts = _group(programs, lambda program: program.entry.problem)
        unused = _group((file for file in files if id(file) not in used), lambda file: file.problem)
        unmatched = [file for file in unused.pop(None, ()) if file.error or self._is_source(file)]
        unmatched = [file for file in unmatched if not (programs and _is_litter(file))]
        if not attempts and not unused and all(file.error for file in unmatched):  # nothing to judge at all
            unused, unmatched = dict.fromkeys(self.problems.all, files), []
        rows = []
        for problem in self.problems.all:
            leftovers = unused.get(problem, [])
            # Errors come first, so that the last attempt is one that can be judged.
            errors = [_unjudgeable(author, problem, file) for file in leftovers if file.error]
            rows += errors
            if problem in attempts:
                self._warn_if_several_students(author, attempts[problem])
                rows += [_submission(author, program) for program in _oldest_first(attempts[problem])]
            elif leftovers and not errors:
                rows.append(_unjudgeable(author, problem, leftovers[0], self._nothing_reason(problem, leftovers)))
        return rows + [_unjudgeable(author, None, file, self._no_problem_reason(file)) for file in unmatched]

    def _warn_if_several_students(self, author: Author, attempts: list[Program]) -> None:
        if all(program.entry.site.attempt for program in attempts):  # the site says so
            return
        names = {self._other_names(program.entry, author) for program in attempts} - {""}
        # Without an id, nothing shows that monday/ann.py and tuesday/ann.py are by the same Ann.
        origins = set() if author.id else {Path(program.entry.origin).stem for program in attempts}
        places = {stem for stem in origins if self._could_be_other_author(stem, author)}
        if len(attempts) >= _SUSPICIOUS_ATTEMPTS:
            evidence = f"{len(attempts)} attempts at one problem"
        elif len(names) > 1:
            evidence = f"attempts under different names ({', '.join(sorted(names))})"
        elif len(places) > 1:
            evidence = f"attempts in different places ({', '.join(sorted(places))})"
        else:
            return
        self.warn(f"{author.name} has {evidence}; if these are several students, use --pattern")

    def _other_names(self, file: SubmittedFile, author: Author) -> str:
        """The parts of the file's path that could name another student: `bob` in red/bob.py."""
        stems = map(without_version, (*(node.stem for node in file.chain[1:-1]), os.path.splitext(file.name)[0]))
        return "/".join(stem.casefold() for stem in stems if self._could_be_other_author(stem, author))

    def _could_be_other_author(self, stem: str, author: Author) -> bool:
        return author.name.casefold() not in stem.casefold() and not self.problems.is_generic(stem)

    def _programs(self, files: list[SubmittedFile]) -> Iterator[Program]:
        files = [file for file in files if _is_regular_file(file) and not file.site.is_entry]
        scripts = {(file.folders, file.name) for file in files if not file.node.is_notebook}
        # A script beside a notebook of the same name was exported from it.
        files = [file for file in files if not (file.node.is_notebook and (file.folders, file.name) in scripts)]
        if any(self._is_source(file) and not _is_litter(file) for file in files):
            files = [file for file in files if not _is_litter(file)]
        by_problem = _group(files, lambda file: file.problem)
        unmatched = by_problem.pop(None, [])
        shared = [file for file in unmatched if file.node.suffix in (*self.extensions, *HEADERS)]
        for problem, own in by_problem.items():
            names = self.file_names.get(problem or "", ())
            endings = header_extensions(names) or set(self.extensions).difference(HEADERS)
            if problem and problem in self.outputs:
                yield from find_outputs([file for file in own if file.name.lower() in self.outputs[problem]])
            elif (target := self.made.get(problem or "")) and any(map(is_c_source, own)):
                yield from find_projects(_without_documents(own), _without_documents(unmatched), target)
            elif sources := [file for file in own if file.node.suffix in endings]:
                others = [file for file in own if file.node.suffix not in (*endings, *_DOCUMENTS)]
                programs = list(find_programs(sources, others, shared))
                yield from with_required_files(programs, sources + shared, names)
            else:
                yield from (Program(file, [file], {file.name: file}) for file in own if self._is_source(file))

    def _is_source(self, file: SubmittedFile) -> bool:
        if not _is_regular_file(file) or file.node.suffix in self.extensions:
            return _is_regular_file(file)
        is_document = file.site.is_entry or file.node.suffix in _DOCUMENTS or file.node.stem.lower() in _NON_CODE_STEMS
        if not self.any_extension or is_document:
            return False
        try:
            with open(file.node.path, "rb") as stream:
                return b"\0" not in text.strip_bom(stream.read(1024))
        except OSError:  # reported when it is judged
            return True

    def _nothing_reason(self, problem: str, files: list[SubmittedFile]) -> Reason:
        if problem not in self.outputs:
            return _no_source_reason(files)
        remedy = f"ask for the outputs themselves, with names such as {max(self.outputs[problem])}"
        return Reason("the problem is output-only, and no file is for a test", remedy)

    def _no_problem_reason(self, file: SubmittedFile) -> Reason:
        if file.misses_pattern:
            return Reason(f"{file.name} does not match --pattern", "rename it, or widen the pattern")
        known = ", ".join(self.problems.all[:10]) + (", ..." if len(self.problems.all) > 10 else "")
        return Reason(f"{file.name} matches no problem", f"name it after one ({known}), or use --pattern")


def _group(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _without_documents(files: list[SubmittedFile]) -> list[SubmittedFile]:
    return [file for file in files if file.node.suffix not in _DOCUMENTS]


def _is_regular_file(file: SubmittedFile) -> bool:
    return file.node.children is None and not file.error and (not file.node.is_link or os.path.isfile(file.node.path))


def _is_litter(file: SubmittedFile) -> bool:
    """The scan leaves out most litter, but cannot see it behind a prefix such as a course site's."""
    return is_scratch_file(file.bare_name) or is_ignored_name(file.bare_name)


def _no_source_reason(files: list[SubmittedFile]) -> Reason:
    names = [_SITE_ENTRIES.get(file.name, file.name) for file in files if file.node.children is None]
    if not names:
        return Reason(f"the {'archive' if files[0].node.is_archive else 'folder'} is empty", "ask for the program")
    return Reason(
        f"no source file, only {', '.join(names[:3])}{', ...' if len(names) > 3 else ''}",
        "ask for the program's source",
    )


def _oldest_first(attempts: list[Program]) -> list[Program]:
    if len(attempts) == 1:
        return attempts
    origins = list(dict.fromkeys(program.entry.origin for program in attempts))

    def by_name(program: Program) -> tuple[int, int, list[list[str | int]]]:
        entry = program.entry
        stems = [*(node.stem for node in entry.chain[:-1]), os.path.splitext(entry.name)[0]]
        return origins.index(entry.origin), entry.site.number, [text.natural_key(stem)[0] for stem in stems]

    def date(program: Program) -> float:
        if time := program.entry.site.time:
            return time.replace(tzinfo=UTC).timestamp()  # the zone is not known
        return max(os.path.getmtime(file.node.path) for file in program.code)

    attempts = sorted(attempts, key=by_name)
    if any(program.entry.site.time for program in attempts):
        return sorted(attempts, key=date)
    dates = [date(program) for program in attempts]
    if max(dates) - min(dates) <= _COPYING_SECONDS or all(program.entry.site.number for program in attempts):
        return attempts
    return sorted(attempts, key=lambda program: (date(program), os.path.getmtime(program.entry.node.path)))


def _unjudgeable(
    author: Author, problem: str | None, file: SubmittedFile, reason: Reason | None = None
) -> FoundSubmission:
    """A row that says why nothing can be judged: the file's own error if it has one, or else `reason`."""
    name, reason = file.node.shown_as, file.error.about(file.name) if file.error else reason
    return FoundSubmission(
        author=author,
        problem=problem,
        name=name,
        origin=file.origin,
        reason=reason,
        late=file.site.late,
        submitted_at=file.site.time,
    )


def _submission(author: Author, program: Program) -> FoundSubmission:
    return FoundSubmission(
        author=author,
        problem=program.entry.problem,
        name=program.entry.node.shown_as,
        origin=program.entry.origin,
        files={name: file.node.path for name, file in program.files.items()},
        late=any(file.site.late for file in program.code),
        submitted_at=program.entry.site.time,
    )
