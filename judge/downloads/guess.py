"""Guesses each file's author and problem from the names of files and folders."""

import functools
import itertools
import os
import re
import shlex
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from judge.downloads import names, sites
from judge.downloads.code import MAX_FILES, is_one_program, runnable
from judge.downloads.names import ProblemNames
from judge.downloads.sites import SiteName, site_names
from judge.downloads.tree import Node, SubmittedFile, leaves
from judge.model.people import Identity

_SHORT_PROBLEM = 2  # letters; the `a` of `team-a` is probably not problem A
_MAX_VERSIONS = 3  # sol1.py to sol3.py are one author's attempts; with more, each is an author
_NON_CODE_SUFFIXES = ("", ".md", ".txt", ".pdf", ".docx", ".html", ".csv", ".xlsx", ".json", ".xml", ".in", ".out")

_Files = Iterator[SubmittedFile]


class _Label(NamedTuple):
    author: str
    filename: str = ""  # the author's own name for the file
    hint: str = ""  # where to look for the problem's name


class LayoutGuesser(Struct):
    root: Node
    problems: ProblemNames
    extensions: Collection[str]
    warn: Callable[[str], None]
    argument_names: Counter[str]  # the base names of all the paths on the command line

    def files(self) -> _Files:
        root, parent = self.root, os.path.dirname(self.root.path)
        above = Node(os.path.basename(parent), "", parent, [root])
        # Blackboard's gradebook_2026_12_hw.zip looks like one student's file from Canvas.
        if (named := site_names(above)) and len({each.identity for each in site_names(root)}) < 2:
            return self._assign_site(named[0], ())
        if root.children is not None:
            return self._visit(root, (), root.stem, "")
        # Given ann/star.py and bob/star.py, the folders name the authors; given week1/ann.py, the file does.
        is_repeated = self.argument_names[root.name] > 1
        if self.problems.is_generic(root.stem) or (is_repeated and self._could_be_author(above.name)):
            author = next(itertools.filterfalse(self.problems.is_generic, parent.split(os.sep)[:0:-1]), root.stem)
            return self._assign(root, Identity(author), (above.name, root.stem))
        return self._visit_class(above, (), "")

    def _visit(self, folder: Node, parents: tuple[str, ...], default_author: str, section: str) -> _Files:
        """Visits a folder that may be one author's (then `default_author`'s), a wrapper, or a whole class."""
        section = folder.stem if self._is_section(folder.stem) else section
        content = self._content(folder)
        only = content[0] if len(content) == 1 and not site_names(folder) else None
        # A lone file names the author in submissions/ann.py, but not in ann/star.py.
        is_only_argument = folder is self.root and self.argument_names.total() == 1
        is_whole_class = is_only_argument or not self._could_be_author(folder.stem)
        if not content or self._has_one_author(folder) or (only and only.children is None and not is_whole_class):
            if sum(self._could_be_author(code.stem) for code in runnable(content, self.extensions)) > 1:
                self._doubt(folder, "taken as one student's; if each file is another's", "{author}.*")
            return self._assign(folder, Identity(_author_name(default_author, self.problems), section=section), parents)
        if only and only.children is not None and not _github_prefix(folder):
            default_author = default_author if self.problems.is_generic(only.stem) else only.stem
            return self._visit(only, (*parents, only.stem), default_author, section)
        return self._visit_class(folder, parents, section)

    def _visit_class(self, folder: Node, parents: tuple[str, ...], section: str) -> _Files:
        """Visits a folder in which each child is an author's, or is a group of authors."""
        named = sites.checked(site_names(folder), self.problems, functools.partial(self._doubt, folder))
        for each in named:
            yield from self._assign_site(each, parents)
        taken = {each.node.shown_as for each in named}
        children = [each for each in self._content(folder) or folder.children or () if each.shown_as not in taken]
        among_authors = any(child.children and self._could_be_author(child.stem) for child in children)
        remaining, is_github = [], bool(_github_prefix(folder))
        for child in children:
            if child.children and not is_github and self._holds_students(child, among_authors):
                yield from self._visit(child, (*parents, child.stem), child.stem, section)
            else:
                remaining.append(child)
        if not parents and self.argument_names.total() > 1 and self.problems.find_exact(self.root.stem):
            parents = (self.root.stem,)
        labels = _read_labels(folder, remaining, parents, self.problems, self.warn)
        for child, (author, filename, hint) in zip(remaining, labels, strict=True):
            yield from self._assign(child, Identity(author, section=section), (*parents, hint), filename)

    def _assign_site(self, named: SiteName, parents: tuple[str, ...]) -> _Files:
        own = os.path.splitext(named.filename)[0]
        for file in self._assign(named.node, named.identity, (*parents, named.title, own), named.filename):
            file.site = named.details(file.chain)
            yield file

    def _assign(self, top: Node, identity: Identity, hints: tuple[str, ...], filename: str = "") -> _Files:
        """Gives every file under `top` to one author. Its problem is named in `hints`, or else below `top`."""
        for chain in leaves(top):
            stems = [*hints, *(node.stem for node in chain[1:])]
            problem = self.problems.choose(stems, self.root.stem)
            if len(self.problems.all) > 1 and len(set(map(self.problems.find_exact, stems)) - {None}) > 1:
                self.warn(f"{chain[-1].shown_as}: names several problems; taken as {problem}, or else use --pattern")
            yield SubmittedFile(chain, chain[-1].name if len(chain) > 1 else filename or top.name, identity, problem)

    def _doubt(self, folder: Node, message: str, pattern: str) -> None:
        """Warns of a guess. `pattern` gives the other reading, for the paths below `folder`."""
        whole = os.path.normpath("*/" * folder.shown_as.count("/") + pattern)
        self.warn(f"{folder.shown_as}: {message}, use --pattern {shlex.quote(whole)}")

    def _content(self, folder: Node) -> list[Node]:
        """The folder's children, without generic non-code files such as README.md and grades.csv."""
        return [
            child
            for child in sites.without_drafts(folder.children or ())
            if child.children is not None
            or child.suffix not in _NON_CODE_SUFFIXES
            or child.error
            or not self.problems.is_generic(child.stem)
            or self.problems.find(child.stem)
        ]

    def _could_be_author(self, stem: str) -> bool:
        return not self.problems.is_generic(stem) and not names.GROUP_FOLDER.fullmatch(stem)

    def _is_section(self, stem: str) -> bool:
        """10A is a section, unless there is a problem A."""
        return bool(names.SECTION.fullmatch(stem)) and not (stem[0].isdigit() and self.problems.find(stem))

    def _holds_students(self, folder: Node, among_authors: bool) -> bool:
        """Whether a folder in a class is a group of students rather than one student."""
        stem = folder.stem
        is_generic = self.problems.is_generic(stem)
        if sites.holds_download(folder) or (is_generic and not among_authors):
            return True
        if not (is_generic or self._is_section(stem)) or self._has_one_author(folder):  # even Max/sum.py
            return False
        if is_generic and (self.problems.find(stem) or names.GROUP_FOLDER.fullmatch(stem)):
            return True
        # What is left could be either: 10A, groupB, old, or a student called Sol.
        content = self._content(folder)
        stems = {names.without_version(child.stem) for child in content}
        people = set(filter(self._could_be_author, stems))
        if len(people) > 1 and (is_generic or people == stems):
            self._doubt(folder, "taken as a group of students; if it is one student's", "../{author}")
            return True
        is_wrapper = is_generic and all(child.children for child in content)
        if is_generic and not is_wrapper:
            self._doubt(folder, "taken as one student's; to confirm that", "../{author}")
        return is_wrapper

    def _has_one_author(self, folder: Node) -> bool:
        """Whether it holds one program, a few versions of one file, or nothing that is named like a person."""
        content = self._content(folder)
        if names.GROUP_FOLDER.fullmatch(folder.stem) or not 0 < len(content) <= MAX_FILES or site_names(folder):
            return False
        if is_one_program(folder, self.extensions):
            return True
        if self._could_be_author(folder.stem) and any(child.suffix in self.extensions for child in content):
            # Next to source code, a PDF or an empty folder is probably the same author's, whatever its name.
            content = list(filter(self._could_be_hand_in, content))
        versions = Counter(names.without_number(child.stem) for child in content)
        if len(self.problems.all) == 1 and max(versions.values()) > _MAX_VERSIONS:
            return False
        files = [names.without_version(child.stem) for child in content if child.children is None]
        is_numbered = len(versions) == 1 < len(set(files)) and not versions.keys().isdisjoint(files)  # add.py, add2.py
        if is_numbered and len(files) == len(content) and not self.problems.find_exact(folder.stem):
            return True
        return all(
            self.problems.is_generic(child.stem)
            and (not self._content(child) or names.PROJECT_FOLDER.fullmatch(child.stem) or self._has_one_author(child))
            for child in content
        )

    def _could_be_hand_in(self, node: Node) -> bool:
        """Code, an archive, a folder with files, or Google Classroom's `Ann Lee - essay.pdf`."""
        return bool(node.children or node.error) or node.suffix in self.extensions or " - " in node.name


