"""The types that cross between the two processes by value: how each is taken apart, and put together again."""

from __future__ import annotations

import datetime
import pathlib
from array import array
from binascii import a2b_base64, b2a_base64
from collections import Counter, OrderedDict, defaultdict, deque
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from operator import is_
from types import MappingProxyType, SimpleNamespace
from typing import Any, Callable, NamedTuple


class Value(NamedTuple):
    """A type that cannot change."""

    parts: Callable[[Any], Any]
    build: Callable[..., Any]  # from its parts


class Container(NamedTuple):
    """A type that can change. Each process has a copy, and the copies are kept alike."""

    parts: Callable[[Any], list[Any]]
    fill: Callable[[Any, list[Any]], object]  # replaces what it holds
    empty: Callable[..., Any]  # from what `settings` gives
    settings: Callable[[Any], Any] = lambda _: ()
    same: Callable[[list[Any], list[Any]], bool] = lambda old, new: len(old) == len(new) and all(map(is_, old, new))


def _fields(*names: str) -> Callable[[Any], Any]:
    return lambda value: [getattr(value, name) for name in names]


def _items(kind: Any) -> tuple[Any, Any]:
    """The parts and the filling of a mapping. These call no method that a subclass has replaced."""

    def fill(target: Any, parts: list[Any]) -> None:
        kind.clear(target)
        for key, value in zip(parts[::2], parts[1::2]):
            kind.__setitem__(target, key, value)

    return lambda value: list(chain.from_iterable(kind.items(value))), fill


def _members(kind: Any, add: Any) -> tuple[Any, Any]:
    return lambda value: list(kind.__iter__(value)), lambda target, parts: (kind.clear(target), add(target, parts))


def _fill_array(target: Any, parts: list[Any]) -> None:
    target[:] = array(target.typecode, _exactly(bytes, parts[0]))


def _exactly(kind: type, value: Any) -> Any:
    """bytes(10**12) is not a way to write bytes."""
    if type(value) is not kind:
        raise ValueError(f"expected {kind.__name__}")
    return value


def _equal(old: list[Any], new: list[Any]) -> bool:
    return old == new


_CLOCK = ("hour", "minute", "second", "microsecond", "tzinfo", "fold")
_DAY = ("year", "month", "day")
_dict_parts, _fill_dict = _items(dict)

VALUES: dict[type, Value] = {
    int: Value(lambda value: [hex(value)], lambda digits: int(digits, 16)),
    tuple: Value(tuple.__iter__, lambda *parts: parts),
    frozenset: Value(frozenset.__iter__, lambda *parts: frozenset(parts)),
    bytes: Value(lambda value: [b2a_base64(value).decode()], a2b_base64),
    complex: Value(_fields("real", "imag"), complex),
    range: Value(_fields("start", "stop", "step"), range),
    slice: Value(_fields("start", "stop", "step"), slice),
    type(...): Value(lambda _: (), lambda: ...),
    type(NotImplemented): Value(lambda _: (), lambda: NotImplemented),
    Decimal: Value(lambda value: [str(value)], Decimal),
    Fraction: Value(_fields("numerator", "denominator"), lambda top, bottom: Fraction(top, bottom)),
    datetime.date: Value(_fields(*_DAY), datetime.date),
    datetime.time: Value(_fields(*_CLOCK), lambda *parts: datetime.time(*parts[:-1], fold=parts[-1])),
    datetime.datetime: Value(_fields(*_DAY, *_CLOCK), lambda *parts: datetime.datetime(*parts[:-1], fold=parts[-1])),
    datetime.timedelta: Value(_fields("days", "seconds", "microseconds"), datetime.timedelta),
    datetime.timezone: Value(lambda value: value.__getinitargs__(), datetime.timezone),
    pathlib.PosixPath: Value(lambda value: [str(value)], pathlib.PosixPath),
    pathlib.PurePosixPath: Value(lambda value: [str(value)], pathlib.PurePosixPath),
    type({}.keys()): Value(iter, lambda *keys: dict.fromkeys(keys).keys()),
    type({}.items()): Value(iter, lambda *items: dict(items).items()),
    MappingProxyType: Value(lambda value: value.items(), lambda *items: MappingProxyType(dict(items))),
}
CONTAINERS: dict[type, Container] = {
    list: Container(*_members(list, list.extend), empty=list),
    set: Container(*_members(set, set.update), empty=set),
    deque: Container(*_members(deque, deque.extend), empty=lambda most: deque(maxlen=most), settings=_fields("maxlen")),
    dict: Container(_dict_parts, _fill_dict, dict),
    Counter: Container(_dict_parts, _fill_dict, Counter),
    defaultdict: Container(_dict_parts, _fill_dict, defaultdict, _fields("default_factory")),
    OrderedDict: Container(*_items(OrderedDict), empty=OrderedDict),
    SimpleNamespace: Container(
        lambda value: _dict_parts(vars(value)), lambda target, parts: _fill_dict(vars(target), parts), SimpleNamespace
    ),
    bytearray: Container(
        lambda value: [bytes(value)],
        lambda target, parts: bytearray.__init__(target, _exactly(bytes, parts[0])),
        bytearray,
        same=_equal,
    ),
    array: Container(lambda value: [value.tobytes()], _fill_array, array, _fields("typecode"), _equal),
}
# An object of a subclass gives up its plain value, by a method that the subclass cannot replace.
PLAIN_VALUE: dict[type, Callable[[Any], Any]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: lambda value: bytes(memoryview(value)),
    tuple: lambda value: tuple(tuple.__iter__(value)),
    frozenset: lambda value: frozenset(frozenset.__iter__(value)),
}
BASES = frozenset((object, *PLAIN_VALUE, list, set, deque, dict, Counter, defaultdict, OrderedDict))
TYPES = frozenset((*BASES, *VALUES, *CONTAINERS, bool, type(None)))


def base_of(kind: type) -> Any:
    """The nearest plain type or built-in exception that it is derived from."""
    return next(
        each for each in kind.__mro__ if each in BASES or (issubclass(each, BaseException) and is_built_in(each))
    )


def is_built_in(kind: type) -> bool:
    return kind.__module__ == "builtins" and type(kind) is type
