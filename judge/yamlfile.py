"""Reads a YAML file into typed values, with errors that name the line."""

import re
from collections.abc import Callable
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any, NoReturn, Self, TypeVar

import msgspec
import yaml

from judge import text
from judge.errors import UsageError, suggestion

T = TypeVar("T")
Place = tuple[str | int, ...]  # the keys and indexes that lead to a value, as in ("groups", 0, "name")

_MAX_BYTES = 1 << 20
_MAX_DEPTH = 40
_MAX_VALUES = 200_000
_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
_TEXT_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_TYPE_NAMES = {"str": "text", "int": "a whole number", "float": "a number", "object": "keys with values",
               "array": "a list", "bool": "true or false", "null": "nothing"}  # fmt: skip
_NUMBER_WITH_COMMA = r"-?[0-9.]*[0-9](, ?[0-9][0-9.]*)+([eE]-?[0-9]+)? ?[A-Za-z]*"
_NO_COMMA = "write a number without a comma, as in 1.5 or 1500"


class Quantity(float):
    """A number that may be written with a unit."""

    units: tuple[tuple[str, float], ...]
    maximum: float
    remedy: str

    @classmethod
    def parse(cls, written: object) -> Self:
        if re.fullmatch(_NUMBER_WITH_COMMA, str(written).strip()):
            raise ValueError(f"{str(written).strip()[:40]!r} is not a number; {_NO_COMMA}")
        match = re.fullmatch(r"([0-9]*\.?[0-9]+(?:e-?[0-9]+)?) ?([a-z]*)", str(written).strip().lower())
        scales = [scale for names, scale in cls.units if match and match[2] in names.split(",")]
        if not match or not scales or not 0 < float(match[1]) * scales[0] <= cls.maximum:
            raise ValueError(f"{str(written)[:40]!r} is not {cls.remedy}")
        return cls(float(match[1]) * scales[0])


class Seconds(Quantity):
    units = ((",s,sec,secs,second,seconds", 1), ("ms", 0.001), ("min", 60))
    maximum = 3600
    remedy = "a time above 0 and up to an hour; write seconds, as in 2, 1.5s or 500ms"


class Mebibytes(Quantity):
    units = ((",m,mb,mib", 1), ("k,kb,kib", 1 / 1024), ("g,gb,gib", 1024))
    maximum = 1 << 18
    remedy = "a size above 0 and up to 256 GiB; write MiB, as in 256, 256MB or 1GB"


