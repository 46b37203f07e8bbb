"""Fits the commands for C and C++ to a problem: flags, a Makefile, unit tests, and the check for memory errors."""

import re
from pathlib import Path

from msgspec.structs import replace

from judge.languages import make
from judge.languages.catalog import C_FAMILY, Language
from judge.languages.compiler import CompileError, Compiler
from judge.languages.layout import Layout
from judge.languages.program import OWN_FOLDER
from judge.model.problem import Source

_WEAK_MAIN = f"{OWN_FOLDER}/weak_main.h"
_CHECKER = f"{OWN_FOLDER}/memory_check.c"
_ONLY_FOR_LINKING = ("-l", "-Wl,", "-static")
# The plain build has had its say about warnings.
_CHECKING = ("-g", "-w", "-fno-sanitize=all", "-fsanitize=address", "-fno-omit-frame-pointer", "-fno-builtin",
             "-U_FORTIFY_SOURCE")  # fmt: skip
# Where addresses are very random, an older AddressSanitizer sometimes cannot start in a movable program.
_LINKING_CHECKER = (_CHECKER, "-Wl,--wrap=main,--wrap=mmap,--wrap=mmap64", "-no-pie")
_NO_LEAK_SANITIZER = dict.fromkeys(("ASAN_OPTIONS", "LSAN_OPTIONS"), "detect_leaks=0")  # it cannot run in the sandbox
# An optimiser turns a loop into a call of one of these, even within that very function.
_DEFINES_BUILTIN = rb"(?m)^\w[\w \t*]{0,40}\b(mem(set|cpy|move)|strlen|calloc)\s*\([^;{}()]{1,200}\)\s*[{]"


def adapted(language: Language, source: Source) -> Language:
    """The language, with the commands that build and run this source."""
    if language.id not in C_FAMILY:
        return _with_flags_before_sources(language, source.flags)
    compiling, linking = _added_flags(language, source)
    if language.debug and (source.make or any(flag.startswith("-fsanitize=") for flag in linking)):
        env = language.env | _NO_LEAK_SANITIZER | (language.debug.env if source.debug else {})
        language = replace(language, env=env, reads=language.reads + language.debug.reads, faster=None, precompile=None)
    if source.make:
        build, run = make.build_command(source), (f"{{build}}/{source.made_file}",)
        return replace(language, build=build, run=run, faster=None, precompile=None)
    build = language.build
    if "-Werror" in source.flags:  # as the course's own compiler would take it
        build = tuple(word for word in build if not word.startswith("-Wno-error="))
    if source.is_library:
        build = (*_without_linking(build), *compiling, "-include", _WEAK_MAIN, "-r", "-nostdlib")
        return replace(language, build=build, faster=None, precompile=None)
    return replace(language, build=build + linking)


def with_build_files(layout: Layout, language: Language, source: Source) -> Layout:
    """Adds the files that the commands of `adapted` name."""
    if language.id not in C_FAMILY:
        return layout
    files = dict(layout.files)
    if source.checked_at:
        files[_CHECKER] = (Path(__file__).with_name("supplied") / "memory_check.c").read_bytes()
    if source.make:
        files = make.with_scripts(files, source, *_added_flags(language, source))
    elif source.is_library:
        files[_WEAK_MAIN] = b"#pragma weak main\n"  # so that the tests' `main` takes the place of a submission's
    return replace(layout, files=tuple(files.items()))


def compile_plainly(compiler: Compiler, layout: Layout, source: Source) -> dict[str, Path]:
    """Some warnings come only with the judge's own -O2. Under -Werror, they must not reject what the course accepts."""
    build = compiler.toolchain.build
    if source.make:
        make.require_program(source, products := compiler.run(layout, build))
        return products
    try:
        return compiler.run(layout, build)
    except CompileError:
        is_strict, has_level = (any(flag.startswith(start) for flag in source.flags) for start in ("-Werror", "-O"))
        if not is_strict or has_level or compiler.toolchain.language.id not in C_FAMILY:
            raise
    compiler.run(layout, (*build, "-O0", "-U_FORTIFY_SOURCE"))
    return compiler.run(layout, (*build, "-w"))


def _added_flags(language: Language, source: Source) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """For a call of the compiler that does not link, and for one that does."""
    flags = (*(f"-D{name}" for name in source.defines), *source.flags)
    if not source.make and any(re.search(_DEFINES_BUILTIN, content) for _, content in source.files):
        flags += ("-fno-builtin",)
    if source.checked_at:
        flags = (*(flag for flag in flags if flag != "-static"), source.checked_at, *_CHECKING)
        return _without_linking(flags), flags + _LINKING_CHECKER
    flags += language.debug.flags if source.debug and language.debug else ()
    return _without_linking(flags), flags


def _without_linking(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word for word in words if not word.startswith(_ONLY_FOR_LINKING))


def _with_flags_before_sources(language: Language, flags: tuple[str, ...]) -> Language:
    build = language.build
    place = build.index("{sources}") if "{sources}" in build else len(build)
    return replace(language, build=(*build[:place], *flags, *build[place:])) if flags else language
