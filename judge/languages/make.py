"""Builds C and C++ with a Makefile. The scripts that run in the sandbox are in supplied/make."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.languages.catalog import extension
from judge.languages.compiler import CompileError
from judge.languages.program import OWN_FOLDER
from judge.languages.sources import MAKEFILE
from judge.languages.toolchain import MissingToolchain, Toolchain
from judge.model.problem import C_EXTENSIONS, Files, Source

_SCRIPTS = Path(__file__).with_name("supplied") / "make"
_COMPILERS_FOLDER = rb"(?<![\w/.])(/usr(/local)?)?/bin/(?=g?cc\b|[gc]\+\+|clang)"
_BROKEN_MAKEFILE = r"(?m)^Makefile:\d+: \*\*\* |^make.*: \*\*\* .* Error 127$"
_LINKED_PROGRAM = rb"(?s)\x7fELF.{12}[\2\3]|\xcf\xfa\xed\xfe"  # for Linux, or for macOS


def is_makefile(name: str) -> bool:
    return MAKEFILE.fullmatch(os.path.basename(name)) is not None


def with_make(source: Source, target: str, provided: Files) -> Source:
    """The source without the folder that a zip often adds. A provided Makefile takes the place of its own."""
    top = os.path.commonpath([os.path.dirname(name) for name, _ in source.files if _is_needed(name)] or [""])
    if given := [content for name, content in provided if MAKEFILE.fullmatch(name)]:
        while top and os.fsencode(os.path.basename(top)) in given[0]:  # such as src
            top = os.path.dirname(top)
    prefix = top and f"{top}/"
    files = {name.removeprefix(prefix): content for name, content in source.files if name.startswith(prefix)}
    if given:
        files = {name: content for name, content in files.items() if not MAKEFILE.fullmatch(name)} or files
    makefiles = [] if given else list(filter(is_makefile, files))
    stem = os.fsencode(os.path.basename(target))
    chosen = min(makefiles, key=lambda name: (name.count("/"), stem not in files[name]), default="")
    return replace(source, files=tuple(files.items()), make=target, make_in=os.path.dirname(chosen))


def build_command(source: Source) -> tuple[str, ...]:
    return "/bin/sh", f"{OWN_FOLDER}/build.sh", source.make_in, source.make


def with_scripts(
    files: Mapping[str, bytes], source: Source, compiling: Sequence[str], linking: Sequence[str]
) -> dict[str, bytes]:
    """The files for make's folder. `compiling` and `linking` are the flags to add to those calls of a compiler."""
    files = {name: _plain(content) if is_makefile(name) else content for name, content in files.items()}
    here = [name for name in files if is_makefile(name) and os.path.dirname(name) == source.make_in]
    if here:  # only the one that make would choose, under the usual name
        first = files[min(here, key=lambda name: (bool(extension(name)), "GNU" not in name, "Makefile" in name))]
        files = {name: content for name, content in files.items() if name not in here}
        files[os.path.join(source.make_in, "Makefile")] = first
    scripts = {path.name: path.read_bytes() for path in sorted(_SCRIPTS.glob("*.sh"))}
    for step, flags in (("compiling", compiling), ("linking", linking)):
        words = (f'"$TMPDIR"/{word}' if word.startswith(OWN_FOLDER) else shlex.quote(word) for word in flags)
        scripts[step] = os.fsencode(f'set -- "$@" {" ".join(words)}\n')
    return files | {f"{OWN_FOLDER}/{name}": content for name, content in scripts.items()}


def require_make(toolchain: Toolchain) -> None:
    if not shutil.which("make", path=toolchain.path):
        raise MissingToolchain("the problem needs make, which was not found", remedy="install it (apt install make)")


def require_program(source: Source, products: Mapping[str, Path]) -> None:
    """Anything else would fail to start, which looks like a fault of the machine."""
    path = products.get(source.made_file)
    if not (path and re.match(_LINKED_PROGRAM, path.read_bytes())):
        raise CompileError(f"the Makefile made {source.make}, but that is not a linked program")


def blames_makefile(error: CompileError) -> bool:
    """Whether make could not read the Makefile, or find a program that it calls."""
    return re.search(_BROKEN_MAKEFILE, str(error)) is not None


def _is_needed(name: str) -> bool:
    return extension(name) in (*C_EXTENSIONS, ".mk") or is_makefile(name)


def _plain(makefile: bytes) -> bytes:
    """Make would take a carriage return for part of a name. A compiler's full path would get past the added flags."""
    return re.sub(_COMPILERS_FOLDER, b"", text.normalize(makefile))
