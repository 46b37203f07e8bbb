"""What the readers of other judges' formats share: paths as on Windows, others' names for things, and defaults."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from judge.errors import UsageError
from judge.formats.folder import Folder
from judge.model.package import TestRecipe
from judge.model.problem import MIB, Checker

_LANGUAGES = (
    (r"(python|py)\.(py|pypy)?2.*|python\.pypy", "python2"),
    (r"(python|py)\.pypy3.*", "pypy"),
    (r"(python|py)(\..*|3)?", "python"),
    (r"(cpp|cc|h)(\..*)?", "cpp"),
    (r"java(\d.*|\..*)?", "java"),
    (r"rs|rust.*", "rust"),
    (r"js|node.*", "javascript"),
    (r"kt.*|kotlin.*", "kotlin"),
    (r"cs(\..*)?|csharp.*", "csharp"),
    (r"pas.*|delphi.*", "pascal"),
)
_SPOKEN = (
    "arabic:ar armenian:hy azerbaijani:az belarusian:be bulgarian:bg chinese:zh croatian:hr czech:cs danish:da "
    "dutch:nl english:en estonian:et finnish:fi french:fr georgian:ka german:de greek:el hebrew:he hungarian:hu "
    "indonesian:id italian:it japanese:ja kazakh:kk korean:ko latvian:lv lithuanian:lt norwegian:no persian:fa "
    "polish:pl portuguese:pt romanian:ro russian:ru serbian:sr slovak:sk slovene:sl spanish:es swedish:sv thai:th "
    "turkish:tr ukrainian:uk uzbek:uz vietnamese:vi"
)
_TOLERANCES = {"rcmp4": 1e-4, "rcmp6": 1e-6, "dcmp": 1e-6, "rcmp9": 1e-9}
_LONGEST_CHAIN = 200  # scoring follows a chain by recursion
POINTS = Fraction(100)
_MIN_OUTPUT_LIMIT = 64 * MIB
DATA_FOLDERS = ("testdata", "data")
PLAIN_NAME = r"\w[\w.+-]{0,200}"


class Paths:
    def __init__(self, folder: Folder, top: Path) -> None:
        self.folder = folder
        self.top = top
        self._listings: dict[Path, dict[str, Path]] = {}

    def find(self, written: str) -> Path | None:
        """None if there is no such file. Raises UsageError if it would lie outside the problem."""
        relative = os.path.normpath(written.replace("\\", "/").replace("\0", "?"))
        if relative.split("/")[0] in ("", "..") or relative[1:3] == ":/":
            raise UsageError(f"{self.folder.location}: {written} leads outside the problem; put a copy in it")
        path = self.top
        for part in relative.split("/"):
            if os.path.lexists(path / part):
                path /= part
            elif found := self._listing(path).get(part.lower()):
                path = found
            else:
                return None
        return path if self.folder.checked(path).is_file() else None

    def _listing(self, path: Path) -> dict[str, Path]:
        if path not in self._listings:
            self._listings[path] = {entry.name.lower(): entry for entry in self.folder.entries(path)}
        return self._listings[path]


def output_limit(tests: Iterable[TestRecipe]) -> int:
    """64 MiB or twice the largest answer, so that a limit the authors never set fails no right output."""
    return max([_MIN_OUTPUT_LIMIT, *(2 * os.path.getsize(test.answer) for test in tests if test.answer)])


def dependency_error(requires: Mapping[str, Sequence[str]]) -> str | None:
    for name, required in requires.items():
        for other in required:
            if other not in requires:
                return f"group {name} depends on group {other}, which does not exist"
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter(requires).static_order():
            depths[name] = 1 + max((depths[other] for other in requires[name]), default=0)
    except CycleError as error:
        return f"groups depend on each other in a cycle: {', '.join(error.args[1][:20])}; remove a dependency"
    if max(depths.values(), default=0) > _LONGEST_CHAIN:
        return f"groups depend on each other in a chain of more than {_LONGEST_CHAIN}, the limit"
    return None


def language_of(name: str) -> str:
    """Our id for another judge's language: `cpp.g++17` is `cpp`. One that we lack gets an id the user can define."""
    name = name.strip().lower()
    return next((ours for theirs, ours in _LANGUAGES if re.fullmatch(theirs, name)), name.partition(".")[0])


def language_code(name: str) -> str | None:
    """The code of a statement's language, which Polygon and CMS name in English: `italian` is `it`."""
    return dict(each.split(":") for each in _SPOKEN.split()).get(name.lower())


def stock_checker(name: str) -> Checker | None:
    """The built-in comparison that does the same as a testlib checker such as `wcmp`, if there is one."""
    name = name.removeprefix("std::").removesuffix(".cpp")
    if name in _TOLERANCES:
        return Checker("floats", options={"tolerance": _TOLERANCES[name]})
    if name in ("yesno", "nyesno"):
        return Checker("kattis")  # tokens, in any case of letters
    return Checker("tokens") if name in ("wcmp", "ncmp", "icmp", "hcmp") else None
