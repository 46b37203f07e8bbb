"""Reads a contest file, with its list of problems. It may have been made for DOMjudge or BAPCtools."""

import difflib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timedelta, tzinfo
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from judge import text
from judge.contest.files import values
from judge.contest.files.values import Fields
from judge.errors import UsageError, suggestion
from judge.languages.sources import is_inside
from judge.model.contest import Audience, Medals, Settings, WrittenRule
from judge.model.package import parse_language_code
from judge.yamlfile import Seconds

_T = TypeVar("_T")
_FORMAT = "1"
# The other spellings are DOMjudge's.
_ID = ("id", "short_name", "short-name", "shortname")
_NAME = ("formal_name", "name", "title")
_START = ("start_time", "start-time")
_FREEZE = ("scoreboard_freeze_duration", "scoreboard-freeze-duration", "scoreboard-freeze-length")
_FREEZE_START = ("scoreboard-freeze", "freeze")
_FREEZE_TIME = "scoreboard_freeze_time"
_PENALTY = ("penalty_time", "penalty-time", "penalty")
_TYPE = ("scoreboard_type", "scoreboard-type")
_KEYS = (*_ID, *_NAME, *_START, *_FREEZE, *_FREEZE_START, *_PENALTY, *_TYPE, "duration", "format", "rules", "problems",
         "languages", "roster", "db", "pattern", "due", "late_penalty", "extensions", "end_time", "timezone",
         "grace_minutes", "scoreboard", "statement_language", "tasks", _FREEZE_TIME, "extra_time", "window",
         "max_submissions", "submission_interval", "practice_after_end", "medals")  # fmt: skip
# What other tools keep here for their own use.
_FOREIGN_KEYS = re.compile(
    r"(de)?activat(e|ion)[_-]time|scoreboard_thaw_time|countdown_pause_time|banner|logo|location|public"
    r"|warning[_-]message|process[_-]balloons|shadow|subtitle|year|author|test_?session|print_time_?limit|source(_url)?"
    r"|license|rights_owner|api|contest_id|order|uuid|finalize_time"
)
# The second line has those of other tools that bear on no rank.
_PROBLEM_KEYS = (
    "id|short-name|label|letter|name|rgb|color|ordinal|time_limit|points"
    "|uuid|externalid|test_data_count|statement|package|attachments|lazy_eval_results"
)
_DOMJUDGES_MEDALS = Medals(4, 4, 4)


class ListedProblem(NamedTuple):
    id: str  # also where to find it
    fields: Fields  # for the place in an error
    label: str | None = None
    name: str | None = None
    rgb: str | None = None
    color: str | None = None
    time_s: float | None = None
    weight: int | None = None


class ContestFile(NamedTuple):
    path: Path  # the file, or a folder of problems without one
    folder: Path
    settings: Settings
    problems: list[ListedProblem]  # empty for every problem in the folder
    languages: list[str]  # the language ids that may be handed in; empty means any
    roster: Path | None = None
    db: Path | None = None
    pattern: str | None = None
    names_a_rule: bool = False  # by `rules`, `due` or `scoreboard_type`
    written_id: str = ""  # these three are empty where the file leaves them to their defaults
    written_name: str = ""
    scoreboard: Audience | None = None
    needs_login: bool = False
    extensions: Mapping[str, datetime] = {}  # by the names in the file
    extra_time: Mapping[str, timedelta] = {}  # likewise
    statement_language: str = ""


