"""Turns one author's files into attempts, and into reasons where there is nothing to judge."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from msgspec import Struct

from judge import text
from judge.importers.claims import Claim
from judge.importers.code import HEADERS
from judge.importers.names import ProblemNames, without_version
from judge.importers.programs import Program, programs
from judge.model.people import Author
from judge.model.submissions import FoundSubmission

_DOCUMENTS = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".xls", ".xlsx", ".md", ".html", ".htm"),
    *(".png", ".jpg", ".jpeg", ".heic", ".gif", ".mp4", ".mov", ".jar", ".ipynb"),
)
_SITE_ENTRIES = {"text.html": "a text entry", "onlinetext.html": "a text entry", "link.html": "a link"}
_NOTES = ("readme", "notes", "license", "makefile")
_SUSPICIOUS_ATTEMPTS = 10
_COPYING_SECONDS = 10  # dates this close tell only the order in which the files were copied


class Delivery(Struct):
    """One author's files in one download."""

    origin: str
    claims: list[Claim]


class Sorter:
    def __init__(
        self, names: ProblemNames, extensions: Collection[str], any_extension: bool, warn: Callable[[str], None]
    ) -> None:
        self._names, self._problems, self._warn = names, names.all, warn
        self._extensions, self._any_extension = extensions, any_extension

    def submissions(self, author: Author, deliveries: Sequence[Delivery]) -> list[FoundSubmission]:
        attempts: dict[str | None, list[tuple[str, Program]]] = defaultdict(list)
        unused: dict[str | None, list[tuple[str, Claim]]] = defaultdict(list)
        for delivery in deliveries:
            found = self._programs(delivery.claims)
            for program in found:
                attempts[program.start.problem].append((delivery.origin, program))
            used = {id(claim) for program in found for claim in program.files.values()}
            for claim in delivery.claims:
                if id(claim) not in used:
                    unused[claim.problem].append((delivery.origin, claim))

        def refusal(problem: str | None, origin: str, claim: Claim, reason: str) -> FoundSubmission:
            name = claim.node.shown
            return FoundSubmission(
                author=author, problem=problem, name=name, origin=origin, reason=reason, late=claim.late
            )

        lost = [(origin, claim) for origin, claim in unused.pop(None, ()) if claim.fault or self._is_source(claim)]
        if not attempts and not unused and all(claim.fault for _, claim in lost):
            everything = [(delivery.origin, claim) for delivery in deliveries for claim in delivery.claims]
            unused, lost = dict.fromkeys(self._problems, everything), []
        rows = []
        for problem in self._problems:
            left = unused.get(problem, [])
            # Reasons come first, so that the last attempt is one that can be judged.
            faults = [refusal(problem, origin, claim, _fault(claim)) for origin, claim in left if claim.fault]
            rows += faults
            if problem in attempts:
                self._doubt(author, attempts[problem])
                rows += [_submission(author, *each) for each in _oldest_first(attempts[problem])]
            elif left and not faults:
                rows.append(refusal(problem, *left[0], _no_source([claim for _, claim in left])))
        for origin, claim in lost:
            rows.append(refusal(None, origin, claim, _fault(claim) if claim.fault else self._no_problem(claim)))
        return rows

    def _doubt(self, author: Author, attempts: list[tuple[str, Program]]) -> None:
        """Warns of attempts that may be several students' work."""
        if len(attempts) == 1:
            return
        own = {self._personal_name(program.start, author) for _, program in attempts} - {""}
        # Without an id, nothing shows that monday/ann.py and tuesday/ann.py are by the same Ann.
        paths = set() if author.id else {Path(origin).stem for origin, _ in attempts}
        places = {stem for stem in paths if self._is_personal(stem, author)}
        if len(attempts) >= _SUSPICIOUS_ATTEMPTS:
            sign = f"{len(attempts)} attempts at one problem"
        elif len(own) > 1:
            sign = f"attempts under different names ({', '.join(sorted(own))})"
        elif len(places) > 1:
            sign = f"attempts in different places ({', '.join(sorted(places))})"
        else:
            return
        self._warn(f"{author.name} has {sign}; if these are several students, use --pattern")

    def _personal_name(self, start: Claim, author: Author) -> str:
        stems = map(without_version, (*(node.stem for node in start.way[1:-1]), os.path.splitext(start.name)[0]))
        return "/".join(stem.casefold() for stem in stems if self._is_personal(stem, author))

    def _is_personal(self, stem: str, author: Author) -> bool:
        return author.name.casefold() not in stem.casefold() and not self._names.is_impersonal(stem)

    def _programs(self, claims: list[Claim]) -> list[Program]:
        files: dict[str | None, list[Claim]] = defaultdict(list)
        for claim in claims:
            if _is_file(claim):
                files[claim.problem].append(claim)
        shared = [each for each in files.pop(None, ()) if each.node.suffix in (*self._extensions, *HEADERS)]
        found: list[Program] = []
        for own in files.values():
            if sources := [claim for claim in own if claim.node.suffix in self._extensions]:
                others = [c for c in own if c.node.suffix not in self._extensions and c.node.suffix not in _DOCUMENTS]
                found += programs(sources, others, shared)
            else:
                found += [Program(claim, [claim], {claim.name: claim}) for claim in own if self._is_source(claim)]
        return found

    def _is_source(self, claim: Claim) -> bool:
        if not _is_file(claim) or claim.node.suffix in self._extensions:
            return _is_file(claim)
        if not self._any_extension or claim.node.suffix in _DOCUMENTS or claim.node.stem.lower() in _NOTES:
            return False
        try:
            with open(claim.node.path, "rb") as file:
                return b"\0" not in text.unmarked(file.read(1024))
        except OSError:  # reported when it is judged
            return True

    def _no_problem(self, claim: Claim) -> str:
        if claim.off_pattern:
            return f"{claim.name} does not match --pattern; rename it, or widen the pattern"
        known = ", ".join(self._problems[:10]) + ", ..." * (len(self._problems) > 10)
        return f"{claim.name} matches no problem; name it after one ({known}), or use --pattern"