class YamlFile:
    def __init__(
        self, path: Path, shown_as: str | None = None, expand: Callable[[str], str] = str, as_text: bool = False
    ) -> None:
        """With `as_text`, every value stays as it was typed. YAML would make 5:00:00 and 007 into 18000 and 7."""
        self._name = shown_as or str(path)
        self._loader = _TEXT_LOADER if as_text else _LOADER
        self._lines: dict[Place, int] = {}
        self._scalars: dict[Place, str] = {}
        self._numbers_with_commas: list[Place] = []
        content = text.read_bounded(path, self._name, _MAX_BYTES, "the most that a settings file may be")
        try:
            self.data: Any = self._load(expand(text.decode(content).replace("\N{NO-BREAK SPACE}", " ")))
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            hint = "; indent with spaces, not tabs" if b"\n\t" in content else ""
            line = f", line {mark.line + 1}" if mark else ""
            raise UsageError(f"{self._name}{line}: not valid YAML: {error.problem}{hint}") from None
        except (yaml.YAMLError, ValueError) as error:
            raise UsageError(f"{self._name}: not valid YAML: {str(error).splitlines()[0]}") from None

    def convert(self, kind: type[T], data: object, at: Place = ()) -> T:
        """Converts `data` to the type `kind`. `at` is its place in the file, for the line number in an error."""
        try:
            return msgspec.convert(data, kind, strict=False, dec_hook=lambda quantity, value: quantity.parse(value))
        except msgspec.ValidationError as error:
            self._fail_validation(str(error), kind, at)

    def _fail_validation(self, error: str, kind: type, at: Place) -> NoReturn:
        message, _, path = error.partition(" - at `$")
        steps = tuple(int(step) if step.isdigit() else step for step in re.findall(r"\w+|\.\.\.", path))
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", message, re.DOTALL):
            hint = suggestion(unknown[1], _choices(kind, steps))
            self.fail((*at, *steps, unknown[1]), f"unknown key '{unknown[1]}'; {hint}")
        if invalid := re.fullmatch(r"Invalid enum value '?(.*?)'?", message):
            message = f"unknown value '{invalid[1]}'; {suggestion(invalid[1], _choices(kind, steps))}"
        message = re.sub(r"`([\w |]+)`", _plain_type_names, message).replace("Object missing required field", "needs")
        known = (*at, *takewhile(lambda step: step != "...", steps))  # msgspec does not name a dictionary's key
        if message.endswith("got text") and any(each[: len(known)] == known for each in self._numbers_with_commas):
            message += f"; {_NO_COMMA}"
        where = ".".join(str(step) for step in (*at, *steps) if isinstance(step, str) and step != "...")
        self.fail((*at, *steps), (f"{where}: " if where else "") + message[0].lower() + message[1:])

    def written(self, *at: str | int) -> str:
        """A single value's text, before YAML made it a number or a truth value."""
        return self._scalars[at]

    def fail(self, at: Place, message: str) -> NoReturn:
        while at and at not in self._lines:
            at = at[:-1]
        raise UsageError(f"{self._name}{f', line {self._lines[at]}' if at else ''}: {message}")

    def _load(self, content: str) -> object:
        depth = 0
        for event in yaml.parse(content, _LOADER):  # first, since deep nesting would overflow the loader's C stack
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_DEPTH:
                self.fail((), f"nested more than {_MAX_DEPTH} deep")
        loader = self._loader(content)
        root = loader.get_single_node()
        if root is None:
            return {}
        self._record_lines(root, ())
        return loader.construct_document(root)

    def _record_lines(self, node: yaml.Node, at: Place) -> None:
        if len(at) > _MAX_DEPTH or len(self._lines) > _MAX_VALUES:
            self.fail((), "its aliases expand without end; write the values out")
        if isinstance(node, yaml.ScalarNode):
            self._scalars[at] = node.value
        children: list[tuple[str | int, yaml.Node, yaml.Node]] = []
        if isinstance(node, yaml.SequenceNode):
            children = [(index, item, item) for index, item in enumerate(node.value)]
        elif isinstance(node, yaml.MappingNode):
            if not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
                self.fail(at, "a key must be a plain word; quote any value that begins with a brace")
            children = [(key.value, key, value) for key, value in node.value]
            if node.flow_style:
                self._refuse_split_number(node)
        elif re.fullmatch(_NUMBER_WITH_COMMA, node.value):
            self._numbers_with_commas.append(at)
        for step, start, child in children:
            first = self._lines.get((*at, step))
            self._lines[*at, step] = start.start_mark.line + 1
            if first:
                self.fail((*at, step), f"'{step}' was already given on line {first}; keep one")
            self._record_lines(child, (*at, step))

    def _refuse_split_number(self, node: yaml.MappingNode) -> None:
        """Between braces, YAML reads `a: 1,5` as `a: 1` and a key `5` without a value."""
        for (key, value), (next_key, next_value) in pairwise(node.value):
            written = f"{value.value},{next_key.value}" if isinstance(value, yaml.ScalarNode) else ""
            if next_value.value == "" and re.fullmatch(_NUMBER_WITH_COMMA, written):
                place = f"{self._name}, line {value.start_mark.line + 1}"
                raise UsageError(f"{place}: {key.value}: {written[:40]!r} is not a number; {_NO_COMMA}")


def _plain_type_names(match: re.Match[str]) -> str:
    names = match[1].split(" | ")
    return " or ".join(_TYPE_NAMES.get(name, f"'{name}'") for name in names if name != "null" or len(names) == 1)


def _choices(kind: type, steps: Place) -> list[str]:
    """The keys or enum values that the type `kind` allows at the place `steps`."""
    from msgspec import inspect

    def alternatives(info: inspect.Type) -> list[inspect.Type]:
        if isinstance(info, inspect.Metadata):
            return alternatives(info.type)
        if isinstance(info, inspect.UnionType):
            return [each for member in info.types for each in alternatives(member)]
        return [info]

    found = alternatives(inspect.type_info(kind))
    for step in steps:
        inner = [field.type for info in found for field in getattr(info, "fields", ()) if field.encode_name == step]
        inner += [getattr(info, name) for info in found for name in ("item_type", "value_type") if hasattr(info, name)]
        found = [each for info in inner for each in alternatives(info)]
    keys = [field.encode_name for info in found for field in getattr(info, "fields", ())]
    return keys + [str(value) for info in found for value in getattr(info, "values", ())]
