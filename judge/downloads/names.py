"""Recognises problems, versions and generic words in the names of files and folders."""

import itertools
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from judge.text import fold

_WORD = re.compile(r"\d+|[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+")
_COPY = re.compile(r"(?: ?\(\d+\)|-\d{1,2}| - Copy(?: \(\d+\))?| copy(?: \d+)?)+$")
_VERSION = re.compile(r"[-_ .]+(?:(?:v|ver|version|attempt|try)[-_ ]?\d+|final|old|new|fixed)$", re.IGNORECASE)
_ATTEMPT = r"attempt|try|v|ver|version|rev|resubmission|old|new|final|backup|copy|draft|fixed"
_COURSEWORK = r"hw|homework|lab|assignment|exercise|ex|week|problem|task|solution|sol|main"
_STRUCTURE = r"src|source|sources|lib|include|bin|build|out|target|test|tests|data|doc|docs"
_GROUP = r"class|submissions|students|contestants|downloads?|uploads|section|period"
GENERIC_WORD = re.compile(
    rf"{_ATTEMPT}|{_COURSEWORK}|{_STRUCTURE}|{_GROUP}|solutions|problems|code|program|project|index|app|answer|solve"
    r"|helpers?|utils?|init|readme|notes|report|grades|roster|results|input|output|makefile|license|untitled|q|question"
)
_COURSEWORK_AT_EDGE = re.compile(rf"^(?:{_COURSEWORK})[-_]?\d*[-_]+|[-_]+(?:{_COURSEWORK})[-_]?\d*$", re.IGNORECASE)
ATTEMPT_FOLDER = re.compile(rf"(?:{_ATTEMPT}|submission)[-_ ]?\d*|\d[-_\d]*", re.IGNORECASE)  # try2, 2024-01-31
PROJECT_FOLDER = re.compile(_STRUCTURE, re.IGNORECASE)
GROUP_FOLDER = re.compile(rf"(?:.*[-_ ])?(?:{_GROUP})(?:[-_ ]?\d+|[-_ ]\w)?", re.IGNORECASE)  # hw1-submissions
SECTION = re.compile(r"(?:section|period).*|(?:class|group)[-_ ]?(?:\d+[a-z]?|[a-z]\d*)|\d{1,2}[a-z]", re.IGNORECASE)
# Breaks a tie between two matches by the word before each: in hw1_q2, the problem is 2, not 1.
_PREFIX_RANKS = {
    **dict.fromkeys(("q", "question", "p", "problem", "task", "ex", "exercise"), 1),
    **dict.fromkeys(("hw", "homework", "lab", "assignment", "week", "team", "student", "v", "attempt"), -1),
}
_SEPARATORS = " -_.,()[]"


def without_copy_suffix(stem: str) -> str:
    """`a (1)`, `a-1` and `a - Copy` become `a`."""
    return _COPY.sub("", stem) or stem


def without_uuid(filename: str) -> str:
    """After helper-7.py, Canvas calls a resubmitted file helper-UUID.py."""
    return re.sub(r"(?<=.)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.|$)", "", filename)


def is_scratch_file(filename: str) -> bool:
    """VS Code's Code Runner saves the selected lines under this name in order to run them."""
    return filename.startswith("tempCodeRunnerFile")


def without_version(stem: str) -> str:
    return _VERSION.sub("", without_copy_suffix(stem)) or stem


def without_number(stem: str) -> str:
    """`add2`, `add_2` and `add (2)` become `add`."""
    return re.sub(r"(?<=\D)_?\d+$", "", without_version(stem))


def without_coursework(stem: str) -> str:
    """`hw1_ann` becomes `ann`, but `hw_1` stays."""
    rest = _COURSEWORK_AT_EDGE.sub("", stem)
    return rest if len(rest) > 3 or rest.isalpha() else stem


def common_prefix(sequences: Sequence[Sequence[str]]) -> tuple[str, ...]:
    columns = zip(*sequences, strict=False)
    return tuple(column[0] for column in itertools.takewhile(lambda column: len(set(column)) == 1, columns))


def is_full_name(name: str) -> bool:
    words = name.split()
    return len(words) > 1 and all(word[0].isupper() for word in words) and not re.search(r"\d", name)


class ProblemMatch(Struct, frozen=True):
    problem: str
    length: int  # how many letters and digits matched
    rest: str  # the name without the match: `ann` for `ann_sum`


class ProblemNames:
    """Finds a problem's name or title in a file name: the longest whole-word match, ignoring case and punctuation."""

    def __init__(self, problems: Mapping[str, str]) -> None:
        self.all = list(problems)
        spellings = [(title, name) for name, title in problems.items()] + [(name, name) for name in problems]
        self._problems = {"".join(map(fold, _WORD.findall(spelling))): name for spelling, name in spellings}
        self._spellings = tuple(spelling.casefold() for spelling, _ in spellings if spelling)
        self._key_prefixes = {key[:end] for key in self._problems for end in range(1, len(key) + 1)}

    def find(self, name: str) -> ProblemMatch | None:
        words = list(_WORD.finditer(name))
        best, best_rank = None, (0, 0)
        for first, start in enumerate(words):
            key, prefix_rank = "", _PREFIX_RANKS.get(words[first - 1][0].lower(), 0) if first else 0
            for word in words[first:]:
                key += fold(word[0])
                if key not in self._key_prefixes:
                    break
                if key in self._problems and (len(key), prefix_rank) > best_rank:
                    best_rank = len(key), prefix_rank
                    sides = (name[: start.start()].strip(_SEPARATORS), name[word.end() :].strip(" -_.,"))
                    best = ProblemMatch(self._problems[key], len(key), " ".join(sides).strip())
        return best

    def find_exact(self, name: str) -> str | None:
        """The problem, if the name holds nothing else: `sum` or `sum (2)`, but not `ann_sum`."""
        match = self._find_ignoring_copy(name)
        return match.problem if match and not match.rest else None

    def _find_ignoring_copy(self, name: str) -> ProblemMatch | None:
        """`sum (2)` is a copy of `sum`, even where there is a problem `sum2`."""
        ends_with_problem = name.casefold().endswith(self._spellings)
        return (None if ends_with_problem else self.find(without_copy_suffix(name))) or self.find(name)

    def choose(self, names: Sequence[str], fallback: str) -> str | None:
        """The problem for the parts of a path: the first exact match, else the longest, else one in `fallback`."""
        if len(self.all) == 1:
            return self.all[0]
        found = [match for name in names if (match := self._find_ignoring_copy(name))]
        best = min(found, key=lambda each: -each.length if each.rest else -float("inf"), default=None)
        best = best or self.find(fallback)
        return best.problem if best else None

    def is_generic(self, name: str) -> bool:
        """Whether the name says nothing about its author, like `main`, `hw1` or the name of a problem."""
        match = self.find(name)
        words = _WORD.findall(match.rest if match else name)
        significant = [word.lower() for word in words if len(word) > 3 or not word.isdigit()]
        return bool(match or significant) and all(map(GENERIC_WORD.fullmatch, significant))
