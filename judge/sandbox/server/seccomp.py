"""The seccomp filter: an allow-list of system calls. `SeccompSupervisor` decides the few that it passes on."""

import ctypes
import errno
import os
import stat
import struct

from judge.sandbox.server.kernel import PR_SET_PDEATHSIG, SIGKILL, Kernel
from judge.sandbox.server.syscalls import Syscalls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.sandbox.command import Kind

CLONE_THREAD = 0x10000
MAP_SHARED = 0x1
SIGNAL_CALLS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCH, _ARGUMENTS = 0, 4, 16
_SET_MODE_FILTER, _WITH_LISTENER = 1, 8
_FIRST_RECENT_CALL = 424  # libraries try calls from this number on, and fall back only on ENOSYS

_CLONE_VM, _CLONE_FILES, _CLONE_VFORK = 0x100, 0x400, 0x4000
_CLONE_ESCAPES = 0x7E828000  # every new namespace, CLONE_UNTRACED and CLONE_PARENT
_FILE_TYPE, _EXECUTABLE = 0o170000, 0o111
_ATTRIBUTE_CALLS = [prefix + name for prefix in ("", "l", "f") for name in ("getxattr", "setxattr", "listxattr")]
_MAP_ANONYMOUS, _MAP_NORESERVE, _PROT_WRITE = 0x20, 0x4000, 0x2
_SOCK_STREAM, _SOCK_SEQPACKET = 1, 5  # a datagram socket could send to any address
_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # isatty, window size, bytes waiting, fd flags
_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 1030, 1032)  # duplicates, flags, locks, reading a pipe's size
_PRCTLS = (2, 3, 15, 16, 0x53564D41)  # two reads, thread names, mapping names

Code = list[bytes]


def _op(code: int, value: int, if_true: int = 0, if_false: int = 0) -> Code:
    return [struct.pack("HBBI", code, if_true, if_false, value)]


def _fail(code: int) -> Code:
    return _op(_RETURN, 0x50000 | code)


def _when(test: int, value: int, then: Code) -> Code:
    return _op(test, value, 0, len(then)) + then


def _argument(index: int, high_half: bool = False) -> Code:
    return _op(_LOAD, _ARGUMENTS + 8 * index + 4 * high_half)


_ALLOW, _NOTIFY, _KILL = _op(_RETURN, 0x7FFF0000), _op(_RETURN, 0x7FC00000), _op(_RETURN, 0x80000000)
_TRACE = _op(_RETURN, 0x7FF00000)
_REFUSE, _FAKE_SUCCESS = _fail(errno.EPERM), _fail(0)


def _allow_among(values: "tuple[int, ...]") -> Code:
    return [line for value in values for line in _when(_IF_EQUAL, value, _ALLOW)]


def _open_rule(flags: int) -> Code:
    """Refuses O_TRUNC unless the file is opened for writing: Landlock before version 3 would let it truncate."""
    for_writing = _op(_AND, os.O_ACCMODE) + _allow_among((os.O_WRONLY, os.O_RDWR)) + _REFUSE
    return _argument(flags) + _when(_IF_ANY_BIT, os.O_TRUNC, for_writing) + _ALLOW


def _mmap_rule(ask: Code | None) -> Code:
    """Refuses shared anonymous mappings, or sends them to the supervisor: resident size may not count them.

    The supervisor also sees writable mappings of 1 GiB or more, so that a crash after a refused one can be explained.
    """
    shared_anonymous = MAP_SHARED | _MAP_ANONYMOUS
    if not ask:
        return _argument(3) + _op(_AND, shared_anonymous) + _when(_IF_EQUAL, shared_anonymous, _REFUSE) + _ALLOW
    huge = _argument(1, True) + _when(_IF_AT_LEAST, 1, ask) + _argument(1) + _when(_IF_AT_LEAST, 1 << 30, ask)
    return [
        *_argument(3), *_op(_AND, shared_anonymous), *_when(_IF_EQUAL, shared_anonymous, ask),
        *_argument(3), *_when(_IF_ANY_BIT, _MAP_NORESERVE, _ALLOW),
        *_argument(2), *_when(_IF_ANY_BIT, _PROT_WRITE, huge), *_ALLOW,
    ]  # fmt: skip


