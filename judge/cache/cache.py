"""Files and folders kept by digest, up to a size limit. An entry appears whole or not at all."""

import contextlib
import hashlib
import os
import time
from collections.abc import Collection, Iterator
from pathlib import Path

import msgspec

from judge.cache import eviction
from judge.cache.eviction import Lease
from judge.errors import JudgeError, UsageError
from judge.model.problem import MIB
from judge.yamlfile import Mebibytes

_LAYOUT = "v1"
_DEFAULT_LIMIT = "2GiB"
_ABANDONED_S = 7 * 24 * 3600


def digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts, enc_hook=str, order="deterministic")).hexdigest()


class Cache:
    """Any number of threads and processes may share one folder."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(os.path.realpath(folder or _default_folder()))
        self._root = f"{self.folder}/{_LAYOUT}"
        try:
            self.limit = int(Mebibytes.parse(os.environ.get("JUDGE_CACHE_LIMIT") or _DEFAULT_LIMIT) * MIB)
        except ValueError as error:
            raise UsageError(f"JUDGE_CACHE_LIMIT: {error}") from None
        self._trim_at = self.limit
        try:
            os.makedirs(self._root, 0o700, exist_ok=True)
            if not os.access(self._root, os.W_OK):
                raise PermissionError(0, "it is read-only")
        except OSError as error:
            raise UsageError(
                f"{self.folder}: cannot keep the cache here ({error.strerror}); set JUDGE_CACHE to a writable folder"
            ) from None

    def path(self, kind: str, key: str) -> str:
        return f"{self._root}/{kind}/{key}"

    def size(self) -> int:
        return sum(entry.size for entry in eviction.entries(self._root))

    def read(self, kind: str, key: str) -> bytes | None:
        try:
            with open(self.path(kind, key), "rb", buffering=0) as file:
                eviction.mark_used(file.name)
                return file.read()
        except OSError:
            return None

    def write(self, kind: str, key: str, data: bytes) -> None:
        with self.staging(kind, key) as temporary:
            temporary.write_bytes(data)

    def lease(self, paths: Collection[str], already_marked: bool = False) -> Lease:
        """Protects these entries, which need not exist yet, for as long as the lease exists, and marks them as used."""
        for path in () if already_marked else paths:
            eviction.mark_used(path)
        with self._writing():
            return Lease(self._root, paths)

    def trimming_paused(self) -> contextlib.AbstractContextManager[None]:
        """For adding entries whose keys are not known yet. Lease them before the block ends."""
        return eviction.paused(self._root)

    def trim(self, incoming: int = 0) -> None:
        """Drops the least recently used entries if the cache, with `incoming` more bytes, is over its limit."""
        with contextlib.suppress(OSError):  # it is paused or unwritable, and the next call tries again
            if eviction.add_to_size(self._root, incoming) > (self._trim_at if incoming else self.limit):
                # The headroom spares a scan of the whole cache after each new entry.
                headroom = self.limit // 5
                left = eviction.evict(self._root, self.limit - headroom, incoming)
                self._trim_at = max(self.limit, left + headroom)

    @contextlib.contextmanager
    def workspace(self) -> Iterator[Path]:
        """An empty folder that lasts as long as the block. Folders that killed commands left are removed first."""
        folder = self._temporary()
        with contextlib.suppress(OSError):
            for old in list(os.scandir(folder.parent)):
                if time.time() - old.stat().st_ctime > _ABANDONED_S:
                    eviction.remove(old.path)
        try:
            folder.mkdir()
            yield folder
        finally:
            eviction.remove(folder)

    @contextlib.contextmanager
    def staging(self, kind: str, key: str) -> Iterator[Path]:
        """A path at which to make a file or a folder, which then becomes the entry."""
        target, temporary = self.path(kind, key), self._temporary()
        try:
            with self._writing():
                os.makedirs(os.path.dirname(target), exist_ok=True)
                yield temporary
                self.trim(incoming=eviction.disk_usage(temporary))
                try:
                    os.replace(temporary, target)
                except OSError:
                    if not os.path.isdir(target):  # otherwise someone else made the same entry first
                        raise
        finally:
            eviction.remove(temporary)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise JudgeError(f"cannot write to the cache at {self.folder}: {error.strerror}") from error

    def _temporary(self) -> Path:
        with contextlib.suppress(OSError):  # using the path will say what is wrong
            os.makedirs(self._root, 0o700, exist_ok=True)
            os.mkdir(self.path(eviction.STAGING, ""))
        return Path(self.path(eviction.STAGING, os.urandom(8).hex()))


def _default_folder() -> str | Path:
    if named := os.environ.get("JUDGE_CACHE"):
        return named
    import platformdirs

    return platformdirs.user_cache_path("judge")
