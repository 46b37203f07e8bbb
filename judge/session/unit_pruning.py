"""Takes tests out of a file, so that a process which runs a sample holds no secret test. Pure."""

import ast
import os
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from judge.languages.catalog import extension
from judge.languages.comments import without_comments_and_literals
from judge.model.problem import C_EXTENSIONS
from judge.model.unit_tests import TestFile

_CODE = (".py", ".java", *C_EXTENSIONS)
_JAVA_TOKEN = rb"[\w$\x80-\xff]+|[{}();]"
_MAIN = "__name__ == '__main__'"  # such a block is never run, and often calls every test
_JAVA_TYPES = (b"class", b"interface", b"enum")


class _Function(NamedTuple):
    path: str  # with its classes, as in TestPush::test_one
    file: str
    start: int
    end: int
    filler: bytes = b""  # what must stand in its place


class Pruner:
    def __init__(self, file: TestFile, tests: Collection[str]) -> None:
        """`tests` are the paths of the problem's test functions."""
        self._file = file
        names = set(map(_name, tests))
        readers = {".py": _python_functions, ".java": _java_functions}
        self._code = {name: content for name, content in file.files if extension(name) in readers}
        self._functions: list[_Function] = []
        self.unreadable: list[str] = []  # such as those whose syntax is newer than this Python; they stay whole
        for name, content in self._code.items():
            try:
                found = readers[extension(name)](name, content)
                self._functions += [each for each in found if each.path == _MAIN or _name(each.path) in names]
            except SyntaxError:
                self.unreadable.append(name)

    def only(self, tests: Collection[str]) -> TestFile:
        """The file with just these tests, and the tests and data that they use. Lines keep their numbers."""
        own = {each.path for each in self._functions if each.file == self._file.name}
        inherited = {_name(test) for test in tests if test not in own}  # from which class is not known here
        unwanted = [
            each
            for each in self._functions
            if not (each.file == self._file.name and each.path in tests) and _name(each.path) not in inherited
        ]
        while True:
            code = self._without(unwanted)
            whole = b"\n".join(code.values())
            called = set(re.findall(rb"(?:(?<![\w.])(?<!def )(?<!void )|self\.|this\.|super(?:\(\))?\.)(\w+)\(", whole))
            if not (needed := [each for each in unwanted if _name(each.path).encode() in called]):
                break
            unwanted = [each for each in unwanted if each not in needed]
        data = [
            file for file in self._file.files if file[0] not in code and file[0].partition("/")[0].encode() in whole
        ]
        return replace(self._file, files=(*code.items(), *data))

    def _without(self, functions: list[_Function]) -> dict[str, bytes]:
        code = dict(self._code)
        for each in reversed(functions):
            content = code[each.file]
            blank = each.filler + b"\n" * content.count(b"\n", each.start, each.end)
            code[each.file] = content[: each.start] + blank + content[each.end :]
        return code


def without_secret_data(sample: TestFile, all_code: bytes) -> TestFile:
    """A folder of data comes whole, so this takes out the files that another test names and the sample does not."""
    own_code = code_of([sample])

    def is_secret(name: str) -> bool:
        quoted = re.compile(rb"[\"'/]%b[\"']" % re.escape(os.path.basename(name).encode()))
        return extension(name) not in _CODE and bool(quoted.search(all_code)) and not quoted.search(own_code)

    return replace(sample, files=tuple(file for file in sample.files if not is_secret(file[0])))


def code_of(files: Iterable[TestFile]) -> bytes:
    return b"\n".join(content for file in files for name, content in file.files if extension(name) in _CODE)


def _name(path: str) -> str:
    return path.rpartition("::")[2]


def _python_functions(file: str, content: bytes) -> Iterator[_Function]:
    offsets = [0, *accumulate(map(len, content.splitlines(keepends=True)))]

    def lines_of(node: ast.stmt, path: str, first_line: int) -> _Function:
        start = offsets[first_line - 1]
        filler = content[start : start + node.col_offset] + b"pass"
        return _Function(path, file, start, offsets[node.end_lineno or node.lineno], filler)

    def within(parent: ast.AST, prefix: str) -> Iterator[_Function]:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                yield lines_of(node, prefix + node.name, min(each.lineno for each in (node, *node.decorator_list)))
            elif isinstance(node, ast.If) and ast.unparse(node.test) == _MAIN and not node.orelse:
                yield lines_of(node, _MAIN, node.lineno)
            elif isinstance(node, ast.stmt):
                yield from within(node, f"{prefix}{node.name}::" if isinstance(node, ast.ClassDef) else prefix)

    return within(ast.parse(content), "")


def _java_functions(file: str, content: bytes) -> Iterator[_Function]:
    """A method's text starts after the member before it, so it includes its annotations and comments."""
    classes: list[str] = []
    start = parentheses = braces = 0  # `braces` are those within a member
    previous = name = type_name = b""
    for found in re.finditer(_JAVA_TOKEN, without_comments_and_literals(content)):
        token = found[0]
        if braces:
            braces += (token == b"{") - (token == b"}")
            if not braces and name:
                yield _Function("::".join([*classes, name.decode(errors="replace")]), file, start, found.end())
        elif parentheses or token == b"(":
            name = name if parentheses else previous
            parentheses += (token == b"(") - (token == b")")
            continue
        elif previous in _JAVA_TYPES:
            type_name = token
        elif token == b"{" and type_name:
            classes.append(type_name.decode(errors="replace"))
        elif token == b"{":
            braces = 1
        elif token == b"}":
            del classes[-1:]
        if not braces and token in (b"{", b"}", b";"):
            start, name, type_name = found.end(), b"", b""
        previous = token
