"""The test frameworks for C and C++: how each is recognised, where it is found, and how it is told to run one test."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from judge.errors import JudgeError
from judge.languages.comments import without_comments
from judge.languages.toolchain import Toolchain
from judge.model.unit_tests import CFrameworkId

_ANY_INCLUDE = rb'(?m)^[ \t]*+#[ \t]*+include[ \t]*+["<]([^">\n]+)[">]'
_SYSTEM_FOLDERS = ("/usr/local", "/usr")


class Choice(NamedTuple):
    """The arguments and the variables that make a test program run one test, or list them all."""

    args: tuple[str, ...] = ()
    env: tuple[tuple[str, str], ...] = ()


class Framework(NamedTuple):
    name: str
    driver: str  # in graders/hosts/c
    headers: str  # a pattern for the includes by which a test file is known to use it
    own_files: str  # a pattern for the paths of the files in a problem's own copy
    entry: tuple[str, ...]  # the driver includes the first of these that is found, under any folder
    choose: Callable[[str], Choice]  # from a test's id, or from "" to list them
    install: str
    libraries: tuple[str, ...] = ()  # that the system's copy needs
    implementation: bytes = b""  # a pattern for the line that makes a file compile the whole framework
    disabled: bytes = b""  # a pattern for what marks a test as not to be run

    @property
    def language(self) -> str:
        return language_of(self.driver)


def language_of(name: str) -> str:
    return "c" if name.endswith(".c") else "cpp"


def _choose_googletest(test: str) -> Choice:
    return Choice(env=(("GTEST_FILTER", test or "*"),))


def _choose_doctest(test: str) -> Choice:
    listing = () if test else ("--list-test-cases", "--no-skip")
    return Choice((*listing, "--no-breaks", f"--out={os.devnull}"))


_CATCH_2 = Framework(
    name="Catch2 2",
    driver="catch2.cpp",
    headers=r"(.*/)?catch\.hpp",
    own_files=r"(.*/)?catch\.hpp",
    entry=("catch2/catch.hpp", "catch.hpp"),
    choose=lambda _: Choice(("[judge_wanted]", "--out", os.devnull)),
    install="install it (apt install catch2, on Debian 12), or put catch.hpp in the problem's folder",
    implementation=rb"(?m)^[ \t]*#[ \t]*define[ \t]+CATCH_CONFIG_(MAIN|RUNNER)\b.*",
    disabled=rb"\[(\.|!hide)\]|(?<=[\"\]]\[)\.",
)
FRAMEWORKS: dict[CFrameworkId, Framework] = {
    "googletest": Framework(
        name="GoogleTest",
        driver="googletest.cpp",
        headers=r"(.*/)?g(test|mock)\.h",
        own_files=r".*(\bg(test|mock)/.*\.h|\b(src|gtest)/g(test|mock)(-[\w-]+)?\.(h|cc))",
        entry=("gtest/gtest.h",),
        choose=_choose_googletest,
        install="install it (apt install libgtest-dev libgmock-dev), or put its source in the problem's folder",
        libraries=("gmock", "gtest"),
        disabled=rb"\bDISABLED_",
    ),
    "catch2": _CATCH_2,
    "catch3": _CATCH_2._replace(
        name="Catch2 3",
        headers=r"(.*/)?catch_amalgamated\.hpp|catch2/(.*/)?catch_(?!reporter_)\w+\.hpp",
        own_files=r"(.*/)?catch_amalgamated\.[ch]pp",
        entry=("catch2/catch_all.hpp", "catch_amalgamated.hpp"),
        install="install it, or put catch_amalgamated.hpp and catch_amalgamated.cpp in the problem's folder",
        libraries=("Catch2",),
    ),
    "doctest": Framework(
        name="doctest",
        driver="doctest.cpp",
        headers=r"(.*/)?doctest\.h",
        own_files=r"(.*/)?doctest\.h",
        entry=("doctest/doctest.h", "doctest.h"),
        choose=_choose_doctest,
        install="install it (apt install doctest-dev), or put doctest.h in the problem's folder",
        implementation=rb"(?m)^[ \t]*#[ \t]*define[ \t]+DOCTEST_CONFIG_IMPLEMENT(_WITH_MAIN)?\b.*",
        disabled=rb"\*\s*doctest::skip\(\s*(true)?\s*\)",
    ),
    "unity": Framework(
        name="Unity",
        driver="unity.c",
        headers=r"(.*/)?unity\.h",
        own_files=r"(.*/)?unity(\.c|(_internals|_config)?\.h)",
        entry=("unity/unity.c", "unity.c"),
        choose=lambda _: Choice(),
        install="put unity.c, unity.h and unity_internals.h in the problem's folder",
        disabled=rb'\bTEST_IGNORE(_MESSAGE)?\s*\(\s*("[^"\n]*")?\s*\)',
    ),
}


class SystemCopy(NamedTuple):
    entry: Path
    linked: tuple[str, ...]  # the linker's words for its libraries


def includes_in(code: bytes) -> list[str]:
    return [os.fsdecode(name) for name in re.findall(_ANY_INCLUDE, without_comments(code))]


def frameworks_in(codes: Iterable[bytes]) -> list[CFrameworkId]:
    names = [name for code in codes for name in includes_in(code)]
    return [key for key, each in FRAMEWORKS.items() if any(re.fullmatch(each.headers, name) for name in names)]


def own_entry(framework: Framework, names: Iterable[str]) -> str | None:
    """The file for the driver to include, among the paths of a problem's files."""
    found = (name for name in sorted(names) for end in framework.entry if f"/{name}".endswith(f"/{end}"))
    return next(found, None)


def system_copy(framework: Framework, toolchain: Toolchain) -> SystemCopy:
    """Beside the compiler if it has a prefix of its own, or else the system's. Raises JudgeError if there is none."""
    for prefix in (toolchain.places["prefix"], *_SYSTEM_FOLDERS):
        for entry in (path for name in framework.entry if (path := Path(prefix, "include", name)).is_file()):
            present = [name for name in framework.libraries if _has_library(prefix, name)]
            search = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"] if present and prefix != "/usr" else []
            return SystemCopy(entry, (*search, *(f"-l{name}" for name in present)))
    raise JudgeError(f"{framework.name} was not found; {framework.install}")


def _has_library(prefix: str, name: str) -> bool:
    return any(any(Path(prefix).glob(f"{folder}/lib{name}.*")) for folder in ("lib", "lib64", "lib/*-linux-*"))
