"""The generator calls that a search for new inputs starts from. Only a search reads a foreign package's."""

import contextlib
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.folder import Folder
from judge.formats.foreign import Paths
from judge.formats.generator_commands import SEED
from judge.formats.kattis.programs import with_constants
from judge.formats.kattis.settings import Settings
from judge.formats.native.testdata import generator_programs
from judge.formats.polygon.descriptor import read_descriptor
from judge.formats.polygon.programs import Programs
from judge.formats.polygon.testset import read_generation
from judge.languages.catalog import Catalog
from judge.model.package import Generation, Generator, Package
from judge.model.problem import Source
from judge.yamlfile import YamlFile

_DEFAULT_SIZE = 1000  # for a generator that makes none of the tests
_TEST_NAME = "testcase"  # what BAPCtools puts for {name}

_Skipping = Callable[[], contextlib.AbstractContextManager[None]]


def known_calls(package: Package, catalog: Catalog, warn: Callable[[str], None]) -> list[Generation]:
    """One call for each generator and command line. A call's size is the largest that the problem uses."""
    calls = [test.generation for test in package.tests if test.generation]
    if not package.native:
        folder = Folder(Path(package.folders[0]), package.location, catalog.extensions)
        descriptor, skipping = folder.find("problem.xml"), partial(_skipping, package.name, warn)
        with skipping():
            found = _polygon_calls(folder, descriptor, skipping) if descriptor else _kattis_calls(folder, skipping)
            calls = list(found)
    elif package.generator and all(call.generator != package.generator for call in calls):
        calls.insert(0, Generation(package.generator, 0, _DEFAULT_SIZE))
    distinct: dict[object, Generation] = {}
    for call in calls:
        if call.generator == package.generator and call.argv is None:
            call = replace(call, args={})  # so that it makes every kind of input
        key = call.generator.source.name, call.argv, str(call.args), call.produces
        distinct[key] = max(distinct.get(key, call), call, key=lambda each: each.size)
    return list(distinct.values())


@contextlib.contextmanager
def _skipping(name: str, warn: Callable[[str], None]) -> Iterator[None]:
    """The package has its tests without its generators, so one that cannot be read is only skipped."""
    try:
        yield
    except UsageError as error:
        warn(f"{name}: skipped a generator: {error}")


def _polygon_calls(folder: Folder, descriptor: Path, skipping: _Skipping) -> Iterator[Generation]:
    """testlib takes its seed from the whole command line, so one more word gives another input."""
    root = read_descriptor(folder, descriptor)
    programs = Programs(Paths(folder, folder.path), root)
    for test in root.all("judging/testset/tests/test"):
        if test.get("cmd"):
            with skipping():
                call = read_generation(programs, test)
                argv = call.argv or ()
                takes_next_word = argv and re.fullmatch(r"--?[A-Za-z][^=]*", argv[-1])
                yield call if takes_next_word else replace(call, argv=(*argv, SEED))


def _kattis_calls(folder: Folder, skipping: _Skipping) -> Iterator[Generation]:
    """The commands of BAPCtools' generators.yaml. Kattis itself has no rule, so else each program gets a seed."""
    programs = {path.name: path for path in generator_programs(folder)}
    if not (path := folder.find("generators.yaml", within=folder.path / "generators")):
        for program in programs.values():
            with skipping():
                yield Generation(Generator(folder.tool(program), "program"), 0, 0, argv=(SEED,))
        return
    problem_yaml = folder.find("problem.yaml")
    settings = Settings(folder, folder.yaml(problem_yaml) if problem_yaml else None)
    file = YamlFile(path, folder.display_path(path), settings.with_constants)
    top = file.convert(dict[Any, Any], file.data or {})
    listed = file.convert(dict[str, list[str]], top.get("generators") or {}, ("generators",))
    paths, sources = Paths(folder, folder.path), dict[str, Source | None]()
    for command in _commands(top):
        name, *words = re.sub(r"\{seed:\d+\}", SEED, command).replace("{name}", _TEST_NAME).split()
        if name not in sources:
            sources[name] = None
            with skipping():
                sources[name] = _kattis_program(paths, listed.get(name) or [name], programs.get(name))
        if source := sources[name]:
            generator = Generator(replace(source, files=with_constants(settings, source.files)), "program")
            produces = f"{_TEST_NAME}.in" if "{name}" in command else None
            yield Generation(generator, 0, 0, argv=tuple(words), produces=produces)


def _kattis_program(paths: Paths, files: list[str], entry: Path | None) -> Source | None:
    """`files` are relative to generators/, and the first is the one to run."""
    found = [path for name in files if (path := paths.find(f"generators/{name}"))]
    if not (main := found[0] if found else entry):
        return None
    source = paths.folder.tool(main)
    others = {name: content for path in found[1:] for name, content in paths.folder.read_program(path).files}
    return replace(source, files=tuple((others | dict(source.files)).items()))


def _commands(node: object) -> Iterator[str]:
    """Of a test or a group in generators.yaml, without the tests that are invalid on purpose."""
    if isinstance(node, str) and node.strip():
        yield node
    elif isinstance(node, dict):
        first = re.search(r"-?\d+", str(node["count"])) if isinstance(node.get("count"), list | str) else None
        yield from (each.replace("{count}", first[0] if first else "1") for each in _commands(node.get("generate")))
        data = node.get("data")
        for entries in data if isinstance(data, list) else [data]:
            for name, child in entries.items() if isinstance(entries, dict) else ():
                if not str(name).startswith("invalid_"):
                    yield from _commands(child)
