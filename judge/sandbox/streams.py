"""Anonymous files, in memory where possible, for a program's standard input and output."""

import fcntl
import os
import sys
from typing import BinaryIO

_IN_MEMORY = sys.platform == "linux"
# A Python that was built for an old C library has no names for these.
_CLOSE_ON_EXEC, _ALLOW_SEALING = 1, 2
_ADD_SEALS, _SEAL_SHRINK, _SEAL_GROW, _SEAL_WRITE = 1033, 2, 4, 8


def empty_file() -> BinaryIO:
    if _IN_MEMORY:
        return open(_memory_file(_CLOSE_ON_EXEC | _ALLOW_SEALING), "r+b", buffering=0)
    import tempfile

    return tempfile.TemporaryFile(buffering=0)


def file_with(data: bytes) -> BinaryIO:
    stream = empty_file()
    view = memoryview(data)
    while view:
        view = view[stream.write(view) :]
    return _sealed(stream)


def copy_of(path: str) -> BinaryIO:
    """A read-only copy. Given the real file, a program could learn its path, and so the answer file's size."""
    with open(path, "rb", buffering=0) as original:
        if not _IN_MEMORY:
            return file_with(original.read())
        stream = empty_file()
        while os.sendfile(stream.fileno(), original.fileno(), None, 1 << 30):
            pass
    return _sealed(stream)


def contents(stream: BinaryIO, max_bytes: int) -> bytes:
    return os.pread(stream.fileno(), min(max_bytes, os.fstat(stream.fileno()).st_size), 0)


def _memory_file(flags: int) -> int:
    if hasattr(os, "memfd_create"):
        return os.memfd_create("stream", flags)
    from judge.sandbox.server.kernel import Kernel

    return Kernel().call("memfd_create", b"stream", flags)


def _sealed(stream: BinaryIO) -> BinaryIO:
    stream.seek(0)
    if not _IN_MEMORY:
        return stream
    fcntl.fcntl(stream, _ADD_SEALS, _SEAL_WRITE | _SEAL_GROW | _SEAL_SHRINK)
    try:  # older kernels refuse even a read-only shared mapping of a sealed file that is open for writing
        read_only = open(f"/proc/self/fd/{stream.fileno()}", "rb", buffering=0)  # noqa: SIM115
    except FileNotFoundError:
        return stream
    stream.close()
    return read_only
