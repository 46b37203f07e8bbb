"""A run is plain data in and plain data out."""

from typing import Literal

from msgspec import Struct

MOST_TASKS = 128


class Command(Struct, frozen=True, kw_only=True):
    """A program and its limits. Sizes are in bytes."""

    argv: tuple[str, ...]
    env: dict[str, str]  # `{scratch}` in a value stands for the working folder
    readable: tuple[str, ...]
    listable: tuple[str, ...] = ()  # folders whose names it may see, but not their contents
    files: tuple[tuple[str, bytes | None], ...] = ()  # placed in the working folder; None makes a folder
    cpu_s: float
    wall_s: float
    patient: bool = True  # the wall clock stops while the program waits for a core
    memory: int
    output: int  # 0 when the output is not a file
    scratch: int
    tasks: int = MOST_TASKS
    merge_stderr: bool = False
    may_write: bool = True  # in its working folder


class RunResult(Struct, frozen=True, kw_only=True):
    exit_code: int
    signal: int
    exceeded: Literal["", "cpu", "wall", "memory", "output", "scratch", "tasks", "cancelled"]
    cpu_s: float
    system_s: float = 0.0  # the part of that spent in the kernel
    wall_s: float
    starved_s: float  # time spent waiting for a core; measured only once the wall-clock limit has passed
    memory_kib: int
    stderr: bytes  # the end of it
    refused: Literal["", "fork", "thread"]
    refused_bytes: int  # the largest allocation that was turned down

    @property
    def succeeded(self) -> bool:
        return not (self.exit_code or self.signal or self.exceeded)
