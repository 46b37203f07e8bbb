"""Reads a statement, whatever its format."""

from xml.etree.ElementTree import Element

from judge.model.package import Package
from judge.problems.statement.files import StatementFiles
from judge.problems.statement.markdown import markdown_to_html
from judge.problems.statement.safe_html import safe_tree


def read_statement(package: Package, files: StatementFiles) -> Element:
    """The statement without its title. Its pictures still have the names that the setter typed."""
    tree = safe_tree(markdown_to_html(package.statement, files.warn))
    if len(tree) and tree[0].tag == "h1" and not (tree.text or "").strip():
        tree.remove(tree[0])
    return tree
