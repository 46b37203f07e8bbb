"""Times, durations and ids as a contest's files write them, and the reading of those files."""

import difflib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, tzinfo
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from judge import text
from judge.yamlfile import Place, YamlFile

_IDENTIFIER = r"[A-Za-z0-9_](?:[A-Za-z0-9_.-]*[A-Za-z0-9_-])?"  # as in the Contest API
_SURROGATE_PAIR = r"(?i)(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}"


def parse_time(written: str, zone: tzinfo | None = None) -> datetime:
    """ISO 8601, or DOMjudge's `2027-01-15 18:00:00 Europe/Amsterdam`. One without an offset is read in `zone`."""
    clock, name = _split_zone(written)
    try:
        time = datetime.fromisoformat(re.sub(r" (?=Z$|[+-]\d)", "", re.sub(r"(?<=[ T])(?=\d:)", "0", clock, count=1)))
        zone = parse_zone(name) if name else zone
    except ValueError:
        time = None
    if time is None or not 1970 < time.year < 2900:
        raise ValueError(f"{written[:40]!r} is not a time; write it as in 2027-01-15T18:00:00+01:00")
    if not (time.tzinfo or zone):
        example = time.astimezone().isoformat()
        raise ValueError(f"{written!r} has no time zone; add one, as in {example}, or a line `timezone: Europe/Berlin`")
    # With a fixed offset, since Python adds to a time in a named zone, and compares two, by the clock.
    return datetime.fromisoformat(time.replace(tzinfo=time.tzinfo or zone).isoformat())


def parse_deadline(written: str, zone: tzinfo | None) -> datetime:
    """The last moment that is on time. A time with no seconds includes that minute, and a bare date that day."""
    clock, name = _split_zone(written)
    if _is_date(clock):
        clock += " 23:59"
    time = parse_time(f"{clock} {name}".strip(), zone)
    has_seconds = re.search(r"[ T](\d\d?:\d\d:\d\d|\d{6})", clock)
    return time if has_seconds else time.replace(second=59, microsecond=999_999)


def parse_end(written: str, zone: tzinfo | None) -> datetime:
    """The first moment that is too late. A bare date includes that day."""
    if _is_date(_split_zone(written)[0]):
        return parse_deadline(written, zone) + timedelta(microseconds=1)
    return parse_time(written, zone)


def parse_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ValueError, OSError, ZoneInfoNotFoundError):
        known = {each.casefold(): each for each in available_timezones()}
    if (key := name.casefold().replace(" ", "_")) in known:
        return ZoneInfo(known[key])
    near = [each for each in known.values() if each.casefold().endswith(f"/{key}")]
    near += difflib.get_close_matches(name, known.values(), n=1, cutoff=0.8)
    raise ValueError(f"{name[:40]!r} is not a time zone; write one such as {near[0] if near else 'Europe/Berlin'}")


def zone_name_in(written: str) -> str | None:
    """The zone that a time names after its clock."""
    return _split_zone(written)[1] or None


def _split_zone(written: str) -> tuple[str, str]:
    clock, _, name = written.rpartition(" ")
    return (clock, name) if re.fullmatch(r"[A-Za-z]+/[\w/+-]+|UTC", name) else (written, "")


def _is_date(clock: str) -> bool:
    return re.fullmatch(r"\d{4}-?\d\d-?\d\d", clock) is not None


def parse_minutes(written: str) -> timedelta:
    if not re.fullmatch(r"[0-9]{1,6}", written):
        raise ValueError(f"{written[:40]!r} is not a whole number of minutes, such as 10")
    return timedelta(minutes=int(written))


def parse_count(written: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", written):
        raise ValueError(f"{written[:40]!r} is not a whole number, such as 2")
    return int(written)


def parse_switch(written: str) -> bool:
    if written.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError(f"{written[:40]!r} is neither true nor false")
    return written.lower() in ("true", "yes", "on", "1")


def parse_seconds(written: str) -> timedelta:
    if not re.fullmatch(r"[0-9]{1,6}", written):
        raise ValueError(f"{written[:40]!r} is not a whole number of seconds, such as 60")
    return timedelta(seconds=int(written))


def parse_length(written: str) -> timedelta:
    """A duration that is not negative. It needs its seconds, since 30:00 could be hours or minutes."""
    if (written.count(":") != 2 and written != "0") or written.startswith("-"):
        raise ValueError(f"{written[:40]!r} is not a length of time; write hours:minutes:seconds, as in 0:30:00")
    return parse_duration(written)


def parse_duration(written: str) -> timedelta:
    """Hours, minutes and perhaps seconds, with an optional sign."""
    match = re.fullmatch(r"([+-]?)([0-9]{1,6}):([0-5]?[0-9])(?::([0-5]?[0-9](?:\.[0-9]+)?))?", written)
    if not match and written != "0":
        raise ValueError(f"{written[:40]!r} is not a duration; write hours:minutes:seconds, as in 5:00:00")
    sign, hours, minutes, seconds = match.groups("0") if match else "+000"
    return timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds)) * (-1 if sign == "-" else 1)


