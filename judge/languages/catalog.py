"""The known languages: the built-in languages.yaml, changed and extended by the user's languages file."""

import functools
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from judge import text
from judge.errors import UsageError, suggestion
from judge.languages.comments import without_comments_and_literals
from judge.model.problem import HEADERS, OUTPUTS, SCRIPTS, Files, Source
from judge.yamlfile import Mebibytes, YamlFile

_ONLY_IN_CPP = (
    r"#[ \t]*include[ \t]*<(?:\w+>|bits/)",
    r"\w::[\w~]|\busing\s+namespace\b|\btemplate\s*<\s*(?:class|typename)\b|\bclass\s+\w+\s*[:{]",
    r"=\s*new\s+\w",
    r"\b(?:char|int|long|float|double)\s*&\s*\w",
)
Words = Annotated[tuple[str, ...], Meta(min_length=1)]
SCRIPT_NAMES = ("build", "run")  # the scripts with which a problem's own program can build and run itself
C_FAMILY = ("c", "cpp")
_FORMAT = 1


def extension(name: str) -> str:
    return os.path.splitext(name)[1].lower()


class Locate(Struct, frozen=True, forbid_unknown_fields=True):
    """How to ask a tool for its real path and the folders it needs. It may be a version manager's shim."""

    command: Words
    pattern: str = "^(/.*)$"
    tool: str = "{found}"


class Faster(Struct, frozen=True, forbid_unknown_fields=True):
    """Build flags that are added only if the command `needs` prints the path of an existing file."""

    needs: Words
    flags: Words


class Library(Struct, frozen=True, forbid_unknown_fields=True):
    """How to compile the standard library once, and the variables that make the compiler use the result."""

    build: Words
    env: dict[str, str]
    unless: str = ""  # a path that exists where the library is installed already compiled


class Debug(Struct, frozen=True, forbid_unknown_fields=True):
    """What `judge run --debug` adds to a language."""

    flags: Words
    env: dict[str, str] = {}
    reads: tuple[str, ...] = ()


