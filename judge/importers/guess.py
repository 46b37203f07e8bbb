"""Guesses the author and the problem of each file from the layout around it."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator

from msgspec import Struct

from judge.importers import names
from judge.importers.claims import Claim
from judge.importers.code import Code, reachable
from judge.importers.names import ProblemNames
from judge.importers.sites import Label, author_follows_dash, dash_parts, only_resemble_canvas, site_label
from judge.importers.tree import Node, leaves
from judge.model.people import Identity

_MOST_OWN_ATTEMPTS = 3  # more files called main or the like, and they are several students'
_MOST_OWN_FILES = 50
_NOTES = ("", ".md", ".txt", ".pdf", ".docx", ".html", ".csv", ".xlsx", ".json", ".xml", ".in", ".out")


class Guesser(Struct):
    root: Node
    problems: ProblemNames
    extensions: Collection[str]
    warn: Callable[[str], None]
    fellows: Counter[str]  # the names of all the paths that the user named

    def claims(self) -> Iterator[Claim]:
        root = self.root
        if label := site_label(root, os.path.dirname(root.path)):
            return self._claim(root, label, ())
        if root.children is None:
            parent = os.path.basename(os.path.dirname(root.path))
            if self.problems.is_impersonal(root.stem) or self._is_common_name(parent):
                above = reversed(root.path.split(os.sep)[1:-1])
                author = next((name for name in above if not self.problems.is_impersonal(name)), root.stem)
                return self._claim(root, Label(Identity(author), root.name), (parent,))
            return self._class(Node(parent, "", "", [root]), (), "")
        return self._visit(root, (), root.stem, "")

    def _is_common_name(self, parent: str) -> bool:
        """As with ann/star.py beside bob/star.py, but not week1/ann.py beside week2/ann.py."""
        return self.fellows[self.root.name] > 1 and self._is_personal(parent)

    def _is_personal(self, stem: str) -> bool:
        return not self.problems.is_impersonal(stem) and not names.is_group_folder(stem)

    def _is_section(self, stem: str) -> bool:
        """10A is a class, unless there is a problem A."""
        return names.is_section(stem) and not (stem[0].isdigit() and self.problems.mention(stem))

    def _visit(self, folder: Node, above: tuple[str, ...], owner: str, section: str) -> Iterator[Claim]:
        """`owner` is the author, should the folder turn out to be one person's."""
        section = folder.stem if self._is_section(folder.stem) else section
        content = self._content(folder)
        only = content[0] if len(content) == 1 and not site_label(content[0], "") else None
        # A lone file is named after its author only in what is plainly the folder of a class.
        is_whole_class = (folder is self.root and self.fellows.total() == 1) or not self._is_personal(folder.stem)
        if not content or self._is_one_persons(folder) or (only and only.children is None and not is_whole_class):
            identity = Identity(self._author(owner, strip_short=False), section=section)
            return self._claim(folder, Label(identity, ""), above)
        if only and only.children is not None and not self._slug(folder):
            owner = owner if self.problems.is_impersonal(only.stem) else only.stem
            return self._visit(only, (*above, only.stem), owner, section)
        return self._class(folder, above, section)

    def _class(self, folder: Node, above: tuple[str, ...], section: str) -> Iterator[Claim]:
        children, unlabelled = self._content(folder) or folder.children or [], []
        if imitated := only_resemble_canvas(children, self.problems):
            self.warn(f"{folder.shown}: taken as a file for each student; if it comes from Canvas, use --pattern")
        by_author = any(self._is_personal(child.stem) and self._holds_problems(child) for child in children)
        for child in children:
            if not imitated and (label := site_label(child, folder.path)):
                yield from self._claim(child, label, above)
            elif by_author and self.problems.exactly(child.stem) and self._holds_problems(child):  # Max/sum.py
                yield from self._claim(child, Label(Identity(child.stem, section=section), ""), above)
            elif child.children and self._holds_students(child):
                inner = child.stem if child.stem.lower().startswith("class") else section
                yield from self._visit(child, (*above, child.stem), child.stem, inner)
            else:
                unlabelled.append(child)
        if not above and self.fellows.total() > 1 and self.problems.exactly(self.root.stem):
            above = (self.root.stem,)
        labels = self._labels(folder, unlabelled, above)
        authors = {author for author, _ in labels}
        for child, (author, file) in zip(unlabelled, labels, strict=True):
            plain = names.without_version(author) if child.children is None or child.is_zip else author
            if plain != author and plain in authors and not self.problems.is_impersonal(plain):
                self.warn(f"{child.shown}: taken as another attempt by {plain}; rename it if it is someone else's")
                author = plain
            hint = child.stem if not file and author != child.stem else ""
            yield from self._claim(child, Label(Identity(author, section=section), file or hint), above)

    def _labels(self, folder: Node, nodes: list[Node], above: tuple[str, ...]) -> list[tuple[str, str]]:
        """For each node, the author and what they called the file."""
        slug, author_last = self._slug(folder), author_follows_dash(nodes, self.problems)
        mentions = [self.problems.mention(node.stem) for node in nodes]
        all_mention = all(mentions)
        home = next(filter(None, map(self.problems.exactly, above)), None)
        all_repeat_home = len(nodes) > 1 and all(each and each.problem == home for each in mentions)
        labels = []
        for node, mention in zip(nodes, mentions, strict=True):
            parts, extension = dash_parts(node), node.name.removeprefix(node.stem)
            if slug and node.stem.startswith(slug):
                labels.append((node.stem.removeprefix(slug), ""))
            elif parts and author_last:
                labels.append((parts[1], parts[0] + extension))
            elif parts and not self.problems.is_impersonal(parts[0]):
                labels.append((parts[0], parts[1] + extension))
            elif home and mention and not all_repeat_home and (mention.problem != home or mention.length <= 2):
                labels.append((node.stem, node.name if node.children is None else ""))  # A/team-b.py
            else:
                labels.append(self._label(node, all_mention))
        return labels

    def _label(self, node: Node, all_mention: bool) -> tuple[str, str]:
        stem = node.stem
        inside = {found.problem for each in node.children or () if (found := self.problems.mention(each.stem))}
        if len(self.problems.all) > 1 and inside:
            mention = self.problems.mention(stem)
            if not mention or mention.length <= 2 or inside != {mention.problem}:  # student-a/b.py
                return stem, ""
            if names.is_full_name(stem) and not all_mention:  # Max Weber/max.py
                return stem, ""
        return self._author(stem, all_mention), node.name if node.children is None else ""

    def _author(self, stem: str, strip_short: bool) -> str:
        mention = self.problems.mention(stem)
        if mention and (strip_short or mention.length > 2):
            return stem if self.problems.is_impersonal(stem) else names.without_coursework(mention.rest)
        rest = names.without_coursework(stem)
        return stem if self.problems.is_impersonal(rest) else rest

    def _claim(self, top: Node, label: Label, above: tuple[str, ...]) -> Iterator[Claim]:
        own = label.file if top.children is not None else os.path.splitext(label.file)[0]
        for way in leaves(top):
            stems = [*above, own, *(node.stem for node in way[1:])]
            problem = self.problems.choose(stems, self.root.stem)
            if len(self.problems.all) > 1 and len(set(map(self.problems.exactly, stems)) - {None}) > 1:
                self.warn(f"{way[-1].shown}: names several problems; taken as {problem}, or else use --pattern")
            name = way[-1].name if len(way) > 1 else label.file or top.name
            yield Claim(
                identity=label.identity, problem=problem, way=way, name=name, late=label.late, upload=label.upload
            )

    def _content(self, folder: Node) -> list[Node]:
        """Without the likes of README.md and grades.csv."""
        return [
            child
            for child in folder.children or ()
            if child.children is not None
            or child.suffix not in _NOTES
            or child.fault
            or not self.problems.is_impersonal(child.stem)
            or self.problems.mention(child.stem)
        ]

    def _slug(self, folder: Node) -> str:
        """What GitHub Classroom puts before each login."""
        repositories = [child for child in folder.children or () if child.children is not None]
        slug = re.sub(r"submissions$|\d\d-\d\d-\d{4}[-\d]*$", "", folder.stem)
        if slug != folder.stem and slug.endswith("-") and any(each.name.startswith(slug) for each in repositories):
            return slug
        if len(repositories) > 1 and all(os.path.exists(f"{each.path}/.git") for each in repositories):
            return "".join(
                f"{word}-" for word in names.common_start([each.name.split("-")[:-1] for each in repositories])
            )
        return ""

    def _holds_problems(self, folder: Node) -> bool:
        stems = [child.stem for child in self._content(folder)]
        return any(map(self.problems.exactly, stems)) and all(map(self.problems.is_impersonal, stems))

    def _holds_students(self, folder: Node) -> bool:
        if self.problems.is_impersonal(folder.stem) or folder.stem.endswith("-submissions"):
            return True
        if self._is_section(folder.stem):  # groupA may as well be one team
            stems = {names.without_version(child.stem) for child in self._content(folder)}
            if len(stems) > 1 and all(map(self._is_personal, stems)) and not self._is_one_persons(folder):
                self.warn(f"{folder.shown}: taken as a group of students; if it is one author's, use --pattern")
                return True
        while len(children := folder.children or []) == 1 and children[0].children and not site_label(children[0], ""):
            folder = children[0]
        # One student may well have kept a file under the name that a site gave it.
        identities = {label.identity for child in children if (label := site_label(child, ""))}
        return len(identities) > 1 or any("_assignsubmission_" in child.name for child in children)

    def _is_one_persons(self, folder: Node) -> bool:
        content = self._content(folder)
        if not content or names.is_group_folder(folder.stem) or len(content) > _MOST_OWN_FILES:
            return False
        if any(site_label(child, "") for child in content):
            return False
        if self._is_personal(folder.stem) and any(child.suffix in self.extensions for child in content):
            # Beside a main.py, a PDF or an empty folder under any name is more likely its author's than another's.
            content = [
                child
                for child in content
                if child.children or child.fault or child.suffix in self.extensions or " - " in child.name
            ]
        return self._is_one_program(folder) or self._names_nobody(content)

    def _names_nobody(self, content: list[Node]) -> bool:
        versions = [names.without_version(child.stem).rstrip("0123456789") for child in content]
        if len(self.problems.all) == 1 and max(map(versions.count, versions)) > _MOST_OWN_ATTEMPTS:
            return False
        return all(
            self.problems.is_impersonal(child.stem)
            and (not self._content(child) or names.is_project_folder(child.stem) or self._is_one_persons(child))
            for child in content
        )

    def _is_one_program(self, folder: Node) -> bool:
        """Whether one file at the top uses all the other code."""
        ways = list(itertools.islice(leaves(folder), _MOST_OWN_FILES + 1))
        sources = [way for way in ways if way[-1].suffix in self.extensions and not way[-1].is_link]
        if any(way[-1].fault for way in sources):  # opening a pipe would wait for ever
            return False
        if len(ways) > _MOST_OWN_FILES or len(sources) < 2 or all(len(way) > 2 for way in sources):
            return False
        codes = [Code(Claim(identity=Identity(""), problem=None, way=way, name=way[-1].name)) for way in sources]
        stems = [code.stem for code in codes if code.stem != "__init__"]
        if len(set(stems)) < len(stems):
            return False
        return any(len(code.claim.way) == 2 and len(reachable(code, codes)) == len(codes) for code in codes)
