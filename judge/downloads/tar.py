"""Unpacks an untrusted tar archive, plain or gzipped, under the same rules as a zip."""

import functools
import gzip
import io
import os
import re
import shutil
import tarfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, cast

from judge.archives import Entry, UnpackBudget, decoded_names, entry_paths, write_entries
from judge.errors import UsageError

_MAX_HEADER_BYTES = 1 << 14
_MAX_PADDING_BYTES = 1 << 20


class _HeaderGuard:
    """Limits what tarfile reads for one entry's headers, which it would keep in memory whatever their size."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream, self.seek, self.tell = stream, stream.seek, stream.tell
        self.bytes_read = 0

    def read(self, size: int) -> bytes:
        self.bytes_read += size
        if size < 0 or self.bytes_read > _MAX_HEADER_BYTES:
            raise tarfile.ReadError("a header is too long")
        data = self._stream.read(size)
        if re.search(rb"(?<!\d)\d{256}", data):  # before Python 3.11.10, tarfile takes quadratic time over these
            raise tarfile.ReadError("a header is damaged")
        return data


def unpack_tar(archive: Path, folder: Path, budget: UnpackBudget, shown_as: str, skip: Callable[[str], bool]) -> None:
    """Skipped entries count against `budget` too, since the only way past an entry is to decompress it."""
    try:
        with archive.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            members = _members(stream, budget, shown_as)
            stream.seek(0)
            source = tarfile.TarFile(fileobj=stream)
            names = decoded_names([_raw_name(member) for member in members])
            entries = [
                Entry(name + ("/" if member.isdir() else ""), 0, functools.partial(_extract, source, member))
                for name, member in zip(names, members, strict=True)
            ]
            paths = entry_paths(entries, shown_as, skip)
            write_entries(paths, folder, budget, shown_as, already_counted=len(members))
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, OverflowError, IndexError) as error:
        raise UsageError(
            f"cannot be unpacked ({error})", subject=shown_as, remedy="pack it again, or as a zip"
        ) from None
    except OSError as error:
        raise UsageError(f"cannot be unpacked ({error.strerror or error})", subject=shown_as) from None


def _members(stream: io.BufferedIOBase, budget: UnpackBudget, shown_as: str) -> list[tarfile.TarInfo]:
    """The files, folders and links. Each is paid for before its content is passed over."""
    guard = _HeaderGuard(stream)
    source = tarfile.TarFile(fileobj=cast(IO[bytes], guard), encoding="utf-8")
    members = []
    while member := source.next():
        if member.size < 0 or member.issparse():
            raise tarfile.ReadError("an entry is sparse or damaged")
        budget.spend(shown_as, max(member.size + guard.bytes_read, source.offset - member.offset), 1)
        guard.bytes_read = 0
        source.pax_headers = member.pax_headers = {}  # tarfile would copy ever more of them into each entry
        if member.isreg() or member.isdir() or member.issym() or member.islnk():
            members.append(member)
    # tarfile takes a damaged header for the end. Reading on also makes gzip check its checksum.
    if stream.tell() < source.offset + tarfile.BLOCKSIZE or stream.read(_MAX_PADDING_BYTES).strip(b"\0"):
        raise tarfile.ReadError("it is cut short or damaged")
    return members


def _raw_name(member: tarfile.TarInfo) -> str | bytes:
    raw = member.name.encode(errors="surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw


def _extract(source: tarfile.TarFile, member: tarfile.TarInfo, target: str) -> None:
    if member.issym():
        os.symlink(member.linkname, target)
    elif member.islnk():  # as a symbolic link, it is held to the same rules
        os.symlink(os.path.relpath(f"/{member.linkname}", os.path.dirname(f"/{member.name}")), target)
    elif content := source.extractfile(member):
        with open(target, "xb") as file:
            shutil.copyfileobj(content, file)
        os.utime(target, (member.mtime, member.mtime))