def _read_labels(
    folder: Node, nodes: Sequence[Node], parents: Sequence[str], problems: ProblemNames, warn: Callable[[str], None]
) -> list[_Label]:
    """One for each of `nodes`, which are in `folder`. `parents` are the names of the folders above them."""
    prefix, author_last = _github_prefix(folder), _author_follows_dash(nodes, problems)
    outer = next(filter(None, map(problems.find_exact, parents)), None)
    found = [match.problem if (match := problems.find(node.stem)) else None for node in nodes]
    all_match, all_repeat_outer = all(found), len(nodes) > 1 and set(found) == {outer}
    labels = []
    for node in nodes:
        parts, extension = _dash_parts(node), node.name.removeprefix(node.stem)
        if prefix and node.stem.startswith(prefix):
            labels.append(_Label(node.stem.removeprefix(prefix), hint=prefix))
        elif parts and (author_last or not problems.is_generic(parts[0])):
            author, rest = parts[::-1] if author_last else parts
            labels.append(_Label(author, rest + extension, rest))
        elif _only_resembles_problem(node, problems, None if all_repeat_outer else outer, all_match):
            labels.append(_Label(node.stem, hint=node.stem if node.children is None else ""))
        else:
            author = _author_name(node.stem, problems, strip_short=all_match)
            names_problem = node.children is None or author != node.stem or problems.is_generic(author)
            labels.append(_Label(author, hint=node.stem * names_problem))
    authors = {label.author for label in labels}
    return [_joined(node, label, authors, problems, warn) for node, label in zip(nodes, labels, strict=True)]


def _joined(
    node: Node, label: _Label, authors: set[str], problems: ProblemNames, warn: Callable[[str], None]
) -> _Label:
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


def _author_name(stem: str, problems: ProblemNames, strip_short: bool = False) -> str:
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


def _github_prefix(folder: Node) -> str:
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
