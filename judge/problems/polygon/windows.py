"""Polygon builds on Windows, where <bits/stdc++.h> leaves free some names that it takes on Linux."""

import re

from judge import text

_POSIX_NAMES = (b"link", b"pipe", b"dup", b"sync", b"nice", b"pause", b"alarm", b"fork", b"access", b"brk", b"crypt")


def with_posix_names_freed(code: bytes) -> bytes:
    """For C++ that uses such a name and never calls it, <unistd.h> is read first, with the function renamed."""
    names = [
        name
        for name in _POSIX_NAMES
        if re.search(rb"\b%b\b" % name, code) and not re.search(rb"\b%b\s*\(" % name, code)
    ]
    if not names:
        return code
    renamed = b"".join(b"#define %b posix_%b\n" % (name, name) for name in names)
    restored = b"".join(b"#undef %b\n" % name for name in names)
    return renamed + b"#include <unistd.h>\n" + restored + b"#line 1\n" + text.unmarked(code)
