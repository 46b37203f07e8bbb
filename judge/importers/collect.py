"""From the paths that a teacher names to a list of submissions in which nobody is missing."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

from judge import text
from judge.importers.attempts import Delivery, Sorter
from judge.importers.authors import authors, people
from judge.importers.claims import Claim
from judge.importers.enrolment import enrolled
from judge.importers.guess import Guesser
from judge.importers.names import ProblemNames
from judge.importers.pattern import compile_pattern, matched_claims
from judge.importers.roster import read_roster
from judge.importers.tree import Scanner
from judge.model.people import Author, Identity
from judge.model.submissions import FoundSubmission


def collect(
    paths: Sequence[Path],
    problems: Mapping[str, str],
    extensions: Collection[str],
    workdir: Path,
    *,
    pattern: str | None = None,
    roster: Path | None = None,
    any_extension: bool = False,
    ignore: Collection[str] = (),
    warn: Callable[[str], None],
) -> list[FoundSubmission]:
    """Sorted by author, then in the order of `problems`; of one pair, reasons first and then the oldest attempt.

    `problems` maps names to titles. Zips are unpacked into `workdir`, and the real paths in `ignore` are passed over.
    """
    compiled = None if pattern is None else compile_pattern(pattern)
    doubt = (lambda _: None) if compiled else warn
    students = read_roster(roster) if roster else None
    names, scanner = ProblemNames(problems), Scanner(workdir, ignore)
    origins = {os.path.realpath(path): path for path in paths}
    fellows = Counter(path.name for path in origins.values())
    claims: dict[Identity, list[tuple[int, Claim]]] = defaultdict(list)
    for place, path in enumerate(origins.values()):
        root = scanner.scan(path)
        if root.children == [] and len(origins) == 1:
            warn(f"{path}: holds no files")
            continue
        guesses = Guesser(root, names, extensions, doubt, fellows).claims()
        for claim in matched_claims(root, compiled, names, guesses) if compiled else guesses:
            claims[claim.identity].append((place, claim))

    persons = people(claims, warn)
    if students is not None:
        persons = enrolled(persons, students, warn)
    sorter, real_paths = Sorter(names, extensions, any_extension, doubt), list(origins)
    rows: list[FoundSubmission] = []
    for author, person in sorted(
        zip(authors(persons), persons, strict=True), key=lambda p: text.natural_key(p[0].name)
    ):
        deliveries: dict[tuple[int, str], Delivery] = {}
        for place, claim in (each for identity in person.identities for each in claims[identity]):
            deliveries.setdefault((place, claim.identity.download), Delivery(real_paths[place], [])).claims.append(
                claim
            )
        if deliveries:
            rows += sorter.submissions(author, [deliveries[key] for key in sorted(deliveries, key=lambda key: key[0])])
        else:
            rows += _absent(author, problems)
    return rows


def _absent(author: Author, problems: Collection[str]) -> Iterator[FoundSubmission]:
    for problem in problems:
        yield FoundSubmission(author=author, problem=problem, name="", origin="", reason="nothing was handed in")
