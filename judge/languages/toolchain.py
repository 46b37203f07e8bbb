"""Finds a language's real tool, its version, and the files that it needs."""

import contextlib
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec import Struct

from judge.cache.cache import Cache, digest
from judge.errors import UsageError
from judge.languages.catalog import Language, Library

_PROBE_TIMEOUT_S = 60
_SHARED_PREFIXES = ("/", "/usr", "/usr/local")
# A compiler in a prefix of its own keeps its assembler, linker and C library under names like x86_64-conda-linux-gnu.
_OWN_PARTS = ("lib", "lib64", "libexec", "include", "{machine}-*linux*", "bin/{machine}-*linux*", "bin/as", "bin/ld")
_COMPILER_CACHES = ("ccache", "sccache", "distcc")  # they need their own folders, and we cache builds anyway


class MissingToolchain(UsageError):
    pass


class _Probe(Struct, frozen=True):
    tool: str
    version: str
    found: tuple[str, ...]
    build: tuple[str, ...]


class Toolchain(Struct, frozen=True):
    language: Language
    version: str
    build: tuple[str, ...]
    library: Library | None
    places: dict[str, str]  # the values of {tool}, {bin}, {prefix} and {found}
    reads: tuple[str, ...]
    key: str  # changes with anything that could change a program's behaviour

    @property
    def path(self) -> str:
        """Its programs' PATH."""
        return f"{self.places['bin']}:/usr/bin:/bin"


def fill(template: str, values: Mapping[str, object]) -> str:
    """Replaces the placeholders that it knows, and leaves every other brace alone."""
    return re.sub(r"\{(\w+)\}", lambda match: str(values.get(match[1], match[0])), template)


def package_folders(paths: Iterable[str]) -> tuple[str, ...]:
    """Installing a Python package changes the date of one of these."""
    return tuple(path for path in paths if path.endswith("-packages"))


def resolve(language: Language, cache: Cache) -> Toolchain:
    probe = _cached_probe(language, _search(language), cache)
    folder = os.path.dirname(probe.tool)
    places = {"tool": probe.tool, "bin": folder, "prefix": os.path.dirname(folder)} | _found_places(probe.found)
    reads = [probe.tool, *(path for path in probe.found if path not in _SHARED_PREFIXES)]
    for prefix in {places["prefix"], os.path.dirname(os.path.dirname(os.path.realpath(probe.tool)))}:
        if prefix not in _SHARED_PREFIXES:
            for part in _OWN_PARTS:
                reads += _matches(f"{prefix}/{fill(part, {'machine': os.uname().machine})}")
    for pattern in language.reads:
        reads += _matches(os.path.expanduser(fill(pattern, places)))
    stamps = _stamps([probe.tool, *package_folders(probe.found)])
    library = language.library
    if library and any(map(os.path.exists, _matches(fill(library.unless, places)))):
        library = None
    key = digest(language, probe, stamps)
    return Toolchain(language, probe.version, probe.build, library, places, tuple(reads), key)


def _found_places(found: Sequence[str]) -> dict[str, str]:
    return dict(zip(("found", "found2"), found, strict=False))


def _search(language: Language) -> str:
    base_python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    names = [os.path.expanduser(fill(name, {"base_python": base_python})) for name in language.tool]
    for name in names:
        for path in [name] if os.sep in name else [os.path.join(folder, name) for folder in os.get_exec_path()]:
            usable = os.path.isfile(path) and os.access(path, os.X_OK)
            if usable and os.path.basename(os.path.realpath(path)) not in _COMPILER_CACHES:
                return os.path.abspath(path)
    raise MissingToolchain(f"{language.name} needs {names[0]}, which was not found", remedy=language.install)


def _cached_probe(language: Language, path: str, cache: Cache) -> _Probe:
    key = digest(language, path, _stamps([path]))
    try:
        return msgspec.json.decode(cache.read("toolchains", key) or b"", type=_Probe)
    except msgspec.DecodeError:
        probe = _probe(language, path)
    with open(path, "rb") as file:
        is_script = file.read(2) == b"#!"
    if os.path.samefile(probe.tool, path) and not is_script:  # a shim may point elsewhere next time
        cache.write("toolchains", key, msgspec.json.encode(probe))
    return probe


def _probe(language: Language, tool: str) -> _Probe:
    found: list[str] = []
    if language.locate:
        found = re.findall(language.locate.pattern, _output_of(language, language.locate.command, tool), re.MULTILINE)
        real = fill(language.locate.tool, _found_places(found))
        if not (found and os.path.exists(real)):
            raise MissingToolchain(f"{tool} did not say where {language.name} is installed", remedy=language.install)
        tool = real
    command = [fill(word, _found_places(found)) for word in language.version]
    version = _output_of(language, command, tool).strip().partition("\n")[0]
    build = language.build
    if language.faster:
        with contextlib.suppress(MissingToolchain):
            needed = _output_of(language, language.faster.needs, tool).strip()
            build += language.faster.flags if os.path.isabs(needed) and os.path.isfile(needed) else ()
    return _Probe(tool, version, tuple(found), build)


def _output_of(language: Language, command: Iterable[str], tool: str) -> str:
    import subprocess

    argv = [fill(word, {"tool": tool}) for word in command]
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "JAVA_TOOL", "_JAVA"))}
    try:
        done = subprocess.run(argv, input=b"", capture_output=True, env=env, timeout=_PROBE_TIMEOUT_S)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MissingToolchain(f"{tool} does not run ({error})", remedy=language.install) from None
    printed = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode:
        first_line = printed.strip().partition("\n")[0]
        raise MissingToolchain(f"{tool} does not work ({first_line})", remedy=language.install)
    return printed


def _stamps(paths: Iterable[str]) -> list[tuple[int, int]]:
    return [(info.st_size, info.st_mtime_ns) for info in map(os.stat, filter(os.path.exists, paths))]


def _matches(pattern: str) -> list[str]:
    if "*" not in pattern:
        return [pattern]
    import glob

    return glob.glob(pattern)
