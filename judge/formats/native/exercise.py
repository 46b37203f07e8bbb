"""Reads what a native problem provides for a submission, and what it asks of it beyond input and output."""

import os
import re
import shlex
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from judge import text
from judge.errors import suggestion
from judge.formats.folder import Folder
from judge.formats.native.settings import Settings, as_list
from judge.languages.catalog import C_FAMILY, Catalog, extension
from judge.languages.sources import MAKEFILE
from judge.model.package import Package, TestRecipe
from judge.model.problem import HEADERS, Files, Setup
from judge.yamlfile import YamlFile

_KATTIS_NAMES = {"python3": "python"}
_DRIVER_NAMES = ("grader", "driver")


class _TestSettings(Struct, frozen=True, forbid_unknown_fields=True):
    args: tuple[str | int | float | bool, ...] = ()
    exit_status: Annotated[int, Meta(ge=0, le=255)] | None = None


def with_exercise(package: Package, folder: Folder, file: YamlFile, settings: Settings, catalog: Catalog) -> Package:
    included = _included(folder, catalog)
    if settings.make:
        included = _for_make(included, folder)
    rules = replace(
        package.rules,
        included=included,
        driver_names=_DRIVER_NAMES if included else (),
        languages=_languages(file, settings, catalog),
        file_names=as_list(settings.file_name) or (_named_in_makefile(included) if settings.make else ()),
        compile_flags=_compile_flags(file, settings, catalog),
        make=settings.make or "",
        checks_memory=settings.memory_errors == "fail",
        ignore_prompts=settings.prompts == "ignore",
        secret_tests=None if settings.secret_tests == "verdicts" else settings.secret_tests,
    )
    package = replace(package, rules=rules, answers_are_outputs=package.checker.name != "regex")
    for key in ("make", "memory_errors") if rules.languages and set(rules.languages).isdisjoint(C_FAMILY) else ():
        if key in file.data:
            file.fail((key,), f"`{key}` is for C and C++, which `languages` leaves out; remove this line")
    if settings.libraries and not any(name.lower().endswith(".java") for name in as_list(settings.unit_tests)):
        file.fail(("libraries",), "libraries are for JUnit tests; name those under `unit_tests`")
    if not settings.unit_tests:
        for key in (key for key in ("in_process", "disabled_tests") if key in file.data):
            file.fail((key,), f"`{key}` is for unit tests; name those under `unit_tests`, or remove this line")
        return package
    from judge.formats.native.unit_tests import with_unit_tests

    return with_unit_tests(package, folder, file, settings, catalog)


def with_setups(folder: Folder, top: Path, tests: tuple[TestRecipe, ...]) -> tuple[TestRecipe, ...]:
    """Gives each test what is in NAME.yaml, NAME.files/ and NAME.err."""
    setups = {test.name: test.setup for test in tests}
    for relative, _ in folder.walk(top) if top.exists() else ():
        name, suffix = os.path.splitext(relative)
        owner, is_data, _ = relative.partition(".files/")
        if is_data and owner not in setups:
            folder.fail(top / f"{owner}.files", f"belongs to no test; add {owner}.in, which may be empty")
        elif is_data:
            if not setups[owner].files:
                setups[owner] = replace(setups[owner], files=folder.read_program(top / f"{owner}.files").files)
        elif suffix.lower() in (".yaml", ".yml") and name in setups:
            file = folder.yaml(top / relative)
            if isinstance(file.data, dict) and file.data.keys() & _TestSettings.__struct_fields__:
                setups[name] = _with_settings(setups[name], file)
            else:
                folder.pass_over(top / relative, "it has no `args` or `exit_status`")
        elif suffix.lower() == ".err" and name in setups:
            setups[name] = replace(setups[name], stderr=_expected_stderr(folder, top / relative))
        elif suffix.lower() in (".yaml", ".yml", ".err"):
            folder.pass_over(top / relative, "no test has this name")
    return tuple(replace(test, setup=setups[test.name]) for test in tests)


def _with_settings(setup: Setup, file: YamlFile) -> Setup:
    """Arguments are taken as they were written: YAML would read 007 as 7, and `no` as false."""
    settings = file.convert(_TestSettings, file.data)
    args = tuple(file.written("args", index) for index in range(len(settings.args)))
    if any("\0" in each for each in args):
        file.fail(("args",), "an argument cannot hold a zero byte")
    return replace(setup, args=args, exit_status=settings.exit_status)


