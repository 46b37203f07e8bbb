"""Small mistakes in a C or C++ program, found in its syntax tree.

Each mutant costs a compilation, so changes are left out if they would not compile or could not affect the output.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

_OPERATORS = {
    "+": "-",
    "-": "+",
    "*": "+",
    "/": "*",
    "%": "/",
    "<<": ">>",
    ">>": "<<",
    "|": "& ^",
    "&": "|",
    "^": "|",
    "&&": "||",
    "||": "&&",
    "and": "or",
    "or": "and",
    "<": "<= >",
    "<=": "< >=",
    ">": ">= <",
    ">=": "> <=",
    "==": "!= <= >=",
    "!=": "== < >",
}
_LOOP_COMPARISONS = {"<": ("<=", "-"), "<=": ("<", "+"), ">": (">=", "+"), ">=": (">", "-")}
_FUNCTIONS = {"min": "max", "min_element": "max_element", "lower_bound": "upper_bound", "any_of": "all_of"}
_FUNCTIONS |= {other: name for name, other in _FUNCTIONS.items()}
_ABSOLUTE = re.compile(r"(std::)?(l?l|f)?abs")
_WIDE_TYPE = re.compile(r"long long( int)?|int64_t|ll|LL|i64")
_STREAM = re.compile(r"(std::)?(c(in|out)|f(in|out)|in|out|[io]?ss?)\s*(<<|>>)")
_NOT_A_NUMBER = re.compile(r'(begin|end)\(\w*\)|\bnullptr\b|\bNULL\b|\bnpos\b|"')
_UNMUTATED_TYPES = ("preproc_ifdef", "preproc_if", "static_assert_declaration", "array_declarator", "enumerator")
_UNMUTATED_CODE = re.compile(
    r"(std::)?(assert\b|cerr\b|exit\b|fprintf\(stderr|ios(_base)?::|c(in|out)\.(tie|sync|exceptions))"
)


class Edit(NamedTuple):
    """Replaces code[start:stop], which is `before`, with `after`."""

    line: int
    start: int
    stop: int
    before: str
    after: str


def edits_of(code: bytes) -> Iterator[Edit]:
    """In source order. C is parsed as C++, and what cannot be parsed, such as some macros, is left alone."""
    pending = [Parser(Language(tree_sitter_cpp.language())).parse(code).root_node]
    while pending:
        node = pending.pop()
        if _is_passed_over(node, code):
            continue
        if not node.has_error:
            line = code.count(b"\n", 0, node.start_byte) + 1
            yield from (Edit(line, node.start_byte, node.end_byte, _text(node), new) for new in _mutations(node))
        pending += reversed(node.named_children)


def _is_passed_over(node: Node, code: bytes) -> bool:
    if node.type == "function_definition":  # one that is never called
        name = _function_name(node)
        return name not in ("", "main") and len(re.findall(rb"\b%b\b" % re.escape(name.encode()), code)) == 1
    if node.type == "return_statement":
        return _function_name(_enclosing(node, "function_definition", "lambda_expression")) == "main"
    if node.type in ("expression_statement", "call_expression"):
        return bool(_UNMUTATED_CODE.match(_text(node)))
    return node.type in _UNMUTATED_TYPES


def _mutations(node: Node) -> Iterator[str]:
    code, parts = _text(node), node.children
    match node.type:
        case "binary_expression":
            yield from _binary_mutations(node)
        case "assignment_expression" if (operator := _field(node, "operator")) != "=":
            is_text = _field(node, "right").startswith(("'", '"'))
            others = [] if is_text else _OPERATORS.get(operator[:-1], "").split()
            yield from (_with_operator(node, f"{other}=") for other in (*others, ""))
        case "unary_expression":
            yield _field(node, "argument")
        case "true" | "false":
            yield "false" if node.type == "true" else "true"
        case "number_literal" if node.parent and node.parent.type not in ("case_statement", "template_argument_list"):
            yield from _neighbours(code)
        case "call_expression":
            function, arguments = _field(node, "function"), _field(node, "arguments")
            name = re.split(r"\W", function)[-1]
            if name in _FUNCTIONS and "numeric_limits" not in function:
                yield function.removesuffix(name) + _FUNCTIONS[name] + arguments
            elif _ABSOLUTE.fullmatch(function):
                yield arguments
        case "preproc_def" if _WIDE_TYPE.fullmatch(wide := _field(node, "value").strip()):
            yield "int".join(code.rsplit(wide, 1))
        case "declaration" | "type_definition" | "alias_declaration" if _WIDE_TYPE.fullmatch(
            wide := _field(node, "type")
        ):
            if all(part.type != "function_declarator" for part in parts) and not code.startswith("const"):
                yield code.replace(wide, "int", 1)


def _binary_mutations(node: Node) -> Iterator[str]:
    left, operator, right = (_field(node, name) for name in ("left", "operator", "right"))
    others = _OPERATORS.get(operator, "").split()
    if operator in ("<<", ">>") and _STREAM.match(_text(node)):
        return
    if operator not in ("&&", "||", "and", "or") and _NOT_A_NUMBER.search(_text(node)):
        others = others[:1] if operator in ("==", "!=") else []
    elif operator in _LOOP_COMPARISONS and node.parent and node.parent.type == "for_statement":
        other, sign = _LOOP_COMPARISONS[operator]
        others = [other]
        if not re.search(r"(^|[-+] *)\d+$", right):  # or else changing that constant does the same
            yield f"{_text(node)} {sign} 1"
    yield from (_with_operator(node, other) for other in others)
    if operator == "%":
        yield left


def _neighbours(literal: str) -> Iterator[str]:
    """One more and one less. Large constants are array sizes, infinities or moduli, where that shows nothing."""
    if number := re.fullmatch(r"(-?(?:0|[1-9]\d{0,3}))(\.\d*)?([uUlL]*)", literal):
        for value in (int(number[1]) + 1, int(number[1]) - 1):
            changed = f"{value}{number[2] or ''}{number[3]}"
            yield f"({changed})" if value < 0 else changed


def _with_operator(node: Node, operator: str) -> str:
    return f"{_field(node, 'left')} {operator} {_field(node, 'right')}"


def _function_name(node: Node | None) -> str:
    """Empty for an operator, a method defined outside its class, or a macro such as `rep(i, n) { ... }`."""
    declarator = node.child_by_field_name("declarator") if node and node.child_by_field_name("type") else None
    name = _field(declarator, "declarator") if declarator else ""
    return name if name.isidentifier() else ""


def _enclosing(node: Node, *types: str) -> Node | None:
    parent = node.parent
    while parent and parent.type not in types:
        parent = parent.parent
    return parent


def _field(node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return _text(child) if child else ""


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="surrogateescape")
