"""Reads a folder that holds only tests, and perhaps a checker."""

from pathlib import Path

from judge import text
from judge.errors import UsageError
from judge.formats.flat.pairs import read_pairs
from judge.formats.folder import Folder
from judge.formats.foreign import POINTS, output_limit
from judge.formats.native import package as native
from judge.languages.comments import without_comments
from judge.model.package import Package
from judge.model.problem import Checker, Limits, Rules, Source
from judge.model.scoring import all_or_nothing

_CHECKER_STEMS = ("check", "chk", "spj")


def read(folder: Folder, top: Path, comparison: str = "tokens") -> Package:
    checker = _find_program(folder, top, "checker") or _testlib_program(folder, top, *_CHECKER_STEMS)
    interactor = _find_program(folder, top, "interactor")
    if checker and not interactor and "registerInteraction" in _entry_text(checker):  # Luogu calls it checker.cpp
        checker, interactor = None, checker
    if not checker and not interactor:
        _refuse_unused_checker(folder, top)
    library = _interactive_library(folder, top)
    notes: list[str] = []
    tests = read_pairs(folder, top, notes, need_answers=not interactor)
    return Package(
        name=folder.name,
        title=folder.name,
        location=folder.location,
        folders=tuple(map(str, folder.roots)),
        limits=Limits(output=output_limit(tests)),
        rules=Rules(
            interactor=Checker("testlib", interactor) if interactor else None,
            included={"cpp": folder.program_with_imports(library).files} if library else {},
            languages=("cpp",) if library else None,
        ),
        checker=native.custom_checker(checker, None) if checker else Checker(comparison),
        tests=tests,
        scoring=all_or_nothing(len(tests), POINTS),
        answers_are_outputs=False,
        notes=tuple(notes),
    )


def _interactive_library(folder: Folder, top: Path) -> Path | None:
    """What Luogu links with each submission. It demands the file even where there is nothing to link."""
    path = next((each for each in _entries(folder, top) if each.name.lower() == "interactive_lib.cpp"), None)
    return path if path and without_comments(folder.text(path).encode()).strip() else None


def _entries(folder: Folder, top: Path) -> list[Path]:
    """Programs lie beside the tests, or else beside the folder that holds them."""
    return [path for place in dict.fromkeys((top, folder.path)) for path in folder.entries(place)]


def _find_program(folder: Folder, top: Path, stem: str) -> Source | None:
    named = [path for path in _entries(folder, top) if path.stem.lower() == stem]
    named = [path for path in named if path.parent == named[0].parent]
    found = [path for path in named if folder.is_code(path)]
    if len(found) > 1:
        raise UsageError(f"{folder.location}: has both {found[0].name} and {found[1].name}; keep one")
    if named and not found and stem in ("checker", "interactor"):
        folder.fail(named[0], "not a source file in a known language; put the source there")
    if not found:
        folder.refuse_misnamed_program(stem, top)
    return folder.tool(found[0]) if found else None


def _testlib_program(folder: Folder, top: Path, *stems: str) -> Source | None:
    """The first of these programs that uses testlib. Otherwise check.cpp may be just somebody's script."""
    sources = filter(None, (_find_program(folder, top, stem) for stem in stems))
    return next((source for source in sources if "registerTestlibCmd" in _entry_text(source)), None)


def _refuse_unused_checker(folder: Folder, top: Path) -> None:
    """Refuses what looks like a checker but would not be run: comparing with answers could reject right outputs."""
    for path in _entries(folder, top):
        if path.name.lower() in ("output_validators", "output_validator"):
            remedy = "add problem.yaml and put the tests in data/secret, as in a Kattis package"
        elif path.stem.lower() in _CHECKER_STEMS and folder.is_code(path):
            remedy = f"rename it checker{path.suffix} if it follows the protocol for checkers"
        else:
            continue
        folder.fail(path, f"looks like a special judge, but would not be run; {remedy}, or remove it")


def _entry_text(source: Source) -> str:
    return text.decode(dict(source.files).get(source.entry or "", b""))
