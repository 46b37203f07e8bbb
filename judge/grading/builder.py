"""Compiles a source once, in the sandbox, and keeps the result by content."""

import contextlib
import os
import threading
from collections.abc import Callable, Collection
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.cache import Cache, digest, remove
from judge.errors import JudgeError
from judge.grading.blame import machine_fault
from judge.grading.classify import failure_of
from judge.grading.program import Program, environment, placeholders, wall_limit
from judge.languages import jvm
from judge.languages.catalog import Catalog, Language
from judge.languages.layout import Layout, lay_out
from judge.languages.testlib import with_testlib
from judge.languages.toolchain import Toolchain, fill, resolve
from judge.model.problem import MIB, SCRIPTS, Limits, Source
from judge.sandbox import streams
from judge.sandbox.client import Sandbox
from judge.sandbox.command import Command, RunResult
from judge.sandbox.visibility import View, view_around

_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64", "/etc/ld.so.cache",
              "/etc/localtime", "/usr/share/zoneinfo", "/sys/devices/system/cpu/online")  # fmt: skip
_TOOLS = ("/bin", "/usr/bin", "/usr/local/bin", "/usr/libexec", "/usr/local/libexec", "/usr/include",
          "/usr/local/include", "/etc/ld.so.conf", "/etc/ld.so.conf.d")  # fmt: skip
_DEVICES = ("/dev/zero", "/dev/random", "/dev/urandom")  # not for compilers, which would read one without end
_BUILD_LIMITS = Limits(time_s=30, memory=2048 * MIB, output=4 * MIB, scratch=256 * MIB)
_MESSAGE_BYTES = 6000


class CompileError(Exception):
    """The message is the compiler's."""


class _Manifest(Struct, frozen=True):
    entry: str
    sizes: dict[str, int]


