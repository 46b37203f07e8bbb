"""Keeps a few warm processes, and gives each command the one that started as the command itself would have."""

import os
import select
import stat
import types
from itertools import filterfalse

from judge.sandbox.server.landlock import is_in_proc_self
from judge.sandbox.server.launcher import Launcher
from judge.sandbox.server.scratch import Scratch
from judge.sandbox.server.warm import WarmProcess, wait_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from judge.sandbox.command import Command

_MAX_KEPT = 8
_MAX_FAILED_STARTS = 3
# A copy cannot raise a limit, so each sets its own.
_NO_LIMITS = {"cpu_s": 10**9, "scratch": 1 << 60, "may_write": True}


class WarmPool:
    def __init__(self, launcher: Launcher, scratch: Scratch, judge: int) -> None:
        self._launcher = launcher
        self._scratch = scratch
        self._judge = judge
        self._kept: dict[object, WarmProcess] = {}  # the most recently used is last
        self._failed_starts: dict[int, int] = {}  # by the hash of the key
        self._last_command: Command | None = None
        self._stamps: tuple[int, ...] = ()

    def with_copy_ready(self, command: "Command", fds: list[int]) -> WarmProcess | None:
        """None if the command must start cold. It may change the scratch folder."""
        warm_start: Any = command.warm_start
        if not (warm_start and self._launcher.can_start_warm):
            return None
        if command is not self._last_command:
            self._last_command, self._stamps = command, _stamps(warm_start["readable"], warm_start["watched"])
        # A program keeps what it learns as it starts: its environment, its stack size, and which streams are files.
        are_files = [stat.S_ISREG(os.fstat(fd).st_mode) for fd in fds[:2]]
        are_files.append(command.merge_stderr and are_files[1])
        key = (*warm_start.values(), self._stamps, *command.env.items(), command.memory, *are_files)
        process = self._kept.pop(key, None)
        if not (process and process.has_copy_ready()):
            failures = self._failed_starts.get(hash(key), 0)
            if failures == _MAX_FAILED_STARTS:
                return None
            if not (process := self._start(command, warm_start, are_files)):
                self._failed_starts[hash(key)] = failures + 1
                return None
        self._kept[key] = process
        return process

    def wait_for_judge(self) -> None:
        """Returns when the judge has sent something. Meanwhile, a copy for the next run may be made."""
        if self._launcher.warm_pids:
            wait_for(self._launcher, {self._judge: select.POLLIN}, allow_forks=True)

    def end(self) -> None:
        """They would end by themselves, but a container may have nothing that reaps them."""
        for process in self._kept.values():
            process.end()

    def _start(self, command: "Command", warm_start: "Any", are_files: list[bool]) -> WarmProcess | None:
        if len(self._kept) == _MAX_KEPT:
            self._kept.pop(next(iter(self._kept))).end()
        own: Any = types.SimpleNamespace(**vars(command) | _NO_LIMITS)
        own.argv, own.readable, own.listable = warm_start["argv"], warm_start["readable"], warm_start["listable"]
        own.inodes = self._stamps
        try:
            self._scratch.reset(warm_start["files"])
            process = WarmProcess(self._launcher, self._judge, own, are_files)
        except OSError:
            return None
        if process.has_copy_ready():
            return process
        self._launcher.start_error()  # which must not be taken for the program's
        return None


def _stamps(readable: tuple[str, ...], watched: tuple[str, ...]) -> tuple[int, ...]:
    """A Landlock rule stays with the inode, so a warm process cannot read a folder that was deleted and made again."""
    found = []
    for path in filterfalse(is_in_proc_self, readable):
        try:
            info = os.stat(path)
        except OSError:
            continue
        found += [info.st_ino, info.st_mtime_ns if path in watched else 0]
    return tuple(found)
