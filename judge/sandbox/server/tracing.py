"""Follows every process of a submission that may fork, as their tracer (ptrace).

Polling would miss a process that lives for a millisecond, and a parent that ignores SIGCHLD leaves no trace of its
children's time. A traced process is stopped at birth until the server has counted it, is measured when it ends, and is
killed by the kernel if the server dies.
"""

import ctypes
import os
import signal
import struct
import time

from judge.sandbox.server import usage
from judge.sandbox.server.kernel import Kernel
from judge.sandbox.server.processes import OneProcess

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Decide = Callable[[int, int, list[int]], int | None]  # see SeccompSupervisor.decide

_CONTINUE, _GET_EVENT_MESSAGE, _GET_REGISTERS, _SET_REGISTERS = 7, 0x4201, 0x4204, 0x4205
_SEIZE, _LISTEN, _GET_SYSCALL = 0x4206, 0x4208, 0x420E
_FORK, _VFORK, _CLONE, _EXEC, _SECCOMP, _STOP = 1, 2, 3, 4, 7, 128
_KILL_WITH_TRACER = 1 << 20
_OPTIONS = sum(1 << event for event in (_FORK, _VFORK, _CLONE, _EXEC, _SECCOMP)) | _KILL_WITH_TRACER
_THREADS_TOO = 0x40000000  # __WALL
_SYSCALL = struct.Struct("24xQ6Q")
_GENERAL_REGISTERS, _ARM_SYSCALL_REGISTER = 1, 0x404
_X86_RESULT, _X86_NUMBER = 10, 15  # their places among the general registers
_REGISTER_COUNT = {"x86_64": 27, "aarch64": 34}
_REST_FACTOR = 4  # after reading their shares of memory, wait this many times as long
_LAST_WORDS_S = 0.1  # of CPU time and of sleep, for the processes that outlive the first


