"""Compiles once a standard library that is installed only as source, as Go's is."""

import contextlib
import threading
from collections.abc import Iterator

from msgspec.structs import replace

from judge.cache.blobs import DAMAGED
from judge.cache.cache import Cache, digest
from judge.errors import JudgeError
from judge.languages.builds import keep, sound_manifest
from judge.languages.compiler import CompileError, Compiler
from judge.languages.layout import Layout
from judge.model.problem import TOOL_LIMITS

_LIMITS = replace(TOOL_LIMITS, time_s=300)


class Libraries:
    """A library is built with no submission's file present, and later compilers can only read it."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._failed: set[str] = set()
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def added_to(self, compiler: Compiler) -> Iterator[Compiler]:
        """Gives the compiler unchanged if it needs no library, or if that cannot be built: it is then only slower."""
        if not (library := compiler.toolchain.library):
            yield compiler
            return
        key = digest(compiler.toolchain.key, library, compiler.inherits_env)
        folder = self._cache.path("builds", key)
        _lease = self._cache.lease([folder])
        with self._lock:  # waiting for it takes about as long as compiling without it
            if key not in self._failed and not sound_manifest(folder):
                try:
                    keep(self._cache, key, "", replace(compiler, limits=_LIMITS).run(Layout((), (), ""), library.build))
                except CompileError:
                    self._failed.add(key)
            manifest = sound_manifest(folder)
        try:
            yield replace(compiler, library=f"{folder}/files") if manifest else compiler
        except CompileError:
            if manifest and sound_manifest(folder) != manifest:
                raise JudgeError(DAMAGED) from None
            raise
