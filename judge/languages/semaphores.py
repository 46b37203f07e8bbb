"""Gives a Python program that uses `multiprocessing` semaphores that work in the sandbox."""

import re
from pathlib import Path

from msgspec.structs import replace

from judge.languages.catalog import Language
from judge.languages.layout import Layout

_MODULE = "multiprocessing.py"
_USES = rb"multiprocessing|ProcessPoolExecutor"


def with_semaphores(layout: Layout, language: Language) -> Layout:
    """Puts our module beside the entry file, where Python looks first."""
    if language.id not in ("python", "pypy") or not any(re.search(_USES, content) for _, content in layout.files):
        return layout
    name = str(Path(layout.entry).with_name(_MODULE))
    if name in dict(layout.files):
        return layout
    return replace(layout, files=(*layout.files, (name, (Path(__file__).parent / "supplied" / _MODULE).read_bytes())))