class TracedProcesses(OneProcess):
    def __init__(self, kernel: Kernel, leader: int, max_processes: int, max_tasks: int) -> None:
        """The leader has stopped itself, to wait for this. `decide` must be set before the first `update`."""
        super().__init__(kernel, leader)
        self.decide: Decide | None = None
        self._max_processes, self._max_tasks = max_processes, max_tasks
        self._tasks = {leader: leader}  # the process of each live thread
        self._zombies: set[int] = set()  # they count until their parents reap them
        self._spaces = {leader: object()}  # after vfork, two processes share their memory
        self._last_words_end_s = self._next_reading = 0.0
        os.waitid(os.P_PID, leader, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        try:
            kernel.call("ptrace", _SEIZE, leader, 0, _OPTIONS)
        except OSError as error:
            super().kill_all()
            raise OSError(f"`limits.processes` and `make` need ptrace, which this system refuses ({error})") from None
        kernel.call("kill", leader, signal.SIGCONT)

    @property
    def is_over(self) -> bool:
        """A child that nobody waits for may finish what it is doing, so that its output does not depend on a race."""
        if self.exceeded or self.status is None:
            return bool(self.exceeded)
        pids = self.pids()
        self._last_words_end_s = self._last_words_end_s or self.cpu_s(pids) + _LAST_WORDS_S
        if self.cpu_s(pids) > self._last_words_end_s:
            return True
        may_sleep = pids and time.monotonic() < self.ended_at + _LAST_WORDS_S
        return not may_sleep and usage.are_idle(pids, self._has_news)

    def pids(self) -> list[int]:
        return list(set(self._tasks.values()))

    def owns(self, target: int) -> bool:
        """A group cannot reach beyond its session, and each of these sessions began within the run."""
        if target < 0:
            return any(os.getpgid(pid) == -target for pid in (*self.pids(), *filter(usage.is_zombie, self._zombies)))
        return target == 0 or target in self._tasks or self._is_zombie(target)

    def memory_kib(self, snapshots: list[usage.Snapshot]) -> int:
        """A page that several of them share counts once. Gives 0 between readings, which are slow."""
        if len(snapshots) < 2:
            return super().memory_kib(snapshots)
        if (started := time.monotonic()) < self._next_reading:
            return 0
        known = [each for each in snapshots if each.pid in self._spaces]  # a newborn may be sharing its parent's
        # When one ends, the others' shares grow. The lesser of two readings never counts its pages twice.
        first, sizes = [each.share_kib() for each in known], dict.fromkeys(self._spaces.values(), 0)
        for each, share in zip(known, first, strict=True):
            space = self._spaces[each.pid]
            sizes[space] = max(sizes[space], min(share, each.share_kib()))
        self._next_reading = time.monotonic() + (time.monotonic() - started) * _REST_FACTOR
        return sum(sizes.values())

    def update(self) -> None:
        """None goes on until all the news is in, so that no process can keep the server from the others."""
        stops = []
        while news := self._news(os.WNOHANG):
            if stop := self._take(news):
                stops.append(stop)
        for task, status in stops:
            try:
                self._handle_stop(task, event=status >> 8, signal_number=status & 0xFF)
            except ProcessLookupError:  # it was killed meanwhile
                continue

    def kill_all(self) -> None:
        for pid in self.pids():
            self._kernel.kill(pid)
        while news := self._news(0):
            if stop := self._take(news):  # it was born meanwhile
                self._kernel.kill(stop[0])

    def _has_news(self) -> bool:
        return bool(self._news(os.WNOHANG))

    def _news(self, flags: int) -> "os.waitid_result | None":
        """Leaves it to be read again, since a process's clock can be read only until it is reaped."""
        try:
            return os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT | _THREADS_TOO | flags)
        except ChildProcessError:
            return None

    def _take(self, news: "os.waitid_result") -> tuple[int, int] | None:
        """For a stop, gives the thread and the reason."""
        task = news.si_pid
        if task not in self._tasks and not self._is_zombie(task):
            self._add(task)
        is_process = self._tasks.get(task) == task
        cpu_s, system_s = (usage.cpu_seconds(task), usage.system_seconds(task)) if is_process else (0, 0)
        found, status, used = os.wait4(task, _THREADS_TOO | os.WNOHANG)
        if not found or os.WIFSTOPPED(status):
            return (task, status >> 8) if found else None
        self._tasks.pop(task, None)
        self._spaces.pop(task, None)
        self._zombies.discard(task)
        if is_process:
            self._zombies.add(task)
            self._add_ended(task, status, cpu_s, system_s, used.ru_maxrss)
        for pid in self.pids():  # this may have been a parent that had yet to report its child
            self._spaces.setdefault(pid, object())
        return None

    def _is_zombie(self, pid: int) -> bool:
        return pid in self._zombies and usage.is_zombie(pid)

    def _add(self, task: int) -> None:
        if process := usage.process_of(task):
            self._tasks[task] = process
        self._zombies = set(filter(usage.is_zombie, self._zombies))
        if len(self.pids()) + len(self._zombies) > self._max_processes:
            self.exceeded = "processes"
        elif len(self._tasks) - len(self.pids()) >= self._max_tasks:
            self.exceeded = "tasks"

    def _handle_stop(self, task: int, event: int, signal_number: int) -> None:
        if event in (_FORK, _VFORK, _CLONE):
            self._note_birth(self._event_message(task), parent=self._tasks.get(task, 0), shares_memory=event == _VFORK)
        elif event == _EXEC:
            self._note_exec(task, former_thread=self._event_message(task))
        elif event == _SECCOMP:
            self._answer_call(task)
        if self.exceeded:
            return
        if event == _STOP and signal_number != signal.SIGTRAP:  # as by Ctrl-Z; it stays stopped until SIGCONT
            self._kernel.call("ptrace", _LISTEN, task)
        else:
            self._kernel.call("ptrace", _CONTINUE, task, 0, 0 if event else signal_number)

    def _note_birth(self, child: int, parent: int, shares_memory: bool) -> None:
        """The child's own first stop may have come earlier, and even its end."""
        if child not in self._tasks and not self._is_zombie(child):
            self._add(child)
        if self._tasks.get(child) == child:
            self._spaces.setdefault(child, (shares_memory and self._spaces.get(parent)) or object())

    def _note_exec(self, pid: int, former_thread: int) -> None:
        if former_thread != pid:  # it takes the process's id, and no end is reported for its own
            self._tasks.pop(former_thread, None)
        self._spaces[pid] = object()
        if usage.is_hidden(pid):
            self.exceeded = "hidden"

    def _answer_call(self, task: int) -> None:
        call = ctypes.create_string_buffer(_SYSCALL.size)
        self._kernel.call("ptrace", _GET_SYSCALL, task, _SYSCALL.size, call)
        number, *arguments = _SYSCALL.unpack(call)
        assert self.decide
        if (result := self.decide(task, number, arguments)) is None:
            return
        machine = os.uname().machine
        registers = (ctypes.c_int64 * _REGISTER_COUNT[machine])()
        self._copy_registers(_GET_REGISTERS, task, _GENERAL_REGISTERS, registers)
        # The kernel skips a call whose number is -1.
        if machine == "x86_64":
            registers[_X86_NUMBER], registers[_X86_RESULT] = -1, result
        else:
            registers[0] = result
            self._copy_registers(_SET_REGISTERS, task, _ARM_SYSCALL_REGISTER, (ctypes.c_int * 1)(-1))
        self._copy_registers(_SET_REGISTERS, task, _GENERAL_REGISTERS, registers)

    def _copy_registers(self, request: int, task: int, kind: int, values: "ctypes.Array[Any]") -> None:
        vector = (ctypes.c_size_t * 2)(ctypes.addressof(values), ctypes.sizeof(values))
        self._kernel.call("ptrace", request, task, kind, vector)

    def _event_message(self, task: int) -> int:
        message = (ctypes.c_ulong * 1)()
        self._kernel.call("ptrace", _GET_EVENT_MESSAGE, task, 0, message)
        return int(message[0])
