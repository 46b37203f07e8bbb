"""Finds a problem's statement and the files that it names. Nothing outside the problem's folder is read."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal, NoReturn

from judge import text
from judge.errors import UsageError
from judge.formats.folder import Folder
from judge.formats.foreign import Paths
from judge.formats.kattis.package import statement_file
from judge.formats.kattis.settings import Settings
from judge.formats.polygon.descriptor import read_descriptor
from judge.formats.polygon.statement import statement_files, statement_pdf
from judge.model.package import Package
from judge.model.problem import MIB

Warn = Callable[[str], None]

_MAX_PDF_BYTES = 64 * MIB


class StatementFiles:
    """`latex` is the statement if it is in LaTeX. If not, `Package.statement` is Markdown."""

    def __init__(self, package: Package, warn: Warn, names_problem: bool = True) -> None:
        """With `names_problem`, each warning begins with the problem's name."""
        self._prefix = f"{package.name}: " if names_problem else ""
        self.folder = folder = _folder(package)
        self.format: Literal["kattis", "polygon"] | None = None
        self.latex: str | None = None
        self.directory = folder.path
        self._package = package
        self._warn = warn
        self._warned: set[str] = set()
        self._paths = Paths(folder, folder.path)
        if package.native:
            return
        if descriptor := folder.find("problem.xml"):
            self.format = "polygon"
            if sections := statement_files(self._paths, read_descriptor(folder, descriptor)):
                self.directory = next(iter(sections.values())).parent
                self.latex = "\n\n".join(self._section(name, path) for name, path in sections.items())
        elif (path := statement_file(folder)) or (folder.path / "data/sample").is_dir():
            self.format, self.directory = "kattis", path.parent if path else folder.path
            if path and path.suffix == ".tex":
                self.latex = self.latex_in(path)

    def fail(self, message: str) -> NoReturn:
        raise UsageError(f"{self.folder.location}: the statement {message}")

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._warn(self._prefix + message)

    def find(self, written: str, suffixes: Iterable[str] = ()) -> Path | None:
        """Looks beside the statement, then in the problem's folder. Warns if the file is in neither."""
        places = (os.path.relpath(self.directory, self.folder.path), ".")
        names = [os.path.join(place, written + suffix) for place in places for suffix in ("", *suffixes)]
        try:
            if path := next(filter(None, map(self._paths.find, names)), None):
                return path
            self.warn(f"the statement names {written[:80]}, which is missing; put it beside the statement")
        except UsageError:
            self.warn(f"the statement names {written[:80]}, which is not a file in the problem; put a copy there")
        return None

    def latex_in(self, path: Path) -> str:
        """The file's text, with the constants of a Kattis problem.yaml filled in."""
        latex = self.folder.text(path)
        if not ("\\constant" in latex or "{{" in latex) or not (file := self.folder.find("problem.yaml")):
            return latex
        fill = Settings(self.folder, self.folder.yaml(file)).with_constants
        return fill(re.sub(r"\\constant\{([\w.]+)\}", lambda found: "{" + fill("{{" + found[1] + "}}") + "}", latex))

    def _section(self, name: str, path: Path) -> str:
        body = self.folder.text(path)
        return f"\\section{{{name.title()}}}\n{body}" if name not in ("", "legend") and body.strip() else body


def own_pdf(package: Package) -> bytes | None:
    """The statement as its authors printed it, if the package has that. English is preferred."""
    folder = _folder(package)
    if not package.native and (descriptor := folder.find("problem.xml")):
        path = statement_pdf(Paths(folder, folder.path), read_descriptor(folder, descriptor))
    else:
        found = [
            folder.checked(path)
            for top in ("statement", "problem_statement", ".")
            for path in folder.entries(folder.path / top)
            if re.fullmatch(r"(?i)(problem|statement)(\.[\w-]+)?\.pdf", path.name) and path.is_file()
        ]
        path = min(found, key=lambda path: Path(path.stem).suffix not in ("", ".en"), default=None)
    data = text.read_bounded(path, folder.display_path(path), _MAX_PDF_BYTES) if path else b""
    return data if data.startswith(b"%PDF-") else None  # a Git LFS pointer has the name, but is no PDF


def _folder(package: Package) -> Folder:
    return Folder(Path(package.folders[0]), package.location, ())
