"""Stand-ins for the other process's classes and objects. Whatever is asked of one is asked of the original."""

from __future__ import annotations

import contextlib
from types import FunctionType, GeneratorType, MethodType
from typing import Any, Callable, NamedTuple

from . import plain

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
# These are given the test's own value, so their answers could be rigged.
COMPARING = frozenset(
    [f"__{side}{name}__" for name in _ARITHMETIC.split() for side in ("", "r", "i")]
    + [f"__{name}__" for name in ("eq", "ne", "lt", "le", "gt", "ge", "contains")]
)
_GIVING = """call len iter next reversed getitem setitem delitem missing bool hash str repr format bytes int float
    complex index round trunc floor ceil abs neg pos invert enter exit fspath copy"""
SPECIAL = COMPARING | {f"__{name}__" for name in _GIVING.split()}
DESCRIBING = frozenset(("__doc__", "__name__", "__qualname__"))
_FORWARDED = DESCRIBING | {"__dict__", "__annotations__", "__wrapped__", "__members__", "__slots__"}
_OF_A_CLASS = ("__call__", "__iter__", "__len__", "__getitem__", "__reversed__")  # an Enum has them all
_TELLING = frozenset(
    """startswith endswith count index find rfind rindex issubset issuperset isdisjoint difference symmetric_difference
    intersection union equals compare eq isin""".split()  # noqa: SIM905
)

Ask = Callable[..., Any]  # an operation of link.py, then its arguments


class _Shape(NamedTuple):
    names: frozenset[str]  # of all that the original and its mirrored bases define
    methods: frozenset[str]
    base: Any


