"""Detects static data too large for memory. The kernel reports that only as a SIGSEGV, before the program starts."""

import os
import struct

_ELF_64_LITTLE = b"\x7fELF\x02\x01"
_PT_LOAD = 1


def unloadable_bytes(path: str) -> int:
    """The size of the program's largest segment if that is more than the machine has, else 0."""
    try:
        with open(path, "rb") as file:
            head = file.read(4096)
        magic, headers_offset, header_size, count = struct.unpack_from("<6s26xQ14xHH", head)
        if magic != _ELF_64_LITTLE:
            return 0
        segments = [struct.unpack_from("<I36xQ", head, headers_offset + header_size * index) for index in range(count)]
    except (OSError, OverflowError, struct.error):
        return 0
    largest: int = max((size for kind, size in segments if kind == _PT_LOAD), default=0)
    return largest if largest > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") else 0
