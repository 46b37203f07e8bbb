"""Builds a source once, and keeps the result by content."""

import contextlib
import os
import threading
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from msgspec.structs import replace

from judge.cache.blobs import DAMAGED
from judge.cache.cache import Cache, digest
from judge.errors import JudgeError
from judge.languages import c_builds, jvm, make, precompiled
from judge.languages.builds import keep, sound_manifest
from judge.languages.catalog import C_FAMILY, Catalog, Language
from judge.languages.compiler import LIMITS, CompileError, Compiler
from judge.languages.javac_host import JavacHost
from judge.languages.layout import Layout, lay_out
from judge.languages.library import Libraries
from judge.languages.program import Program
from judge.languages.semaphores import with_semaphores
from judge.languages.testlib import with_testlib
from judge.languages.toolchain import Toolchain, resolve
from judge.languages.warm_java import WarmJava
from judge.languages.warm_python import has_valid_syntax, warm_start
from judge.model.problem import SCRIPTS, Source
from judge.sandbox.client import Sandbox
from judge.sandbox.command import MAX_TASKS, Kind
from judge.sandbox.visibility import View, view_hiding

_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64", "/etc/ld.so.cache",
              "/etc/localtime", "/usr/share/zoneinfo", "/sys/devices/system/cpu/online")  # fmt: skip
_TOOLS = ("/bin", "/usr/bin", "/usr/local/bin", "/usr/libexec", "/usr/local/libexec", "/usr/include",
          "/usr/local/include", "/etc/ld.so.conf", "/etc/ld.so.conf.d")  # fmt: skip
_TOOLS_DATA = ("/usr/share/perl", "/usr/share/perl5", "/usr/share/dict")
_DEVICES = ("/dev/zero", "/dev/random", "/dev/urandom")  # not for compilers, which would read one without end