def read_contest_file(path: Path, warn: Callable[[str], None], among_others: bool = False) -> ContestFile:
    """`path` is the file, or a folder. A folder without contest.yaml has the default settings.

    One that is served `among_others` may share its folder with them, so its id is by default the file's own name.
    """
    if not path.exists():
        raise UsageError(f"{path}: no such contest; name a contest file, or a folder that holds contest.yaml")
    folder = path if path.is_dir() else path.parent
    is_named_by_file = among_others and not path.is_dir() and path.stem != "contest"
    default_id = values.as_id(path.stem if is_named_by_file else Path(os.path.abspath(folder)).name) or "contest"
    if not (found := values.find_file(path, "contest") if path.is_dir() else path):
        return ContestFile(path, folder, Settings(id=default_id, name=default_id), _listed_beside(folder), [])
    file = values.open_file(found)
    fields = Fields.of(file, file.data)
    if fields.get("format") not in (None, _FORMAT):
        file.fail(("format",), f"this judge reads format {_FORMAT}; upgrade it")
    _check_keys(fields, found, warn)
    settings = _settings(fields, default_id, lambda message: warn(f"{found}: {message}"))
    names_a_rule = not {"rules", "due", *_TYPE}.isdisjoint(fields.values)
    scoreboard = fields.get("scoreboard", kind=Audience)
    for doubt in _keys_without_effect(fields, settings, names_a_rule):
        warn(f"{found}: {doubt}")
    problems = _problems(fields) or _listed_beside(folder)
    for doubt in _problem_doubts(problems, settings):
        warn(f"{found}: {doubt}")
    return ContestFile(
        path=found,
        folder=folder,
        settings=settings,
        problems=problems,
        languages=_languages(fields),
        roster=_own_file(fields, "roster", folder),
        db=_own_file(fields, "db", folder),
        pattern=fields.get("pattern"),
        names_a_rule=names_a_rule,
        written_id=fields.get(*_ID) or "",
        written_name=fields.get(*_NAME) or "",
        scoreboard=scoreboard,
        needs_login=fields.get("public", parse=values.parse_switch) is False,
        extensions=_by_name(fields, "extensions", partial(values.parse_deadline, zone=settings.zone)),
        extra_time=_by_name(fields, "extra_time", values.parse_length),
        statement_language=fields.get("statement_language", parse=parse_language_code) or "",
    )


def _check_keys(fields: Fields, path: Path, warn: Callable[[str], None]) -> None:
    for key in fields.values:
        if key in _KEYS or _FOREIGN_KEYS.fullmatch(key):
            continue
        if close := difflib.get_close_matches(key.lower(), _KEYS, n=1, cutoff=0.75):
            fields.file.fail((key,), f"unknown key '{key}'; did you mean '{close[0]}'?")
        warn(f"{path}: the key '{key}' is not known here, and has no effect")


def _keys_without_effect(fields: Fields, settings: Settings, names_a_rule: bool) -> Iterator[str]:
    keys = fields.values.keys()
    if settings.rule != "icpc" and (penalty := next((key for key in _PENALTY if key in keys), None)):
        remedy = "; to take points off late work, write `late_penalty`" if "late_penalty" not in keys else ""
        yield f"`{penalty}` is in minutes, for ICPC rules, and has no effect under `{settings.rule}`{remedy}"
    if settings.rule == "icpc" and names_a_rule and settings.late_penalty:
        yield "`late_penalty` has no effect on a ranking by ICPC rules; it lowers only the points in a report"
    if not settings.due:
        if settings.late_penalty or "extensions" in keys:
            yield "has no `due`, so `late_penalty` and `extensions` bear only on work that Canvas marked LATE"
        if settings.grace:
            yield "`grace_minutes` has no effect without `due`"
    if not (settings.duration or settings.end):
        if settings.practice_after_end:
            yield "`practice_after_end` has no effect without an end; add `duration`"
        if "extra_time" in keys and not settings.window:
            yield "`extra_time` has no effect without an end or a `window`; to move a deadline, write `extensions`"
    if settings.window and settings.duration and settings.window > settings.duration:
        yield "`window` is longer than the contest, so every team's time ends with the contest's"


def _problem_doubts(problems: list[ListedProblem], settings: Settings) -> Iterator[str]:
    yield from values.unknown_keys([each.fields for each in problems], _PROBLEM_KEYS)
    if settings.rule != "icpc" and (weighted := [each.id for each in problems if each.weight not in (None, 1)]):
        yield (
            f"the `points` of {text.first_few(weighted)} are for ICPC rules, and have no effect under "
            f"`{settings.rule}`; set a problem's in its own folder"
        )


