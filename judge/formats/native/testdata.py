"""Reads a native problem's tests: the .in and .ans files, and the tests listed under `generate`."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

from judge import text
from judge.errors import UsageError, suggestion
from judge.formats.flat.naming import classify_file
from judge.formats.folder import Folder, intended_name
from judge.formats.generator_commands import SEED, SIZE, arguments_of, split_command
from judge.formats.native.settings import PlannedTest
from judge.languages.catalog import extension
from judge.languages.testlib import TESTLIB, own_code
from judge.model.package import Generation, Generator, TestRecipe
from judge.model.problem import Source
from judge.yamlfile import Place, YamlFile

_MAX_TESTS = 20_000
_SIGNS_OF_A_SCRIPT = {"validate": r"\bstdin\b|\binput\(|\bopen\(0", "generate": r"\b(argv|argparse|__main__)\b|\nprint"}
SUMS = "SHA256SUMS"
_SUFFIXES = (".in", ".ans", ".out")


class PlanReader:
    def __init__(self, folder: Folder, file: YamlFile, default: Generator | None) -> None:
        """`default` is the problem's generator.*, for the entries that have no `run`."""
        self._folder = folder
        self._file = file
        self._default = default
        self._sources: dict[Path, Source] = {}

    def read(self, entries: tuple[PlannedTest, ...]) -> dict[str, Generation]:
        plan: dict[str, Generation] = {}
        for index, entry in enumerate(entries):
            at = ("generate", index)
            if len(plan) + (entry.count or 1) > _MAX_TESTS:
                self._file.fail(at, f"more than {_MAX_TESTS:,} generated tests, the limit")
            generator, argv = self._program(entry, at)
            for offset in range(entry.count or 1):
                name = f"{entry.name}-{offset + 1}" if entry.count else entry.name
                if not re.fullmatch(r"\w[\w. -]*(/\w[\w. -]*)*", name) or name in plan:
                    self._file.fail((*at, "name"), f"'{name}' must be a new, plain name, such as secret/large")
                plan[name] = Generation(generator, entry.seed + offset, entry.size or 0, entry.args, argv)
        return plan

    def _program(self, entry: PlannedTest, at: Place) -> tuple[Generator, tuple[str, ...] | None]:
        """The generator, and its command line unless it is called with a seed and a size."""
        argv = None
        if entry.run is None:
            remedy = "add generator.py, or name a program of generators/ under `run`"
            generator = self._default or self._file.fail(at, f"there is no generator to make these tests; {remedy}")
        else:
            name, *words = self._words(entry.run, (*at, "run"))
            source = self._named(name, (*at, "run"))
            generator = Generator(source, protocol_of(source, "generate", bool(words) or entry.size is None))
            if generator.protocol == "program":
                argv = tuple(words)
                self._check_command(entry, at)
            elif words:
                self._file.fail((*at, "run"), f"{name} has a `generate` function, so give it `size` and `args`")
        if entry.size is None and (argv is None or SIZE in (entry.run or "")):
            self._file.fail(at, "needs a `size`")
        return generator, argv

    def _words(self, command: str, at: Place) -> list[str]:
        try:
            words = split_command(command)
        except ValueError:
            self._file.fail(at, "the command has an unclosed quote")
        if not words or "\0" in command or not {"|", "<", ">"}.isdisjoint(words):
            self._file.fail(at, "write a generator and its arguments, with no pipe or redirection: gen.cpp 10 {seed}")
        for unknown in re.findall(r"\{\w+(?::\w*)?\}", command):
            if unknown not in (SEED, SIZE):
                self._file.fail(at, f"unknown placeholder {unknown}; use {SEED} or {SIZE}")
        return words

    def _check_command(self, entry: PlannedTest, at: Place) -> None:
        if entry.args:
            self._file.fail((*at, "args"), "a program takes its arguments from `run`; move these there")
        if (entry.count or 1) > 1 and SEED not in (entry.run or ""):
            self._file.fail((*at, "run"), f"without {SEED}, the command makes the same test {entry.count} times")
        if entry.size is not None and SIZE not in (entry.run or ""):
            self._file.fail((*at, "size"), f"the command does not use it; put {SIZE} there, or remove `size`")

    def _named(self, written: str, at: Place) -> Source:
        folder = self._folder
        name = written.replace("\\", "/").removeprefix("./").removeprefix("generators/")
        programs = generator_programs(folder)
        found = [path for path in programs if path.name == name] or [path for path in programs if path.stem == name]
        if not found and self._default and name in (self._default.source.name, "generator"):
            return self._default.source
        if len(found) > 1:
            self._file.fail(at, f"'{name}' may be {' or '.join(path.name for path in found)}; write its extension")
        if not found:
            hint = suggestion(name, [path.name for path in programs]) if programs else "put the program there"
            self._file.fail(at, f"there is no generators/{name}; {hint}")
        if found[0] not in self._sources:
            self._sources[found[0]] = folder.tool(found[0])
        return self._sources[found[0]]