def _rules(kind: "Kind", supervised: bool, signals_scoped: bool) -> dict[str, Code]:
    # A notification can fail with EINTR, which shells do not expect. A call that stops for the tracer cannot.
    ask = _TRACE if kind == "traced" else _NOTIFY if supervised else None
    process = (ask or _REFUSE) if kind == "single" else _ALLOW
    thread = _when(_IF_ANY_BIT, _CLONE_FILES, (ask or _ALLOW) if kind == "single" else _ALLOW) + _REFUSE
    signal = _ALLOW if signals_scoped else ask or _REFUSE
    parent_death_signal = _when(_IF_EQUAL, PR_SET_PDEATHSIG, _argument(1) + _allow_among((SIGKILL,)) + _REFUSE)
    clone = _when(_IF_ANY_BIT, _CLONE_ESCAPES, _REFUSE) + _when(_IF_ANY_BIT, CLONE_THREAD, thread)
    if kind == "traced":  # the tracer takes a child with CLONE_VFORK to have no memory of its own
        clone += _op(_AND, _CLONE_VFORK | _CLONE_VM) + _when(_IF_EQUAL, _CLONE_VFORK, _REFUSE)
    rules = {
        "clone": _argument(0) + clone + process,
        **dict.fromkeys(("fork", "vfork"), process),
        **dict.fromkeys(SIGNAL_CALLS, signal),
        # Copying a file fails unless setting its mode and date seems to work.
        # Setting a date by path is refused, since it would reveal whether the file exists.
        **dict.fromkeys(("chmod", "fchmod", "fchmodat"), _FAKE_SUCCESS),
        "utimensat": _argument(1) + _when(_IF_EQUAL, 0, _FAKE_SUCCESS) + _REFUSE,
        # .NET and Mono set these for each new thread, and do not expect a failure.
        **dict.fromkeys(("sched_setaffinity", "sched_setscheduler"), _FAKE_SUCCESS),
        # A warm process's copy starts its own session. A program that cannot fork already leads one, so it fails.
        "setsid": _REFUSE if kind == "tools" else _ALLOW,
        "mmap": _mmap_rule(ask),
        "open": _open_rule(1),
        "openat": _open_rule(2),
        "ioctl": _argument(1) + _allow_among(_IOCTLS) + _fail(errno.ENOTTY),
        "fcntl": _argument(1) + _allow_among(_FCNTLS) + _fail(errno.EINVAL),
        "prctl": _argument(0) + _allow_among(_PRCTLS) + parent_death_signal + _fail(errno.EINVAL),
        "prlimit64": _argument(0) + _allow_among((0,)) + _REFUSE,
        "socketpair": _argument(1) + _op(_AND, 0xF) + _allow_among((_SOCK_STREAM, _SOCK_SEQPACKET)) + _REFUSE,
        "fallocate": _fail(errno.EOPNOTSUPP),  # it can exceed the file size limit
    }
    return rules | _rules_for_shells() if kind == "traced" else rules


def _rules_for_shells() -> dict[str, Code]:
    """What job control and the system's tools need."""
    fifos_only = _op(_AND, _FILE_TYPE) + _allow_among((stat.S_IFIFO,)) + _REFUSE
    ask_if_executable = _when(_IF_ANY_BIT, _EXECUTABLE, _TRACE) + _FAKE_SUCCESS
    return {
        "setpgid": _TRACE,
        "setpriority": _FAKE_SUCCESS,
        "mknod": _argument(1) + fifos_only,
        "mknodat": _argument(2) + fifos_only,
        **dict.fromkeys(("chmod", "fchmod"), _argument(1) + ask_if_executable),
        "fchmodat": _argument(2) + ask_if_executable,
        **dict.fromkeys(_ATTRIBUTE_CALLS, _fail(errno.EOPNOTSUPP)),  # `ls -l` and `cp -p` complain of any other error
    }


def assemble(syscalls: Syscalls, bypass_token: int, kind: "Kind", supervised: bool, signals_scoped: bool) -> bytes:
    code = _op(_LOAD, _ARCH) + _op(_IF_EQUAL, syscalls.audit_arch, 1) + _KILL
    # These come first, so that the kernel sees that their arguments do not matter and skips the filter for them.
    code += _op(_LOAD, _NUMBER) + _allow_among(tuple(syscalls.harmless.values()))
    code += _argument(5) + _when(
        _IF_EQUAL, bypass_token & 0xFFFFFFFF, _argument(5, True) + _allow_among((bypass_token >> 32,))
    )
    code += _op(_LOAD, _NUMBER)
    for name, rule in _rules(kind, supervised, signals_scoped).items():
        if name in syscalls.number:
            code += _when(_IF_EQUAL, syscalls.number[name], rule)
    return b"".join(code + _when(_IF_AT_LEAST, _FIRST_RECENT_CALL, _fail(errno.ENOSYS)) + _REFUSE)


def install(kernel: Kernel, kind: "Kind", supervised: bool, signals_scoped: bool) -> int:
    """Installs the filter on this process and its children. If `supervised`, returns the listener descriptor."""
    code = assemble(kernel.syscalls, kernel.bypass_token, kind, supervised, signals_scoped)
    buffer = ctypes.create_string_buffer(code)
    program = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
    return kernel.call("seccomp", _SET_MODE_FILTER, _WITH_LISTENER if supervised else 0, program)
