"""The ways to build C and C++ besides the usual one: with a Makefile, as an object, or to find memory errors."""

import os
import shlex
import shutil
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.languages.catalog import C_FAMILY, Language
from judge.languages.compiler import CompileError, Compiler
from judge.languages.layout import Layout
from judge.languages.sources import MAKEFILE
from judge.languages.toolchain import MissingToolchain, Toolchain
from judge.model.problem import Files, Source

_OWN = ".judge"  # hidden, so that its files are not taken for the compiler's products
_WEAK_MAIN = f"{_OWN}/weak_main.h"
_CHECKER = f"{_OWN}/memory_check.c"
_COMPILERS = ("cc", "gcc", "clang", "c++", "g++", "clang++")
_ONLY_FOR_LINKING = ("-l", "-Wl,", "-static")
# The plain build has had its say about warnings.
_CHECKING = ("-O0", "-g", "-w", "-fsanitize=address", "-fno-omit-frame-pointer", "-U_FORTIFY_SOURCE")
# Where addresses are very random, an older AddressSanitizer sometimes cannot start in a movable program.
_LINKING_CHECKER = ("-Wl,--wrap=main", "-no-pie")
# A Makefile may name its compiler outright, so flags are added by a script of that name that comes first on the PATH.
_WRAPPER = """\
#!/bin/sh
PATH=${{PATH#*:}}
case " $* " in *" -c "* | *" -E "* | *" -S "* | *" -M "* | *" -MM "* | *" -shared "* | *" -r "* | *" --version "*)
  exec "${{0##*/}}" "$@" {compiling};;
esac
exec "${{0##*/}}" "$@" {linking}
"""
# Everything is made anew, since a program that was handed in may be older than its source.
_MAKE = """\
[ -f Makefile ] || { echo "there is no Makefile; hand it in beside the code"; exit 1; }
PATH="$TMPDIR/.judge/bin:$PATH"
rm -f "./$1"
make -B && { [ -f "$1" ] || make -B "$1"; } || exit
[ -f "$1" ] || { echo "the Makefile made no file called $1"; exit 1; }
"""


def adapted(language: Language, source: Source) -> Language:
    """The language, with the commands that build and run this source."""
    if language.id not in C_FAMILY:
        return _with_flags_before_sources(language, source.flags)
    flags, build = (*(f"-D{name}" for name in source.defines), *source.flags), language.build
    if "-Werror" in flags:  # as the course's own compiler would take it
        build = tuple(word for word in build if not word.startswith("-Wno-error="))
    build += flags
    if tools := language.debug if source.debug or source.checks_memory else None:
        language = replace(language, reads=language.reads + tools.reads, faster=None, precompile=None)
        language = replace(language, env=language.env | tools.env) if source.debug else language
    build += _instrumenting(language, source)
    if source.make:
        build, run = ("/bin/sh", "-c", _MAKE, "make", source.make), (f"{{build}}/{source.make}",)
        return replace(language, build=build, run=run, faster=None, precompile=None)
    if source.is_library:
        build = tuple(word for word in build if not word.startswith(_ONLY_FOR_LINKING))
        return replace(
            language, build=(*build, "-include", _WEAK_MAIN, "-r", "-nostdlib"), faster=None, precompile=None
        )
    return replace(language, build=(*build, _CHECKER, *_LINKING_CHECKER) if source.checks_memory else build)


def with_build_files(layout: Layout, language: Language, source: Source) -> Layout:
    """Adds the files that the commands of `adapted` name."""
    if language.id not in C_FAMILY:
        return layout
    files = dict(layout.files)
    if source.checks_memory:
        files[_CHECKER] = (Path(__file__).with_name("supplied") / "memory_check.c").read_bytes()
    if source.make:
        files = _with_plain_makefile(files) | _wrappers(language, source)
    elif source.is_library:
        files[_WEAK_MAIN] = b"#pragma weak main\n"  # so that the tests' `main` takes the place of a submission's
    return replace(layout, files=tuple(files.items()))


def files_for_make(files: Files, provided: Files) -> Files:
    """Named from the folder in which make is run, since a zip often adds one. A provided Makefile wins."""
    makefiles = [name for name, _ in files if MAKEFILE.fullmatch(os.path.basename(name))]
    if makefiles:
        top = min(map(os.path.dirname, makefiles), key=len)
    else:  # unless the provided Makefile has its sources there
        top = os.path.commonpath([os.path.dirname(name) for name, _ in files])
        top = "" if any(os.fsencode(top) in content for name, content in provided if MAKEFILE.fullmatch(name)) else top
    prefix, is_replaced = top and f"{top}/", any(MAKEFILE.fullmatch(name) for name, _ in provided)
    inside = ((name.removeprefix(prefix), content) for name, content in files if name.startswith(prefix))
    return tuple(file for file in inside if not (is_replaced and MAKEFILE.fullmatch(file[0]))) or files


def compile_plainly(compiler: Compiler, layout: Layout, source: Source) -> dict[str, Path]:
    """Some warnings come only with the judge's own -O2. Under -Werror, they must not reject what the course accepts."""
    build = compiler.toolchain.build
    try:
        return compiler.run(layout, build)
    except CompileError:
        is_strict = any(flag.startswith("-Werror") for flag in source.flags) and not source.make
        if (
            not is_strict
            or compiler.toolchain.language.id not in C_FAMILY
            or any(flag.startswith("-O") for flag in source.flags)
        ):
            raise
    compiler.run(layout, (*build, "-O0", "-U_FORTIFY_SOURCE"))
    return compiler.run(layout, (*build, "-w"))


def require_make(toolchain: Toolchain) -> None:
    if not shutil.which("make", path=toolchain.path):
        raise MissingToolchain("the problem needs make, which was not found", remedy="install it (apt install make)")


def _with_flags_before_sources(language: Language, flags: tuple[str, ...]) -> Language:
    build = language.build
    place = build.index("{sources}") if "{sources}" in build else len(build)
    return replace(language, build=(*build[:place], *flags, *build[place:])) if flags else language


def _instrumenting(language: Language, source: Source) -> tuple[str, ...]:
    if source.checks_memory:
        return _CHECKING
    return language.debug.flags if source.debug and language.debug else ()


def _with_plain_makefile(files: dict[str, bytes]) -> dict[str, bytes]:
    """Only one, under the usual name, and without the carriage returns that make would take for part of a name."""
    names = sorted(filter(MAKEFILE.fullmatch, files), key=lambda name: ("." in name, name[0] != "G", name[0] != "m"))
    others = {name: content for name, content in files.items() if name not in names}
    return others | {"Makefile": text.normalize(files[names[0]])} if names else files


def _wrappers(language: Language, source: Source) -> dict[str, bytes]:
    flags = (*source.flags, *_instrumenting(language, source))
    compiling = shlex.join(word for word in flags if not word.startswith(_ONLY_FOR_LINKING))
    linking = shlex.join(flags) + (
        f' "$TMPDIR/{_CHECKER}" {shlex.join(_LINKING_CHECKER)}' if source.checks_memory else ""
    )
    script = _WRAPPER.format(compiling=compiling, linking=linking).encode()
    return {f"{_OWN}/bin/{name}": script for name in _COMPILERS if flags}
