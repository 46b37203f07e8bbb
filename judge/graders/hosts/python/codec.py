"""Turns values into JSON and back, and keeps a table of the objects that both processes know.

None, booleans, floats, strings and small integers are themselves. Any other value is a list that starts with a tag:

    [TYPE, part, ...]                         a value that cannot change; see plain.py
    ["known", number]                         an object in the table
    ["copy", number, TYPE, setting, ...]      a new container
    ["class", number, name, module, ...]      a new class, which the receiver mirrors; see mirrors.py
    ["object", number, class, part, ...]      a new object, which stays with the sender
    ["named", module, name, otherwise]        something that the receiver may have too, such as ValueError

A message is [body, contents, forgotten]. `contents` has what each new or changed container holds, so containers may be
nested to any depth, or hold themselves. Decoding calls only the builders in plain.py, arrays.py and mirrors.py.
"""

from __future__ import annotations

import contextlib
import sys
from json import JSONDecoder, JSONEncoder
from sys import getrefcount
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, Callable

from . import arrays, plain
from .mirrors import Mirrors, describe_class

MAX_DEPTH = 200  # of tuples within tuples
_SCALARS = frozenset((type(None), bool, float, str))
_SMALL = 1 << 63
_ITEMS_PER_STEP = 50  # comparing this many costs about as much as encoding one
_STEPS_PER_ARRAY = 50
_VALUES = {**{kind.__name__: each for kind, each in plain.VALUES.items()}, **arrays.VALUES}
_CONTAINERS = {**{kind.__name__: each for kind, each in plain.CONTAINERS.items()}, **arrays.CONTAINERS}
_to_json = JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = JSONDecoder().decode


class Malformed(Exception):
    """A message that cannot be decoded, or a value that cannot be encoded."""


