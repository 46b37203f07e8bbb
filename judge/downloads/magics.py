"""Turns a notebook's cell into plain Python. IPython reads it, and its calls to IPython are then replaced. Pure."""

import ast
import re
import shlex
import warnings

from IPython.core.inputtransformer2 import TransformerManager

_RUN_THEIR_BODY = ("time", "timeit", "capture", "prun", "python", "python3")
_WRITE_THEIR_BODY = ("writefile", "file")
# Alone in a cell, Jupyter takes these without their %.
_WITHOUT_PERCENT = "pip|conda|mamba|cd|ls|pwd|cat|mkdir|cp|mv|rm|clear|env|run|time|timeit|who|whos|matplotlib|load_ext"
_SHOWS_NOTHING = "(lambda *args, **options: None)"
_SHELL_OUTPUT = ("getoutput", "sx")


def as_python(cell: str) -> str:
    """What only shows, installs or runs a shell is left out. A cell that does not parse stays as it is."""
    bare = re.fullmatch(rf"(?:{_WITHOUT_PERCENT})((?: .*)?)", cell.strip())
    if bare and (re.fullmatch(r"( -\w+)*", bare[1]) or not _parsed(cell.strip())):  # `ls -l` parses too
        cell = "%" + cell.lstrip()
    try:
        code: str = TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
    except (SyntaxError, ValueError, RuntimeError):
        return cell
    if not (tree := _parsed(code)):
        return cell
    lines = code.encode().splitlines(keepends=True)
    changes = [(node, new) for node in ast.walk(tree) if (new := _replacement(node)) is not None]
    previous = (len(lines) + 1, 0)
    for node, new in sorted(changes, key=lambda change: _span(change[0])[2:], reverse=True):
        first, start, last, end = _span(node)
        if (last, end) <= previous:  # otherwise it is within the one before
            lines[first - 1 : last] = [lines[first - 1][:start] + new.encode() + lines[last - 1][end:]]
            previous = first, start
    return b"".join(lines).decode()


def with_display(cells: list[str]) -> list[str]:
    """Jupyter's `display` needs no import. What it shows is not output, as a cell's last value is not."""
    is_used = any(re.search(r"(?<![\w.])display\(", cell) for cell in cells)
    return [f"display = {_SHOWS_NOTHING}", *cells] if is_used else cells


def _parsed(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _span(node: ast.AST) -> tuple[int, int, int, int]:
    assert isinstance(node, ast.stmt | ast.expr) and node.end_lineno and node.end_col_offset is not None
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def _replacement(node: ast.AST) -> str | None:
    if isinstance(node, ast.ImportFrom) and node.module in ("IPython.display", "IPython.core.display"):
        names = [each.asname or each.name for each in node.names if each.name != "*"]
        return " = ".join([*names, _SHOWS_NOTHING])
    if not (isinstance(node, ast.Expr | ast.Assign) and (call := _ipython_call(node.value))):
        return None
    targets = "".join(f"{ast.unparse(each)} = " for each in getattr(node, "targets", ()))
    match call:
        case ["run_cell_magic", name, line, body]:
            return _cell_magic(name, line, body) if node.col_offset == 0 else "pass"
        case ["run_line_magic", "time", statement] if statement.strip():
            return targets + as_python(statement).strip()
    return targets + ("[]" if not set(call[:2]).isdisjoint(_SHELL_OUTPUT) else "None") if targets else "pass"


def _ipython_call(node: ast.expr) -> list[str] | None:
    """The method and the arguments of get_ipython().method("text", ...)."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
            return [method, *(str(each.value) for each in arguments if isinstance(each, ast.Constant))]
    return None


def _cell_magic(name: str, line: str, body: str) -> str:
    if name in _RUN_THEIR_BODY:
        return as_python(body)
    try:
        words = shlex.split(line) if name in _WRITE_THEIR_BODY else []
    except ValueError:
        words = []
    if not words:
        return "pass"
    mode = "a" if {"-a", "--append"} & set(words) else "w"
    write = f"with open({words[-1]!r}, {mode!r}, encoding='utf-8') as _file: _file.write({body!r})\n"
    if not words[-1].endswith(".py"):
        return write
    # It may be a module that later cells import, or the answer itself.
    return f"{write}__import__('sys').path.append('.'); __import__('importlib').invalidate_caches()\n{as_python(body)}"
