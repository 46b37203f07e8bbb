"""Parses a large input of integers once, for every later check of that test."""

import re
import struct

import msgspec

from judge.model.problem import Blob
from judge.storage.cache import Cache, require_unchanged

_WORTH_PARSING = 1 << 17
_CHUNK = 1 << 18
_WHITESPACE = b" \t\n\r\v\f"
_TO_COMMAS = bytes.maketrans(_WHITESPACE, b"," * len(_WHITESPACE))


def parsed_input(cache: Cache, given: Blob) -> str | None:
    """The path of its tokens as 32-bit integers; an empty file if they are not all such. None for a small input."""
    if given.size < _WORTH_PARSING or not given.digest:
        return None
    path = cache.path("integers", given.digest)
    if not path.exists():
        with open(given.path, "rb") as file:
            packed = pack(file.read())
        require_unchanged(given)
        cache.write("integers", given.digest, packed)
    return str(path)


def pack(data: bytes) -> bytes:
    """A JSON decoder reads integers several times faster than `int` does."""
    decode, parts, start = msgspec.json.Decoder(list[int]).decode, [], 0
    space = re.compile(rb"\s")
    while start < len(data):
        gap = space.search(data, start + _CHUNK)
        chunk, start = data[start : gap.start() if gap else None].strip(), gap.end() if gap else len(data)
        if chunk.translate(None, b"-0123456789" + _WHITESPACE):
            return b""
        listed = chunk.translate(_TO_COMMAS)
        try:
            values = decode(b"[%b]" % (b",".join(chunk.split()) if b",," in listed else listed))
            parts.append(struct.pack(f"{len(values)}i", *values))
        except (msgspec.DecodeError, struct.error):
            return b""
    return b"".join(parts)
