"""What the name of a file or folder says: a problem, a version, or nothing personal at all."""

import itertools
import re
import unicodedata
from collections.abc import Mapping, Sequence

from msgspec import Struct

_WORD = re.compile(r"\d+|[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+")
_COPY = re.compile(r"(?: ?\(\d+\)|-\d{1,2}| - Copy(?: \(\d+\))?| copy(?: \d+)?)+$")
_VERSION = re.compile(r"[-_ .]+(?:(?:v|ver|version|attempt|try)[-_ ]?\d+|final|old|new|fixed)$", re.IGNORECASE)
_ATTEMPT = r"attempt|try|v|ver|version|rev|resubmission|old|new|final|backup|copy|draft|fixed"
_COURSEWORK = r"hw|homework|lab|assignment|exercise|ex|week|problem|task|solution|sol|main"
_STRUCTURE = r"src|source|sources|lib|include|bin|build|out|target|test|tests|data|doc|docs"
_GROUP = r"class|submissions|students|contestants|downloads?|uploads|section|period"
_GENERIC = re.compile(
    rf"{_ATTEMPT}|{_COURSEWORK}|{_STRUCTURE}|{_GROUP}|solutions|problems|code|program|project|index|app|answer|solve"
    r"|helpers?|utils?|init|readme|notes|report|grades|roster|results|input|output|makefile|license|untitled|q|question"
)
_COURSEWORK_AT_EDGE = re.compile(rf"^(?:{_COURSEWORK})[-_]?\d*[-_]+|[-_]+(?:{_COURSEWORK})[-_]?\d*$", re.IGNORECASE)
_ATTEMPT_FOLDER = re.compile(rf"(?:{_ATTEMPT}|submission)[-_ ]?\d*|\d[-_\d]*", re.IGNORECASE)
_SECTION = r"(?:section|period).*|(?:class|group)[-_ ]?(?:\d+[a-z]?|[a-z]\d*)|\d{1,2}[a-z]"
# What the word before a number says of its being the problem's, as in hw1_q2.
_LEADS = {
    **dict.fromkeys(("q", "question", "p", "problem", "task", "ex", "exercise"), 1),
    **dict.fromkeys(("hw", "homework", "lab", "assignment", "week", "team", "student", "v", "attempt"), -1),
}
_SEPARATORS = " -_.,()[]"


def folded(name: str) -> str:
    """Without case and without the accents of Latin letters."""
    if name.isascii():
        return name.lower()
    return re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", name.casefold()))


def without_copy_mark(stem: str) -> str:
    """Undoes what a browser, a file manager or Canvas adds to a name that is taken."""
    return _COPY.sub("", stem) or stem


def without_version(stem: str) -> str:
    return _VERSION.sub("", without_copy_mark(stem)) or stem


def without_coursework(stem: str) -> str:
    """`hw1_ann` becomes `ann`, but `hw_1` stays."""
    rest = _COURSEWORK_AT_EDGE.sub("", stem)
    return rest if len(rest) > 3 or rest.isalpha() else stem


def common_start(sequences: Sequence[Sequence[str]]) -> tuple[str, ...]:
    columns = zip(*sequences, strict=False)
    return tuple(column[0] for column in itertools.takewhile(lambda column: len(set(column)) == 1, columns))


def is_attempt_folder(stem: str) -> bool:
    return _ATTEMPT_FOLDER.fullmatch(stem) is not None


def is_project_folder(stem: str) -> bool:
    return re.fullmatch(_STRUCTURE, stem, re.IGNORECASE) is not None


def is_group_folder(stem: str) -> bool:
    return re.fullmatch(rf"(?:.*[-_ ])?(?:{_GROUP})(?:[-_ ]?\d+|[-_ ]\w)?", stem, re.IGNORECASE) is not None


def is_section(stem: str) -> bool:
    return re.fullmatch(_SECTION, stem, re.IGNORECASE) is not None


def is_generic(word: str) -> bool:
    return _GENERIC.fullmatch(word) is not None


def is_full_name(name: str) -> bool:
    words = name.split()
    return len(words) > 1 and all(word[0].isupper() for word in words) and not re.search(r"\d", name)


class Mention(Struct, frozen=True):
    problem: str
    length: int
    rest: str  # the name without it


class ProblemNames:
    """Finds problems in names: whole words, the longest first, ignoring case and punctuation."""

    def __init__(self, problems: Mapping[str, str]) -> None:
        self.all = list(problems)
        spellings = [(title, name) for name, title in problems.items()] + [(name, name) for name in problems]
        self._problems = {"".join(map(folded, _WORD.findall(spelling))): name for spelling, name in spellings}
        self._spellings = tuple(spelling.casefold() for spelling, _ in spellings if spelling)
        self._starts = {key[:end] for key in self._problems for end in range(1, len(key) + 1)}

    def mention(self, name: str) -> Mention | None:
        words = list(_WORD.finditer(name))
        best, best_rank = None, (0, 0)
        for first, start in enumerate(words):
            key, lead = "", _LEADS.get(words[first - 1][0].lower(), 0) if first else 0
            for word in words[first:]:
                key += folded(word[0])
                if key not in self._starts:
                    break
                if key in self._problems and (len(key), lead) > best_rank:
                    best_rank = len(key), lead
                    sides = (name[: start.start()].strip(_SEPARATORS), name[word.end() :].strip(" -_.,"))
                    best = Mention(self._problems[key], len(key), " ".join(sides).strip())
        return best

    def exactly(self, name: str) -> str | None:
        """The problem that is the whole of the name."""
        mention = self._mention_in_copy(name)
        return mention.problem if mention and not mention.rest else None

    def _mention_in_copy(self, name: str) -> Mention | None:
        """`sum (2)` is a copy of `sum`, even where there is a problem `sum2`."""
        is_spelt_so = name.casefold().endswith(self._spellings)
        return (None if is_spelt_so else self.mention(without_copy_mark(name))) or self.mention(name)

    def choose(self, names: Sequence[str], fallback: str) -> str | None:
        """The first name that is a problem's, else the longest mention, else the problem in `fallback`."""
        if len(self.all) == 1:
            return self.all[0]
        found = [mention for name in names if (mention := self._mention_in_copy(name))]
        best = min(found, key=lambda each: -each.length if each.rest else -float("inf"), default=None)
        best = best or self.mention(fallback)
        return best.problem if best else None

    def is_impersonal(self, name: str) -> bool:
        """Whether any student might have used it, as with `main`, `hw1` or the name of a problem."""
        mention = self.mention(name)
        words = _WORD.findall(mention.rest if mention else name)
        letters = [word.lower() for word in words if len(word) > 3 or not word.isdigit()]
        return bool(mention or letters) and all(map(is_generic, letters))
