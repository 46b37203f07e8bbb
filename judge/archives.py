"""Unpacks an untrusted zip, with limits on its size and entries, and never outside the target folder."""

import functools
import os
import shutil
import stat
import struct
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from judge import text
from judge.errors import UsageError

MAX_FOLDER_DEPTH = 40

_MAX_NAME_BYTES = 240
_ENCRYPTED, _UTF8 = 0x1, 0x800
_UNICODE_PATH = 0x7075
# Each code page, with the first bytes of its common letters.
_CODE_PAGES = (
    ("cp850", bytes([*range(0x80, 0x9C), 0x9D, *range(0xA0, 0xA6), 0xB5, 0xB6, 0xB7, 0xC6, 0xC7, *range(0xD0, 0xEE)])),
    ("cp866", bytes([*range(0x80, 0xB0), *range(0xE0, 0xF8)])),
    ("cp949", bytes(range(0xB0, 0xC9))),
    ("gbk", bytes(range(0xB0, 0xF8))),
    ("cp932", bytes([*range(0x81, 0x84), *range(0x88, 0x99)])),
)


class UnpackBudget:
    """A budget of bytes and entries to unpack. What is spent also counts against the parent budget, `within`."""

    def __init__(self, max_bytes: int, max_entries: int, within: "UnpackBudget | None" = None) -> None:
        self._max_bytes, self._max_entries, self._within = max_bytes, max_entries, within
        self._bytes = self._entries = 0

    def share(self, parts: int) -> "UnpackBudget":
        """A child budget: one of `parts` equal parts of what is left."""
        return UnpackBudget(
            (self._max_bytes - self._bytes) // parts, (self._max_entries - self._entries) // parts, self
        )

    def spend(self, name: str, size: int, entries: int) -> None:
        if self._entries + entries > self._max_entries:
            raise UsageError(
                f"holds more than {self._max_entries:,} entries, the limit", subject=name, remedy="split it"
            )
        if self._bytes + size > self._max_bytes:
            raise UsageError(
                f"unpacks to more than {text.size(self._max_bytes)}, the limit", subject=name, remedy="split it"
            )
        if self._within:
            self._within.spend(name, size, entries)
        self._bytes += size
        self._entries += entries


class Entry(NamedTuple):
    name: str  # a folder's ends in a slash
    size: int
    extract: Callable[[str], None]  # writes it to a path that does not exist yet


def unpack(
    archive: Path,
    folder: Path,
    budget: UnpackBudget,
    shown_as: str,
    skip: Callable[[str], bool] = lambda name: False,
) -> None:
    """Entries for whose name `skip` returns true are not unpacked, and do not count against `budget`."""
    try:
        with zipfile.ZipFile(archive) as source:
            listed = source.infolist()
            # An entry is never read past its declared size, so the declared sizes can be trusted.
            entries = [
                Entry(name, entry.file_size, functools.partial(_extract, source, entry))
                for name, entry in zip(decoded_names(list(map(_declared_name, listed))), listed, strict=True)
            ]
            write_entries(entry_paths(entries, shown_as, skip), folder, budget, shown_as)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError) as error:
        raise UsageError(
            f"cannot be unpacked ({error})", subject=shown_as, remedy="zip it again, without a password"
        ) from None
    except OSError as error:
        raise UsageError(f"cannot be unpacked ({error.strerror or error})", subject=shown_as) from None


def write_entries(
    entries: list[tuple[tuple[str, ...], Entry]],
    folder: Path,
    budget: UnpackBudget,
    shown_as: str,
    already_counted: int = 0,
) -> None:
    folders = {parts[:end] for parts, _ in entries for end in range(1, len(parts))}
    files = [(parts, entry) for parts, entry in entries if parts[-1]]
    budget.spend(shown_as, sum(entry.size for _, entry in files), max(len(files) + len(folders) - already_counted, 0))
    folder.mkdir(parents=True)
    # Making folders first and replacing nothing ensures that no write follows a link.
    for parts in sorted(folders):
        os.makedirs(os.path.join(folder, *parts), exist_ok=True)
    copies: dict[str, int] = {}
    for parts, entry in files:
        entry.extract(_unique_path(os.path.join(folder, *parts), copies))


