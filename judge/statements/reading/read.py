"""Reads a statement, whatever its format."""

from itertools import groupby
from xml.etree.ElementTree import Element

from judge import text
from judge.model.package import Package
from judge.statements.reading.bounded import read_markdown
from judge.statements.reading.files import StatementFiles
from judge.statements.reading.latex import latex_to_html
from judge.statements.reading.safe_html import plain_text, safe_tree

_MAX_CHARACTERS = 1 << 18


def read_statement(package: Package, files: StatementFiles) -> Element:
    """The statement without its title. Its pictures still have the names that the setter typed."""
    if len(files.latex or files.markdown) > _MAX_CHARACTERS:
        files.fail(f"is longer than {text.count(_MAX_CHARACTERS, 'character')}, the limit; keep pictures in files")
    if files.latex is None:
        tree = read_markdown(package, files)
    else:
        html = latex_to_html(f"\\def\\timelimit{{{package.limits.time_s:g}}}{files.latex}", files)  # as in BAPCtools
        tree = safe_tree(html, files.fail)
    _remove_title(tree, files.title, package.name)
    for parent in list(tree.iter()):
        _group_columns(parent)
    return tree


def _remove_title(tree: Element, title: str, name: str) -> None:
    """A first heading stays if it may be a section's, or if the problem's only title is its folder's name."""
    headings = list(tree.iter("h1"))
    if headings and headings[0] is tree[0] and not (tree.text or "").strip():
        is_same = plain_text(tree[0]).casefold() == title.casefold()
        if is_same or (len(headings) == 1 and title != name):
            tree.text = tree[0].tail
            del tree[0]
    for heading in headings:
        heading.tag = "h2"


def _group_columns(parent: Element) -> None:
    """Puts LaTeX's minipages and subfigures that follow each other in one row."""
    children = []
    for is_column, run in groupby(parent, lambda child: child.get("class") == "column"):
        if is_column:
            children.append(row := Element("div", {"class": "columns"}))
            row.extend(run)
        else:
            children += run
    parent[:] = children
