"""Precompiles the large header, such as bits/stdc++.h, with which most contest C++ begins."""

import contextlib
import re
from pathlib import Path

from judge.languages.catalog import Language
from judge.languages.compiler import CompileError, Compiler
from judge.languages.layout import Layout

HEADER = "precompiled.h"
_FEWER_GC_RUNS = ("--param", "ggc-min-heapsize=524288")  # GCC's garbage collector would free almost nothing
_COMMENTS = rb"(?:\s+|//[^\n\\]*\n|/\*.*?\*/)*+"


def begins_with_header(language: Language, layout: Layout) -> bool:
    """Whether the only source starts by including the header. Only then does precompiling change nothing."""
    if not language.precompile or len(layout.sources) != 1:
        return False
    include = _COMMENTS + rb'#[ \t]*include[ \t]*[<"]%b[>"]' % re.escape(language.precompile.encode())
    files = dict(layout.files)
    return language.precompile not in files and re.match(include, files[layout.sources[0]], re.DOTALL) is not None


def header_texts(language: Language) -> list[bytes]:
    """What to precompile, best first. The shortcuts name parts of the library that another version may lack."""
    plain = f"#include <{language.precompile}>\n".encode()
    if language.precompile != "bits/stdc++.h":
        return [plain]
    return [plain + Path(__file__).with_name("libstdcxx_shortcuts.h").read_bytes(), plain]


def compile_header(compiler: Compiler) -> dict[str, bytes | Path]:
    """The header and its compiled form. It gets a program's flags, or the compiler would ignore the result."""
    language = compiler.toolchain.language
    build = (*(f"{HEADER}.gch" if word == "program" else word for word in language.build), *_FEWER_GC_RUNS)
    for text in header_texts(language):
        with contextlib.suppress(CompileError):
            return {HEADER: text, **compiler.run(Layout(((HEADER, text),), (HEADER,), ""), build)}
    raise CompileError(f"{language.precompile} cannot be precompiled")
