"""numpy's and pandas' types, which cross by value. Neither package is imported until one of its values crosses."""

from __future__ import annotations

from importlib import import_module
from typing import Any, Callable

from .plain import Container, Value

PACKAGES = ("numpy", "pandas")
_RAW_KINDS = "biufcmMSU"  # their bytes hold no pointers


def name_of(value: Any, is_shared: Callable[[Any], bool]) -> str | None:
    """Its key in VALUES or CONTAINERS. None if it has to stay in its own process."""
    kind = type(value)
    if kind.__module__ == "numpy":
        numpy = import_module("numpy")
        if kind is numpy.ndarray:
            is_view = type(value.base) is kind and is_shared(value.base) and not is_shared(value)
            if is_view and value.base.flags.c_contiguous and value.dtype.kind in _RAW_KINDS:
                return "view"
            return "ndarray" if value.dtype.kind in _RAW_KINDS + "O" else None
        return "scalar" if isinstance(value, numpy.generic) and value.dtype.kind in _RAW_KINDS else None
    if kind.__module__.startswith("numpy"):
        return "dtype" if isinstance(value, import_module("numpy").dtype) and not value.names else None
    if isinstance(value, import_module("pandas").Index):
        return "Index"
    return kind.__name__ if kind.__name__ in (*VALUES, *CONTAINERS) else None


def _array_parts(value: Any) -> list[Any]:
    return [value.dtype.str, value.shape, tuple(value.flat) if value.dtype.kind == "O" else value.tobytes()]


def _array(dtype: str, shape: tuple[int, ...], content: Any) -> Any:
    numpy = import_module("numpy")
    kind = numpy.dtype(str(dtype))
    if kind.kind == "O":
        result = numpy.empty(len(content), object)
        for index, each in enumerate(content):
            result[index] = each
        return result.reshape(shape)
    if kind.kind not in _RAW_KINDS:
        raise ValueError(f"an array of {dtype}")
    return numpy.frombuffer(content, kind).reshape(shape).copy() if kind.itemsize else numpy.zeros((), kind)


def _view_parts(view: Any) -> list[Any]:
    offset = view.__array_interface__["data"][0] - view.base.__array_interface__["data"][0]
    return [view.base, offset, view.strides, *_array_parts(view)]


def _view(base: Any, offset: int, strides: tuple[int, ...], *parts: Any) -> Any:
    """A test may check that a result is a copy, and not a view. numpy checks that a view lies within its base."""
    numpy, copy = import_module("numpy"), _array(*parts)
    is_raw = type(base) is numpy.ndarray and not (base.dtype.hasobject or copy.dtype.hasobject)
    if not (is_raw and base.size and base.flags.c_contiguous):
        return copy
    return numpy.ndarray(copy.shape, copy.dtype, base, offset, strides)


def _fill_array(target: Any, parts: list[Any]) -> None:
    new = _array(*parts)
    if target.shape != new.shape:
        if target.size not in (0, new.size):  # a view of it would be left pointing at freed memory
            raise ValueError("an array was resized in place")
        target.resize(new.shape, refcheck=False)
    target[...] = new


def _column_parts(column: Any) -> tuple[Any, ...]:
    """Of a Series or an Index."""
    dtype = column.dtype
    if isinstance(dtype, import_module("numpy").dtype):
        return ("numpy", *_array_parts(column.to_numpy()))
    if dtype.name == "category":
        return ("category", tuple(_array_parts(column.array.codes)), _index_parts(dtype.categories), dtype.ordered)
    return ("other", str(dtype), tuple(column))


def _column(kind: str, *parts: Any) -> Any:
    pandas = import_module("pandas")
    if kind == "category":
        return pandas.Categorical.from_codes(_array(*parts[0]), _index(*parts[1]), parts[2])
    return _array(*parts) if kind == "numpy" else pandas.array(list(parts[1]), dtype=str(parts[0]))


