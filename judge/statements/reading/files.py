"""Finds a problem's statement and the files that it names. Nothing outside the problem's folder is read."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

from judge import text
from judge.errors import UsageError
from judge.formats.folder import Folder
from judge.formats.foreign import Paths
from judge.formats.kattis.settings import Settings
from judge.model.package import Package
from judge.model.problem import MIB
from judge.statements.reading.sources import pdf_file, statement_source

Warn = Callable[[str], None]

_MAX_PDF_BYTES = 64 * MIB


class StatementFiles:
    """`latex` is the statement if it is in LaTeX. If not, `markdown` is."""

    def __init__(self, package: Package, warn: Warn, names_problem: bool = True) -> None:
        """With `names_problem`, each warning begins with the problem's name."""
        self._prefix = f"{package.name}: " if names_problem else ""
        self.folder = folder = _folder(package)
        self._warn = warn
        self._warned: set[str] = set()
        self._paths = Paths(folder, folder.path)
        source, wanted = statement_source(package, folder), package.statement_language
        self.format = source.format
        self.title = source.title or package.title
        self.markdown = source.markdown
        self.directory = source.directory or folder.path
        self.latex = "\n\n".join(self._section(*part) for part in source.parts.items()) if source.parts else None
        for path in source.parts.values() if source.format == "kattis" else ():
            if path.with_suffix(".md").is_file():
                self.warn(f"{path.stem}.md is not shown, since {path.name} is; remove one to choose")
        if wanted and source.languages and wanted not in source.languages:
            others = ", ".join(sorted(source.languages))
            self.warn(f"has no statement in '{wanted}', so the usual one is shown; it has {others}")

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
        body = self.latex_in(path)
        return f"\\section{{{name.title()}}}\n{body}" if name not in ("", "legend") and body.strip() else body


def own_pdf(package: Package) -> bytes | None:
    """The statement as its authors printed it, if the package has that."""
    folder = _folder(package)
    path = (found := pdf_file(package, folder)) and folder.checked(found)
    data = text.read_bounded(path, folder.display_path(path), _MAX_PDF_BYTES) if path else b""
    return data if data.startswith(b"%PDF-") else None  # a Git LFS pointer has the name, but is no PDF


def _folder(package: Package) -> Folder:
    return Folder(Path(package.folders[0]), package.location, ())
