"""Reads the objects of an ICPC event feed or contest package, of any version from 2020-03 on."""

import codecs
import io
import itertools
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, cast

from judge import text
from judge.contest.files.values import open_file
from judge.errors import UsageError

Objects = dict[str, dict[str, dict[str, Any]]]  # by kind, and then by id; the contest and the state have the id ''

_SINGLE = ("contest", "state")
_KINDS = (*_SINGLE, "judgement-types", "problems", "groups", "organizations", "teams", "submissions", "judgements")
_FEED_NAMES = ("event-feed.ndjson", "event-feed.json", "event-feed", "events.ndjson")
_MAX_BYTES = 64 << 20  # of one line, or of one file of a package


def is_feed_or_package(path: Path) -> bool:
    """Anything but a contest file, or a folder with no submissions in it."""
    if path.is_dir():
        return _has_results(path)
    return path.suffix.lower() not in (".yaml", ".yml") and path.name != "contest.json"


def read_objects(path: Path, warn: Callable[[str], None]) -> Objects:
    try:
        if path.is_dir():
            return _package(path, warn)
        if not (path.is_file() and zipfile.is_zipfile(path)):
            return _feed(path, warn)
        with zipfile.ZipFile(path) as archive:
            top = zipfile.Path(archive)
            folders = (each for each in (top, *top.iterdir()) if each.is_dir() and _has_results(each))
            if not (folder := next(folders, None)):
                raise UsageError(f"{path}: not a contest package; it needs event-feed.ndjson or submissions.json")
            return _package(folder, warn)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise UsageError(f"{path}: cannot be unpacked ({error}); download it again") from None


def _has_results(folder: Traversable) -> bool:
    return any((folder / name).is_file() for name in (*_FEED_NAMES, "submissions.json"))


def _package(folder: Traversable, warn: Callable[[str], None]) -> Objects:
    """Where a package has both, its files fill in only what its feed lacks."""
    feed = next((folder / name for name in _FEED_NAMES if (folder / name).is_file()), None)
    objects = _feed(feed, warn) if feed else {kind: {} for kind in _KINDS}
    for kind in _KINDS:
        as_json, as_yaml = folder / f"{kind}.json", folder / f"{kind}.yaml"
        if objects[kind] or not (as_json.is_file() or as_yaml.is_file()):
            continue
        try:
            if as_json.is_file():
                data = json.loads(text.read_bounded(cast(Path, as_json), str(as_json), _MAX_BYTES))
            else:
                data = open_file(cast(Path, as_yaml)).data
            _update(objects, kind, None, data)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{as_json if as_json.is_file() else as_yaml}: cannot be read: {error}") from None
    return objects


def _feed(path: Traversable, warn: Callable[[str], None]) -> Objects:
    objects: Objects = {kind: {} for kind in _KINDS}
    for number, line in enumerate(_lines(path), 1):
        if not line.strip():
            continue
        try:
            event = json.loads(line)
            if not isinstance(event, dict) or not isinstance(event.get("type"), str):
                raise ValueError("it has no type")
            _apply(objects, event)
        except (ValueError, RecursionError) as error:
            if not line.endswith("\n") and any(objects.values()):  # a feed that is saved as it comes may end anywhere
                warn(f"{path}, line {number}: the last event is cut short, and was left out")
                break
            reason = error.msg if isinstance(error, json.JSONDecodeError) else error
            remedy = "a feed has one JSON event on each line; the older XML feed is not read"
            raise UsageError(f"{path}, line {number}: not an event ({reason}); {remedy}") from None
    return objects


def _lines(path: Traversable) -> Iterator[str]:
    with path.open("rb") as file:
        start = cast(io.BufferedReader, file).peek(2)
        # PowerShell saves what it downloads as UTF-16.
        encoding = "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
        lines = io.TextIOWrapper(file, encoding, errors="replace")
        for number in itertools.count(1):
            if len(line := lines.readline(_MAX_BYTES)) == _MAX_BYTES:
                raise UsageError(f"{path}, line {number}: longer than {text.size(_MAX_BYTES)}, the limit for an event")
            if not line:
                return
            yield line


def _apply(objects: Objects, event: dict[str, Any]) -> None:
    """Until version 2022-07, an event had an `op`, and its `id` was its own and not the object's."""
    kind, data = "contest" if event["type"] == "contests" else event["type"], event.get("data")
    if kind not in _KINDS:
        return
    if "op" in event and isinstance(data, dict):
        _update(objects, kind, data.get("id"), None if event["op"] == "delete" else data)
    else:
        _update(objects, kind, event.get("id"), data)


def _update(objects: Objects, kind: str, name: object, data: object) -> None:
    """A list replaces the whole collection, and None deletes the object."""
    if data is None:
        objects[kind].pop("" if kind in _SINGLE else str(name), None)
        return
    if isinstance(data, list):
        objects[kind].clear()
    for each in data if isinstance(data, list) else [data]:
        if not isinstance(each, dict) or not (kind in _SINGLE or "id" in each):
            raise ValueError(f"one of its {kind} is not an object with an id")
        objects[kind]["" if kind in _SINGLE else str(each["id"])] = each
