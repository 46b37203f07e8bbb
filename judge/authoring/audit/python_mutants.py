"""Small mistakes in a Python program, found in its syntax tree."""

import ast
import copy
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from judge import text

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


def changes(name: str, content: bytes) -> Iterator[tuple[int, str, str, Callable[[], bytes]]]:
    """Each change's line, the code before and after it, and a function that gives the changed file."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text.decode(content), name)

    def changed(node: ast.AST, new: ast.AST) -> bytes:
        # deepcopy's memo maps the node to its replacement, so the copy has the change.
        return ast.unparse(copy.deepcopy(tree, {id(node): new})).encode()

    for node in _mutable_nodes(tree):
        for new in _mutations(node):
            yield node.lineno, ast.unparse(node), ast.unparse(new), partial(changed, node, new)


def _mutable_nodes(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    """The nodes that can affect the output. Skips annotations, assertions and the `__name__` test."""
    if isinstance(node, ast.Assert) or (isinstance(node, ast.Compare) and ast.unparse(node.left) == "__name__"):
        return
    if isinstance(node, ast.expr | ast.stmt):
        yield node
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in _ANNOTATIONS:
                yield from _mutable_nodes(child)


def _mutations(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (_copy_with(node, op=other()) for other in _OPERATORS.get(type(node.op), ()))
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
                    yield _copy_with(node, ops=[*node.ops[:place], other(), *node.ops[place + 1 :]])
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
                yield _copy_with(node, args=[ast.Constant(1), *bounds])
            for place, bound in enumerate(bounds[:2]):
                for new in _off_by_one(bound):
                    yield _copy_with(node, args=[*bounds[:place], new, *bounds[place + 1 :]])
        case ast.Subscript(slice=ast.Slice() as span):
            for end in ("lower", "upper"):
                for new in _off_by_one(getattr(span, end)):
                    yield _copy_with(node, slice=_copy_with(span, **{end: new}))


def _off_by_one(bound: ast.expr | None) -> Iterator[ast.expr]:
    """`bound + 1` and `bound - 1`, unless mutating a constant in `bound` already gives those."""
    match bound:
        case None | ast.Constant() | ast.Starred() | ast.UnaryOp(operand=ast.Constant()):
            return
        case ast.BinOp(op=ast.Add() | ast.Sub(), right=ast.Constant()):
            return
    yield from (ast.BinOp(bound, operator, ast.Constant(1)) for operator in (ast.Add(), ast.Sub()))


def _copy_with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
