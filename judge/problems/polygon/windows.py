"""Fixes C++ written on Windows that has variables such as `link`. On Linux, <bits/stdc++.h> declares those names."""

import re

from judge import text

_POSIX_NAMES = (b"link", b"pipe", b"dup", b"sync", b"nice", b"pause", b"alarm", b"fork", b"access", b"brk", b"crypt")


def avoid_posix_name_clashes(code: bytes) -> bytes:
    """If the code uses such a name but never calls it, includes <unistd.h> first with that function renamed."""
    names = [
        name
        for name in _POSIX_NAMES
        if re.search(rb"\b%b\b" % name, code) and not re.search(rb"\b%b\s*\(" % name, code)
    ]
    if not names:
        return code
    renamed = b"".join(b"#define %b posix_%b\n" % (name, name) for name in names)
    restored = b"".join(b"#undef %b\n" % name for name in names)
    return renamed + b"#include <unistd.h>\n" + restored + b"#line 1\n" + text.strip_bom(code)
