"""Precompiles the large header, such as bits/stdc++.h, with which most contest C++ begins."""

import re
from pathlib import Path

from judge.languages.catalog import Language
from judge.languages.comments import without_comments
from judge.languages.compiler import Compiler
from judge.languages.layout import Layout

HEADER = "precompiled.h"
_FEWER_GC_RUNS = ("--param", "ggc-min-heapsize=524288")  # GCC's garbage collector would free almost nothing


def begins_with_header(language: Language, layout: Layout) -> bool:
    """Whether the only source starts by including the header. Only then does precompiling change nothing."""
    if not language.precompile or len(layout.sources) != 1:
        return False
    files = dict(layout.files)
    source = files[layout.sources[0]]
    include = rb'\s*#[ \t]*include[ \t]*[<"]%b[>"]' % re.escape(language.precompile.encode())
    found = re.match(include, without_comments(source))
    # A backslash could carry a comment on to the next line.
    return language.precompile not in files and found is not None and b"\\" not in source[: found.end()]


def compile_header(compiler: Compiler) -> dict[str, bytes | Path]:
    """The header and its compiled form. It gets a program's flags, or the compiler would ignore the result."""
    language = compiler.toolchain.language
    build = (*(f"{HEADER}.gch" if word == "program" else word for word in language.build), *_FEWER_GC_RUNS)
    text = f"#include <{language.precompile}>\n".encode()
    return {HEADER: text, **compiler.run(Layout(((HEADER, text),), (HEADER,), ""), build)}