class Codec:
    def __init__(self, first_number: int, mirrors: Mirrors, find: Callable[[str, str], Any], own: set[str]) -> None:
        """One side numbers its objects 0, 2, 4 and the other 1, 3, 5.

        `find` gives this side's object for a name, or None. What the modules in `own` define is never sent by name.
        """
        self.steps = 0  # a measure of the work done, which is the same on every machine
        self._next = first_number
        self._mirrors, self._find, self._own = mirrors, find, own
        self._objects: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}  # by id
        self._containers: dict[int, plain.Container] = {}
        self._shared: dict[int, list[Any]] = {}  # what each container held when the other side last knew
        self._unsent: list[int] = []
        self._to_forget: list[int] = []
        self._decoding = 0

    def encode(self, body: list[Any]) -> bytes:
        # Filling a set asks for hashes. Such a call must not tell of containers that are half filled.
        forgotten = [] if self._decoding else self._find_changes()
        encoded, contents = self._encode_all(body, 0), []
        while self._unsent:
            number = self._unsent.pop()
            self._shared[number] = self._containers[number].parts(self._objects[number])
            contents.append([number, *self._encode_all(self._shared[number], 0)])
        return _to_json([encoded, contents, forgotten]).encode()

    def decode(self, data: bytes) -> list[Any]:
        """Raises Malformed, and nothing else, whatever the data."""
        self._decoding += 1
        try:
            body, contents, forgotten = _from_json(data.decode())
            self._to_forget += forgotten
            decoded = self._decode_all(body, 0)
            for number, parts in [(number, self._decode_all(parts, 0)) for number, *parts in contents]:
                container, target = self._containers[number], self._objects[number]
                container.fill(target, parts)
                self._shared[number] = container.parts(target)
            while self._to_forget and self._decoding == 1:  # an outer message may still have to fill it
                self._forget(self._to_forget.pop())
            return decoded
        except Exception as error:
            raise Malformed(f"{type(error).__name__}: {error}"[:200]) from None
        finally:
            self._decoding -= 1

    def is_lent(self, value: Any) -> bool:
        """Whether it is an object of this side for which the other side has a mirror."""
        number = self._numbers.get(id(value))
        return number is not None and number % 2 == self._next % 2 and type(value) not in plain.CONTAINERS

    def _find_changes(self) -> list[int]:
        """Notes the containers that have changed. Gives those that this side has dropped, and so cannot see again."""
        dropped = []
        for number in list(self._containers):
            container, old = self._containers[number], self._shared.get(number, [])
            is_dropped = getrefcount(self._objects[number]) == 2  # the table's reference, and the argument
            if container in arrays.CONTAINERS.values():
                is_dropped = is_dropped and arrays.owns_its_data(self._objects[number])
                self.steps += _STEPS_PER_ARRAY + self._objects[number].size // _ITEMS_PER_STEP
            else:
                is_dropped = is_dropped and type(self._objects[number]) in plain.CONTAINERS
                self.steps += 1 + len(old) // _ITEMS_PER_STEP
            if not container.same(old, container.parts(self._objects[number])):
                self._unsent.append(number)
            elif is_dropped:
                self._forget(number)
                dropped.append(number)
            del old  # which would keep its items alive
        return dropped

    def _forget(self, number: int) -> None:
        del self._containers[number], self._numbers[id(self._objects.pop(number))]
        self._shared.pop(number, None)

    def _add(self, number: int, value: Any, container: plain.Container | None = None) -> Any:
        if type(number) is not int or number in self._objects:
            raise ValueError("an object's number is not new")
        self._objects[number], self._numbers[id(value)] = value, number
        if container:
            self._containers[number] = container
        return value

    def _add_own(self, value: Any, container: plain.Container | None = None) -> int:
        number, self._next = self._next, self._next + 2
        self._add(number, value, container)
        if container:
            self._unsent.append(number)
        return number

    def _encode_all(self, values: Any, depth: int) -> list[Any]:
        if depth > MAX_DEPTH:
            raise Malformed(f"tuples are nested more than {MAX_DEPTH} deep")
        encoded = [
            each
            if type(each) in _SCALARS or (type(each) is int and -_SMALL < each < _SMALL)
            else self._tag(each, depth)
            for each in values
        ]
        self.steps += len(encoded)
        return encoded

    def _tag(self, value: Any, depth: int) -> list[Any]:
        kind = type(value)
        name = kind.__name__ if kind in plain.VALUES or kind in plain.CONTAINERS else None
        if (
            not name
            and str(kind.__module__).partition(".")[0] in arrays.PACKAGES
            and type(kind) is not self._mirrors.meta
        ):
            name = arrays.name_of(value, lambda each: id(each) in self._numbers)
        if name in _VALUES:
            return [name, *self._encode_all(_VALUES[name].parts(value), depth + 1)]
        if name and id(value) not in self._numbers:
            settings = self._encode_all(_CONTAINERS[name].settings(value), depth + 1)
            return ["copy", self._add_own(value, _CONTAINERS[name]), name, *settings]
        reference = self._reference(value, depth)
        return ["named", *path, reference] if (path := self._path_of(value)) else reference

    def _path_of(self, value: Any) -> tuple[str, str] | None:
        """The module and the name under which both sides may have it."""
        kind = type(value)
        if kind is ModuleType:
            path = value.__name__, ""
        elif kind in (FunctionType, BuiltinFunctionType) or (issubclass(kind, type) and kind is not self._mirrors.meta):
            path = str(value.__module__), value.__qualname__
        else:
            return None
        is_common = path[0].partition(".")[0] not in self._own
        return path if is_common and (value is type(None) or look_up(*path) is value) else None

    def _reference(self, value: Any, depth: int) -> list[Any]:
        if id(value) in self._numbers:
            return ["known", self._numbers[id(value)]]
        if issubclass(type(value), type):
            bases = [self._class(base, depth + 1) for base in value.__bases__]
            return ["class", self._add_own(value), *describe_class(value), *bases]
        kind, base = self._class(type(value), depth + 1), plain.base_of(type(value))
        if base in plain.PLAIN_VALUE:
            parts = [plain.PLAIN_VALUE[base](value)]
        elif issubclass(base, BaseException):
            parts = _exception_parts(value, base)
        else:
            parts = list(plain.CONTAINERS[base].settings(value)) if base is not object else []
        encoded = self._encode_all(parts, depth + 1)
        return ["object", self._add_own(value, plain.CONTAINERS.get(base)), kind, *encoded]

    def _class(self, kind: type, depth: int) -> list[Any]:
        """As a base, or as an object's class. Only plain types and exceptions are then the receiver's own."""
        if kind in plain.BASES:
            return ["named", kind.__module__, kind.__name__, None]
        return self._tag(kind, depth) if issubclass(kind, BaseException) else self._reference(kind, depth)

    def _decode_all(self, values: list[Any], depth: int) -> list[Any]:
        if depth > MAX_DEPTH or type(values) is not list or dict in map(type, values):
            raise ValueError("not a list of values, or nested too deep")
        self.steps += len(values)
        return [self._untag(each, depth + 1) if type(each) is list else each for each in values]

    def _untag(self, tagged: list[Any], depth: int) -> Any:
        tag = tagged[0]
        if tag == "known":
            return self._objects[tagged[1]]
        parts = self._decode_all(tagged[1:], depth)
        if tag in ("copy", "class", "object") and parts[0] % 2 == self._next % 2:
            raise ValueError("an object's number is not the sender's to give")
        if tag == "named":
            module, name, otherwise = parts
            found = self._find(module, name)
            return otherwise if found is None else found
        if tag == "copy":
            container = _CONTAINERS[parts[1]]
            return self._add(parts[0], container.empty(*parts[2:]), container)
        if tag == "class":
            return self._add(parts[0], self._mirrors.new_class(*parts[1:]))
        if tag == "object":
            made = self._mirrors.new_object(parts[1], parts[2:])
            return self._add(parts[0], made, plain.CONTAINERS.get(plain.base_of(parts[1])))
        return _VALUES[tag].build(*parts)


def look_up(module: str, name: str) -> Any:
    """In a module that is loaded. None if it is not there."""
    if (module, name) == ("builtins", "NoneType"):
        return type(None)
    found: Any = sys.modules.get(module)
    for part in filter(None, name.split(".")):
        found = getattr(found, "__dict__", {}).get(part)
    return found


def _exception_parts(error: Any, base: Any) -> list[Any]:
    """Its arguments, those that its built-in base is made from, its public attributes, and its cause."""
    made_from = error.args
    with contextlib.suppress(Exception):
        made_from = base.__reduce__(error)[1]
    fields = tuple((name, each) for name, each in vars(error).items() if type(each) in (*_SCALARS, int))
    return [error.args, made_from, fields, None if error.__cause__ is error else error.__cause__]