def parse_penalty(written: str) -> int:
    """Minutes. Version 2026-01 of the Contest API writes them as a duration."""
    if re.fullmatch(r"[0-9]{1,6}", written):
        return int(written)
    if re.fullmatch(r"[0-9]{1,3}:[0-5][0-9]:00(\.0+)?", written):
        return parse_duration(written) // timedelta(minutes=1)
    raise ValueError(f"{written[:40]!r} is not a whole number of minutes, such as 20")


def parse_percent(written: str) -> Fraction:
    match = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{1,6})?) ?%?", written)
    if not match or Fraction(match[1]) > 100:
        raise ValueError(f"{written[:40]!r} is not a percentage from 0 to 100, such as 10")
    return Fraction(match[1])


def parse_rgb(written: str) -> str | None:
    """None if it is anything else, such as a colour's name."""
    match = re.fullmatch(r"#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6})", written)
    return f"#{match[1]}" if match else None


def parse_id(written: str) -> str:
    if not re.fullmatch(_IDENTIFIER, written):
        raise ValueError(f"{written[:40]!r} cannot be an id; use letters from A to Z, digits, _, - and .")
    return written


def as_id(name: str) -> str:
    """The nearest id to a name, or '' if it has none of an id's characters."""
    return name if re.fullmatch(_IDENTIFIER, name) else re.sub(r"[^A-Za-z0-9_.-]+", "-", name).strip("-.")


class Fields(NamedTuple):
    """Keys with values, at one place in a file. A value that is empty or null counts as absent."""

    file: YamlFile
    at: Place
    values: dict[str, Any]

    @classmethod
    def of(cls, file: YamlFile, data: object, at: Place = ()) -> "Fields":
        values = file.convert(dict[str, Any], data, at)
        return cls(file, at, {key: value for key, value in values.items() if value not in ("", "~", "null")})

    def get(self, *keys: str, parse: Any = str, kind: Any = str) -> Any:
        """The value of the first of these keys that is there, or None."""
        key = next((key for key in keys if key in self.values), None)
        if key is None:
            return None
        value = self.file.convert(kind, self.values[key], (*self.at, key))
        try:
            return parse(value.strip()) if kind is str else value
        except ValueError as error:
            self.file.fail((*self.at, key), f"{key}: {error}")

    def need(self, *keys: str, parse: Any = str) -> Any:
        return self.get(*keys, parse=parse) or self.file.fail(self.at, f"this entry needs '{keys[0]}'")


def open_file(path: Path) -> YamlFile:
    """YAML or JSON. JSON writes an emoji as two escapes, which YAML does not read."""

    def joined(content: str) -> str:
        return re.sub(_SURROGATE_PAIR, lambda pair: json.loads(f'"{pair[0]}"'), content)

    return YamlFile(path, expand=joined, as_text=True)


def find_file(folder: Path, *stems: str) -> Path | None:
    paths = (folder / f"{stem}.{suffix}" for stem in stems for suffix in ("yaml", "yml", "json"))
    return next((path for path in paths if path.is_file()), None)


def listed_in(folder: Path, stem: str) -> list[Fields]:
    """The entries of a file such as teams.yaml or teams.json, if there is one."""
    if not (path := find_file(folder, stem)):
        return []
    file = open_file(path)
    return [Fields.of(file, each, (index,)) for index, each in enumerate(file.convert(list[Any], file.data or []))]


def refuse_repeats(what: str, named: list[tuple[str, Fields]]) -> None:
    seen: set[str] = set()
    for name, fields in named:
        if name.casefold() in seen:
            fields.file.fail(fields.at, f"the {what} '{name}' was already used; give each its own")
        seen.add(name.casefold())


def unknown_keys(entries: Iterable[Fields], known: str) -> Iterator[str]:
    """A warning for each key of these entries that the pattern `known` does not match."""
    found = defaultdict(list)
    for each in entries:
        for key in (key for key in each.values if not re.fullmatch(known, key)):
            found[key].append(str(each.values.get("id") or each.values.get("short-name")))
    for key, ids in found.items():
        yield f"the key '{key}' of {text.first_few(ids)} is not known here, and has no effect"
