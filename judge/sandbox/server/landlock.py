"""Uses Landlock to restrict which files a program may open."""

import errno
import os
import stat
import struct

from judge.sandbox.server.kernel import Kernel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.sandbox.server.kernel import PreparedCall

SIGNAL_SCOPE_VERSION = 6  # the first version that can block signals to processes outside the sandbox

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(6))
_MAKE_DIR, _MAKE_REG, _MAKE_FIFO, _MAKE_SYM, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 10, 1 << 12, 1 << 13, 1 << 14
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_MAKE = _MAKE_DIR | _MAKE_REG | _MAKE_FIFO | _MAKE_SYM
_WRITE = _READ | _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE | _REFER | _TRUNCATE
_APPLY_TO_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_RIGHT_COUNT_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_TCP = _SOCKETS_AND_SIGNALS = 0b11
_QUERY_VERSION = _PATH_BENEATH = 1


def usable_version(kernel: Kernel) -> int:
    """The Landlock ABI version, or 0 if Landlock is absent, switched off, or blocked by a container's filter."""
    if not kernel.supported:
        return 0
    try:
        version = kernel.call("landlock_create_ruleset", 0, 0, _QUERY_VERSION)
    except OSError:
        return 0
    try:
        kernel.call("landlock_restrict_self", -1)
    except OSError as error:
        return version if error.errno == errno.EBADF else 0
    return 0


def is_in_proc_self(path: str) -> bool:
    return f"{path}/".startswith("/proc/self/")


class Landlock:
    """Builds rulesets. It reuses the latest one, since consecutive runs are mostly of the same program."""

    def __init__(self, kernel: Kernel, version: int, scratch: str, executable: bool) -> None:
        """`executable` lets files in `scratch` run. An unreadable one could then hide its open files from /proc."""
        self._kernel = kernel
        self._version = version
        self._scratch = scratch
        self._scratch_rights = _WRITE if executable else _WRITE & ~_EXECUTE
        self._handled = (1 << _RIGHT_COUNT_BY_VERSION.get(version, 16)) - 1
        self._cached_for: object = None
        self._proc_self_paths: list[str] = []
        self.ruleset = -1

    def prepare(
        self,
        readable: tuple[str, ...],
        listable: tuple[str, ...],
        may_write: bool,
        inodes: object,
        pipes: tuple[str, ...],
    ) -> None:
        if self._cached_for == (readable, listable, may_write, inodes) and not pipes:
            return
        network = _TCP if self._version >= 4 else 0
        scoped = _SOCKETS_AND_SIGNALS if self._version >= SIGNAL_SCOPE_VERSION else 0
        attributes = struct.pack("QQQ", self._handled, network, scoped)
        if self.ruleset >= 0:
            os.close(self.ruleset)
        self._cached_for, self.ruleset = None, -1
        self.ruleset = self._kernel.call("landlock_create_ruleset", attributes, len(attributes))
        self._proc_self_paths = [path for path in readable if is_in_proc_self(path)]
        shared = [path for path in readable if path not in self._proc_self_paths]
        for paths, rights in ((shared, _READ), (listable, _READ_DIR), ([os.devnull, *pipes], _WRITE)):
            for path in paths:
                self._allow(path, rights)
        self._allow(self._scratch, self._scratch_rights & (_WRITE if may_write else _READ))
        if not (self._proc_self_paths or pipes):  # the child changes the ruleset, and pipes are new for each run
            self._cached_for = (readable, listable, may_write, inodes)

    def restrict_self_call(self) -> "PreparedCall":
        return self._kernel.prepare_call("landlock_restrict_self", self.ruleset)

    def allow_proc_self(self) -> None:
        """Adds the rules for /proc/self paths. The child must call it, since "self" is the caller."""
        for path in filter(os.path.exists, self._proc_self_paths):
            # Left open, since /proc drops the inode of an unused file, and the rule with it.
            os.set_inheritable(os.open(path, os.O_PATH), True)
            self._allow(path, _READ)

    def _allow(self, path: str, rights: int) -> None:
        try:
            fd = os.open(path, os.O_PATH)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return
        try:
            if not stat.S_ISDIR(os.fstat(fd).st_mode):
                rights &= _APPLY_TO_FILES
            rule = struct.pack("=Qi", rights & self._handled, fd)
            self._kernel.call("landlock_add_rule", self.ruleset, _PATH_BENEATH, rule)
        finally:
            os.close(fd)
