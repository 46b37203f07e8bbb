"""Makes mutants: copies of a program with one small mistake each. The program is parsed, never run."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.authoring.audit import c_mutants, python_mutants
from judge.languages.catalog import Language, extension
from judge.languages.comments import without_comments
from judge.model.problem import Source

_MAX_EXCERPT = 70


class Mutant(Struct, frozen=True):
    original: Source
    file: str
    line: int
    before: str
    after: str
    code: Callable[[], bytes]  # the whole file with the change; made on demand, since most mutants may go untried

    @property
    def description(self) -> str:
        return f"{self.file}, line {self.line}: `{_excerpt(self.before)}` changed to `{_excerpt(self.after)}`"

    def source(self) -> Source:
        files = tuple((name, self.code() if name == self.file else content) for name, content in self.original.files)
        return replace(self.original, files=files)


def can_mutate(language: Language) -> bool:
    return not {".py", ".c", ".cpp"}.isdisjoint(language.extensions)


def mutants_of(source: Source, language: Language) -> list[Mutant]:
    """Every mutant, in source order. Raises SyntaxError if this Python cannot parse a Python program."""
    mutants: list[Mutant] = []
    for name, content in source.files:
        if len(source.files) == 1 or extension(name) in language.extensions:
            if ".py" in language.extensions:
                mutants += (Mutant(source, name, *change) for change in python_mutants.changes(name, content))
            else:
                mutants += _c_mutants(source, name, content, language.precompile)
    return mutants


def _c_mutants(source: Source, name: str, content: bytes, header: str | None) -> Iterator[Mutant]:
    code = text.strip_bom(content)
    prefix = f"#include <{header}>\n#line 1\n".encode() if header and _includes_late(code, header) else b""

    def changed(edit: c_mutants.Edit) -> bytes:
        return prefix + code[: edit.start] + edit.after.encode(errors="surrogateescape") + code[edit.stop :]

    for edit in c_mutants.edits_of(code):
        yield Mutant(source, name, edit.line, edit.before, edit.after, partial(changed, edit))


def _includes_late(code: bytes, header: str) -> bool:
    """Whether only pragmas and other includes precede the header, which is precompiled only where it comes first."""
    before, found, _ = without_comments(code).translate(None, b" \t").partition(f"#include<{header}>".encode())
    return bool(found and before.strip()) and all(line.startswith((b"#pragma", b"#include")) for line in before.split())


def _excerpt(code: str) -> str:
    code = " ".join(text.escape_surrogates(code).split())
    return code if len(code) <= _MAX_EXCERPT else f"{code[: _MAX_EXCERPT // 2]} ... {code[-_MAX_EXCERPT // 2 :]}"
