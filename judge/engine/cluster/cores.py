"""One lock for each core, shared by every thread and worker process on a machine."""

import contextlib
import fcntl
import itertools
import os
import time
from collections.abc import Iterator

import psutil

from judge.sandbox import machine

_RETRY_S = 0.005


def usable_cores(memory_per_job: int) -> list[int]:
    allowed = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1)
    return list(allowed[: machine.default_jobs(memory_per_job)])


@contextlib.contextmanager
def holding_one(cores: list[int]) -> Iterator[None]:
    """The kernel releases the lock of a process that dies."""
    folder = f"/tmp/judge-cores-{os.getuid()}"  # not TMPDIR, which may differ between the workers of one machine
    os.makedirs(folder, 0o700, exist_ok=True)
    if os.lstat(folder).st_uid != os.getuid():
        raise PermissionError(f"{folder} belongs to another user; have it removed")
    for core in itertools.cycle(cores):
        if (lock := _take(f"{folder}/{core}")) is not None:
            break
        if core == cores[-1]:
            time.sleep(_RETRY_S)
    assert lock is not None
    try:
        yield
    finally:
        os.close(lock)


def _take(core: str) -> int | None:
    """A stopped process uses no core, so if one holds the lock, that core's next lock file is used."""
    for turn in itertools.count():
        lock = os.open(f"{core}.{turn}", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            holder = os.pread(lock, 16, 0)
            os.close(lock)
            if not _is_frozen(holder):
                break
        else:
            os.pwrite(lock, b"%16d" % os.getpid(), 0)
            return lock
    return None


def _is_frozen(pid: bytes) -> bool:
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_STOPPED
    except (ValueError, psutil.Error):
        return False
