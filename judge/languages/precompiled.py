"""Precompiles the large header, such as bits/stdc++.h, with which most contest C++ begins."""

import re

from judge.languages.catalog import Language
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


def header_layout(language: Language) -> Layout:
    return Layout(((HEADER, f"#include <{language.precompile}>\n".encode()),), (HEADER,), "")


def header_build(language: Language) -> tuple[str, ...]:
    """The command that builds the header. It has a program's flags, or the compiler would ignore the result."""
    return (*(f"{HEADER}.gch" if word == "program" else word for word in language.build), *_FEWER_GC_RUNS)