class Language(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: str
    name: str
    extensions: Words
    tool: Words
    install: str = "install it"
    locate: Locate | None = None
    version: Words = ("{tool}", "--version")
    build: tuple[str, ...] = ()
    run: Words
    entries: tuple[str, ...] = ("main",)
    faster: Faster | None = None
    debug: Debug | None = None
    precompile: str | None = None
    library: Library | None = None
    takes_bytes: bool = False
    jvm: bool = False
    env: dict[str, str] = {}
    reads: tuple[str, ...] = ()
    runtime_memory: Mebibytes | None = None
    out_of_memory: str | None = None
    hello: str | None = None

    def __post_init__(self) -> None:
        for each in self.extensions:
            if not each or extension(f"name{each}") != each:
                raise ValueError(f"write the extension {each!r} in lower case after one dot, as in .cpp")
        for pattern in (self.out_of_memory, self.locate and self.locate.pattern):
            try:
                re.compile(pattern or "")
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
        if self.locate and re.compile(self.locate.pattern).groups > 1:
            raise ValueError("the pattern of `locate` may capture only one group; write the others as (?:...)")


_SCRIPT_LANGUAGE = Language(
    id=SCRIPTS,
    name="a build or run script",
    extensions=(".sh",),
    tool=("/bin/sh",),
    version=("{tool}", "-c", "echo sh"),
    build=(
        "{tool}",
        "-c",
        "if [ -e build ]; then ./build || exit; fi; [ -e run ] || ! echo it left no file called run",
    ),
    run=("{tool}", "-c", './run "$@"', "run"),
)
# Nothing is built or run. It has a tool only since every language does.
OUTPUTS_LANGUAGE = replace(
    _SCRIPT_LANGUAGE,
    id=OUTPUTS,
    name="Output files",
    extensions=(".out", ".txt", ".ans"),
    version=("{tool}", "-c", "echo output files"),
    build=(),
)


class Catalog:
    def __init__(self, user_file: Path | None = None, python: Path | None = None) -> None:
        self.languages = dict(_built_in())
        if path := user_file or _default_user_file():
            file = YamlFile(path)
            entries = file.convert(dict[str, Any], file.data)
            if entries.pop("format", _FORMAT) != _FORMAT:
                file.fail(("format",), f"this judge reads format {_FORMAT}; upgrade it")
            for name, entry in entries.items():
                changes = file.convert(dict[str, Any], entry, (name,))
                if isinstance(changes.get("tool"), str):
                    changes["tool"] = [changes["tool"]]
                known = asdict(self.languages[name]) if name in self.languages else {}
                self.languages[name] = file.convert(Language, {"name": name, **known, **changes, "id": name}, (name,))
        if python:
            install = "check the path given to --python"
            self.languages["python"] = replace(self.languages["python"], tool=(str(python),), install=install)

    @property
    def extensions(self) -> frozenset[str]:
        return frozenset(each for language in self.languages.values() for each in language.extensions)

    def named(self, name: str) -> Language:
        if name == OUTPUTS:
            return OUTPUTS_LANGUAGE
        if name not in self.languages:
            raise UsageError(f"unknown language '{name}'", remedy=suggestion(name, self.languages))
        return self.languages[name]

    def of(self, source: Source) -> Language:
        """The language that `source` names, or else the first one that has all of its code files' extensions."""
        if source.language == SCRIPTS:
            return _SCRIPT_LANGUAGE
        if source.language:
            return self.named(source.language)
        names = [source.entry] if source.entry else [name for name, _ in source.files]
        present = {extension(name) for name in names} & self.extensions
        if not present and any(extension(name) in HEADERS for name in names):
            return self.languages["cpp"]
        if present == {".c"} and _is_cpp(source.files):
            return self.languages["cpp"]
        for language in self.languages.values():
            if present and present.issubset(language.extensions):
                return language
        if present:
            raise UsageError(
                f"mixes {' and '.join(sorted(present))} files", subject=source.name, remedy="choose with --lang"
            )
        found = f"the extension '{extension(names[0])}'" if len(names) == 1 else "any file in it"
        raise UsageError(
            f"no known language has {found}",
            subject=source.name,
            remedy=f"name one with --lang ({', '.join(self.languages)}), or add it to a --languages file",
        )


def is_built_in(language: Language) -> bool:
    """Whether it is built in, and unchanged except for where its tool is."""
    known = _built_in().get(language.id)
    return known is not None and replace(language, tool=known.tool, install=known.install) == known


@functools.cache
def _built_in() -> Mapping[str, Language]:
    """Read without the checks that a user's file gets, which would slow the start of every command."""
    entries = msgspec.yaml.decode(Path(__file__).with_name("languages.yaml").read_bytes())
    del entries["format"]
    named = {name: {**entry, "id": name} for name, entry in entries.items()}
    return msgspec.convert(named, dict[str, Language], dec_hook=lambda quantity, value: quantity.parse(value))


def _default_user_file() -> Path | None:
    if named := os.environ.get("JUDGE_LANGUAGES"):
        return Path(named)
    path = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "judge", "languages.yaml")
    return path if os.path.isfile(path) else None


def _is_cpp(files: Files) -> bool:
    if not any(name.endswith(".C") for name, _ in files):
        return False
    return any(_needs_cpp(content) for name, content in files if name.endswith((".C", ".H", ".h")))


def _needs_cpp(content: bytes) -> bool:
    code = without_comments_and_literals(text.decode(content).encode()).decode()
    uses_builtin_bool = re.search(r"\bbool\b", code) and not re.search(r"stdbool|define\s+bool\b|\bbool\s*;", code)
    return bool(uses_builtin_bool) or any(re.search(pattern, code) for pattern in _ONLY_IN_CPP)
