"""What the sandbox is asked to run (`Command`), and what it measured (`RunResult`)."""

from typing import Literal

from msgspec import Struct

MAX_TASKS = 128

# What a sandbox is for: a submission of one process, one that may start more, or compilers and a problem's programs.
Kind = Literal["single", "traced", "tools"]


class WarmStart(Struct, frozen=True, kw_only=True):
    """A program whose copies each do what a command does, without repeating its start. See server/warm.py.

    It has the command's environment. A copy can read only what both this and the command allow, and nothing in /proc.
    """

    argv: tuple[str, ...]
    readable: tuple[str, ...]
    listable: tuple[str, ...]
    watched: tuple[str, ...]  # it is started again if one of these folders changes, or a readable path is replaced
    files: tuple[tuple[str, bytes | None], ...] = ()  # in the working folder only while it starts


class Command(Struct, frozen=True, kw_only=True):
    """A program and its limits. Sizes are in bytes."""

    argv: tuple[str, ...]
    name: str = ""  # what the program is told that it is called, if not its path
    env: dict[str, str]  # `{scratch}` in a value stands for the working folder
    readable: tuple[str, ...]
    inodes: tuple[int, ...] = ()  # of readable paths that may be replaced, since a Landlock rule stays with the inode
    listable: tuple[str, ...] = ()  # folders that it may list, without reading the files in them
    pipes: tuple[str, ...] = ()  # named pipes that it may open, at either end
    files: tuple[tuple[str, bytes | None], ...] = ()  # placed in the working folder; None makes a folder
    cpu_s: float
    wall_s: float  # for its CPU time and its sleep together; waiting for a core or a disk does not count
    peer: int = 0  # the pid of the sandbox that runs its interactor, for which waiting does not count either
    memory: int
    output: int  # 0 when the output is not a file
    scratch: int  # all the files in its working folder
    tasks: int = MAX_TASKS  # processes and threads together, beside those of `processes`
    processes: int | None = None  # at once, if it is a submission that may start any
    merge_stderr: bool = False
    count_stderr: bool = False  # towards `output`
    may_write: bool = True  # in its working folder
    warm_start: WarmStart | None = None  # used only in a `single` sandbox that has all its guards

    @property
    def kind(self) -> Kind:
        """Of the sandbox that it needs, if it is a submission."""
        return "traced" if self.processes else "single"


class RunResult(Struct, frozen=True, kw_only=True):
    exit_code: int
    signal: int
    exceeded: Literal["", "cpu", "wall", "memory", "output", "scratch", "tasks", "processes", "hidden", "cancelled"]
    cpu_s: float
    system_s: float = 0.0  # the part of `cpu_s` spent in the kernel
    wall_s: float
    delayed: bool = False  # it was stopped long after `wall_s`, and had spent most of that time waiting for the machine
    low_ulimits: tuple[str, ...] = ()  # the flags of the shell's limits that are below the command's, such as "-v"
    memory_kib: int
    stderr: bytes  # only the last 4 KiB
    refused: Literal["", "fork", "thread"]  # what it tried to start and was denied
    refused_bytes: int  # the size of the largest allocation that the sandbox refused

    @property
    def succeeded(self) -> bool:
        return not (self.exit_code or self.signal or self.exceeded)


NOT_RUN = RunResult(
    exit_code=0, signal=0, exceeded="", cpu_s=0, wall_s=0, memory_kib=0, stderr=b"", refused="", refused_bytes=0
)
