"""A Polygon package's title and statement, in English if it has them."""

from pathlib import Path

from judge.formats.foreign import Paths
from judge.formats.polygon.descriptor import Element

_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")


def read_title(root: Element) -> str:
    names = _english_first(root.all("names/name"))
    return names[0].get("value") if names else root.get("short-name")


def read_statement(paths: Paths, root: Element) -> str:
    """The statement as unconverted TeX."""
    files = statement_files(paths, root)
    if "" in files:
        return paths.folder.text(files[""])
    parts = [
        (f"## {section.title()}\n\n" if section != "legend" else "") + paths.folder.text(path).strip()
        for section, path in files.items()
    ]
    return "\n\n".join([f"# {read_title(root)}", *parts]) + "\n" if parts else ""


def statement_files(paths: Paths, root: Element) -> dict[str, Path]:
    """The files of statement-sections/ by section, or else the whole .tex file under the empty name."""
    for statement in _english_first(root.all("statements/statement")):
        top = f"statement-sections/{statement.get('language')}"
        if sections := {section: path for section in _SECTIONS if (path := paths.find(f"{top}/{section}.tex"))}:
            return sections
        if statement.get("type") == "application/x-tex" and (path := paths.find(statement.get("path"))):
            return {"": path}
    return {}


def statement_pdf(paths: Paths, root: Element) -> Path | None:
    listed = [each for each in _english_first(root.all("statements/statement")) if each.get("path").endswith(".pdf")]
    return next(filter(None, (paths.find(each.get("path")) for each in listed)), None)


def _english_first(elements: list[Element]) -> list[Element]:
    return sorted(elements, key=lambda each: each.get("language") != "english")
