"""Runs the judge on a kernel that offers less. Usage: weakened.py FEATURE[,FEATURE...] ARGUMENT...

After `--`, it runs any other command instead.

`landlock`, `seccomp`, `listener` and `ptrace` are taken away by an outer filter, as a container would do it. A filter
cannot change a call's result, so `landlock-N` instead caps the version that the fork server sees; the kernel then
enforces only what that version can ask for.
"""

import ctypes
import errno
import os
import struct
import sys

from judge.cli.main import main
from judge.sandbox import client
from judge.sandbox.server.kernel import PR_SET_NO_NEW_PRIVS, Kernel

LOAD, IF_EQUAL, IF_ANY_BIT, RETURN = 0x20, 0x15, 0x45, 0x06
NUMBER, SECOND_ARGUMENT = 0, 24
ALLOW, FAIL = 0x7FFF0000, 0x50000
NEW_LISTENER = 8
OLDER_LANDLOCK = (
    "import judge.sandbox.server.landlock as landlock; real = landlock.usable_version; "
    "landlock.usable_version = lambda kernel: min(real(kernel), {}); from judge"
)


def refuse(call, code, flag=None):
    kernel = Kernel()
    then = [(LOAD, 0, 0, SECOND_ARGUMENT), (IF_ANY_BIT, 0, 1, flag)] if flag else []
    then.append((RETURN, 0, 0, FAIL | code))
    lines = [(LOAD, 0, 0, NUMBER), (IF_EQUAL, 0, len(then), kernel.syscalls.number[call]), *then, (RETURN, 0, 0, ALLOW)]
    buffer = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in lines))
    kernel.prctl(PR_SET_NO_NEW_PRIVS, 1)
    kernel.call("seccomp", 1, 0, struct.pack("HP", len(lines), ctypes.addressof(buffer)))


features = sys.argv.pop(1).split(",")
for feature in features:
    if feature.startswith("landlock-"):
        assert client._BOOT.count("from judge") == 1
        client._BOOT = client._BOOT.replace("from judge", OLDER_LANDLOCK.format(feature.removeprefix("landlock-")))
if "landlock" in features:
    refuse("landlock_create_ruleset", errno.ENOSYS)
if "ptrace" in features:
    refuse("ptrace", errno.EPERM)
if "listener" in features:
    refuse("seccomp", errno.EBUSY, NEW_LISTENER)
if "seccomp" in features:
    refuse("seccomp", errno.EPERM)
if sys.argv[1] == "--":
    os.execv(sys.argv[2], sys.argv[2:])
sys.exit(main())
