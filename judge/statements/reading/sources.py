"""Chooses which of a problem's statements is shown, for each format."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from judge.formats.cms import statement as cms
from judge.formats.cms.settings import read_settings
from judge.formats.detect import CMS_SETTINGS
from judge.formats.folder import Folder
from judge.formats.foreign import Paths
from judge.formats.kattis import package as kattis
from judge.formats.kattis.settings import Settings
from judge.formats.polygon import statement as polygon
from judge.formats.polygon.descriptor import read_descriptor
from judge.model.package import Package


class StatementSource(NamedTuple):
    format: Literal["kattis", "polygon", "cms", "markdown"]
    languages: Collection[str]  # all that the problem has
    parts: Mapping[str, Path] = {}  # the LaTeX files by section, or one file under the empty name
    markdown: str = ""  # if there are no parts
    directory: Path | None = None
    title: str = ""  # in the wanted language, where the problem has one in it


def statement_source(package: Package, folder: Folder) -> StatementSource:
    """In the wanted language if the problem has that, and otherwise in its default one."""
    wanted = package.statement_language
    if not package.native:
        if descriptor := folder.find("problem.xml"):
            root = read_descriptor(folder, descriptor)
            languages = polygon.statement_languages(root)
            parts = polygon.statement_files(Paths(folder, folder.path), root, wanted)
            directory = next((path.parent for path in parts.values()), None)
            title = polygon.read_title(root, wanted) if wanted in languages else ""
            return StatementSource("polygon", languages, parts, package.statement, directory, title)
        if (language := _primary_language(folder)) is not None:
            files = cms.statement_files(folder, language)
            return _from_file("cms", files, wanted, folder, package)
        if (files := kattis.statement_files(folder)) or (folder.path / "data/sample").is_dir():
            return _kattis(files, package, folder)
    named = (re.fullmatch(r"(?i)(?:statement\.|problem_)([\w-]+)\.md", path.name) for path in folder.entries())
    files = {found[1].lower().replace("_", "-"): folder.path / found[0] for found in named if found}
    return _from_file("markdown", files, wanted, folder, package, has_default=bool(package.statement))


def pdf_file(package: Package, folder: Folder) -> Path | None:
    """The statement as its authors printed it."""
    wanted = package.statement_language
    if not package.native and (descriptor := folder.find("problem.xml")):
        return polygon.statement_pdf(Paths(folder, folder.path), read_descriptor(folder, descriptor), wanted)
    if not package.native and (language := _primary_language(folder)) is not None:
        return _chosen(cms.statement_files(folder, language, (".pdf",)), wanted)
    ranked = sorted(_pdfs(folder), key=lambda each: ((each[0] or "en").lower() != wanted, (each[0] or "en") != "en"))
    return ranked[0][1] if ranked else None


def languages_of(package: Package, folder: Folder) -> list[str]:
    """The codes that the problem's statements name, also of those that it has only as a PDF."""
    primary = None if package.native else _primary_language(folder)
    printed = dict(_pdfs(folder)) if primary is None else cms.statement_files(folder, primary, (".pdf",))
    return sorted({*statement_source(package, folder).languages, *map(str.lower, printed)} - {""})


def _pdfs(folder: Folder) -> list[tuple[str, Path]]:
    """Each with the language that its name gives, if any."""
    return [
        (named[1] or "", path)
        for top in ("statement", "problem_statement", ".")
        for path in folder.entries(folder.path / top)
        if (named := re.fullmatch(r"(?i)(?:problem|statement)(?:\.([\w-]+))?\.pdf", path.name)) and path.is_file()
    ]


def _primary_language(folder: Folder) -> str | None:
    """Of a CMS task. None for any other problem."""
    path = None if folder.find("problem.yaml", "problem.yml") else folder.find(*CMS_SETTINGS)
    return read_settings(folder.yaml(path), path.suffix == ".orig", []).primary_language if path else None


def _chosen(files: Mapping[str, Path], wanted: str) -> Path | None:
    return files.get(wanted) or next(iter(files.values()), None)


def _from_file(
    kind: Literal["cms", "markdown"],
    files: Mapping[str, Path],
    wanted: str,
    folder: Folder,
    package: Package,
    has_default: bool = False,
) -> StatementSource:
    """With `has_default`, the package's own statement is the one for any language that `files` lacks."""
    if not (path := files.get(wanted) if has_default else _chosen(files, wanted)):
        return StatementSource(kind, files, markdown=package.statement)
    if path.suffix == ".tex":
        return StatementSource(kind, files, {"": path}, directory=path.parent)
    return StatementSource(kind, files, markdown=folder.text(path), directory=path.parent)


def _kattis(files: Mapping[str, Path], package: Package, folder: Folder) -> StatementSource:
    wanted = package.statement_language
    if not (path := _chosen(files, wanted)):
        return StatementSource("kattis", files, markdown=package.statement)
    written, title = package.statement, ""
    if wanted in files:
        file = folder.find("problem.yaml", "problem.yml")
        settings = Settings(folder, folder.yaml(file) if file else None)
        written = kattis.statement_text(settings, path)
        title = kattis.title_in(settings, wanted, written)
    return StatementSource("kattis", files, {"": path} if path.suffix == ".tex" else {}, written, path.parent, title)