def _index_parts(index: Any) -> tuple[Any, ...]:
    pandas = import_module("pandas")
    if isinstance(index, pandas.RangeIndex):
        return ("range", index.name, range(index.start, index.stop, index.step))
    if isinstance(index, pandas.MultiIndex):
        return ("levels", None, *(_index_parts(index.get_level_values(level)) for level in range(index.nlevels)))
    return ("values", index.name, _column_parts(index), getattr(index, "freqstr", None))


def _index(kind: str, name: Any, *parts: Any) -> Any:
    pandas = import_module("pandas")
    if kind == "range":
        return pandas.RangeIndex.from_range(parts[0], name=name)
    if kind == "levels":
        return pandas.MultiIndex.from_arrays([_index(*level) for level in parts])
    values = _column(*parts[0])
    index = pandas.Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
    return type(index)(index, freq=parts[1]) if parts[1] else index


def _series(parts: tuple[Any, ...], index: Any = None) -> Any:
    values = _column(*parts)
    return import_module("pandas").Series(values, index, dtype=values.dtype)


def _fill_series(target: Any, parts: list[Any]) -> None:
    target.__init__(_series(parts[2], _index(*parts[1])))
    target.name = parts[0]


def _frame_parts(frame: Any) -> list[Any]:
    return [_index_parts(frame.index), _index_parts(frame.columns), *(_column_parts(each) for _, each in frame.items())]


def _fill_frame(target: Any, parts: list[Any]) -> None:
    index = _index(*parts[0])
    frame = import_module("pandas").DataFrame(dict(enumerate(map(_series, parts[2:]))), index=range(len(index)))
    frame.index, frame.columns = index, _index(*parts[1])
    target.__init__(frame)


def _same(old: Any, new: Any) -> bool:
    """By value where that asks nothing of an object in the other process."""
    if type(old) is not type(new):
        return False
    if type(old) in (list, tuple):
        return len(old) == len(new) and all(map(_same, old, new))
    is_plain = type(old) in (bytes, str, int, float, range) or type(old).__module__.startswith(PACKAGES)
    return old is new or (is_plain and (old == new if type(old) in (bytes, str) else repr(old) == repr(new)))


def owns_its_data(value: Any) -> bool:
    return type(value).__name__ != "ndarray" or value.base is None


def _of_pandas(name: str) -> Any:
    return lambda *parts: getattr(import_module("pandas"), name)(*parts)


VALUES = {
    "scalar": Value(
        lambda value: _array_parts(import_module("numpy").asarray(value)), lambda *parts: _array(*parts)[()]
    ),
    "view": Value(_view_parts, _view),
    "dtype": Value(lambda value: [value.str], lambda name: import_module("numpy").dtype(str(name))),
    "Index": Value(_index_parts, _index),
    "Timestamp": Value(
        lambda value: [value.asm8, value.tz and str(value.tz)],
        lambda utc, zone: _of_pandas("Timestamp")(utc).tz_localize("UTC").tz_convert(zone),
    ),
    "Timedelta": Value(lambda value: [value.asm8], _of_pandas("Timedelta")),
    "Interval": Value(lambda value: [value.left, value.right, value.closed], _of_pandas("Interval")),
    "Period": Value(lambda value: [str(value), value.freqstr], _of_pandas("Period")),
    "NaTType": Value(lambda _: (), lambda: import_module("pandas").NaT),
    "NAType": Value(lambda _: (), lambda: import_module("pandas").NA),
}
CONTAINERS = {
    "ndarray": Container(
        _array_parts,
        _fill_array,
        lambda dtype: import_module("numpy").empty(0, str(dtype)),
        lambda value: [value.dtype.str],
        _same,
    ),
    "Series": Container(
        lambda value: [value.name, _index_parts(value.index), _column_parts(value)],
        _fill_series,
        lambda: import_module("pandas").Series(dtype=object),
        same=_same,
    ),
    "DataFrame": Container(_frame_parts, _fill_frame, _of_pandas("DataFrame"), same=_same),
}
