"""A package's validators and included files."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.folder import Folder
from judge.formats.kattis.languages import PYTHON_2, language_ids, require_runnable, with_language
from judge.formats.kattis.settings import INI, Settings
from judge.languages.catalog import SCRIPT_NAMES, Catalog
from judge.languages.comments import without_comments_and_literals
from judge.model.package import Validator
from judge.model.problem import CHECK_TIME_S, MAX_PROCESSES, MIB, TOOL_LIMITS, Checker, Files, Limits, Source

_NOT_A_PROGRAM = re.compile(r"-.*|readme|license|makefile|.*\.(h|hh|hpp|md|txt|ya?ml|disabled|template)", re.IGNORECASE)
_USUAL_VALIDATION_S = 60


def program_entries(folder: Folder, top: Path) -> list[Path]:
    """The entries of `top` that may be programs: not notes, headers, empty folders or broken links."""
    named = [path for path in folder.entries(top) if not _NOT_A_PROGRAM.fullmatch(path.name)]
    return [path for path in named if path.exists() and (not path.is_dir() or folder.entries(path))]


def with_constants(settings: Settings, files: Files) -> Files:
    def expanded(content: bytes) -> bytes:
        return settings.with_constants(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    return tuple((name, expanded(content)) for name, content in files)


def _validation_limits(settings: Settings, least_time_s: float) -> Limits:
    """What a package states is the least that its validators need, so it never lowers the usual limits."""
    stated = settings.written.limits
    return replace(
        TOOL_LIMITS,
        time_s=float(max(stated.validation_time or _USUAL_VALIDATION_S, least_time_s)),
        memory=max(round((stated.validation_memory or 0) * MIB), TOOL_LIMITS.memory),
    )


def _require_generated_flags(folder: Folder) -> None:
    """Refuses a BAPCtools package whose validator flags are still only in generators.yaml, and not in data/."""
    plan = folder.path / "generators/generators.yaml"
    planned = plan.is_file() and re.search(r"(?m)^[^#\n]*output_validator_(args|flags):", folder.text(plan))
    if planned and not any((folder.path / "data").rglob("*.yaml")):
        folder.fail(plan, "its output validator flags are not under data/ yet; run `bt generate`")


def output_validator(settings: Settings, catalog: Catalog) -> Checker | None:
    """The package's output validators, chained so that each must accept. None means the default validator."""
    folder = settings.folder
    if program_entries(folder, folder.path / "static_validator"):
        folder.fail(folder.path / "static_validator", "static validators are not supported")
    _require_generated_flags(folder)
    sources = _folder_as_program(settings, folder.path / "output_validator") or _programs_in(
        settings, folder.path / "output_validators"
    )
    needed = not settings.kinds.isdisjoint(("custom", "interactive", "multi-pass"))
    special = [key for key in ("special_compare", "special_run") if settings.ini.get(key)]
    if special and not sources:
        folder.fail(folder.path / INI, f"{special[0]} is not supported: it names a server's program")
    if needed and not sources:
        raise UsageError(f"{folder.location}: problem.yaml calls for an output validator, and the package has none")
    if sources and settings.legacy and not (needed or special):
        settings.notes.append("passed over the output validator, since problem.yaml does not say `validation: custom`")
        return None
    if len(sources) > 1 and not settings.kinds.isdisjoint(("interactive", "multi-pass")):
        raise UsageError(f"{folder.location}: several output validators are not supported with interaction or passes")
    checker = None
    for source in reversed(sources):
        require_runnable(source, catalog)
        checker = Checker("kattis", source, then=checker, limits=_validation_limits(settings, CHECK_TIME_S))
    return checker


def group_grader(settings: Settings, catalog: Catalog) -> Source:
    """The program for the groups with `grading: custom`."""
    folder = settings.folder
    sources = _programs_in(settings, folder.path / "graders")
    if len(sources) != 1:
        found = f"{len(sources)} programs; keep one" if sources else "no program; add the grader"
        folder.fail(folder.path / "graders", f"a group has `grading: custom`, and this folder has {found}")
    require_runnable(sources[0], catalog)
    return sources[0]


def input_validators(settings: Settings, catalog: Catalog) -> tuple[Validator, ...]:
    validators, limits = [], _validation_limits(settings, TOOL_LIMITS.time_s)
    for top in ("input_validators", "input_format_validators"):
        for source in _programs_in(settings, settings.folder.path / top):
            if any(name.endswith((".ctd", ".viva")) for name, _ in source.files) and not source.language:
                settings.notes.append(f"passed over {source.name}: Checktestdata and VIVA are not supported")
                settings.skips_a_validator = True
            elif source.language == PYTHON_2 and PYTHON_2 not in catalog.languages:
                settings.notes.append(f"passed over {source.name}: it is in Python 2")
                settings.skips_a_validator = True
            else:
                validators.append(Validator(source, "program", valid_exits=(42,), limits=limits))
    return tuple(validators)


def included_files(settings: Settings) -> dict[str, Files]:
    folder = settings.folder
    included: dict[str, Files] = {}
    for path in filter(Path.is_dir, program_entries(folder, folder.path / "include")):
        for language in language_ids(path.name):
            included.setdefault(language, with_constants(settings, folder.read_program(path).files))
    return included


def processes_for(included: dict[str, Files]) -> int | None:
    """The format states no limit. A submission is one process, unless the package's own driver forks."""
    for name, content in (file for files in included.values() for file in files):
        code = re.sub(rb"#.*", b"", content) if name.endswith(".py") else without_comments_and_literals(content)
        if re.search(rb"(?:[=(;{]|\bos\.)\s*fork\s*\(\s*\)", code):
            return MAX_PROCESSES
    return None


def _folder_as_program(settings: Settings, top: Path) -> list[Source]:
    """Reads `top` as one program. If it holds only a subfolder or a shell script, that is the program."""
    entries = program_entries(settings.folder, top)
    if len(entries) == 1 and (entries[0].is_dir() or entries[0].suffix == ".sh"):
        top = entries[0]
    return [_tool(settings, top)] if entries else []


def _programs_in(settings: Settings, top: Path) -> list[Source]:
    entries = program_entries(settings.folder, top)
    if any(path.name in SCRIPT_NAMES and path.is_file() for path in entries):
        return [_tool(settings, top)]
    sources = {path: _tool(settings, path) for path in entries}
    return [
        source
        for path, source in sources.items()
        if not any(_imports(other, path) for place, other in sources.items() if place != path)
    ]


def _imports(source: Source, path: Path) -> bool:
    """Whether `source` imports or includes `path`, which is then a library and not a program of its own."""
    line = rf'(?m)^[ \t]*((from|import) +{re.escape(path.stem)}\b|#\s*include *"{re.escape(path.name)}["/])'
    return re.search(os.fsencode(line), dict(source.files).get(source.entry or "", b"")) is not None


def _tool(settings: Settings, path: Path) -> Source:
    source = settings.folder.tool(path)
    return with_language(replace(source, files=with_constants(settings, source.files)), settings.legacy)
