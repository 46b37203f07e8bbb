"""When a Python source is meant for PyPy."""

import re
from collections.abc import Callable, Collection

from msgspec.structs import replace

from judge.languages.catalog import Catalog, Language
from judge.languages.toolchain import MissingToolchain
from judge.model.problem import Rules, Source

PYPY = "pypy"


def with_pypy(
    source: Source, catalog: Catalog, rules: Rules, allowed: Collection[str], require: Callable[[Language], object]
) -> Source:
    """Sets its language to PyPy if none was chosen, and PyPy is meant. `require` raises if it is not installed."""
    is_unnamed_python = not source.language and catalog.of(source).id == "python"
    if not (is_unnamed_python and wants_pypy(source, rules) and allows_pypy(rules, allowed)):
        return source
    try:
        require(catalog.named(PYPY))
    except MissingToolchain:
        return source
    return replace(source, language=PYPY)


def wants_pypy(source: Source, rules: Rules) -> bool:
    """For a Python source: whether its shebang says so, or else its contest does."""
    shebangs = b"\n".join(found[0] for _, code in source.files if (found := re.match(rb"(\xef\xbb\xbf)?#!.*", code)))
    return re.search(rb"\bpypy(3[.\d]*)?(?![\w.])", shebangs) is not None or (
        rules.python_is_pypy and b"cpython" not in shebangs  # BAPCtools' way to ask for the other one
    )


def allows_pypy(rules: Rules, allowed: Collection[str]) -> bool:
    """`allowed` are the contest's languages, and empty means any. Unit tests need the packages of the usual Python."""
    has_same_files = rules.included.get(PYPY) == rules.included.get("python")
    return has_same_files and not rules.unit_tests and rules.takes(PYPY) and (not allowed or PYPY in allowed)
