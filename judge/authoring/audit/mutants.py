"""Small mistakes, made on purpose in a Python program. The program is only parsed here, never run."""

import ast
import copy
import warnings
from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.model.problem import Source

_OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add,),
    ast.Div: (ast.FloorDiv, ast.Mult),
    ast.FloorDiv: (ast.Mult,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.LShift: (ast.RShift,),
    ast.RShift: (ast.LShift,),
    ast.BitOr: (ast.BitAnd, ast.BitXor),
    ast.BitAnd: (ast.BitOr,),
    ast.BitXor: (ast.BitOr,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq, ast.LtE, ast.GtE),
    ast.NotEq: (ast.Eq, ast.Lt, ast.Gt),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
_FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any", "sum": "max", "or_": "max", "and_": "min"}
_ANNOTATIONS = ("annotation", "returns", "type_params")
_MOST_SHOWN = 70


class Mutant(Struct, frozen=True):
    original: Source
    file: str
    tree: ast.Module
    node: ast.expr | ast.stmt
    replacement: ast.AST

    @property
    def description(self) -> str:
        return f"{self.file}, line {self.node.lineno}: `{_shown(self.node)}` changed to `{_shown(self.replacement)}`"

    def source(self) -> Source:
        # The memo makes the copy hold the replacement in the node's place.
        code = ast.unparse(copy.deepcopy(self.tree, {id(self.node): self.replacement})).encode()
        files = tuple((name, code if name == self.file else content) for name, content in self.original.files)
        return replace(self.original, files=files)


def mutants_of(source: Source) -> list[Mutant]:
    """In the order of the code. Raises SyntaxError if this Python cannot parse it."""
    mutants: list[Mutant] = []
    for name, content in source.files:
        if len(source.files) == 1 or name.lower().endswith(".py"):
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(text.decode(content), name)
            mutants += (Mutant(source, name, tree, node, new) for node in _code(tree) for new in _variants(node))
    return mutants


def _code(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    """What can affect the output: not annotations, assertions or the test for being the main module."""
    if isinstance(node, ast.Assert) or (isinstance(node, ast.Compare) and ast.unparse(node.left) == "__name__"):
        return
    if isinstance(node, ast.expr | ast.stmt):
        yield node
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in _ANNOTATIONS:
                yield from _code(child)


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (_with(node, op=other()) for other in _OPERATORS.get(type(node.op), ()))
    match node:
        case ast.BinOp(op=ast.Mod()):
            yield node.left
        case ast.AugAssign():
            yield ast.copy_location(ast.Assign([node.target], node.value), node)
        case ast.UnaryOp():
            yield node.operand
        case ast.Compare():
            for place, operator in enumerate(node.ops):
                for other in _OPERATORS[type(operator)]:
                    yield _with(node, ops=[*node.ops[:place], other(), *node.ops[place + 1 :]])
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
            yield ast.Constant(value - 1) if value >= 1 else ast.UnaryOp(ast.USub(), ast.Constant(1 - value))
        case ast.Name(id=name, ctx=ast.Load()) if name in _FUNCTIONS:
            yield ast.Name(_FUNCTIONS[name])
        case ast.Call(func=ast.Name(id="abs"), args=[argument]):
            yield argument
        case ast.Call(func=ast.Name(id="range"), args=bounds):
            if len(bounds) == 1:
                yield _with(node, args=[ast.Constant(1), *bounds])
            for place, bound in enumerate(bounds[:2]):
                yield from (_with(node, args=[*bounds[:place], new, *bounds[place + 1 :]]) for new in _nudged(bound))
        case ast.Subscript(slice=ast.Slice() as span):
            for end in ("lower", "upper"):
                yield from (_with(node, slice=_with(span, **{end: new})) for new in _nudged(getattr(span, end)))


def _nudged(bound: ast.expr | None) -> Iterator[ast.expr]:
    """Off by one, unless changing a constant in it does that already."""
    match bound:
        case None | ast.Constant() | ast.Starred() | ast.UnaryOp(operand=ast.Constant()):
            return
        case ast.BinOp(op=ast.Add() | ast.Sub(), right=ast.Constant()):
            return
    yield from (ast.BinOp(bound, operator, ast.Constant(1)) for operator in (ast.Add(), ast.Sub()))


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _shown(node: ast.AST) -> str:
    code = ast.unparse(node)
    return code if len(code) <= _MOST_SHOWN else f"{code[: _MOST_SHOWN // 2]} ... {code[-_MOST_SHOWN // 2 :]}"
