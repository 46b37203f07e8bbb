"""Decides when Java is compiled by a JVM that is already running, and leaves every doubtful case to a cold javac."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path

from judge.cache.cache import Cache, digest
from judge.errors import JudgeError
from judge.languages.builds import keep, sound_manifest
from judge.languages.catalog import is_built_in
from judge.languages.compiler import CompileError, Compiler, products_in
from judge.languages.javac_host import CLASS, HostError, JavacHost
from judge.languages.layout import Layout

_WORTH_A_HOST = 3  # compilations; a host gains nothing on its first, and loses time on a CE
_PLUGIN_LIST = "com.sun.source.util.Plugin"  # the name of a file in META-INF/services
_FAILURES = (HostError, JudgeError, OSError, UnicodeError, RecursionError)


class WarmJava:
    """Shared by all the workers of a pool. Each worker has its own host."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._compilations = 0
        self._cannot_start = False
        self._lock = threading.Lock()

    def expect(self, sources: int) -> None:
        """If many sources are coming, even the first of them is compiled by a host."""
        if sources >= _WORTH_A_HOST:
            self._compilations = _WORTH_A_HOST

    def compile(self, compiler: Compiler, layout: Layout, own_host: Callable[[], JavacHost]) -> dict[str, Path]:
        """As `Compiler.run`, but gives nothing on any failure, since only a cold javac may be the reason for a CE."""
        language = compiler.toolchain.language
        if language.id != "java" or not is_built_in(language) or compiler.inherits_env or _has_plugin(layout):
            return {}
        self._compilations += 1
        if self._compilations < _WORTH_A_HOST or self._cannot_start:
            return {}
        try:
            host = own_host()
        except OSError:  # there is no room for another process
            return {}
        with contextlib.suppress(*_FAILURES):
            if not host.is_running:
                self.start(host, compiler)
            status, _ = host.run(compiler.command(layout, compiler.toolchain.build))
            if status == 0:
                return products_in(host.sandbox.scratch)
        host.stop()
        return {}

    def start(self, host: JavacHost, compiler: Compiler) -> None:
        """If this fails, no host is tried again."""
        name, build = f"{CLASS}.java", compiler.toolchain.build
        layout = Layout(((name, Path(__file__).with_name(name).read_bytes()),), (name,), "")
        key = digest(compiler.toolchain.key, layout)
        folder = self._cache.path("builds", key)
        _lease = self._cache.lease([folder])
        try:
            with self._lock:
                if not sound_manifest(folder):
                    keep(self._cache, key, "", compiler.run(layout, build))
            host.start(compiler.command(layout, build), f"{folder}/files")
        except (CompileError, *_FAILURES) as error:
            self._cannot_start = True
            raise HostError from error


def _has_plugin(layout: Layout) -> bool:
    """A cold javac would run it, and a host must not. A jar holds its entries' names uncompressed."""
    files = (*layout.files, *layout.class_path)
    return any(_PLUGIN_LIST in name or _PLUGIN_LIST.encode() in content for name, content in files)
