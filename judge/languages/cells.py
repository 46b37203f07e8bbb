"""A notebook's code as one script, in which its cells can be told apart again. Pure."""

import re
from collections.abc import Iterable

_HEADER = "# Converted from a notebook\n"
_CELL = "# %% notebook cell\n"
_RUN_EACH = """\
def _run_cells(cells):
    import sys, traceback
    for line, cell in cells:
        try:
            exec(compile("\\n" * line + cell, __file__, "exec"), globals())
        except BaseException as error:
            reason = traceback.format_exception_only(type(error), error)[-1]
            print(f"the cell at line {line + 1} failed: {reason}", end="", file=sys.stderr)
"""


def script_of(cells: Iterable[str]) -> str:
    return _HEADER + "".join(f"{_CELL}{cell.rstrip()}\n" for cell in cells)


def is_notebook(script: bytes) -> bool:
    return script.startswith(_HEADER.encode())


def going_on_after_errors(script: bytes) -> bytes:
    """A script that runs the next cell even if one fails or does not parse. Lines keep their numbers in messages."""
    cells, line = [], 0
    for cell in re.split(f"(?m)^(?={re.escape(_CELL)})", script.decode(errors="replace")):
        cells.append((line, cell))
        line += cell.count("\n")
    return f"{_HEADER}{_RUN_EACH}_run_cells({cells!a})\n".encode()