class Builder:
    """Shared by all the workers of a session."""

    def __init__(
        self, cache: Cache, catalog: Catalog, secrets: Collection[str], contained: bool, testlib: bytes | None = None
    ) -> None:
        self._testlib = testlib
        self.cache = cache
        self.catalog = catalog
        self.contained = contained
        self._secrets = frozenset(secrets)
        self._toolchains: dict[str, Toolchain] = {}
        self._views: dict[tuple[str, bool], View] = {}
        self._has_compiled: dict[str, bool] = {}
        self._lock = threading.RLock()
        self._building = [threading.Lock() for _ in range(256)]

    def toolchain(self, language: Language) -> Toolchain:
        with self._lock:
            if language.id not in self._toolchains:
                toolchain = resolve(language, self.cache)
                if language.id == SCRIPTS:  # a script may count on python3, and it should be the usual one
                    python = self.toolchain(self.catalog.named("python"))
                    places = toolchain.places | {"bin": python.places["bin"]}
                    reads = (*python.reads, python.places["bin"], *_TOOLS)
                    toolchain = replace(toolchain, places=places, reads=reads, key=digest(toolchain.key, python.key))
                self._toolchains[language.id] = toolchain
            return self._toolchains[language.id]

    def key(self, source: Source) -> str:
        """Equal for sources that make the same program. Raises UsageError if it cannot be built here."""
        return self._plan(source)[2]

    def build(self, source: Source, sandbox: Callable[[], Sandbox], afresh: bool = False) -> Program:
        toolchain, layout, key = self._plan(source)
        folder = self.cache.path("builds", key)
        with self._building[int(key[:2], 16)]:
            kept = _sound_manifest(folder)
            manifest = kept if kept and not afresh else self._compile(toolchain, layout, key, sandbox())
        runtime, files = self._view(toolchain, compiling=False), str(folder / "files")
        view = View((*runtime.readable, files), runtime.listable)
        return Program(toolchain, files, manifest.entry, tuple(manifest.sizes), view, inherits_env=not self.contained)

    def doubts(self, language: Language) -> bool:
        """Whether its compiler has been tried in this session, and has yet to succeed."""
        return not self._has_compiled.get(language.id, True)

    def _plan(self, source: Source) -> tuple[Toolchain, Layout, str]:
        language = self.catalog.of(source)
        toolchain, layout = self.toolchain(language), with_testlib(lay_out(source, language), source, self._testlib)
        # Without the sandbox a compiler can read anything, so what it makes is not to be trusted later.
        return toolchain, layout, digest(toolchain.key, layout, self.contained)

    def _view(self, toolchain: Toolchain, compiling: bool) -> View:
        key = (toolchain.key, compiling)
        if key not in self._views:
            paths = (*_LIBRARIES, *toolchain.reads, *(_TOOLS if compiling else _DEVICES))
            self._views[key] = view_around(paths, self._secrets)
        return self._views[key]

    def _compile(self, toolchain: Toolchain, layout: Layout, key: str, sandbox: Sandbox) -> _Manifest:
        """A failure is not kept, since the next try may find a mended toolchain."""
        files, entry = dict(layout.files), layout.entry
        if toolchain.language.build:
            self._has_compiled.setdefault(toolchain.language.id, False)
            with streams.holding(b"") as nothing, streams.blank() as said:
                run = sandbox.run(self._command(toolchain, layout), [nothing.fileno(), said.fileno()])
                message = streams.contents(said, _MESSAGE_BYTES).decode(errors="replace")
            if not run.succeeded:
                raise _compile_error(run, message.replace(sandbox.scratch + "/", "").strip(), sandbox.scratch)
            self._has_compiled[toolchain.language.id] = True
            files |= _products(sandbox.scratch)
        if toolchain.language.jvm and not (entry := jvm.main_class(files, preferred=entry) or ""):
            raise CompileError("no class has a method `public static void main(String[] args)`")
        manifest = _Manifest(entry, {name: len(content) for name, content in files.items()})
        with self.cache.staging("builds", key) as folder:
            for name, content in files.items():
                path = folder / "files" / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                path.chmod(0o555)
            (folder / "manifest.json").write_bytes(msgspec.json.encode(manifest))
        return manifest

    def _command(self, toolchain: Toolchain, layout: Layout) -> Command:
        values = placeholders(toolchain, _BUILD_LIMITS) | {"entry": layout.entry}
        argv: list[str] = []
        for word in toolchain.language.build:
            argv += [f"./{name}" for name in layout.sources] if word == "{sources}" else [fill(word, values)]
        view = self._view(toolchain, compiling=True)
        return Command(
            argv=tuple(argv),
            env=environment(toolchain, _BUILD_LIMITS, inherit=not self.contained),
            readable=view.readable,
            listable=view.listable,
            files=layout.files,
            cpu_s=_BUILD_LIMITS.time_s,
            wall_s=wall_limit(_BUILD_LIMITS.time_s),
            memory=_BUILD_LIMITS.memory,
            output=_BUILD_LIMITS.output,
            scratch=_BUILD_LIMITS.scratch,
            merge_stderr=True,
        )


def _compile_error(run: RunResult, said: str, scratch: str) -> CompileError | JudgeError:
    if excuse := machine_fault(run, scratch):
        return JudgeError(excuse)
    if "relocation truncated to fit" in said:
        said = f"its static arrays are too large to link: over 2 GiB together\n{said}"
    if run.exit_code and not run.exceeded and said:
        return CompileError(said)
    failure = failure_of(run, _BUILD_LIMITS)
    assert failure
    return CompileError(f"the compiler {failure.message}\n{said}".strip())


def _products(scratch: str) -> dict[str, bytes]:
    """Links are left behind, since the judge would follow them with its own rights."""
    products = {}
    for parent, folders, names in os.walk(scratch):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in names):
            if not path.is_symlink() and path.is_file():
                products[str(path.relative_to(scratch))] = path.read_bytes()
    return products


def _sound_manifest(folder: Path) -> _Manifest | None:
    """A build that was partly deleted would crash, and the crash would be charged to the contestant."""
    if not folder.exists():
        return None
    with contextlib.suppress(OSError, msgspec.DecodeError):
        manifest = msgspec.json.decode((folder / "manifest.json").read_bytes(), type=_Manifest)
        if all(os.path.getsize(f"{folder}/files/{name}") == size for name, size in manifest.sizes.items()):
            return manifest
    remove(folder)
    return None
