"""Reads bytes as text, and formats text for display."""

import codecs
import contextlib
import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from checkers.text import character_start
from judge.errors import UsageError

_EXCERPT_LINES = 6
_EXCERPT_WIDTH = 200
_CONTEXT_LINES, _CONTEXT_BYTES = 3, 30  # shown before the place of a mistake
_LEFT_BYTES = 50  # a mistake this early in its line is in view at 80 columns
EXCERPT_BYTES = 1 << 16
_BOM_ENCODINGS = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")  # UTF-32's mark starts like UTF-16's
_LATIN_LETTER = r"[A-Za-z\u00c0-\u02ff\u1e00-\u1eff][\u0300-\u036f]*"
# Narrower than `printable`, which would also escape the joiners and wide spaces in Persian and Japanese names.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def read_bounded(path: Path, shown_as: str, max_bytes: int, limit: str = "the limit", unreadable: str = "{}") -> bytes:
    """Reads a file of at most `max_bytes` bytes. `limit` and `unreadable` are phrases for the two error messages."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise UsageError(f"{shown_as}: {unreadable.format(error.strerror)}") from None
    if len(data) > max_bytes:
        raise UsageError(f"{shown_as}: larger than {size(max_bytes)}, {limit}")
    return data


def strip_bom(data: bytes) -> bytes:
    """Converts text that starts with a byte order mark to UTF-8 without one. Other data is unchanged."""
    is_utf32 = data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE))
    if is_utf32 or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        with contextlib.suppress(UnicodeError):
            return data.decode("utf-32" if is_utf32 else "utf-16").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def normalize(data: bytes) -> bytes:
    """Removes a byte order mark, as `strip_bom` does, and turns CRLF into LF unless the data holds a NUL."""
    data = strip_bom(data)
    return data.replace(b"\r\n", b"\n") if b"\r" in data and b"\0" not in data else data


def without_empty_lines(data: bytes) -> bytes:
    return re.sub(rb"(?m)^\n", b"", data)


def is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def decode(data: bytes) -> str:
    """Reads Unicode or Windows-1252 text. Never fails: a byte that cannot be read becomes U+FFFD."""
    data = normalize(data)
    return data.decode(encoding_of(data), errors="replace")


def encoding_of(data: bytes) -> str:
    """A Unicode encoding, or else cp1252. Decoding with it keeps a byte order mark."""
    if marked := next((each for each in _BOM_ENCODINGS if data.startswith("\ufeff".encode(each))), None):
        return marked
    try:
        data.decode()
    except UnicodeDecodeError:
        import chardet  # slow to import, and most text is UTF-8

        # UTF-8 is not offered again: chardet would take a final Windows-1252 letter for half a UTF-8 character.
        found = chardet.detect(data, include_encodings=("utf-16-le", "utf-16-be", "cp1252"), max_bytes=len(data))
        return codecs.lookup(found["encoding"] or "cp1252").name
    return "utf-8"


def decode_start(data: bytes) -> str:
    """Reads the start of some UTF-8 text, without the half character in which it may end."""
    return codecs.getincrementaldecoder("utf-8")(errors="replace").decode(data)


def escape_surrogates(text: str) -> str:
    """Escapes the surrogates that stand for undecodable bytes in a file name, so that UTF-8 can hold the text."""
    return text.encode(errors="backslashreplace").decode()


def printable(text: str) -> str:
    """Escapes control characters other than the line break, so that a terminal does not act on them."""
    if text.isprintable():
        return text
    text = text.replace("\t", "    ")
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)


def head(data: bytes, max_lines: int = _EXCERPT_LINES) -> str:
    """The first few lines, shortened, with `...` wherever something is left out."""
    lines = data[: character_start(data, EXCERPT_BYTES)].rstrip(b"\n").split(b"\n", max_lines)
    more = len(lines) > max_lines or len(data) > EXCERPT_BYTES
    return "\n".join([_shortened(line) for line in lines[:max_lines]] + (["..."] if more else []))


def around(data: bytes, offset: int, number: int) -> str:
    """A few lines around an offset in line `number`. If they are not the first, a line above says which they are."""
    start = first = data.rfind(b"\n", 0, offset) + 1
    context = number - 1 if number <= _EXCERPT_LINES else _CONTEXT_LINES
    lines: list[str] = []
    for _ in range(context):
        end, first = first - 1, data.rfind(b"\n", 0, first - 1) + 1
        lines.insert(0, _shortened(data[first:end]))
    if offset - start > _LEFT_BYTES:
        rest = b"..." + data[character_start(data, offset - _CONTEXT_BYTES) :]
    else:
        rest = data[start:]
    if rest.strip(b"\n"):
        lines.append(head(rest, _EXCERPT_LINES - context))
    return "\n".join(([f"... (from line {number - context})"] if first else []) + lines)


def tail(data: bytes) -> str:
    lines = data.rstrip().rsplit(b"\n", _EXCERPT_LINES)
    return "\n".join(
        (["..."] if len(lines) > _EXCERPT_LINES else []) + [_shortened(line) for line in lines[-_EXCERPT_LINES:]]
    )


def _shortened(line: bytes) -> str:
    shown = line[: character_start(line, _EXCERPT_WIDTH)]
    return shown.decode(errors="backslashreplace") + ("..." if len(line) > len(shown) else "")


def unaccented(name: str) -> str:
    """`Łukasz` becomes `Lukasz`. Other scripts are kept, since different Chinese names share one Latin spelling."""
    if name.isascii():
        return name
    from anyascii import anyascii

    return re.sub(_LATIN_LETTER, lambda letter: anyascii(letter[0]), unicodedata.normalize("NFKD", name))


def fold(name: str) -> str:
    """A name as it is searched for and sorted: in lower case, without accents or apostrophes."""
    return re.sub("['`\u2018\u2019]", "", unaccented(name.replace("\u00b4", ""))).casefold()


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sorts 2 before 10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(names: Sequence[str], most: int = 5) -> str:
    separator = "; " if any("," in name for name in names[:most]) else ", "  # a roster may have `Lee, Ann`
    return separator.join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def size(number: float) -> str:
    """A number of bytes, in the largest unit that fits."""
    for unit, shift in (("TiB", 40), ("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if number >= 1 << shift:
            return f"{number / (1 << shift):.1f}".removesuffix(".0") + f" {unit}"
    return count(int(number), "byte")


def escape_controls(text: str) -> str:
    """Escapes control characters, direction overrides, and whatever UTF-8 or XML cannot hold."""
    return _CONTROL_CHARACTERS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return re.sub(r"[\t\n]+", " ", escape_controls(text)).strip()


def decimal(value: Fraction, places: int = 6) -> str:
    return f"{float(value):.{places}f}".rstrip("0").rstrip(".")
