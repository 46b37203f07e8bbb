"""Most C++ in contests begins with one huge header, which is quicker to load already compiled."""

import re

from judge.languages.catalog import Language
from judge.languages.layout import Layout

HEADER = "precompiled.h"
_LESS_COLLECTING = ("--param", "ggc-min-heapsize=524288")  # nearly all that the header makes is kept
_COMMENTS = rb"(?:\s+|//[^\n\\]*\n|/\*.*?\*/)*+"


def begins_with_header(language: Language, layout: Layout) -> bool:
    """Only then is including it ahead of the source the same as compiling the source as it stands."""
    if not language.precompile or len(layout.sources) != 1:
        return False
    include = _COMMENTS + rb'#[ \t]*include[ \t]*[<"]%b[>"]' % re.escape(language.precompile.encode())
    files = dict(layout.files)
    return language.precompile not in files and re.match(include, files[layout.sources[0]], re.DOTALL) is not None


def header_layout(language: Language) -> Layout:
    return Layout(((HEADER, f"#include <{language.precompile}>\n".encode()),), (HEADER,), "")


def header_build(language: Language) -> tuple[str, ...]:
    """The language's own flags, without which the compiler would pass the header over."""
    return (*(f"{HEADER}.gch" if word == "program" else word for word in language.build), *_LESS_COLLECTING)
