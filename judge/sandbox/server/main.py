"""The fork server's main loop. It cleans up and exits when the judge's end of the socket closes, for any reason."""

import _signal  # type: ignore[import-not-found]
import _socket
import os
import sys
import types

from judge.sandbox.server import wire
from judge.sandbox.server.kernel import Kernel
from judge.sandbox.server.launcher import Launcher
from judge.sandbox.server.scratch import Scratch, SharedScratch
from judge.sandbox.server.warm_pool import WarmPool
from judge.sandbox.server.watch import RunMonitor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CHILD_FDS = 8
_FALLBACK_FD_COUNT = 1024


def main() -> None:
    """Standard input is the socket to the judge."""
    for name in os.listdir("/dev/fd") if os.path.isdir("/dev/fd") else range(_FALLBACK_FD_COUNT):
        if int(name) > 2:  # a descriptor inherited from the judge would leak into every program
            os.closerange(int(name), int(name) + 1)
    # Fill the low descriptors, so that a child's dup2 onto them never overwrites a file that it still needs.
    while os.dup(0) < _CHILD_FDS:
        pass
    channel = _socket.socket(fileno=os.dup(0))
    for signal_number in (_signal.SIGTERM, _signal.SIGHUP, _signal.SIGINT):
        _signal.signal(signal_number, lambda *_: sys.exit())
    _signal.signal(_signal.SIGXFSZ, _signal.SIG_DFL)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, ())
    try:
        (temporary, contained, kind, shared), _ = wire.receive(channel)
        kernel = Kernel()
        scratch = SharedScratch(shared) if shared else Scratch(kernel, temporary)
        try:
            launcher = Launcher(kernel, scratch, contained, kind)
            warm = WarmPool(launcher, scratch, channel.fileno())
            try:
                _serve(channel, launcher, warm, scratch)
            finally:
                warm.end()
        finally:
            scratch.remove()
    except (EOFError, ConnectionError):
        pass
    os._exit(0)  # the judge waits for this, and there is nothing to flush


def _serve(channel: _socket.socket, launcher: Launcher, warm: WarmPool, scratch: Scratch) -> None:
    child_signals, wake = os.pipe()
    os.set_blocking(wake, False)
    _signal.signal(_signal.SIGCHLD, lambda *_: None)
    _signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    wire.send(channel, (scratch.path, sorted(launcher.features)))
    while True:
        warm.wait_for_judge()
        request, fds = wire.receive(channel)
        if request is None:  # a cancellation; the run has already ended
            continue
        if request:  # an empty request repeats the previous command
            command: Any = types.SimpleNamespace(**request)
        try:
            try:
                process = warm.with_copy_ready(command, fds)
                scratch.reset(command.files)
                command.files = request = ()  # or they would count towards the child's memory
                monitor = RunMonitor(launcher, process, command, fds)
            finally:
                for fd in fds:
                    os.close(fd)
        except OSError as error:
            wire.send(channel, f"cannot start {command.argv[0]}: {error}")
            continue
        result = monitor.finish(channel.fileno(), child_signals)
        wire.send(channel, launcher.start_error() or result)