def _settings(fields: Fields, default_id: str, warn: Callable[[str], None]) -> Settings:
    timezone, zone = _zone(fields)
    start: datetime | None = fields.get(*_START, parse=partial(values.parse_time, zone=zone))
    duration, end_time = _duration_or_end(fields, start, zone or (start.tzinfo if start else None), warn)
    due = fields.get("due", parse=partial(values.parse_deadline, zone=zone))
    is_scored = fields.get(*_TYPE, kind=Literal["pass-fail", "score"]) == "score"
    name = fields.get(*_ID, parse=values.parse_id) or default_id
    penalty = fields.get(*_PENALTY, parse=values.parse_penalty)
    freeze, window = _freeze(fields, start, zone, duration, end_time), fields.get("window", parse=values.parse_length)
    most = fields.get("max_submissions", parse=values.parse_count)
    for key, value in ("window", window), ("max_submissions", most):
        if value is not None and not value:
            fields.file.fail((key,), f"{key}: must be above 0; leave it out for no limit")
    if window and freeze and freeze > window:
        fields.file.fail(("window",), "window: is shorter than the freeze, which is the last part of each window")
    return Settings(
        id=name,
        name=fields.get(*_NAME) or name,
        short_name=(fields.get("formal_name") and fields.get("name")) or "",
        rule=fields.get("rules", kind=WrittenRule) or ("best" if due or is_scored else "icpc"),
        start=start,
        duration=duration,
        end_time=end_time,
        freeze=freeze,
        penalty_minutes=20 if penalty is None else penalty,
        timezone=timezone,
        due=due,
        grace=fields.get("grace_minutes", parse=values.parse_minutes) or timedelta(),
        late_penalty=fields.get("late_penalty", parse=values.parse_percent) or Fraction(),
        window=window,
        max_submissions=most,
        submission_interval=fields.get("submission_interval", parse=values.parse_seconds) or None,
        practice_after_end=bool(fields.get("practice_after_end", parse=values.parse_switch)),
        medals=_medals(fields),
    )


def _medals(fields: Fields) -> Medals:
    """DOMjudge adds `enabled`, and leaves out a count of 0."""
    medals = Fields.of(fields.file, fields.values.get("medals", {}), ("medals",))
    for key in medals.values:
        if key not in (*Medals._fields, "enabled"):
            fields.file.fail(("medals", key), f"medals: unknown key '{key}'; {suggestion(key, Medals._fields)}")
    enabled = medals.get("enabled", parse=values.parse_switch)
    counts = [medals.get(metal, parse=values.parse_count) for metal in Medals._fields]
    if enabled and all(count is None for count in counts):
        return _DOMJUDGES_MEDALS
    return Medals() if enabled is False else Medals(*(count or 0 for count in counts))


def _zone(fields: Fields) -> tuple[str | None, tzinfo | None]:
    """The zone's name if it has one, and the zone in which a time without an offset is read."""
    if named := fields.get("timezone", parse=values.parse_zone):
        return named.key, named
    if not (due := fields.get("due", parse=partial(values.parse_deadline, zone=None))):
        return None, None
    if name := fields.get("due", parse=values.zone_name_in):
        return (named := values.parse_zone(name)).key, named
    return None, due.tzinfo


def _duration_or_end(
    fields: Fields, start: datetime | None, zone: tzinfo | None, warn: Callable[[str], None]
) -> tuple[timedelta | None, datetime | None]:
    """The duration, or else the end if there is no start to measure that from."""

    def parse_end(written: str) -> timedelta | datetime:  # DOMjudge may write it as +5:00:00
        end = values.parse_duration(written) if written.startswith("+") else values.parse_end(written, zone)
        return end - start if start and isinstance(end, datetime) else end

    duration: timedelta | None = fields.get("duration", parse=values.parse_duration)
    end = fields.get("end_time", parse=parse_end)
    if duration is not None:
        if duration <= timedelta():
            fields.file.fail(("duration",), "duration: must be above 0; leave it out for a contest with no end")
        if end not in (None, duration):
            warn("`end_time` does not agree with `duration`, and has no effect; keep one")
        return duration, None
    if isinstance(end, timedelta) and end <= timedelta():
        fields.file.fail(("end_time",), "end_time: must be after the start")
    return (None, end) if isinstance(end, datetime) else (end, None)


