"""Files kept by digest. An entry appears whole or not at all, and any of them may be deleted."""

import contextlib
import hashlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec

from judge import text
from judge.errors import JudgeError, UsageError
from judge.model.problem import Blob

_LAYOUT = "v1"
_WORTH_REMEMBERING = 1 << 18  # smaller files are quicker to read again
_SETTLED_NS = 2 * 10**9  # a file this new could change again without its dates changing
_ABANDONED_S = 7 * 24 * 3600


def digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts, enc_hook=str, order="deterministic")).hexdigest()


def default_folder() -> Path:
    if named := os.environ.get("JUDGE_CACHE"):
        return Path(named)
    import platformdirs

    return platformdirs.user_cache_path("judge")


class Cache:
    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(os.path.realpath(folder or default_folder()))
        self._root = self.folder / _LAYOUT
        try:
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not os.access(self._root, os.W_OK):
                raise PermissionError(0, "it is read-only")
        except OSError as error:
            raise UsageError(
                f"{self.folder}: cannot keep the cache here ({error.strerror}); set JUDGE_CACHE to a writable folder"
            ) from None

    def path(self, kind: str, key: str) -> Path:
        return self._root / kind / key

    def read(self, kind: str, key: str) -> bytes | None:
        try:
            return self.path(kind, key).read_bytes()
        except OSError:
            return None

    def write(self, kind: str, key: str, data: bytes) -> None:
        with self.staging(kind, key) as temporary:
            temporary.write_bytes(data)

    @contextlib.contextmanager
    def workspace(self) -> Iterator[Path]:
        """An empty folder that lasts as long as the block."""
        folder = self._temporary()
        try:
            folder.mkdir()
            yield folder
        finally:
            remove(folder)

    @contextlib.contextmanager
    def staging(self, kind: str, key: str) -> Iterator[Path]:
        """A path at which to make a file or a folder, which then becomes the entry."""
        target, temporary = self.path(kind, key), self._temporary()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            yield temporary
            try:
                temporary.replace(target)
            except OSError:
                if not target.is_dir():  # otherwise someone else made the same entry first
                    raise
        except OSError as error:
            raise JudgeError(f"cannot write to the cache at {self.folder}: {error.strerror}") from error
        finally:
            remove(temporary)

    def keep(self, data: bytes) -> Blob:
        name = hashlib.sha256(data).hexdigest()
        self.write("data", name, data)
        return Blob(str(self.path("data", name)), name, len(data))

    def find(self, name: str) -> Blob | None:
        """The kept data with this digest, if it is there and sound."""
        try:
            blob = self.admit(str(self.path("data", name)), verbatim=True)
        except OSError:
            return None
        return blob if blob.digest == name else None

    def admit(self, path: str, verbatim: bool = False) -> Blob:
        """A file of test data: where it lies if it is clean, else a cleaned copy."""
        with open(path, "rb", buffering=0) as file:
            info = os.fstat(file.fileno())
            stamp, modified_ns = "", 0 if verbatim else info.st_mtime_ns
            if info.st_size >= _WORTH_REMEMBERING and time.time_ns() - info.st_ctime_ns > _SETTLED_NS:
                stamp = digest(os.fsencode(path), verbatim, info.st_ino, info.st_size, info.st_ctime_ns)
                if len(known := self.read("digests", stamp) or b"") == 64:
                    return Blob(path, known.decode(), info.st_size, modified_ns)
            data = file.read()
        if not verbatim and (cleaned := text.clean(data)) != data:
            return self.find(hashlib.sha256(cleaned).hexdigest()) or self.keep(cleaned)
        blob = Blob(path, hashlib.sha256(data).hexdigest(), len(data), modified_ns)
        if stamp:
            self.write("digests", stamp, blob.digest.encode())
        return blob

    def _temporary(self) -> Path:
        """An unused path. On the way, it clears up after commands that were killed."""
        staging = self._root / "staging"
        with contextlib.suppress(OSError):  # using the path will say what is wrong
            staging.mkdir(parents=True, exist_ok=True)
            for entry in list(os.scandir(staging)):
                if time.time() - entry.stat().st_mtime > _ABANDONED_S:
                    remove(Path(entry))
        return staging / os.urandom(8).hex()


def require_unchanged(blob: Blob) -> None:
    """Whatever is learnt from a file is kept under the digest that it had at the start."""
    modified_ns = os.stat(blob.path).st_mtime_ns
    if blob.modified_ns not in (0, modified_ns):
        with open(blob.path, "rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != blob.digest:
                raise JudgeError(f"{blob.path} changed during the run; run the command again")


def remove(path: Path) -> None:
    if path.is_dir():
        import shutil

        shutil.rmtree(path, ignore_errors=True)
    else:
        with contextlib.suppress(OSError):
            path.unlink()