class Builder:
    """Shared by all the workers of a pool. `secrets` are real paths that no program may read."""

    def __init__(
        self, cache: Cache, catalog: Catalog, secrets: Collection[str], contained: bool, testlib: bytes | None = None
    ) -> None:
        self.testlib = testlib
        self.cache = cache
        self.catalog = catalog
        self.contained = contained
        self.secrets = frozenset(secrets)
        self.warm_java = WarmJava(cache)
        self._toolchains: dict[tuple[str, tuple[str, ...]], Toolchain] = {}
        self._views: dict[tuple[str, ...], View] = {}
        self._has_compiled: dict[str, bool] = {}
        self._headers_tried: set[str] = set()
        self._libraries = Libraries(cache)
        self._lock = threading.RLock()
        self._building = [threading.Lock() for _ in range(256)]

    def toolchain(self, language: Language) -> Toolchain:
        key = language.id, language.build + language.reads  # a problem's settings and --debug change the second
        with self._lock:
            if key not in self._toolchains:
                toolchain = resolve(language, self.cache)
                if language.id == SCRIPTS:  # a script may count on python3, and it should be the usual one
                    python = self.toolchain(self.catalog.named("python"))
                    places = toolchain.places | {"bin": python.places["bin"]}
                    reads = (*python.reads, python.places["bin"], *_TOOLS)
                    toolchain = replace(toolchain, places=places, reads=reads, key=digest(toolchain.key, python.key))
                self._toolchains[key] = toolchain
            return self._toolchains[key]

    def hide(self, secrets: Collection[str]) -> None:
        """Hides more paths from the programs that are built from now on."""
        with self._lock:
            if not self.secrets.issuperset(secrets):
                self.secrets = self.secrets.union(secrets)
                self._views.clear()

    def layout(self, source: Source, language: Language) -> Layout:
        layout = with_semaphores(with_testlib(lay_out(source, language), source, self.testlib), language)
        return c_builds.with_build_files(layout, language, source)

    def key(self, source: Source) -> str:
        """Equal for sources that make the same program. Raises UsageError if it cannot be built here."""
        return self._plan(source)[2]

    def build(
        self,
        source: Source,
        sandbox: Callable[[Kind], Sandbox],
        afresh: bool = False,
        javac: Callable[[], JavacHost] | None = None,
    ) -> Program:
        """`afresh` ignores a cached build, and `javac` gives a warm compiler."""
        toolchain, layout, key = self._plan(source)
        folder = self.cache.path("builds", key)
        lease, files = self.cache.lease([folder]), f"{folder}/files"
        runtime = self._view(*_LIBRARIES, *toolchain.reads, *_DEVICES)
        warm = warm_start(toolchain, layout, runtime, os.path.dirname(folder)) if self.contained else None
        with self._building[int(key[:2], 16)]:
            if not (manifest := sound_manifest(folder)) or afresh:
                if warm and not afresh and has_valid_syntax(toolchain, layout, runtime, warm, sandbox("single")):
                    keep(self.cache, key, layout.entry, dict(layout.files))
                else:
                    self._compile(self._compiler(source, toolchain, sandbox), layout, key, source, javac)
                manifest = sound_manifest(folder)  # it may be another process's, if that was first
        if not manifest:
            raise JudgeError(DAMAGED)
        return Program(
            source=source,
            toolchain=toolchain,
            folder=files,
            entry=manifest.entry,
            files=manifest.files,
            view=View((*runtime.readable, files), runtime.listable),
            tools=self._view(*_TOOLS, *_TOOLS_DATA),
            inherits_env=not self.contained,
            inode=os.stat(files).st_ino,
            lease=lease,
            warm_start=warm,
        )

    def plan_header(self, sources: Iterable[Source]) -> None:
        """If several of the sources include the same large header, has it precompiled before the first."""
        wanted: set[str] = set()
        for source in sources:
            language = c_builds.adapted(self.catalog.of(source), source)
            if language.precompile and precompiled.begins_with_header(language, self.layout(source, language)):
                key = self._header_key(self.toolchain(language))
                if key in wanted:
                    self.cache.write("wanted", key, b"")
                    return
                wanted.add(key)

    def _header_key(self, toolchain: Toolchain) -> str:
        return digest(toolchain.key, toolchain.language.precompile, self.contained)

    def compiler_failed(self, language: Language) -> bool:
        """Whether this language's latest compilation failed."""
        return not self._has_compiled.get(language.id, True)

    def _plan(self, source: Source) -> tuple[Toolchain, Layout, str]:
        language = self.catalog.of(source)
        toolchain, layout = self.toolchain(c_builds.adapted(language, source)), self.layout(source, language)
        if source.make:
            make.require_make(toolchain)
        # Without the sandbox a compiler can read anything, so what it makes is not to be trusted later.
        return toolchain, layout, digest(toolchain.key, layout, self.contained, source.is_library)

    def _view(self, *paths: str) -> View:
        with self._lock:
            if paths not in self._views:
                self._views[paths] = view_hiding(paths, self.secrets)
            return self._views[paths]

    def _compiler(self, source: Source, toolchain: Toolchain, sandbox: Callable[[Kind], Sandbox]) -> Compiler:
        """A Makefile is a submission's own code, so its processes are followed as closely as a test's."""
        view = self._view(*_LIBRARIES, *toolchain.reads, *_TOOLS, *(_TOOLS_DATA if source.make else ()))
        limits = replace(LIMITS, time_s=source.compile_s or LIMITS.time_s, processes=MAX_TASKS if source.make else None)
        return Compiler(toolchain, view, sandbox("traced" if source.make else "tools"), not self.contained, limits)

    def _compile(
        self, plain: Compiler, layout: Layout, key: str, source: Source, javac: Callable[[], JavacHost] | None
    ) -> None:
        """A failure is not kept, since the next try may find a mended toolchain."""
        language, products = plain.toolchain.language, {}
        makes_object = language.id in C_FAMILY and layout.sources
        if language.build and (layout.entry or language.jvm or makes_object or not source.is_library):
            self._has_compiled[language.id] = False
            with self._libraries.added_to(plain) as compiler:
                if precompiled.begins_with_header(language, layout):
                    products = self._compile_with_header(compiler, layout)
                elif javac:
                    products = self.warm_java.compile(compiler, layout, javac)
                products = products or c_builds.compile_plainly(compiler, layout, source)
            self._has_compiled[language.id] = True
        entry = layout.entry
        if language.jvm and not source.is_library:
            files = {name: path.read_bytes() for name, path in products.items()}
            if not (entry := jvm.main_class(files, preferred=entry) or ""):
                raise CompileError("no class has a method `public static void main(String[] args)`")
        keep(self.cache, key, entry, dict(layout.files) | products)

    def _compile_with_header(self, compiler: Compiler, layout: Layout) -> dict[str, Path]:
        """Gives nothing on failure, since only a plain compilation may be the reason for a CE."""
        key = self._header_key(compiler.toolchain)
        folder = self.cache.path("builds", key)
        _lease = self.cache.lease([folder])
        with contextlib.suppress(CompileError):
            if sound_manifest(folder) or self._precompile_header(compiler, key):
                return compiler.run(layout, compiler.toolchain.build, Path(folder, "files", precompiled.HEADER))
        return {}

    def _precompile_header(self, compiler: Compiler, key: str) -> bool:
        """It costs as much as several compilations, so it waits until a second source includes the header."""
        if self.cache.read("wanted", key) is None:
            self.cache.write("wanted", key, b"")
            return False
        with self._lock:  # one try; meanwhile the other workers compile plainly
            if key in self._headers_tried:
                return False
            self._headers_tried.add(key)
        try:
            keep(self.cache, key, "", precompiled.compile_header(compiler))
        except JudgeError:
            return False
        return True
