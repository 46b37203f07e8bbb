"""Supplies testlib.h to programs that include it. We do not ship it: it comes from the package or the user."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.languages.layout import Layout
from judge.model.problem import Files, Source

TESTLIB = "testlib.h"
_INSTALLED = ("/usr/include", "/usr/local/include")


def wants_testlib(files: Files) -> bool:
    if any(os.path.basename(name) == TESTLIB for name, _ in files):
        return False
    included = rb'(?m)^\s*#\s*include\s*["<]testlib\.h[">]'
    return any(TESTLIB.encode() in content and re.search(included, content) for _, content in files)


def own_code(source: Source | None) -> bytes:
    """A program's files as one text to search, without testlib.h."""
    return b"\n".join(content for name, content in source.files if name != TESTLIB) if source else b""


def read_testlib(named: str | Path | None) -> bytes | None:
    if not (named := named or os.environ.get("JUDGE_TESTLIB")):
        return None
    path = Path(named, TESTLIB) if os.path.isdir(named) else Path(named)
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}; --testlib takes testlib.h or its folder") from None


def with_testlib(layout: Layout, source: Source, header: bytes | None) -> Layout:
    if not wants_testlib(layout.files):
        return layout
    if header is not None:
        return replace(layout, files=(*layout.files, (TESTLIB, header)))
    if any(os.path.exists(f"{folder}/{TESTLIB}") for folder in _INSTALLED):
        return layout
    raise UsageError(
        f"{source.name}: includes testlib.h, which is not there. Download it from github.com/MikeMirzayanov/testlib, "
        "and put it in the problem's folder or pass --testlib PATH"
    )
