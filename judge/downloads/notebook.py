"""Turns a Jupyter notebook into a Python script."""

from pathlib import Path

import msgspec
from msgspec import Struct

from judge import text
from judge.errors import UsageError
from judge.languages.cells import script_of
from judge.languages.sources import MAX_SOURCE_BYTES
from judge.model.problem import MIB

_MAX_BYTES = 32 * MIB  # it holds the pictures that it drew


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
    if not any(map(str.strip, cells)):
        raise UsageError("the notebook holds no code", subject=shown_as, remedy="ask for the program")
    from judge.downloads.magics import as_python, with_display

    return script_of(with_display([as_python(cell) for cell in cells if cell.strip()]))
