"""A Polygon package's title and statement, in the wanted language, or else in English, if it has them."""

from pathlib import Path

from judge.formats.foreign import Paths, language_code
from judge.formats.polygon.descriptor import Element

_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")


def read_title(root: Element, language: str = "") -> str:
    names = _preferred_first(root.all("names/name"), language)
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


def statement_languages(root: Element) -> set[str]:
    return {_code(each) for each in root.all("statements/statement")}


def statement_files(paths: Paths, root: Element, language: str = "") -> dict[str, Path]:
    """The files of statement-sections/ by section, or else the whole .tex file under the empty name."""
    for statement in _preferred_first(root.all("statements/statement"), language):
        top = f"statement-sections/{statement.get('language')}"
        if sections := {section: path for section in _SECTIONS if (path := paths.find(f"{top}/{section}.tex"))}:
            return sections
        if statement.get("type") == "application/x-tex" and (path := paths.find(statement.get("path"))):
            return {"": path}
    return {}


def statement_pdf(paths: Paths, root: Element, language: str) -> Path | None:
    statements = _preferred_first(root.all("statements/statement"), language)
    listed = [each for each in statements if each.get("path").endswith(".pdf")]
    return next(filter(None, (paths.find(each.get("path")) for each in listed)), None)


def _preferred_first(elements: list[Element], language: str) -> list[Element]:
    return sorted(elements, key=lambda each: (_code(each) != language, _code(each) != "en"))


def _code(element: Element) -> str:
    return language_code(element.get("language")) or element.get("language")
