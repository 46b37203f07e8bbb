"""Inspects a source file with regular expressions: whether it is an entry point, and which files it uses."""

import itertools
import os
import re
from collections.abc import Collection, Sequence
from functools import cached_property

from judge import text
from judge.downloads.names import without_copy_suffix
from judge.downloads.tree import Node, SubmittedFile, leaves
from judge.languages.comments import without_comments, without_comments_and_literals
from judge.languages.sources import MAKEFILE
from judge.model.problem import HEADERS

MAX_FILES = 50  # a folder with more is not searched for one program

_MAX_BYTES = 1 << 18
_FAMILIES = {
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++", *HEADERS), ".c"),
    **dict.fromkeys((".mjs", ".cjs"), ".js"),
    ".py3": ".py",
}
_DEFINES_MAIN = {
    ".c": r"\bmain\s*\([^;{}]{0,200}[{]",
    ".java": r"\bvoid\s+main\s*\(",
    ".go": r"\bfunc\s+main\s*\(",
    ".rs": r"\bfn\s+main\s*\(",
    ".kt": r"\bfun\s+main\s*\(",
    ".cs": r"\bMain\s*\(",
}
_IMPORTS = {
    ".py": r"(?m)(?:^|[;:])[ \t]*(?:import|from)[ \t]([^\n#;(]*(?:\([^()]*\))?)",
    ".c": r'#[ \t]*include[ \t]*"([^"\n]*)',
    ".rs": r"\bmod\s+(\w+)",
}
# A name that follows a built-in type, or is assigned to.
_VARIABLE = r"(?:\b(?:int|long|short|byte|char|float|double|boolean|void|String|var)\s+|\]\s*|\b(?=\w+\s*=[^=]))(\w+)"
_OTHER_IMPORTS = r"""\b(?:import|from|require|require_relative|load|source)\b[ \t(]*["']?([-\w./]+)"""


class Code:
    """A source file, read only when needed. Its `family` is the same for all extensions of one language."""

    def __init__(self, file: SubmittedFile) -> None:
        self.file = file
        self.submitted_stem, self.suffix = os.path.splitext(file.name)
        self.stem = without_copy_suffix(os.path.splitext(file.bare_name)[0])
        self.family = _FAMILIES.get(self.suffix.lower(), self.suffix.lower())
        self.is_script = self.family not in _DEFINES_MAIN

    @cached_property
    def _text(self) -> str:
        try:
            with open(self.file.node.path, "rb") as stream:
                content = text.decode(stream.read(_MAX_BYTES))
        except OSError:  # reported when it is judged
            return ""
        if self.family == ".py":
            return re.sub("#.*", "", content)
        return without_comments(content.encode()).decode()

    @cached_property
    def defines_main(self) -> bool:
        if self.is_script:
            return False
        return bool(re.search(_DEFINES_MAIN[self.family], without_comments_and_literals(self._text.encode()).decode()))

    @property
    def reads_input(self) -> bool:
        return re.search(r"(?i)input\s*\(|stdin|readFileSync|readline|\bgets\b|\bopen\(0", self._text) is not None

    @property
    def is_standalone(self) -> bool:
        """Whether it reads input and has a `__main__` guard, and so is a program even if another file imports it."""
        return self.reads_input and bool(re.search(r"__main__|require\.main", self._text))

    @property
    def is_named_after_problem(self) -> bool:
        return self.stem.casefold() == (self.file.problem or "").casefold()

    @property
    def is_blank(self) -> bool:
        return not self._text.strip()

    @cached_property
    def _functions(self) -> set[str]:
        found = re.findall(r"\b(\w+)\s*\([^;{}()]{0,200}\)[^;{}]{0,80}[{]", self._text)
        return set(found) - {"if", "for", "while", "switch", "catch"}

    def calls(self, other: "Code") -> bool:
        return not (other._functions - self._functions).isdisjoint(re.findall(r"\w+", self._text))

    @cached_property
    def _used_names(self) -> set[str]:
        if self.family in (".java", ".kt", ".cs"):  # classes need no import
            bare = without_comments_and_literals(self._text.encode()).decode()
            declared = re.findall(r"\b(?:class|interface|enum|record|object)\s+(\w+)", bare)
            variables = set(re.findall(_VARIABLE, bare)) - set(re.findall(r"\bnew\s+(\w+)", bare))
            return set(re.findall(r"\w+", bare)) - set(declared) - variables
        imports = re.findall(_IMPORTS.get(self.family, _OTHER_IMPORTS), self._text)
        return set(re.findall(r"[-\w]+", " ".join(imports)))

    def mentions(self, filename: str) -> bool:
        return filename in self._text

    def imports(self, stem: str) -> bool:
        return stem in self._used_names

    def uses(self, other: "Code") -> bool:
        if other.family != self.family or (other.stem, other.suffix) == (self.stem, self.suffix):
            return False
        if self.family == ".c" and other.defines_main:  # including "a.h" must not pull in a second main
            return False
        if other.stem in ("__init__", "mod", "index") and not self._used_names.isdisjoint(other.file.folders[-1:]):
            return True
        return self.imports(other.stem) or self.imports(other.submitted_stem)


def reachable(start: Code, candidates: Sequence[Code]) -> list[Code]:
    """`start`, and the candidates that it uses, directly or indirectly."""
    found, remaining = [start], [code for code in candidates if code is not start]
    for caller in found:
        used = [code for code in remaining if caller.uses(code)]
        found += used
        remaining = [code for code in remaining if code not in used]
    return found


def is_one_program(folder: Node, extensions: Collection[str]) -> bool:
    """Whether one top-level file uses all the other source files, as a program or as its Makefile."""
    chains = list(itertools.islice(leaves(folder), MAX_FILES + 1))
    sources = [chain for chain in chains if chain[-1].suffix in extensions and not chain[-1].is_link]
    if any(chain[-1].error for chain in sources):  # opening a pipe would wait for ever
        return False
    codes = [Code(SubmittedFile(chain, chain[-1].name)) for chain in sources]
    stems = [code.stem for code in codes if code.stem != "__init__"]
    if len(chains) > MAX_FILES or len(codes) < 2 or len(set(stems)) < len(stems):
        return False
    makefiles = [chain for chain in chains if len(chain) == 2 and MAKEFILE.fullmatch(chain[1].name)]
    for makefile in (
        Code(SubmittedFile(chain, chain[1].name)) for chain in makefiles if not (chain[1].error or chain[1].is_link)
    ):
        if all(makefile.mentions(f"{code.stem}.") for code in codes) and sum(code.defines_main for code in codes) == 1:
            return True
    return any(len(code.file.chain) == 2 and len(reachable(code, codes)) == len(codes) for code in codes)


def runnable(nodes: Sequence[Node], extensions: Collection[str]) -> list[Code]:
    """The files that look like whole programs."""
    files = (node for node in nodes if node.suffix in extensions and not node.error and not node.is_link)
    codes = (Code(SubmittedFile((node,), node.name)) for node in files)
    return [code for code in codes if code.defines_main or (code.is_script and code.reads_input)]
