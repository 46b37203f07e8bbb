"""Splits a name that no course site has fixed, such as `ann_sum.py`, into the author and the rest."""

import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from judge.importers import names
from judge.importers.names import ProblemNames
from judge.importers.tree import Node

_SHORT_PROBLEM = 2  # letters; the `a` of `team-a` is probably not problem A


class Label(NamedTuple):
    author: str
    filename: str = ""  # the author's own name for the file
    hint: str = ""  # where to look for the problem's name


def read_labels(
    folder: Node, nodes: Sequence[Node], parents: Sequence[str], problems: ProblemNames, warn: Callable[[str], None]
) -> list[Label]:
    """One for each of `nodes`, which are in `folder`. `parents` are the names of the folders above them."""
    prefix, author_last = github_prefix(folder), _author_follows_dash(nodes, problems)
    outer = next(filter(None, map(problems.find_exact, parents)), None)
    found = [match.problem if (match := problems.find(node.stem)) else None for node in nodes]
    all_match, all_repeat_outer = all(found), len(nodes) > 1 and set(found) == {outer}
    labels = []
    for node in nodes:
        parts, extension = _dash_parts(node), node.name.removeprefix(node.stem)
        if prefix and node.stem.startswith(prefix):
            labels.append(Label(node.stem.removeprefix(prefix), hint=prefix))
        elif parts and (author_last or not problems.is_generic(parts[0])):
            author, rest = parts[::-1] if author_last else parts
            labels.append(Label(author, rest + extension, rest))
        elif _only_resembles_problem(node, problems, None if all_repeat_outer else outer, all_match):
            labels.append(Label(node.stem, hint=node.stem * (node.children is None)))
        else:
            author = author_name(node.stem, problems, strip_short=all_match)
            names_problem = node.children is None or author != node.stem or problems.is_generic(author)
            labels.append(Label(author, hint=node.stem * names_problem))
    authors = {label.author for label in labels}
    return [_joined(node, label, authors, problems, warn) for node, label in zip(nodes, labels, strict=True)]


def _joined(node: Node, label: Label, authors: set[str], problems: ProblemNames, warn: Callable[[str], None]) -> Label:
    """Beside ann.py, `ann (1).py` is Ann's. But ann2 is as likely to be another student's login."""
    base = names.without_number(label.author)
    if (node.children is not None and not node.is_archive) or problems.is_generic(base):
        return label
    if (original := names.without_version(label.author)) != label.author and original in authors:
        warn(f"{node.shown_as}: taken as another attempt by {original}; if it is not, rename it or use --pattern")
        return label._replace(author=original)
    if base != label.author and base in authors:
        warn(f"{node.shown_as}: taken as a student other than {base}; if it is not, rename it or use --pattern")
    return label


def author_name(stem: str, problems: ProblemNames, strip_short: bool = False) -> str:
    """The name without problem and coursework words: `ann` for `hw1_ann_sum`."""
    match = problems.find(stem)
    if match and (strip_short or match.length > _SHORT_PROBLEM):
        return stem if problems.is_generic(stem) else names.without_coursework(match.rest)
    rest = names.without_coursework(stem)
    return stem if problems.is_generic(rest) else rest


def _only_resembles_problem(node: Node, problems: ProblemNames, outer: str | None, all_match: bool) -> bool:
    """Whether another part of the path gives the problem, so that the whole name is the author's: A/team-b.py.

    `outer` is the problem that a folder above is named after. With `all_match`, each sibling's name holds a problem.
    """
    match = problems.find(node.stem)
    is_short = not match or match.length <= _SHORT_PROBLEM
    if outer and match and (is_short or match.problem != outer):
        return True
    inside = {each.problem for child in node.children or () if (each := problems.find(child.stem))}
    if len(problems.all) == 1 or not inside:
        return False
    is_person = names.is_full_name(node.stem) and not all_match  # Max Weber/max.py
    return is_short or is_person or (match is not None and inside != {match.problem})


def github_prefix(folder: Node) -> str:
    """The prefix that GitHub Classroom puts before each login, as in `hw1-`; empty for other folders."""
    repos = [child for child in folder.children or () if child.children is not None]
    prefix = re.sub(r"submissions$|\d\d-\d\d-\d{4}[-\d]*$", "", folder.stem)
    if prefix != folder.stem and prefix.endswith("-") and any(each.name.startswith(prefix) for each in repos):
        return prefix
    if len(repos) > 1 and all(os.path.exists(f"{each.path}/.git") for each in repos):
        return "".join(f"{word}-" for word in names.common_prefix([each.name.split("-")[:-1] for each in repos]))
    return ""


def _dash_parts(node: Node) -> tuple[str, str] | None:
    """The two sides of `Ann Lee - a.py`, without the extension."""
    left, dash, right = node.stem.partition(" - ")
    return (left.strip(), right.strip()) if dash and not right.startswith("Copy") else None


def _author_follows_dash(nodes: Sequence[Node], problems: ProblemNames) -> bool:
    """Whether the names are like `a - Ann Lee.py` (Google Forms) rather than `Ann Lee - a.py` (Classroom).

    The author is the part that looks like a full name, or else the part that differs more between files.
    """
    pairs = list(filter(None, map(_dash_parts, nodes)))
    lefts, rights = {left for left, _ in pairs}, {names.without_copy_suffix(right) for _, right in pairs}
    if not pairs or any(map(problems.is_generic, rights)):
        return False
    named_left, named_right = (2 * sum(map(names.is_full_name, side)) > len(side) for side in (lefts, rights))
    if named_left != named_right and (named_right or len(lefts) > 1):
        return named_right
    return len(lefts) < len(rights)
