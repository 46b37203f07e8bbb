"""Reads a running program's CPU time, memory and threads from /proc."""

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_USER_AND_SYSTEM, _USER, _EXACT = range(3)  # a process's CPU clocks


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


def process_of(thread: int) -> int:
    """0 if it is gone."""
    return _field(_read(f"/proc/{thread}/status"), b"\nTgid:")


def is_zombie(pid: int) -> bool:
    return _stat(f"/proc/{pid}")[:1] == [b"Z"]


def is_hidden(pid: int) -> bool:
    """Whether /proc refuses to show its memory and open files, as it does once it runs a file that it cannot read."""
    try:
        os.close(os.open(f"/proc/{pid}/maps", os.O_RDONLY))
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def cpu_seconds(pid: int) -> float:
    """The CPU time of all its threads."""
    return _clock(pid, _EXACT)


def system_seconds(pid: int) -> float:
    return _clock(pid, _USER_AND_SYSTEM) - _clock(pid, _USER)


def children_cpu_seconds(pid: int) -> float:
    """Of the children that it has waited for."""
    return sum(map(int, _stat(f"/proc/{pid}")[13:15])) / os.sysconf("SC_CLK_TCK")


def are_idle(pids: list[int], needs_server: "Callable[[], object]") -> bool:
    """Whether they all sleep by their own choice."""
    # One thread may wake another while we read their states, but not without using some CPU time.
    before = list(map(cpu_seconds, pids))
    return all(map(_is_asleep, pids)) and not needs_server() and before == list(map(cpu_seconds, pids))


class Snapshot:
    """The thread count and memory of one process at one moment."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.folder = f"/proc/{pid}"
        status = _read(f"{self.folder}/status")
        if b"\nVmRSS:" not in status:  # the main thread has ended, but others may run on
            for self.folder in _tasks(pid):
                status = _read(f"{self.folder}/status")
                if b"\nVmRSS:" in status:
                    break
        self.threads = _field(status, b"\nThreads:")
        # Page tables count too, since a program can grow them while nothing is resident.
        self._tables_kib = _field(status, b"\nVmPTE:")
        self.memory_kib = max(_field(status, b"\nVmRSS:") + _field(status, b"\nVmSwap:"), self._tables_kib)

    def share_kib(self) -> int:
        """As `memory_kib`, with each page divided among the processes that map it. It is slower to read."""
        if not os.path.exists(path := f"{self.folder}/smaps_rollup"):
            return self.memory_kib
        sums = _read(path)
        return max(_field(sums, b"\nPss:") + _field(sums, b"\nSwapPss:"), self._tables_kib)


def deleted_file_bytes(snapshots: list[Snapshot], scratch: str, largest_file: int) -> int:
    """The size of the deleted scratch files that these processes still hold."""
    mapped, held = {}, {}
    for folder in (each.folder for each in snapshots):
        for line in _read(f"{folder}/maps").splitlines():
            if line.endswith(b" (deleted)") and os.fsencode(scratch) in line:
                mapped[int(line.split()[4])] = largest_file  # a file that is only mapped does not show its size
        for link in (f"{folder}/fd/{fd}" for fd in _list(f"{folder}/fd")):
            try:
                if os.readlink(link).startswith(scratch) and (info := os.stat(link)).st_nlink == 0:
                    held[info.st_ino] = info.st_size
            except OSError:
                continue
    return sum((mapped | held).values())


def _clock(pid: int, kind: int) -> float:
    try:
        return time.clock_gettime((~pid << 3) | kind)
    except OSError:
        return 0.0


def _is_asleep(pid: int) -> bool:
    """Whether none of its threads is running, waiting for a core (state R) or waiting for a disk (state D)."""
    return not any(_stat(task)[:1] in ([b"R"], [b"D"]) for task in _tasks(pid))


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