def entry_paths(
    entries: list[Entry], shown_as: str, skip: Callable[[str], bool]
) -> list[tuple[tuple[str, ...], Entry]]:
    """Each entry with the parts of its path. The last part of a folder is empty."""
    paths = []
    for entry in entries:
        name = entry.name
        *folders, last = name.replace("\\", "/").split("/")
        if ".." in (*folders, last) or (name.startswith(("/", "\\")) and (last or any(folders))):
            raise UsageError(
                f"the entry '{name}' lies outside the archive", subject=shown_as, remedy="zip the folder again"
            )
        parts = [*(part for part in folders if part not in ("", ".")), last]
        # Keep the parent of a skipped entry: a student with only ann/.DS_Store still needs a row.
        parts = next(([*parts[:index], ""] for index, part in enumerate(parts) if skip(part)), parts)
        if len(parts) > MAX_FOLDER_DEPTH:
            raise UsageError(
                f"nests folders more than {MAX_FOLDER_DEPTH} deep, the limit", subject=shown_as, remedy="flatten it"
            )
        paths.append((tuple(map(_shortened, parts)), entry))
    return paths


def _shortened(name: str) -> str:
    """Shortens a name that Windows allows but that has too many bytes for other systems."""
    raw = name.encode()
    if len(raw) <= _MAX_NAME_BYTES:
        return name
    return (raw[: _MAX_NAME_BYTES - 80] + b"%08x" % zlib.crc32(raw) + raw[-72:]).decode(errors="ignore")


def _unique_path(path: str, copies: dict[str, int]) -> str:
    """A second a.py becomes `a (1).py`."""
    stem, suffix = os.path.splitext(path)
    free = path
    while os.path.lexists(free):
        copies[path] = copies.get(path, 0) + 1
        free = f"{stem} ({copies[path]}){suffix}"
    return free


def _extract(source: zipfile.ZipFile, entry: zipfile.ZipInfo, target: str) -> None:
    if entry.flag_bits & _ENCRYPTED:
        raise ValueError("it is encrypted")
    # zipfile puts no bound on the memory that bzip2 and LZMA expand into.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is not compressed with Deflate, the usual method")
    with source.open(entry) as content:
        if stat.S_ISLNK(entry.external_attr >> 16):
            os.symlink(os.fsdecode(content.read(4096)), target)
            return
        with open(target, "xb") as file:
            shutil.copyfileobj(content, file)
    date = time.mktime((*entry.date_time, 0, 0, -1))
    os.utime(target, (date, date))


def decoded_names(names: list[str | bytes]) -> list[str]:
    """Those that are still bytes are read in the likeliest code page."""
    unknown = [name for name in names if isinstance(name, bytes)]
    code_page = _guess_code_page(b"/".join(unknown[:1000])) if unknown else ""
    decoded = (name.decode(code_page, "replace") if isinstance(name, bytes) else name for name in names)
    return [unicodedata.normalize("NFC", name) for name in decoded]


def _declared_name(entry: zipfile.ZipInfo) -> str | bytes:
    """The entry's name, or its raw bytes if it is neither UTF-8 nor given in a Unicode path field."""
    if entry.flag_bits & _UTF8:
        return entry.filename
    raw, extra = entry.orig_filename.encode("cp437"), entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH and size > 5 and extra[4:9] == struct.pack("<BL", 1, zlib.crc32(raw)):
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw


def _guess_code_page(raw: bytes) -> str:
    """The code page in which the largest share of the non-ASCII characters are common letters; the first in a tie.

    chardet is not used: its models are of prose, and it misreads lists of names, often Chinese ones as Korean.
    """

    def score(code_page: str, lead_bytes: bytes) -> float:
        try:
            name = f" {raw.decode(code_page)} "
        except UnicodeDecodeError:
            return -1
        likely = []
        for before, each, after in zip(name, name[1:], name[2:], strict=False):
            if each.isascii():
                continue
            code = each.encode(code_page)
            beside_latin = any(near.isascii() and near.isalpha() for near in (before, after))
            odd_case = before.islower() and each.isupper()
            if code_page == "cp850":  # an accented letter is usually next to an ASCII one
                fits = beside_latin and not odd_case
            elif code_page == "cp866":
                fits = not beside_latin and not odd_case
            else:
                fits = code_page == "cp932" or code[-1] > 0xA0
            likely.append(fits and code[0] in lead_bytes)
        return sum(likely) / max(len(likely), 1)

    return max(_CODE_PAGES, key=lambda page: score(*page))[0]
