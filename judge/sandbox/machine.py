"""How many programs this machine can run at once, given its cores, its memory and its cgroup limits."""

import os
from collections.abc import Iterator

_CGROUPS = "/sys/fs/cgroup"
_WORKER_OVERHEAD = 64 << 20


def usable_cores(cgroups: str = _CGROUPS) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for folder in _cgroup_folders(cgroups, "cpu"):
        quota = _numbers(f"{folder}/cpu.max") or _numbers(f"{folder}/cpu.cfs_quota_us", f"{folder}/cpu.cfs_period_us")
        if len(quota) == 2:
            cores = min(cores, quota[0] // quota[1])
    return max(cores, 1)


def usable_memory(cgroups: str = _CGROUPS) -> int:
    available = [line.split()[1] for line in _lines("/proc/meminfo") if line.startswith("MemAvailable:")]
    memory = int(available[0]) << 10 if available else os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for folder in _cgroup_folders(cgroups, "memory"):
        memory = min([memory, *_numbers(f"{folder}/memory.max", f"{folder}/memory.limit_in_bytes")])
    return memory


def default_jobs(memory_per_job: int, cgroups: str = _CGROUPS) -> int:
    return max(1, min(usable_cores(cgroups), usable_memory(cgroups) // (memory_per_job + _WORKER_OVERHEAD)))


def out_of_memory_kills() -> int:
    """How many processes the kernel has killed because the machine, or a container on it, had no memory left."""
    return sum(int(line.split()[1]) for line in _lines("/proc/vmstat") if line.startswith("oom_kill "))


def _cgroup_folders(root: str, controller: str) -> Iterator[str]:
    """The folders of this process's cgroups and of their ancestors, for cgroups v1 and v2."""
    for line in _lines("/proc/self/cgroup"):
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            parts = [part for part in path.split("/") if part]
            for depth in range(len(parts) + 1):
                yield os.path.join(root, controller if controllers else "", *parts[:depth])


def _numbers(*paths: str) -> list[int]:
    """The numbers in these files, without `max` and -1, which mean no limit."""
    return [int(word) for path in paths for line in _lines(path) for word in line.split() if word.isdigit()]


def _lines(path: str) -> list[str]:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read().splitlines()
    except OSError:
        return []
