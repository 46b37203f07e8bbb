import os

import pytest

from judge.sandbox import machine

GIB = 1 << 30
V2 = ["0::/course/job"]
V1 = ["4:cpu,cpuacct:/job", "3:memory:/job", "1:name=systemd:/other"]


@pytest.mark.parametrize(
    ("groups", "files", "jobs"),
    [
        ([], {}, 8),
        (V2, {"course/job/cpu.max": "max 100000", "course/job/memory.max": "max"}, 8),
        (V2, {"course/job/cpu.max": "250000 100000"}, 2),
        (V2, {"course/job/cpu.max": "600000 100000", "course/cpu.max": "300000 100000"}, 3),
        (V2, {"cpu.max": "50000 100000"}, 1),
        (V2, {"cpu.max": "6400000 100000"}, 8),
        (V2, {"elsewhere/cpu.max": "100000 100000"}, 8),
        (V2, {"course/memory.max": 4 * GIB}, 3),
        (V2, {"memory.max": GIB // 2}, 1),
        (V1, {"cpu/job/cpu.cfs_quota_us": 400000, "cpu/job/cpu.cfs_period_us": 100000}, 4),
        (V1, {"cpu/job/cpu.cfs_quota_us": -1, "cpu/job/cpu.cfs_period_us": 100000}, 8),
        (V1, {"memory/job/memory.limit_in_bytes": 3 * GIB}, 2),
        (V1, {"memory/job/memory.limit_in_bytes": 9223372036854771712}, 8),
    ],
)
def test_default_jobs_on_eight_cores_with_ample_memory(w, monkeypatch, groups, files, jobs):
    made_up = {"/proc/self/cgroup": groups, "/proc/meminfo": ["MemAvailable:   67108864 kB"]}
    real_lines = machine._lines
    monkeypatch.setattr(machine, "_lines", lambda path: made_up[path] if path in made_up else real_lines(path))
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(8)))
    cgroups = w.tree("cgroups", {name: f"{content}\n" for name, content in files.items()})
    assert machine.default_jobs(GIB, str(cgroups)) == jobs
