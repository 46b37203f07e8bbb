"""Finds the standard modules that a Python script imports before it does anything else.

A warm interpreter can import these ahead of time, and the script cannot tell.
"""

import re
import sys
from pathlib import PurePath

from judge.languages.layout import Layout

# Importing one of these reads no input, prints nothing and starts no thread. `random` seeds itself again in each copy.
_SLOW = frozenset((
    "bisect", "collections", "copy", "dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "heapq",
    "json", "operator", "random", "re", "statistics", "string", "typing",
))  # fmt: skip
# The same holds for these, but they are too quick to be worth an interpreter of their own.
_QUICK = frozenset(("__future__", "abc", "array", "io", "itertools", "math", "os", "sys", "time"))
_MAX_BYTES = 8192
_DOCSTRING = re.compile(r"""\A(?:[ \t]*(?:#.*)?\n)*(\"\"\"|''')[^\\]*?\1""")
_IMPORT = re.compile(r"from +(\w+) +import [\w ,*()]+|import +([\w ,]+)")


def first_imports(layout: Layout) -> list[str]:
    """In order of name. None of them if one of the program's own files could take the place of a standard module."""
    own = {part.partition(".")[0] for name, _ in layout.files for part in PurePath(name).parts}
    if "org" in own or not own.isdisjoint(sys.stdlib_module_names):  # `copy` looks for Jython's package, org
        return []
    start = dict(layout.files).get(layout.entry, b"")[:_MAX_BYTES].decode("utf-8-sig", "replace").replace("\r", "\n")
    found: set[str] = set()
    for line in _DOCSTRING.sub("", start).split("\n")[:-1]:
        if not (code := line.partition("#")[0].rstrip()):
            continue
        if not (statement := _IMPORT.fullmatch(code)):
            break
        modules = {each.strip().partition(" ")[0] for each in (statement[1] or statement[2]).split(",")}
        if not modules <= _SLOW | _QUICK:
            break
        found |= modules
    return sorted(found & _SLOW)