def _is_file(claim: Claim) -> bool:
    node = claim.node
    return node.children is None and not claim.fault and (not node.is_link or os.path.isfile(node.path))


def _fault(claim: Claim) -> str:
    return f"{claim.name}: {claim.fault}"


def _no_source(claims: list[Claim]) -> str:
    files = [_SITE_ENTRIES.get(claim.name, claim.name) for claim in claims if claim.node.children is None]
    if not files:
        return f"the {'zip' if claims[0].node.is_zip else 'folder'} is empty; ask for the program"
    return f"no source file, only {', '.join(files[:3])}{', ...' * (len(files) > 3)}; ask for the program's source"


def _oldest_first(attempts: list[tuple[str, Program]]) -> list[tuple[str, Program]]:
    if len(attempts) == 1:
        return attempts
    origins = list(dict.fromkeys(origin for origin, _ in attempts))

    def by_name(attempt: tuple[str, Program]) -> tuple[int, int, list[list[str | int]]]:
        origin, start = attempt[0], attempt[1].start
        stems = [*(node.stem for node in start.way[:-1]), os.path.splitext(start.name)[0]]
        return origins.index(origin), start.upload, [text.natural_key(stem)[0] for stem in stems]

    def date(attempt: tuple[str, Program]) -> float:
        return max(os.path.getmtime(claim.node.path) for claim in attempt[1].code)

    attempts = sorted(attempts, key=by_name)
    dates = [date(attempt) for attempt in attempts]
    if max(dates) - min(dates) <= _COPYING_SECONDS or all(program.start.upload for _, program in attempts):
        return attempts
    return sorted(attempts, key=lambda attempt: (date(attempt), os.path.getmtime(attempt[1].start.node.path)))


def _submission(author: Author, origin: str, program: Program) -> FoundSubmission:
    return FoundSubmission(
        author=author,
        problem=program.start.problem,
        name=program.start.node.shown,
        origin=origin,
        files={name: Path(claim.node.path) for name, claim in program.files.items()},
        late=any(claim.late for claim in program.code),
    )
