"""Anonymous files, in memory where possible, for a program's standard input and output."""

import fcntl
import os
from typing import BinaryIO


def empty_file() -> BinaryIO:
    if hasattr(os, "memfd_create"):
        return open(os.memfd_create("stream", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING), "r+b", buffering=0)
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
        if not hasattr(os, "memfd_create"):
            return file_with(original.read())
        stream = empty_file()
        while os.sendfile(stream.fileno(), original.fileno(), None, 1 << 30):
            pass
    return _sealed(stream)


def contents(stream: BinaryIO, max_bytes: int) -> bytes:
    return os.pread(stream.fileno(), min(max_bytes, os.fstat(stream.fileno()).st_size), 0)


def _sealed(stream: BinaryIO) -> BinaryIO:
    stream.seek(0)
    if not hasattr(os, "memfd_create"):
        return stream
    fcntl.fcntl(stream, fcntl.F_ADD_SEALS, fcntl.F_SEAL_WRITE | fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK)
    link = f"/proc/self/fd/{stream.fileno()}"
    if not os.path.exists(link):
        return stream
    with stream:  # older kernels refuse even a read-only shared mapping of a sealed file that is open for writing
        return open(link, "rb", buffering=0)