def read_tests(folder: Folder, top: Path, plan: dict[str, Generation]) -> tuple[TestRecipe, ...]:
    files: dict[str, dict[str, str]] = {name: {} for name in plan} | _test_files(folder, top)
    sums = _read_sums(folder, top / SUMS)
    tests = []
    for name, found in files.items():
        answer = found.get(".ans") or found.get(".out")
        if answer and ".in" not in found and name not in plan:
            folder.fail(answer, f"an answer without an input; add {name}.in, or remove it")
        tests.append(
            TestRecipe(
                name=name,
                input=found.get(".in"),
                answer=answer,
                sample=name.lower().startswith("sample/"),
                generation=plan.get(name),
                sha256=sums.get(f"{name}.in"),
            )
        )
    if not tests:
        folder.fail(top, "holds no test; add one, such as 1.in with 1.ans")
    return in_test_order(tests)


def _test_files(folder: Folder, top: Path) -> dict[str, dict[str, str]]:
    """Each test's files, by their suffix."""
    files: dict[str, dict[str, str]] = {}
    entries = {name: entry for name, entry in folder.walk(top) if ".files/" not in name} if top.exists() else {}
    for relative in sorted(entries, key=len):  # so that 2.in comes before 2.in.txt
        entry, meant = entries[relative], intended_name(relative) if relative.lower().endswith(".txt") else relative
        name, suffix = os.path.splitext(meant)
        if (role := suffix.lower()) not in _SUFFIXES:
            if _looks_like_test(relative):
                folder.pass_over(entry.path, "a test's files are named as in 1.in and 1.ans")
        elif role not in files.setdefault(name, {}):
            files[name][role] = folder.file_path(entry)
        elif meant != relative:
            folder.pass_over(entry.path, "its test has the same file without .txt")
        else:
            folder.fail(entry.path, f"test {name} has two {role} files; keep one")
    return files


def _looks_like_test(relative: str) -> bool:
    found = classify_file(relative)
    return bool(found and found.role != "unmarked") or bool(re.search(r"(?i)\.(in|ans|out)\b[^/]*$", relative))


def in_test_order(tests: list[TestRecipe]) -> tuple[TestRecipe, ...]:
    """Samples first, then in natural order: 2 before 10."""
    return tuple(sorted(tests, key=lambda test: (not test.sample, text.natural_key(test.name))))


def _read_sums(folder: Folder, path: Path) -> dict[str, str]:
    sums = {}
    for number, line in enumerate(folder.text(path).splitlines() if path.exists() else (), 1):
        if match := re.fullmatch(r"([0-9a-fA-F]{64}) [ *](?:\./)?(.+)", line.strip()):
            sums[match[2]] = match[1].lower()
        elif line.strip():
            raise UsageError(
                f"{folder.display_path(path)}, line {number}: expected a SHA-256 sum, two spaces and a file"
            )
    return sums


def protocol_of(source: Source, function: str, may_be_script: bool = True) -> Literal["python", "program"]:
    """`python` for a Python file that defines `function`, unless it is a script that calls the function itself."""
    code = text.decode(dict(source.files)[source.entry]) if source.entry and extension(source.entry) == ".py" else ""
    defined = re.search(rf"(?m)^(def {function}\b|{function} *=|from .* import .*\b{function}\b)", code)
    is_script = may_be_script and re.search(_SIGNS_OF_A_SCRIPT[function], code)
    return "python" if defined and not is_script else "program"


def generator_programs(folder: Folder) -> list[Path]:
    top = folder.find("generators")
    entries = folder.entries(top) if top else []
    return [path for path in entries if folder.is_code(path) or path.is_dir() or path.suffix == ".sh"]


def misread_options(plan: Mapping[str, Generation]) -> Iterator[str]:
    """A warning for each argument that a generator asks testlib's `opt` for, in a form that `opt` does not read."""
    calls = {(call.generator.source.name, call.argv, str(call.args)): call for call in plan.values()}
    for call in calls.values():
        source = call.generator.source
        code = own_code(source).decode(errors="replace")
        keys = re.findall(r'\b(?:has_)?opt\s*(?:<[^;()]*>)?\s*\(\s*"([^"]+)"', code) if TESTLIB in code else []
        words = arguments_of(call)
        for word, following in zip(words, [*words[1:], "-end"], strict=False):
            if (plain := re.fullmatch(r"([\w-]+)=.*", word)) and plain[1] in keys:
                yield f"{source.name}: testlib's `opt` ignores {word}; write -{word} in the command under `run`"
            joined = re.fullmatch(r"--?([A-Za-z])(\d+)", word)
            if joined and joined[1] in keys and not re.match(r"--?[A-Za-z]", following):
                yield f"{source.name}: testlib's `opt` misreads {word} before a value; write -{joined[1]}={joined[2]}"
