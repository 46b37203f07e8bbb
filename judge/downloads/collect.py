"""From the paths on the command line to a list of submissions."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from judge import text
from judge.downloads.attempts import SubmissionBuilder
from judge.downloads.authors import group_identities, with_unique_names
from judge.downloads.enrolment import match_roster, share_group_work
from judge.downloads.guess import LayoutGuesser
from judge.downloads.names import ProblemNames
from judge.downloads.pattern import apply_pattern, compile_pattern
from judge.downloads.roster import Roster
from judge.downloads.scan import Scanner
from judge.downloads.tree import SubmittedFile
from judge.model.people import Identity
from judge.model.problem import header_extensions
from judge.model.submissions import FoundSubmission


def collect(
    paths: Sequence[Path],
    problems: Mapping[str, str],
    extensions: Collection[str],
    workdir: Path,
    *,
    pattern: str | None = None,
    roster: Roster | None = None,
    any_extension: bool = False,
    ignore: Collection[str] = (),
    file_names: Mapping[str, Sequence[str]] | None = None,
    outputs: Mapping[str, Collection[str]] | None = None,
    made: Mapping[str, str] | None = None,
    warn: Callable[[str], None],
) -> list[FoundSubmission]:
    """Finds the submissions under `paths`, sorted by author and then in the order of `problems`.

    For one author and problem, rows that cannot be judged come first, and then the attempts from oldest to newest.
    `problems` maps names to titles. Zips are unpacked into `workdir`, and the real paths in `ignore` are skipped.
    `file_names` gives the files that a problem asks for, which belong to every attempt. `outputs` gives the
    names, in lower case, of those that an output-only problem takes. `made` gives the file that make must build.
    """
    extensions = set(extensions).union(*map(header_extensions, (file_names or {}).values()))
    compiled = None if pattern is None else compile_pattern(pattern)
    warn_of_guess = (lambda _: None) if compiled else warn
    names, scanner = ProblemNames(problems), Scanner(workdir, ignore)
    origins = {os.path.realpath(path): path for path in paths}
    argument_names = Counter(path.name for path in origins.values())
    files: dict[Identity, list[SubmittedFile]] = defaultdict(list)
    for origin, path in origins.items():
        root = scanner.scan(path)
        if root.children == [] and len(origins) == 1:
            warn(f"{path}: holds no files")
            continue
        guesses = LayoutGuesser(root, names, extensions, warn_of_guess, argument_names).files()
        for file in apply_pattern(root, compiled, names, guesses) if compiled else guesses:
            file.origin = origin
            files[file.identity].append(file)

    _warn_of_folders_as_authors(files, names, warn_of_guess)
    details = (file.site for own in files.values() for file in own)
    if time := next((each.attempt for each in details if each.attempt and not each.time and not each.number), None):
        warn(f"the time '{time}' is not understood, so it cannot order attempts or show lateness; download in English")
    if roster:
        files = share_group_work(files, roster, warn)
        authors = match_roster(group_identities(files, warn), roster, warn)
    else:
        authors = group_identities(files, warn)
    builder = SubmissionBuilder(
        names, extensions, any_extension, warn_of_guess, file_names or {}, outputs or {}, made or {}
    )
    position = {origin: index for index, origin in enumerate(origins)}
    rows: list[FoundSubmission] = []
    for author in sorted(with_unique_names(authors), key=lambda author: text.natural_key(author.name)):
        own = [file for identity in author.identities for file in files[identity]]
        rows += builder.submissions(author, sorted(own, key=lambda file: position[file.origin]))
    return rows


def _warn_of_folders_as_authors(
    files: Mapping[Identity, list[SubmittedFile]], problems: ProblemNames, warn: Callable[[str], None]
) -> None:
    """Beside other PATHs, `email/` is taken as an author, though its one file may be a classmate's, `bob.py`."""
    names = {identity.name.casefold() for identity in files}
    for identity, (file, *others) in files.items():
        stem = file.node.stem
        is_lone = not others and identity.name == Path(file.origin).name
        if is_lone and stem.casefold() in names - {identity.name.casefold()} and not problems.is_generic(stem):
            warn(f"{file.node.shown_as}: taken as the work of {identity.name}; if it is {stem}'s, name the file itself")
