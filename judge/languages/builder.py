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
from judge.languages import jvm, precompiled
from judge.languages.builds import keep, sound_manifest
from judge.languages.catalog import Catalog, Language
from judge.languages.compiler import CompileError, Compiler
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
from judge.sandbox.visibility import View, view_hiding

_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64", "/etc/ld.so.cache",
              "/etc/localtime", "/usr/share/zoneinfo", "/sys/devices/system/cpu/online")  # fmt: skip
_TOOLS = ("/bin", "/usr/bin", "/usr/local/bin", "/usr/libexec", "/usr/local/libexec", "/usr/include",
          "/usr/local/include", "/etc/ld.so.conf", "/etc/ld.so.conf.d")  # fmt: skip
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
        self._views: dict[tuple[str, bool], View] = {}
        self._has_compiled: dict[str, bool] = {}
        self._headers_tried: set[str] = set()
        self._libraries = Libraries(cache)
        self._lock = threading.RLock()
        self._building = [threading.Lock() for _ in range(256)]

    def toolchain(self, language: Language) -> Toolchain:
        key = language.id, language.build  # --debug changes the second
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
        return with_semaphores(with_testlib(lay_out(source, language), source, self.testlib), language)

    def key(self, source: Source) -> str:
        """Equal for sources that make the same program. Raises UsageError if it cannot be built here."""
        return self._plan(source)[2]

    def build(
        self,
        source: Source,
        sandbox: Callable[[bool], Sandbox],
        afresh: bool = False,
        javac: Callable[[], JavacHost] | None = None,
    ) -> Program:
        """`sandbox(forks)` gives a sandbox, `afresh` ignores a cached build, and `javac` gives a warm compiler."""
        toolchain, layout, key = self._plan(source)
        folder = self.cache.path("builds", key)
        lease, files = self.cache.lease([folder]), f"{folder}/files"
        runtime = self._view(toolchain, compiling=False)
        warm = warm_start(toolchain, layout, runtime, os.path.dirname(folder)) if self.contained else None
        with self._building[int(key[:2], 16)]:
            if not (manifest := sound_manifest(folder)) or afresh:
                if warm and not afresh and has_valid_syntax(toolchain, layout, runtime, warm, sandbox(False)):
                    keep(self.cache, key, layout.entry, dict(layout.files))
                else:
                    self._compile(toolchain, layout, key, sandbox(True), source.is_library, javac)
                manifest = sound_manifest(folder)  # it may be another process's, if that was first
        if not manifest:
            raise JudgeError(DAMAGED)
        view, inode = View((*runtime.readable, files), runtime.listable), os.stat(files).st_ino
        return Program(toolchain, files, manifest.entry, manifest.files, view, not self.contained, inode, lease, warm)

    def plan_header(self, sources: Iterable[Source]) -> None:
        """If several of the sources include the same large header, has it precompiled before the first."""
        wanted: set[str] = set()
        for source in sources:
            language = self.catalog.of(source)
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
        toolchain, layout = self.toolchain(language), self.layout(source, language)
        # Without the sandbox a compiler can read anything, so what it makes is not to be trusted later.
        return toolchain, layout, digest(toolchain.key, layout, self.contained, source.is_library)

    def _view(self, toolchain: Toolchain, compiling: bool) -> View:
        key = (toolchain.key, compiling)
        with self._lock:
            if key not in self._views:
                paths = (*_LIBRARIES, *toolchain.reads, *(_TOOLS if compiling else _DEVICES))
                self._views[key] = view_hiding(paths, self.secrets)
            return self._views[key]

    def _compile(
        self,
        toolchain: Toolchain,
        layout: Layout,
        key: str,
        sandbox: Sandbox,
        is_library: bool,
        javac: Callable[[], JavacHost] | None,
    ) -> None:
        """A failure is not kept, since the next try may find a mended toolchain."""
        language, products = toolchain.language, {}
        if language.build and (layout.entry or language.jvm or not is_library):
            self._has_compiled[language.id] = False
            plain = Compiler(toolchain, self._view(toolchain, compiling=True), sandbox, not self.contained)
            with self._libraries.added_to(plain) as compiler:
                if precompiled.begins_with_header(language, layout):
                    products = self._compile_with_header(compiler, layout)
                elif javac:
                    products = self.warm_java.compile(compiler, layout, javac)
                products = products or compiler.run(layout, toolchain.build)
            self._has_compiled[language.id] = True
        entry = layout.entry
        if language.jvm and not is_library:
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
