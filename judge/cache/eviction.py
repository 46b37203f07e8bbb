"""Drops the least recently used entries of the cache, but none that a running process has leased."""

import contextlib
import fcntl
import os
import stat
import sys
import time
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

STAGING, _LEASES = "staging", "leases"


class Entry(NamedTuple):
    last_used: float
    size: int
    path: str


class Lease:
    """A locked file that lists entries in use. It ends when this object is freed, or when its process dies."""

    def __init__(self, root: str, paths: Iterable[str]) -> None:
        paths = set(paths)
        with paused(root):
            os.makedirs(f"{root}/{_LEASES}", exist_ok=True)
            file = open(f"{root}/{_LEASES}/{os.urandom(8).hex()}", "xb")  # noqa: SIM115
            weakref.finalize(self, file.close)
            weakref.finalize(self, remove, file.name)
            fcntl.flock(file, fcntl.LOCK_EX)
            file.write(os.fsencode("\n".join(path.removeprefix(root) for path in paths)))
            file.flush()


def paused(root: str) -> contextlib.AbstractContextManager[None]:
    """No process evicts anything during the block."""
    return _locked(root, fcntl.LOCK_SH)


def mark_used(path: str) -> None:
    """Sets the time of access. A file keeps its time of modification, which shows whether it is damaged."""
    with contextlib.suppress(OSError):
        info, now = os.stat(path), time.time_ns()
        os.utime(path, ns=(now, now if stat.S_ISDIR(info.st_mode) else info.st_mtime_ns))


def add_to_size(root: str, added: int) -> int:
    """Keeps a running total, so that the cache need not be scanned to see whether it is full."""
    with open(os.open(f"{root}/size", os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        before = os.pread(file.fileno(), 32, 0)
        total = int(before) + added if before.isdigit() else sys.maxsize  # an unknown size calls for a scan
        if added:  # the total only grows, so it overwrites every digit; truncating would make ext4 write to the disk
            file.write(b"%d" % total)
    return total


def evict(root: str, target: int, incoming: int) -> int:
    """Drops entries until they and `incoming` come to `target` bytes, and gives the total that is left.

    Raises BlockingIOError while eviction is paused.
    """
    with _locked(root, fcntl.LOCK_EX | fcntl.LOCK_NB):
        found, leased = sorted(entries(root)), set(_leased(root))
        total = incoming + sum(entry.size for entry in found)
        os.makedirs(f"{root}/{STAGING}", exist_ok=True)
        for entry in found:
            if total > target and entry.path not in leased:
                doomed = f"{root}/{STAGING}/{os.urandom(8).hex()}"
                os.rename(entry.path, doomed)  # so that no half-removed folder is ever taken for a whole one
                remove(doomed)
                total -= entry.size
        Path(root, "size").write_text(str(total))
    return total


def entries(root: str) -> Iterator[Entry]:
    for kind in os.scandir(root):
        for entry in os.scandir(kind) if kind.is_dir() and kind.name not in (STAGING, _LEASES) else ():
            with contextlib.suppress(FileNotFoundError):
                info = entry.stat()  # listing a folder, as here, changes its time of access
                yield Entry(info.st_mtime if entry.is_dir() else info.st_atime, disk_usage(entry.path), entry.path)


def disk_usage(path: str | Path) -> int:
    info = os.lstat(path)
    inside = sum(map(disk_usage, (entry.path for entry in os.scandir(path)))) if stat.S_ISDIR(info.st_mode) else 0
    return max(info.st_blocks * 512, info.st_size) + inside


def remove(path: str | Path) -> None:
    if os.path.isdir(path):
        import shutil

        shutil.rmtree(path, ignore_errors=True)
    else:
        with contextlib.suppress(OSError):
            os.unlink(path)


def _leased(root: str) -> Iterator[str]:
    for lease in Path(root, _LEASES).glob("*"):
        with contextlib.suppress(FileNotFoundError), lease.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                lease.unlink()  # its process has died
            except BlockingIOError:
                yield from (root + name for name in os.fsdecode(file.read()).splitlines())


@contextlib.contextmanager
def _locked(root: str, mode: int) -> Iterator[None]:
    os.makedirs(root, 0o700, exist_ok=True)
    with open(f"{root}/lock", "a+b", buffering=0) as file:
        fcntl.flock(file, mode)
        yield
