"""Guesses each file's author and problem from the names of files and folders."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator

from msgspec import Struct

from judge.importers import names
from judge.importers.code import Code, reachable
from judge.importers.names import ProblemNames
from judge.importers.sites import ParsedName, author_follows_dash, dash_parts, is_false_canvas_match, parse_site_name
from judge.importers.tree import Node, SubmittedFile, leaves
from judge.model.people import Identity

_MAX_ATTEMPTS_PER_AUTHOR = 3  # sol1.py to sol3.py are one author's attempts; with more, each is an author
_MAX_FILES_PER_AUTHOR = 50
_NON_CODE_SUFFIXES = ("", ".md", ".txt", ".pdf", ".docx", ".html", ".csv", ".xlsx", ".json", ".xml", ".in", ".out")


class LayoutGuesser(Struct):
    root: Node
    problems: ProblemNames
    extensions: Collection[str]
    warn: Callable[[str], None]
    argument_names: Counter[str]  # the base names of all the paths on the command line

    def files(self) -> Iterator[SubmittedFile]:
        root = self.root
        if parsed := parse_site_name(root, os.path.dirname(root.path)):
            return self._assign(root, parsed, ())
        if root.children is None:
            parent = os.path.basename(os.path.dirname(root.path))
            # Given ann/star.py and bob/star.py, the folders name the authors; given week1/ann.py, the file does.
            is_repeated = self.argument_names[root.name] > 1
            if self.problems.is_generic(root.stem) or (is_repeated and self._could_be_author(parent)):
                parents = reversed(root.path.split(os.sep)[1:-1])
                author = next((name for name in parents if not self.problems.is_generic(name)), root.stem)
                return self._assign(root, ParsedName(Identity(author), root.name), (parent,))
            return self._visit_class(Node(parent, "", "", [root]), (), "")
        return self._visit(root, (), root.stem, "")

    def _could_be_author(self, stem: str) -> bool:
        return not self.problems.is_generic(stem) and not names.GROUP_FOLDER.fullmatch(stem)

    def _is_section(self, stem: str) -> bool:
        """10A is a section, unless there is a problem A."""
        return bool(names.SECTION.fullmatch(stem)) and not (stem[0].isdigit() and self.problems.find(stem))

    def _visit(
        self, folder: Node, parents: tuple[str, ...], default_author: str, section: str
    ) -> Iterator[SubmittedFile]:
        """Visits a folder that may be one author's (then `default_author`'s), a wrapper, or a whole class."""
        section = folder.stem if self._is_section(folder.stem) else section
        content = self._content(folder)
        only = content[0] if len(content) == 1 and not parse_site_name(content[0], "") else None
        # A lone file names the author in submissions/ann.py, but not in ann/star.py.
        is_only_argument = folder is self.root and self.argument_names.total() == 1
        is_whole_class = is_only_argument or not self._could_be_author(folder.stem)
        if not content or self._has_one_author(folder) or (only and only.children is None and not is_whole_class):
            identity = Identity(self._author(default_author, strip_short_match=False), section=section)
            return self._assign(folder, ParsedName(identity, ""), parents)
        if only and only.children is not None and not self._github_prefix(folder):
            default_author = default_author if self.problems.is_generic(only.stem) else only.stem
            return self._visit(only, (*parents, only.stem), default_author, section)
        return self._visit_class(folder, parents, section)

    def _visit_class(self, folder: Node, parents: tuple[str, ...], section: str) -> Iterator[SubmittedFile]:
        """Visits a folder in which each child is an author's, or is a group of authors."""
        children, remaining = self._content(folder) or folder.children or [], []
        if false_canvas := is_false_canvas_match(children, self.problems):
            self.warn(f"{folder.shown_as}: taken as a file for each student; if it comes from Canvas, use --pattern")
        by_author = any(self._could_be_author(child.stem) and self._holds_problems(child) for child in children)
        for child in children:
            if not false_canvas and (parsed := parse_site_name(child, folder.path)):
                yield from self._assign(child, parsed, parents)
            elif by_author and self.problems.find_exact(child.stem) and self._holds_problems(child):  # Max/sum.py
                yield from self._assign(child, ParsedName(Identity(child.stem, section=section), ""), parents)
            elif child.children and self._holds_students(child):
                inner = child.stem if child.stem.lower().startswith("class") else section
                yield from self._visit(child, (*parents, child.stem), child.stem, inner)
            else:
                remaining.append(child)
        if not parents and self.argument_names.total() > 1 and self.problems.find_exact(self.root.stem):
            parents = (self.root.stem,)
        splits = self._split_names(folder, remaining, parents)
        authors = {author for author, _ in splits}
        for child, (author, filename) in zip(remaining, splits, strict=True):
            base = names.without_version(author) if child.children is None or child.is_zip else author
            if base != author and base in authors and not self.problems.is_generic(base):
                self.warn(f"{child.shown_as}: taken as another attempt by {base}; rename it if it is someone else's")
                author = base
            hint = child.stem if not filename and author != child.stem else ""
            yield from self._assign(child, ParsedName(Identity(author, section=section), filename or hint), parents)

    def _split_names(self, folder: Node, nodes: list[Node], parents: tuple[str, ...]) -> list[tuple[str, str]]:
        """Splits each node's name into the author and the author's name for the file."""
        prefix, author_last = self._github_prefix(folder), author_follows_dash(nodes, self.problems)
        matches = [self.problems.find(node.stem) for node in nodes]
        all_match = all(matches)
        outer = next(filter(None, map(self.problems.find_exact, parents)), None)  # a problem named by a parent folder
        all_repeat_outer = len(nodes) > 1 and all(each and each.problem == outer for each in matches)
        splits = []
        for node, match in zip(nodes, matches, strict=True):
            parts, extension = dash_parts(node), node.name.removeprefix(node.stem)
            if prefix and node.stem.startswith(prefix):
                splits.append((node.stem.removeprefix(prefix), ""))
            elif parts and author_last:
                splits.append((parts[1], parts[0] + extension))
            elif parts and not self.problems.is_generic(parts[0]):
                splits.append((parts[0], parts[1] + extension))
            elif outer and match and not all_repeat_outer and (match.problem != outer or match.length <= 2):
                splits.append((node.stem, node.name if node.children is None else ""))  # A/team-b.py
            else:
                splits.append(self._split_name(node, all_match))
        return splits

    def _split_name(self, node: Node, all_match: bool) -> tuple[str, str]:
        stem = node.stem
        inside = {found.problem for each in node.children or () if (found := self.problems.find(each.stem))}
        if len(self.problems.all) > 1 and inside:
            match = self.problems.find(stem)
            if not match or match.length <= 2 or inside != {match.problem}:  # student-a/b.py
                return stem, ""
            if names.is_full_name(stem) and not all_match:  # Max Weber/max.py
                return stem, ""
        return self._author(stem, all_match), node.name if node.children is None else ""

    def _author(self, stem: str, strip_short_match: bool) -> str:
        """The name without problem and coursework words: `ann` for `hw1_ann_sum`.

        A problem of one or two letters, as in `team-a`, is removed only with `strip_short_match`.
        """
        match = self.problems.find(stem)
        if match and (strip_short_match or match.length > 2):
            return stem if self.problems.is_generic(stem) else names.without_coursework(match.rest)
        rest = names.without_coursework(stem)
        return stem if self.problems.is_generic(rest) else rest

    def _assign(self, top: Node, parsed: ParsedName, parents: tuple[str, ...]) -> Iterator[SubmittedFile]:
        """Assigns every file under `top` to one author, and chooses each file's problem."""
        own = parsed.filename if top.children is not None else os.path.splitext(parsed.filename)[0]
        for chain in leaves(top):
            stems = [*parents, own, *(node.stem for node in chain[1:])]
            problem = self.problems.choose(stems, self.root.stem)
            if len(self.problems.all) > 1 and len(set(map(self.problems.find_exact, stems)) - {None}) > 1:
                self.warn(f"{chain[-1].shown_as}: names several problems; taken as {problem}, or else use --pattern")
            name = chain[-1].name if len(chain) > 1 else parsed.filename or top.name
            yield SubmittedFile(chain, name, parsed.identity, problem, late=parsed.late, upload_id=parsed.upload_id)

    def _content(self, folder: Node) -> list[Node]:
        """The folder's children, without generic non-code files such as README.md and grades.csv."""
        return [
            child
            for child in folder.children or ()
            if child.children is not None
            or child.suffix not in _NON_CODE_SUFFIXES
            or child.error
            or not self.problems.is_generic(child.stem)
            or self.problems.find(child.stem)
        ]

    def _github_prefix(self, folder: Node) -> str:
        """The prefix that GitHub Classroom puts before each login, as in `hw1-`; empty for other folders."""
        repos = [child for child in folder.children or () if child.children is not None]
        prefix = re.sub(r"submissions$|\d\d-\d\d-\d{4}[-\d]*$", "", folder.stem)
        if prefix != folder.stem and prefix.endswith("-") and any(each.name.startswith(prefix) for each in repos):
            return prefix
        if len(repos) > 1 and all(os.path.exists(f"{each.path}/.git") for each in repos):
            words = names.common_prefix([each.name.split("-")[:-1] for each in repos])
            return "".join(f"{word}-" for word in words)
        return ""

    def _holds_problems(self, folder: Node) -> bool:
        stems = [child.stem for child in self._content(folder)]
        return any(map(self.problems.find_exact, stems)) and all(map(self.problems.is_generic, stems))

    def _holds_students(self, folder: Node) -> bool:
        if self.problems.is_generic(folder.stem) or folder.stem.endswith("-submissions"):
            return True
        if self._is_section(folder.stem):  # groupA could also be one team, hence the warning
            stems = {names.without_version(child.stem) for child in self._content(folder)}
            if len(stems) > 1 and all(map(self._could_be_author, stems)) and not self._has_one_author(folder):
                self.warn(f"{folder.shown_as}: taken as a group of students; if it is one author's, use --pattern")
                return True
        children = folder.children or []
        while len(children) == 1 and children[0].children and not parse_site_name(children[0], ""):
            children = children[0].children
        # One Canvas name is not enough: a student may have resubmitted a file that they downloaded.
        identities = {parsed.identity for child in children if (parsed := parse_site_name(child, ""))}
        return len(identities) > 1 or any("_assignsubmission_" in child.name for child in children)

    def _has_one_author(self, folder: Node) -> bool:
        content = self._content(folder)
        if not content or names.GROUP_FOLDER.fullmatch(folder.stem) or len(content) > _MAX_FILES_PER_AUTHOR:
            return False
        if any(parse_site_name(child, "") for child in content):
            return False
        if self._could_be_author(folder.stem) and any(child.suffix in self.extensions for child in content):
            # Next to source code, a PDF or an empty folder is probably the same author's, whatever its name.
            content = [
                child
                for child in content
                if child.children or child.error or child.suffix in self.extensions or " - " in child.name
            ]
        return self._is_one_program(folder) or self._has_only_generic_names(content)

    def _has_only_generic_names(self, content: list[Node]) -> bool:
        versions = [names.without_version(child.stem).rstrip("0123456789") for child in content]
        if len(self.problems.all) == 1 and max(map(versions.count, versions)) > _MAX_ATTEMPTS_PER_AUTHOR:
            return False
        return all(
            self.problems.is_generic(child.stem)
            and (not self._content(child) or names.PROJECT_FOLDER.fullmatch(child.stem) or self._has_one_author(child))
            for child in content
        )

    def _is_one_program(self, folder: Node) -> bool:
        """Whether one top-level file uses all the other source files."""
        chains = list(itertools.islice(leaves(folder), _MAX_FILES_PER_AUTHOR + 1))
        sources = [chain for chain in chains if chain[-1].suffix in self.extensions and not chain[-1].is_link]
        if any(chain[-1].error for chain in sources):  # opening a pipe would wait for ever
            return False
        if len(chains) > _MAX_FILES_PER_AUTHOR or len(sources) < 2 or all(len(chain) > 2 for chain in sources):
            return False
        codes = [Code(SubmittedFile(chain, chain[-1].name)) for chain in sources]
        stems = [code.stem for code in codes if code.stem != "__init__"]
        if len(set(stems)) < len(stems):
            return False
        return any(len(code.file.chain) == 2 and len(reachable(code, codes)) == len(codes) for code in codes)
