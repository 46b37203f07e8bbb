"""A Polygon package's title and statement, in English if it has them."""

from judge.problems.foreign.paths import Paths
from judge.problems.polygon.descriptor import Element

_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")


def read_title(root: Element) -> str:
    names = _english_first(root.all("names/name"))
    return names[0].get("value") if names else root.get("short-name")


def read_statement(paths: Paths, root: Element) -> str:
    """The statement as unconverted TeX, from statement-sections/ or else from the whole .tex file."""
    for statement in _english_first(root.all("statements/statement")):
        parts = [
            f"## {section.title()}\n\n" * (section != "legend") + paths.folder.text(path).strip()
            for section in _SECTIONS
            if (path := paths.find(f"statement-sections/{statement.get('language')}/{section}.tex"))
        ]
        if parts:
            return "\n\n".join([f"# {read_title(root)}", *parts]) + "\n"
        if statement.get("type") == "application/x-tex" and (path := paths.find(statement.get("path"))):
            return paths.folder.text(path)
    return ""


def _english_first(elements: list[Element]) -> list[Element]:
    return sorted(elements, key=lambda each: each.get("language") != "english")
