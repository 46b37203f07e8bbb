"""Text as people save it, and text that is safe to show."""

import codecs
import re
from pathlib import Path

from judge.errors import UsageError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_EXCERPT_LINES = 6
_EXCERPT_WIDTH = 200
EXCERPT_BYTES = 1 << 16


def read_bounded(path: Path, shown_as: str, most: int, limit: str = "the limit", unreadable: str = "{}") -> bytes:
    """Reads no more than it takes to refuse a larger file. `limit` and `unreadable` word the two refusals."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise UsageError(f"{shown_as}: {unreadable.format(error.strerror)}") from None
    if len(data) > most:
        raise UsageError(f"{shown_as}: larger than {size(most)}, {limit}")
    return data


def unmarked(data: bytes) -> bytes:
    """Text with a byte order mark becomes plain UTF-8; anything else stays as it is."""
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            try:
                return data.decode(encoding).encode()
            except UnicodeError:
                return data.removeprefix(codecs.BOM_UTF8)
    return data


def clean(data: bytes) -> bytes:
    """A text file saved on Windows, as it would have been saved elsewhere. Binary data stays as it is."""
    data = unmarked(data)
    return data.replace(b"\r\n", b"\n") if b"\r" in data and b"\0" not in data else data


def decode(data: bytes) -> str:
    """Never fails: what is not Unicode is read as Windows-1252."""
    data = clean(data)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def encodable(text: str) -> str:
    """Spells out the stand-ins for bytes of a file's name that were not Unicode."""
    return text.encode(errors="backslashreplace").decode()


def printable(text: str) -> str:
    """Spells out every character that a terminal would act on, except the line break."""
    if text.isprintable():
        return text
    text = text.replace("\t", "    ")
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)


def head(data: bytes) -> str:
    """The first few lines, shortened, with `...` wherever something is left out."""
    lines = data[:EXCERPT_BYTES].rstrip(b"\n").split(b"\n", _EXCERPT_LINES)
    more = len(lines) > _EXCERPT_LINES or len(data) > EXCERPT_BYTES
    return "\n".join([_shortened(line) for line in lines[:_EXCERPT_LINES]] + ["..."] * more)


def tail(data: bytes) -> str:
    lines = data.rstrip().rsplit(b"\n", _EXCERPT_LINES)
    return "\n".join(["..."] * (len(lines) > _EXCERPT_LINES) + [_shortened(line) for line in lines[-_EXCERPT_LINES:]])


def _shortened(line: bytes) -> str:
    return line[:_EXCERPT_WIDTH].decode(errors="backslashreplace") + "..." * (len(line) > _EXCERPT_WIDTH)


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sorts 2 before 10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size(number: float) -> str:
    """A number of bytes, in the largest unit that fits."""
    for unit, shift in (("TiB", 40), ("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if number >= 1 << shift:
            return f"{number / (1 << shift):.1f}".removesuffix(".0") + f" {unit}"
    return count(int(number), "byte")