def describe_class(kind: type) -> list[str]:
    """What `new_class` takes, but for the bases."""
    own = {name: each for name, each in vars(kind).items() if type(name) is str and " " not in name}
    names = [name for name, each in own.items() if each is not None and (name in SPECIAL or not is_special(name))]
    methods = [name for name in names if type(own[name]) is FunctionType]
    return [kind.__name__, str(kind.__module__), " ".join(names), " ".join(methods)]


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Mirrors:
    def __init__(self, ask: Ask, allows: Callable[[str], bool]) -> None:
        """`allows` is asked before the original may see a value of this side and give its own opinion of it."""
        self.compared = False  # whether `==` was left to the other side's objects
        self._ask, self._allows = ask, allows
        self._shapes: dict[type, _Shape] = {}
        self.meta = self._metaclass()

    def new_class(self, name: str, module: str, names: str, methods: str, *bases: Any) -> type:
        if not all(each in self._shapes or each in plain.BASES or issubclass(each, BaseException) for each in bases):
            raise ValueError("a base that cannot be mirrored")
        own = frozenset(names.split())
        inherited = [self._shapes[base] for base in bases if base in self._shapes]
        space: dict[str, Any] = {each: self._operator(each) for each in own & SPECIAL}
        all_names = own.union(*(each.names for each in inherited))
        space.update({each: self._plain_equality(each) for each in ("__eq__", "__ne__") if each not in all_names})
        space.update(__module__=module, __hash__=self._operator("__hash__"), **self._attributes())
        if (module, name) == ("builtins", "generator"):
            space["__class__"] = GeneratorType
        if (module, name) == ("builtins", "function"):
            space["__get__"] = lambda function, owner, _=None: (
                function if owner is None else MethodType(function, owner)
            )
        made: type = self.meta(name, bases, space)
        if plain.base_of(made) in plain.PLAIN_VALUE and "__hash__" not in all_names:
            type.__setattr__(made, "__hash__", plain.base_of(made).__hash__)
        all_methods = frozenset(methods.split()).union(*(each.methods - own for each in inherited))
        self._shapes[made] = _Shape(all_names, all_methods, plain.base_of(made))
        return made

    def new_object(self, kind: Any, parts: list[Any]) -> Any:
        base = plain.base_of(kind)
        if issubclass(base, BaseException):
            return self._new_exception(kind, base, *parts)
        if kind not in self._shapes and kind is not object:
            raise ValueError("an object of a class that is not mirrored")
        if base in plain.PLAIN_VALUE:
            if type(parts[0]) is not base:
                raise ValueError("a plain value of another type")
            return base.__new__(kind, parts[0])
        made = base.__new__(kind)
        if parts:
            base.__init__(made, *([()] if base.__name__ == "deque" else []), *parts)
        return made

    def is_mirror(self, value: Any) -> bool:
        return type(value) in self._shapes or type(value) is self.meta

    def _new_exception(self, kind: Any, base: Any, args: Any, made_from: Any, fields: Any, cause: Any) -> BaseException:
        error: BaseException = base.__new__(kind, *made_from)
        with contextlib.suppress(TypeError):
            base.__init__(error, *made_from)
        object.__setattr__(error, "args", args)
        if cause is not None:
            object.__setattr__(error, "__cause__", cause)
        if kind not in self._shapes:
            vars(error).update((name, each) for name, each in fields if not name.startswith("_"))
        return error

    def _operator(self, name: str) -> Any:
        def operator(mirror: Any, /, *args: Any, **options: Any) -> Any:
            if name in COMPARING and not (self.is_mirror(args[0]) or self._allows(f"{name} {type(args[0]).__name__}")):
                return self._answer_here(mirror, name, *args)
            self.compared = self.compared or name in ("__eq__", "__ne__")
            return self._ask("operator", mirror, name, args, tuple(options.items()))

        return operator

    def _plain_equality(self, name: str) -> Any:
        """For a class without one of its own. Another submission's class of that name may have one."""

        def operator(mirror: Any, other: Any) -> Any:
            self.compared = self.compared or self.is_mirror(other)
            return getattr(self._shapes[type(mirror)].base, name)(mirror, other)

        return operator

    def _answer_here(self, mirror: Any, name: str, *args: Any) -> Any:
        """From the data that it gives up, without showing it the test's value."""
        base, kinds = self._shapes[type(mirror)].base, {each.__name__ for each in type(mirror).__mro__}
        if base is not object and hasattr(base, name):
            return getattr(base, name)(mirror, *args)
        if name == "__contains__":
            return any(each == args[0] for each in mirror)
        if kinds & {"UserList", "UserDict", "UserString"}:
            return getattr(mirror.data, name, lambda *_: NotImplemented)(*args)
        if name == "__eq__" and kinds & {"Mapping", "Set"}:
            return (dict(mirror) if "Mapping" in kinds else set(mirror)) == args[0]
        return NotImplemented

    def _attributes(self) -> dict[str, Any]:
        def get(mirror: Any, name: str) -> Any:
            shape = self._shapes[type(mirror)]
            if is_special(name):
                return self._ask("get", mirror, name) if name in _FORWARDED else object.__getattribute__(mirror, name)
            if name not in shape.names and hasattr(shape.base, name):
                return object.__getattribute__(mirror, name)
            if name in _TELLING and not self._allows(name):
                # Any class may have a count() of its own, but one that was given the test's value could be rigged.
                is_data = name not in shape.methods and not callable(value := self._ask("get", mirror, name))
                return value if is_data else self._without_arguments(mirror, name)
            if name in shape.methods:
                return lambda *args, **options: self._ask("method", mirror, name, args, tuple(options.items()))
            return self._ask("get", mirror, name)

        def change(mirror: Any, name: str, *value: Any) -> None:
            if is_special(name) and isinstance(mirror, BaseException):  # such as __traceback__
                object.__setattr__(mirror, name, *value)
            else:
                self._ask("set" if value else "delete", mirror, name, *value)

        return {
            "__getattribute__": get,
            "__setattr__": change,
            "__delattr__": change,
            "__dir__": lambda mirror: self._ask("dir", mirror),
            "__deepcopy__": lambda mirror, _: self._ask("deepcopy", mirror),
            "__copy__": lambda mirror: self._ask("copy", mirror),
        }

    def _without_arguments(self, mirror: Any, name: str) -> Any:
        def method(*args: Any) -> Any:
            if all(map(self.is_mirror, args)):
                return self._ask("method", mirror, name, args, ())
            if not hasattr(base := self._shapes[type(mirror)].base, name):
                raise TypeError(f"the test needs a plain value for {name}(), not a {type(mirror).__name__}")
            return getattr(base, name)(mirror, *args)

        return method

    def _metaclass(self) -> type:
        def require_mirror(kind: type) -> None:
            if kind not in self._shapes:
                raise TypeError(f"{kind.__name__} is derived from a class in another process")

        def forwarded(name: str) -> Any:
            def operator(kind: type, /, *args: Any, **options: Any) -> Any:
                require_mirror(kind)
                return self._ask("operator", kind, name, args, tuple(options.items()))

            return operator

        def get(kind: type, name: str) -> Any:
            is_here = is_special(name) and name not in ("__doc__", "__members__", "__annotations__", "__slots__")
            return (
                type.__getattribute__(kind, name)
                if is_here or kind not in self._shapes
                else self._ask("get", kind, name)
            )

        def change(kind: type, name: str, *value: Any) -> None:
            require_mirror(kind)
            self._ask("set" if value else "delete", kind, name, *value)

        space = {name: forwarded(name) for name in _OF_A_CLASS}
        space.update(__getattribute__=get, __setattr__=change, __delattr__=change, __bool__=lambda _: True)
        return type("Mirror", (type,), {**space, "__dir__": lambda kind: self._ask("dir", kind)})
