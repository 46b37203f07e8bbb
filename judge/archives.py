"""Unpacks a stranger's zip: bounded in size and entries, and never outside its folder."""

import os
import stat
import zipfile
import zlib
from pathlib import Path

from judge import text
from judge.errors import UsageError


class Allowance:
    """How much may still be unpacked. Nested archives share one."""

    def __init__(self, most_bytes: int, most_entries: int) -> None:
        self._most_bytes, self._most_entries = most_bytes, most_entries
        self._bytes = self._entries = 0

    def spend(self, name: str, size: int, entries: int) -> None:
        if self._entries + entries > self._most_entries:
            raise UsageError(f"{name}: holds more than {self._most_entries:,} entries, the limit; split it")
        if self._bytes + size > self._most_bytes:
            raise UsageError(f"{name}: unpacks to more than {text.size(self._most_bytes)}, the limit; split it")
        self._bytes += size
        self._entries += entries


def unpack(archive: Path, folder: Path, allowance: Allowance, shown_as: str) -> None:
    try:
        with zipfile.ZipFile(archive) as source:
            entries = source.infolist()
            # An entry is never read past its declared size, so the declared sizes can be trusted.
            allowance.spend(shown_as, sum(entry.file_size for entry in entries), len(entries))
            folder.mkdir(parents=True)
            links = {}
            for entry in entries:
                target = folder.joinpath(*_safe_parts(entry.filename, shown_as))
                if entry.filename.endswith(("/", "\\")):
                    target.mkdir(parents=True, exist_ok=True)
                    continue
                target.parent.mkdir(parents=True, exist_ok=True)
                with source.open(entry) as content:
                    if stat.S_ISLNK(entry.external_attr >> 16):
                        links[target] = os.fsdecode(content.read(4096))
                        continue
                    with target.open("wb") as file:
                        while chunk := content.read(1 << 20):
                            file.write(chunk)
            # Links come last, when every folder exists, so that nothing is written through one.
            for target, destination in links.items():
                target.symlink_to(destination)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError) as error:
        raise UsageError(f"{shown_as}: cannot be unpacked ({error}); zip it again, without a password") from None
    except OSError as error:
        raise UsageError(f"{shown_as}: cannot be unpacked ({error.strerror or error})") from None


def _safe_parts(name: str, shown_as: str) -> list[str]:
    parts = name.replace("\\", "/").split("/")
    if ".." in parts or (not parts[0] and any(parts)):
        raise UsageError(f"{shown_as}: the entry '{name}' lies outside the archive; zip the folder again")
    return [part for part in parts if part not in ("", ".")]