def _expected_stderr(folder: Folder, path: Path) -> bytes:
    expected = folder.text(path).replace("\r\n", "\n").encode()
    if len(expected) > Setup.MAX_STDERR_BYTES:
        folder.fail(path, f"larger than {text.size(Setup.MAX_STDERR_BYTES)}, the limit for expected stderr; shorten it")
    return expected


def _languages(file: YamlFile, settings: Settings, catalog: Catalog) -> tuple[str, ...] | None:
    for name in as_list(settings.languages):
        if name not in catalog.languages:
            file.fail(("languages",), f"unknown language '{name}'; {suggestion(name, catalog.languages)}")
    return as_list(settings.languages) or None


def _compile_flags(file: YamlFile, settings: Settings, catalog: Catalog) -> dict[str, tuple[str, ...]]:
    """One text is split as a shell would split it, so that a line from a Makefile can be pasted."""
    flags = {}
    for name, written in settings.compile_flags.items():
        key = ("compile_flags", name)
        if name not in catalog.languages:
            file.fail(key, f"unknown language '{name}'; {suggestion(name, catalog.languages)}")
        if catalog.languages[name].run[0] == "{tool}" and "{entry}" in "".join(catalog.languages[name].build):
            file.fail(key, f"{catalog.languages[name].name} is not compiled; remove this line")
        try:
            flags[name] = tuple(word for each in as_list(written) for word in _flags_in(each, isinstance(written, str)))
        except ValueError as error:
            file.fail(key, f"{str(error).lower()}; write a list, as in [-Wall, -std=c99]")
    return flags


def _flags_in(written: str, is_whole_line: bool) -> list[str]:
    if "\0" in written:
        raise ValueError("a flag cannot hold a zero byte")
    return shlex.split(written) if is_whole_line or " -" in written else [written]


def _for_make(included: dict[str, Files], folder: Folder) -> dict[str, Files]:
    """A Makefile beside problem.yaml is provided too, and so are compiled objects, which are otherwise passed over."""
    top = folder.find("include")
    makefiles = [path for path in folder.entries() if MAKEFILE.fullmatch(path.name)]
    for language in C_FAMILY:
        name = language if language in included else "default"
        own = top and folder.find(name, within=top)
        more = {path.name: path for path in makefiles}
        more |= {str(path.relative_to(own)): path for path in sorted(own.rglob("*.o"))} if own else {}
        files = {name: folder.read_program(path).files[0][1] for name, path in more.items()}
        if files:
            included = included | {language: tuple((files | dict(included.get(name, ()))).items())}
    return included


def _named_in_makefile(included: dict[str, Files]) -> tuple[str, ...]:
    """The one source that a provided Makefile names and the problem does not provide. It stands for `file_name`."""
    files = dict(included.get("c") or included.get("cpp") or included.get("default", ()))
    makefile = b"".join(content for name, content in files.items() if MAKEFILE.fullmatch(name))
    named = re.findall(r"(?<![\w./%*$)-])(\w[\w-]*)\.(c|cc|cpp|o)\b", re.sub(r"#.*", "", text.decode(makefile)))
    stems = {stem for stem, _ in named} - {
        os.path.splitext(name)[0] for name in files if extension(name) not in HEADERS
    }
    sources = [f"{stem}.{ending}" for stem, ending in named if stem in stems and ending != "o"]
    return (sources[0] if sources else f"{min(stems)}.c",) if len(stems) == 1 else ()


def _included(folder: Folder, catalog: Catalog) -> dict[str, Files]:
    top, known, included = folder.find("include"), [*catalog.languages, "default"], {}
    for path in folder.entries(top) if top else ():
        language = _KATTIS_NAMES.get(path.name.lower(), path.name.lower())
        if path.is_dir() and language in known:
            if folder.entries(path):
                included[language] = folder.read_program(path).files
        elif path.is_dir():
            folder.pass_over(path, f"it is not named after a language; {suggestion(language, known)}")
        elif path.name != "testlib.h":
            folder.pass_over(path, "provided files go in a folder such as include/cpp/ or include/default/")
    if "python" in included:
        included.setdefault("pypy", included["python"])
    return included