def _by_name(fields: Fields, key: str, parse: Callable[[str], _T]) -> dict[str, _T]:
    """YAML reads both `{Lee, Ann: TIME}` and `{ann:TIME}` as having a name without a value."""
    file, written = fields.file, fields.values.get(key, {})
    times = Fields.of(file, written, (key,))
    for who in written:
        if who not in times.values:
            file.fail((key, who), f"{key}: '{who}' has no time; write each as in \"Lee, Ann\": TIME")
    return {who: times.get(who, parse=parse) for who in written}


def _freeze(
    fields: Fields, start: datetime | None, zone: tzinfo | None, duration: timedelta | None, end_time: datetime | None
) -> timedelta | None:
    def since_start(written: str) -> timedelta:
        if written.startswith("+"):
            return values.parse_duration(written)
        if not start:
            raise ValueError("needs a `start_time`")
        return values.parse_time(written, zone or start.tzinfo) - start

    freeze: timedelta | None = fields.get(*_FREEZE, parse=values.parse_duration)
    after_start = fields.get(*_FREEZE_START, parse=values.parse_duration) if freeze is None else None
    if freeze is None and after_start is None:
        after_start = fields.get(_FREEZE_TIME, parse=since_start)
    if not freeze and after_start is None:
        return None
    key = next(key for key in (*_FREEZE, *_FREEZE_START, _FREEZE_TIME) if key in fields.values)
    if end_time and freeze and freeze > timedelta():
        return freeze
    if duration is None:
        fields.file.fail((key,), f"{key}: a freeze needs an end; add `duration`")
    freeze = freeze or duration - (after_start or timedelta())
    if not timedelta() <= freeze <= duration:
        fields.file.fail((key,), f"{key}: must be from 0 to the contest's duration")
    return freeze or None


def _languages(fields: Fields) -> list[str]:
    named: str | list[str] = fields.get("languages", kind=list[str] | str) or []
    return list(dict.fromkeys(re.findall(r"[^\s,]+", named) if isinstance(named, str) else named))


def _own_file(fields: Fields, key: str, folder: Path) -> Path | None:
    """The file may come from a stranger, so it must not make the judge read or write elsewhere."""
    name: str | None = fields.get(key)
    if name and ("\0" in name or not is_inside(folder / name, os.path.realpath(folder))):
        fields.file.fail((key,), f"{key}: must lie in the contest's folder; to use another place, pass --{key}")
    return folder / name if name else None


def _listed_beside(folder: Path) -> list[ListedProblem]:
    if not (path := values.find_file(folder, "problems", "problemset")):
        return []
    file = values.open_file(path)
    return (
        _problems(Fields.of(file, file.data))
        if isinstance(file.data, dict)
        else _listed(Fields(file, (), {}), file.data)
    )


def _problems(fields: Fields) -> list[ListedProblem]:
    key = "problems" if "problems" in fields.values else "tasks"  # CMS's name for them
    return _listed(Fields(fields.file, (key,), {}), fields.values.get(key, []))


def _listed(place: Fields, data: object) -> list[ListedProblem]:
    file, at = place.file, place.at
    items = enumerate(file.convert(list[Any], data, at))
    entries = [Fields.of(file, {"id": each} if isinstance(each, str) else each, (*at, index)) for index, each in items]
    if all("ordinal" in each.values for each in entries):
        entries.sort(key=lambda each: each.get("ordinal", kind=int))
    problems = list(map(_problem, entries))
    values.refuse_repeats("label", [(each.label, each.fields) for each in problems if each.label])
    return problems


def _problem(fields: Fields) -> ListedProblem:
    names = fields.get("name", kind=dict[str, str] | str)  # BAPCtools has one for each language
    time_s = fields.get("time_limit", kind=Seconds)
    return ListedProblem(
        id=fields.need("id", "short-name"),
        fields=fields,
        label=fields.get("label", "letter"),
        name=names.get("en", next(iter(names.values()), None)) if isinstance(names, dict) else names,
        rgb=fields.get("rgb", "color", parse=values.parse_rgb),
        color=fields.get("color"),
        time_s=time_s and float(time_s),
        weight=fields.get("points", parse=values.parse_count),
    )
