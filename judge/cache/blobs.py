"""Test data in the cache. Tests are judged from these copies, so editing a problem cannot disturb a run."""

import hashlib
import os
import time
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.cache.cache import Cache, digest
from judge.cache.eviction import mark_used
from judge.errors import JudgeError, UsageError
from judge.model.problem import Blob

DAMAGED = "the cache was deleted or changed during the run; run the command again"

_FIXED_MTIME = 1_000_000_000  # every copy gets this date, so any other shows that it was written to
_MARK_EVERY_S = 3600  # marking thousands of tests as used on every run would slow it
_LARGE = 1 << 18  # smaller files are quicker to read again than to look up
_SETTLED_NS = 2 * 10**9  # a file this new could change again without its dates changing


def import_file(cache: Cache, path: str) -> Blob:
    """Copies one of the user's files, without its byte order mark and Windows line ends."""
    try:
        with open(path, "rb", buffering=0) as file:
            info, key = os.fstat(file.fileno()), None
            if info.st_size >= _LARGE and time.time_ns() - info.st_ctime_ns > _SETTLED_NS:
                key = digest(os.fsencode(path), info.st_ino, info.st_size, info.st_ctime_ns)
            blob = (key and recall(cache, key)) or store(cache, text.normalize(file.read()), key)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    return replace(blob, origin=path)


def store(cache: Cache, data: bytes, key: str | None = None) -> Blob:
    """With a `key`, which says how the data was made, `recall` finds it later."""
    name = hashlib.sha256(data).hexdigest()
    blob = Blob(cache.path("data", name), name, len(data))
    if not _reuse(blob):
        with cache.staging("data", name) as temporary:
            temporary.write_bytes(data)
            seal(temporary)
    if key:
        cache.write("recipes", key, f"{name} {len(data)}".encode())
    return blob


def recall(cache: Cache, key: str) -> Blob | None:
    name, _, size = (cache.read("recipes", key) or b"").decode(errors="replace").partition(" ")
    blob = Blob(cache.path("data", name), name, int(size)) if size.isdecimal() else None
    return blob if blob and _reuse(blob) else None


def write_temporary(path: Path, data: bytes) -> Blob:
    """For data that is used once, in a workspace."""
    path.write_bytes(data)
    seal(path)
    return Blob(str(path), hashlib.sha256(data).hexdigest(), len(data))


def seal(path: Path) -> None:
    os.utime(path, (time.time(), _FIXED_MTIME))


def inode_if_intact(blob: Blob) -> int | None:
    """The inode tells a file that stayed intact from one that was damaged and then restored."""
    info = _stat_if_intact(blob)
    return info and info.st_ino


def _reuse(blob: Blob) -> bool:
    """Whether the cache has it. If so, it is marked as used."""
    info = _stat_if_intact(blob)
    if info and time.time() - info.st_atime > _MARK_EVERY_S:
        mark_used(blob.path)
    return info is not None


def _stat_if_intact(blob: Blob) -> os.stat_result | None:
    try:
        info = os.stat(blob.path)
    except OSError:
        return None
    return info if (info.st_size, info.st_mtime) == (blob.size, _FIXED_MTIME) else None


def restore(cache: Cache, blob: Blob) -> int:
    """Gives the inode, after copying the user's file again if the copy is damaged."""
    if (inode := inode_if_intact(blob)) is None and os.path.isfile(blob.origin):
        import_file(cache, blob.origin)
        inode = inode_if_intact(blob)
    if inode is None:
        raise JudgeError(DAMAGED)
    return inode


def is_small_copy_of(blob: Blob, data: bytes) -> bool:
    """A large blob is quicker to read and compare than `data` is to hash."""
    return len(data) == blob.size < _LARGE and hashlib.sha256(data).hexdigest() == blob.digest


def excerpt(blob: Blob) -> str:
    with open(blob.path, "rb") as file:
        return text.head(file.read(text.EXCERPT_BYTES + 1))
