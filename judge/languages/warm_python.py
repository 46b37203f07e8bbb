"""Starts Python programs, and checks their syntax, in a copy of an interpreter that has already started."""

import os
import re
import sys
from functools import cache
from pathlib import Path, PurePath

from judge.languages.catalog import is_built_in
from judge.languages.layout import Layout
from judge.languages.program import environment, placeholders, wall_limit
from judge.languages.toolchain import Toolchain, fill, package_folders
from judge.model.problem import Files, Limits
from judge.sandbox import streams
from judge.sandbox.client import Sandbox, copies_source
from judge.sandbox.command import Command, WarmStart
from judge.sandbox.visibility import View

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
_FOLDER = ".judge-warm"
_MAIN = b"""\
import sys
for name in sys.argv[1:]:
    __import__(name)
loaded = set(sys.modules)
import script
script.Script(loaded).run()
"""
_CHECK = b"import sys; compile(sys.stdin.buffer.read(), 'main.py', 'exec')"
# A tracer that is left on would be told of the judge's code that ends the script.
_TRACES = rb"settrace|setprofile|addaudithook|sys\.monitoring|\b(pdb|bdb|cProfile)\b"
# When a cycle is collected depends on how many objects were made before the script, and a finalizer would show that.
_FINALIZES = rb"__del__|weakref"


def warm_start(toolchain: Toolchain, layout: Layout, runtime: View, builds: str) -> WarmStart | None:
    """None for a program that must start cold. `builds` is the folder of all builds; a copy can read only its own."""
    language = toolchain.language
    if language.id != "python" or not is_built_in(language):
        return None
    if any(re.search(words, content) for _, content in layout.files for words in (_TRACES, _FINALIZES)):
        return None
    os.makedirs(builds, exist_ok=True)  # or the warm interpreter would have to start again after the first build
    return WarmStart(
        argv=(*_interpreter(toolchain), f"{_FOLDER}/start.py", *first_imports(layout)),
        readable=(*runtime.readable, builds),
        listable=runtime.listable,
        watched=package_folders(runtime.readable),
        files=_files(),
    )


def has_valid_syntax(toolchain: Toolchain, layout: Layout, runtime: View, warm: WarmStart, sandbox: Sandbox) -> bool:
    """False also if the check fails for any other reason, since only the language's own build may give a CE."""
    if not layout.entry:
        return False
    limits = Limits()  # the usual ones, so that the same warm interpreter can then run the tests
    command = Command(
        argv=(*_interpreter(toolchain), "check.py"),
        env=environment(toolchain, placeholders(toolchain, limits), inherit=False),
        readable=runtime.readable,
        listable=runtime.listable,
        files=(("check.py", _CHECK),),
        cpu_s=limits.time_s,
        wall_s=wall_limit(limits.time_s),
        memory=limits.memory,
        output=limits.output,
        scratch=limits.scratch,
        warm_start=warm,
    )
    with streams.file_with(dict(layout.files)[layout.entry]) as source:
        return sandbox.capture(command, source)[0].succeeded


def _interpreter(toolchain: Toolchain) -> list[str]:
    return [fill(word, toolchain.places) for word in toolchain.language.run[:-1]]


@cache
def _files() -> Files:
    files = {path.name: path.read_bytes() for path in Path(__file__).with_name("supplied").glob("warm/*.py")}
    files |= {"copies.py": copies_source(), "start.py": _MAIN}
    return tuple((f"{_FOLDER}/{name}", content) for name, content in sorted(files.items()))


def first_imports(layout: Layout) -> list[str]:
    """The standard modules that a script imports before all else, so it cannot tell if they were imported earlier.

    In order of name. None of them if one of the program's own files could take the place of a standard module.
    """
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
