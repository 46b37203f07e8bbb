"""Parses a large input of integers once, for every later check of that test."""

import os
import re
import struct
from pathlib import Path
from typing import BinaryIO

import msgspec

from judge.cache.blobs import inode_if_intact
from judge.cache.cache import Cache
from judge.model.problem import Blob

_WORTH_PARSING = 1 << 17
_CHUNK = 1 << 18
_WHITESPACE = b" \t\n\r\v\f"
_TO_COMMAS = bytes.maketrans(_WHITESPACE, b"," * len(_WHITESPACE))


def open_integers(cache: Cache, given: Blob) -> BinaryIO | None:
    """A file of the input's tokens as 32-bit integers, which is empty if any token is not one."""
    if given.size < _WORTH_PARSING:
        return None
    path = cache.path("integers", given.digest)
    if not os.path.exists(path):
        data = Path(given.path).read_bytes()
        if len(data) == given.size and inode_if_intact(given) is not None:
            cache.write("integers", given.digest, pack(data))
    try:
        return open(path, "rb", 0)
    except FileNotFoundError:
        return None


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
