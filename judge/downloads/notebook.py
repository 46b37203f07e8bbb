"""Turns a Jupyter notebook into a Python script."""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

from judge import text
from judge.errors import UsageError
from judge.languages.sources import MAX_SOURCE_BYTES
from judge.model.problem import MIB

_MAX_BYTES = 32 * MIB  # it holds the pictures that it drew
_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun", "writefile", "file", "python", "python3")
_TOKEN = re.compile(
    r"""(?P<magic>^[ \t]*[%!])|(?P<open>[(\[{])|(?P<close>[)\]}])|\#[^\n]*|\\\n[ \t]*[%!]?"""
    r"""|(?P<long>'''|\"\"\")(?:\\.|[^\\])*?(?:(?P=long)|\\?\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?""",
    re.MULTILINE | re.DOTALL,
)
_REST_OF_LINE = re.compile(r"(?:\\\n|.)*")


class _Cell(Struct):
    cell_type: str
    source: str | list[str] = ""


class _Kernel(Struct):
    language: str = "python"


class _Metadata(Struct):
    kernelspec: _Kernel = msgspec.field(default_factory=_Kernel)


class _Notebook(Struct):
    cells: list[_Cell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def notebook_script(path: Path, shown_as: str) -> str:
    """Its code cells, in order."""
    data = text.read_bounded(path, shown_as, _MAX_BYTES, "the limit for a notebook; clear its outputs")
    try:
        notebook = msgspec.json.decode(text.strip_bom(data), type=_Notebook)
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise UsageError(f"not a notebook ({error})", subject=shown_as, remedy="ask for it again") from None
    if not (language := notebook.metadata.kernelspec.language).lower().startswith("python"):
        raise UsageError(
            f"a notebook in {language[:40]} cannot be judged", subject=shown_as, remedy="ask for the program's source"
        )
    cells = ["".join(cell.source).replace("\r\n", "\n") for cell in notebook.cells if cell.cell_type == "code"]
    if sum(map(len, cells)) > MAX_SOURCE_BYTES:
        raise UsageError(
            f"larger than {text.size(MAX_SOURCE_BYTES)}, the limit for a program's source", subject=shown_as
        )
    script = "".join(f"{_without_magics(cell)}\n" for cell in cells if _is_python(cell))
    if not script.strip():
        raise UsageError("the notebook holds no code", subject=shown_as, remedy="ask for the program")
    return script


def _is_python(cell: str) -> bool:
    """False for a cell such as `%%bash`."""
    magic = re.match(r"\s*%%(\w+)", cell)
    return not magic or magic[1] in _PYTHON_CELL_MAGICS


def _without_magics(cell: str) -> str:
    """Removes the `%` and `!` lines. In a string or inside brackets, such a line is Python and stays."""
    pieces, kept_from, position, depth = [], 0, 0, 0
    while token := _TOKEN.search(cell, position):
        position = token.end()
        depth += bool(token["open"]) - bool(token["close"])
        if token["magic"] and depth <= 0 and (rest := _REST_OF_LINE.match(cell, position)):
            indent = token["magic"][:-1]
            pieces += [cell[kept_from : token.start()], indent and f"{indent}pass"]  # a block may not be empty
            kept_from = position = rest.end()
    return "".join(pieces) + cell[kept_from:]
