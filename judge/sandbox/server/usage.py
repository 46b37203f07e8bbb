"""Reads a running program's CPU time, memory and threads from /proc."""

import os
import time


def has_proc() -> bool:
    return bool(_read("/proc/self/status"))


def session_pids(leader: int) -> list[int]:
    """The processes of the session that `leader` leads."""
    found = []
    for pid in _all_pids():
        try:
            if os.getsid(pid) == leader:
                found.append(pid)
        except OSError:
            continue
    return found


def children(parent: int) -> list[int]:
    return [pid for pid in _all_pids() if _stat(f"/proc/{pid}")[1:2] == [b"%d" % parent]]


def cpu_seconds(pid: int, with_children: bool) -> float:
    """The CPU time of all its threads. `with_children` adds that of the children it has waited for."""
    try:
        own = time.clock_gettime((~pid << 3) | 2)  # the id of that process's CPU clock
    except OSError:
        return 0.0
    return own + sum(map(int, _stat(f"/proc/{pid}")[13:15])) / os.sysconf("SC_CLK_TCK") if with_children else own


def is_asleep(pid: int) -> bool:
    """Whether none of its threads is running, waiting for a core (state R) or waiting for a disk (state D)."""
    return not any(_stat(task)[:1] in ([b"R"], [b"D"]) for task in _tasks(pid))


class Snapshot:
    """The thread count and memory of one process at one moment."""

    def __init__(self, pid: int) -> None:
        self.folder = f"/proc/{pid}"
        status = _read(f"{self.folder}/status")
        if b"\nVmRSS:" not in status:  # the main thread has ended, but others may run on
            for self.folder in _tasks(pid):
                status = _read(f"{self.folder}/status")
                if b"\nVmRSS:" in status:
                    break
        self.threads = _field(status, b"\nThreads:")
        # Page tables count too, since a program can grow them while nothing is resident.
        self.memory_kib = max(_field(status, b"\nVmRSS:") + _field(status, b"\nVmSwap:"), _field(status, b"\nVmPTE:"))

    def deleted_file_bytes(self, scratch: str, largest_file: int) -> int:
        """The size of deleted scratch files that it still holds."""
        sizes = {}
        for line in _read(f"{self.folder}/maps").splitlines():
            if line.endswith(b" (deleted)") and os.fsencode(scratch) in line:
                sizes[int(line.split()[4])] = largest_file  # a file that is only mapped does not show its size
        for fd in _list(f"{self.folder}/fd"):
            link = f"{self.folder}/fd/{fd}"
            try:
                if os.readlink(link).startswith(scratch) and (info := os.stat(link)).st_nlink == 0:
                    sizes[info.st_ino] = info.st_size
            except OSError:
                continue
        return sum(sizes.values())


def _all_pids() -> list[int]:
    return [int(name) for name in _list("/proc") if name.isdigit()]


def _tasks(pid: int) -> list[str]:
    return [f"/proc/{pid}/task/{task}" for task in _list(f"/proc/{pid}/task")]


def _stat(folder: str) -> list[bytes]:
    """The fields of /proc/PID/stat after the program's name, which may itself hold spaces and brackets."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _field(status: bytes, label: bytes) -> int:
    rest = status.partition(label)[2]
    return int(rest.split(None, 1)[0]) if rest else 0


def _list(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""
