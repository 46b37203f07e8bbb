"""Makes a script of assertions, as in HumanEval or MBPP, into one protected unit test."""

import builtins
import re
import symtable
import sys
from collections.abc import Iterator

import msgspec

from judge.errors import UsageError
from judge.model.unit_tests import Isolation, TestFile

TEST_ID = "0 test_assertions"
TESTED_FILE = "main.py"
_CHECK = "check"
_PIPE_S = 8
# The script is a module of its own, so that messages have its line numbers.
_TEST = """\
import importlib.util
import main

def test_assertions():
    spec = importlib.util.find_spec("assertions")
    script = importlib.util.module_from_spec(spec)
    vars(script).update({{name: importlib.import_module(name) for name in {modules}}})
    vars(script).update({{name: getattr(main, name) for name in {names} if hasattr(main, name)}})
    script.__name__ = "__main__"
    spec.loader.exec_module(script)
"""


def as_unit_test(script: bytes, function: str | None) -> bytes:
    """The test's input. With no reference solver to show what is usual, the submission's objects decide nothing."""
    code = script.decode(errors="replace")
    try:
        table = symtable.symtable(code, "the assertions", "exec")
    except (SyntaxError, ValueError, RecursionError) as error:
        raise UsageError(f"tests: the script of assertions is not Python: {error}") from None
    defined = {each.get_name() for each in table.get_symbols() if each.is_assigned() or each.is_imported()}
    used = _reached_names(table, defined, set())
    calls_check = _CHECK in defined - used
    if calls_check and not function:
        raise UsageError(f"tests: the script never calls its `{_CHECK}`; name the `function` to call it with")
    used = _reached_names(table, defined, {_CHECK}) if calls_check else used
    # The submission must not be able to supply the script's `abs` or `math`.
    wanted = {name for name in used - defined if name == function or not hasattr(builtins, name)}
    modules = {name for name in wanted & sys.stdlib_module_names if re.search(rf"\b{name}\.", code)}
    test = _TEST.format(modules=sorted(modules), names=sorted(wanted - modules))
    if calls_check:
        test += f"    script.{_CHECK}(main.{function})\n"
    elif not wanted - modules or (function and function not in wanted):
        raise UsageError(f"tests: the script never uses {function or 'the source'}; call the functions that it defines")
    files = ("test_assertions.py", test.encode()), ("assertions.py", script)
    return msgspec.json.encode(TestFile(files[0][0], "pytest", files, Isolation((), _PIPE_S)))


def _reached_names(script: symtable.SymbolTable, defined: set[str], called: set[str]) -> set[str]:
    """The global names that running the script may use. A function that nothing names is never run."""
    reached = called | {each.get_name() for each in script.get_symbols() if each.is_referenced()}
    waiting = list(script.get_children())
    while ready := [each for each in waiting if each.get_name() not in defined - reached]:
        waiting = [each for each in waiting if each not in ready]
        reached.update(name for each in ready for name in _global_names(each))
    return reached


def _global_names(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (each.get_name() for each in table.get_symbols() if each.is_global() and each.is_referenced())
    for child in table.get_children():
        yield from _global_names(child)
