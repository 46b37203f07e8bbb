"""Renames and re-encodes a program's files for its compiler, and chooses the file to start from."""

import os
import re
from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.errors import UsageError
from judge.languages import jvm
from judge.languages.catalog import SCRIPT_NAMES, Language, extension
from judge.languages.comments import without_comments
from judge.model.problem import HEADERS, OUTPUTS, SCRIPTS, Files, Source

INCLUDE = rb'(?m)^[ \t]*+#[ \t]*+include[ \t]*+"([^"\n]+)"'
_DECLARES_ENCODING = rb"\A(?:.*+\n)?[ \t]*+#.{0,200}coding[:=][ \t]*(?!utf-?8)[-\w.]+"
# In Shift JIS, Big5 and GBK a character can end with the byte of a backslash, which would join the next line on.
_FALSE_CONTINUATION = rb"(?m)^((?>.*?//).*[\x81-\xfe])\\$"


class Layout(Struct, frozen=True):
    """The files to build. A lone file is renamed (`main`, or its Java class), so equal programs share a build."""

    files: Files
    sources: tuple[str, ...]
    entry: str
    class_path: Files = ()
    linked: tuple[str, ...] = ()


def included_for(language: Language, included: dict[str, Files]) -> Files:
    return included.get(language.id, included.get("default", ()))


def with_included(
    source: Source, language: Language, included: dict[str, Files], driver_names: Collection[str] = ()
) -> Source:
    """Adds the problem's included files. One named as main.py is, or else in `driver_names`, is the one that is run."""
    if language.id == OUTPUTS or not (extra := included_for(language, included)):
        return source
    code = [name for name, _ in extra if extension(name) in language.extensions]
    drivers = [name for names in (language.entries, driver_names) for name in code if _stem(name).lower() in names]
    own_entry = source.entry or (source.files[0][0] if len(source.files) == 1 else None)
    if not (own_entry or drivers):
        own_entry = lay_out(source, language).entry or None
    entry = drivers[0] if drivers else own_entry
    submitted = dict(source.files)
    if len(submitted) == 1 and not language.jvm and _is_imported("solution", (dict(extra)[name] for name in drivers)):
        submitted = {"solution" + language.extensions[0]: source.files[0][1]}  # the name that the driver imports
    files = tuple(sorted((submitted | dict(extra)).items()))
    return replace(source, files=files, language=language.id, entry=_stem(entry) if entry and language.jvm else entry)


def lay_out(source: Source, language: Language) -> Layout:
    if language.id == OUTPUTS:
        return Layout(source.files, (), "")
    if language.id == SCRIPTS:
        cleaned = tuple((name, text.normalize(body) if name in SCRIPT_NAMES else body) for name, body in source.files)
        return Layout(cleaned, (), "")
    files = {name: content for name, (_, content) in _renamed(source, language).items()}
    code = {name: content for name, content in files.items() if extension(name) in language.extensions}
    is_only_headers = source.is_library and any(extension(name) in HEADERS for name in files)
    if not (code or is_only_headers or source.linked):
        raise UsageError(f"holds no {language.name} file ({', '.join(language.extensions)})", subject=source.name)
    # A file that another one includes is compiled as part of that one.
    includers = (
        without_comments(content)
        for name, content in files.items()
        if (name in code or extension(name) in HEADERS) and len(code) > 1
    )
    included = {os.path.basename(os.fsdecode(name)) for content in includers for name in re.findall(INCLUDE, content)}
    sources = sorted(name for name in code if os.path.basename(name) not in included) or sorted(code)
    entry = _choose_entry(source, language, code)
    return Layout(tuple(sorted(files.items())), tuple(sources), entry, source.class_path, source.linked)


def original_names(source: Source, language: Language, included: dict[str, Files]) -> dict[str, str]:
    """The name that each file was handed in with, by its name in the build."""
    if language.id in (SCRIPTS, OUTPUTS):
        return {}
    source = replace(source, entry=source.files[0][0])  # any will do, and a library may have none to find
    files = _renamed(with_included(source, language, included), language)
    theirs = dict(included_for(language, included))
    # A lone file may have been renamed for a driver too.
    lone = source.files[0][0] if len(source.files) == 1 else None
    return {name: lone if lone and before not in theirs else before for name, (before, _) in files.items()}


def _renamed(source: Source, language: Language) -> dict[str, tuple[str, bytes]]:
    """Each file's former name and its new content, by its new name."""
    files = {}
    single_file = len(source.files) == 1 and not source.is_library
    for name, content in source.files:
        stem, suffix = os.path.splitext(name)[0], extension(name)
        if single_file or suffix in language.extensions:
            content = _recoded(content, source.keeps_bytes)
            suffix = suffix if suffix in language.extensions else language.extensions[0]
            stem = "main" if single_file else stem
            if suffix == ".java" and (public := jvm.public_type(content)):
                wanted = os.path.join(os.path.dirname(name), public)
                stem = stem if wanted + suffix in files else wanted
            files[stem + suffix] = name, content
        else:
            files[name] = name, _recoded(content, source.keeps_bytes) if suffix in HEADERS else content
    return files


def _recoded(content: bytes, keeps_bytes: bool) -> bytes:
    content = text.normalize(content)
    if text.is_utf8(content) or re.match(_DECLARES_ENCODING, content, re.IGNORECASE):
        return content
    content = re.sub(_FALSE_CONTINUATION, rb"\1", content)
    may_be_utf16 = b"\0" in content
    return content if keeps_bytes and not may_be_utf16 else text.decode(content).encode()


def _choose_entry(source: Source, language: Language, code: dict[str, bytes]) -> str:
    if language.jvm or source.is_library:  # a main class is found later, in the compiled classes
        return source.entry or ""
    if len(code) == 1:
        return next(iter(code))
    if not any("{entry}" in word for word in (*language.build, *language.run)):
        return ""
    if source.entry:
        named = [name for name in code if name.lower() == source.entry.lower()]
        if not named:
            raise UsageError(f"holds no file {source.entry} to start from", subject=source.name)
        return named[0]
    conventional = [name for name in code if _stem(name).lower() in language.entries]
    if conventional:
        return min(conventional, key=lambda name: name.count("/"))
    unused = [name for name in code if not _is_imported(_stem(name), (code[other] for other in code if other != name))]
    unused = [name for name in unused if not _stem(name).startswith(("_", "test"))]
    if len(unused) != 1:
        main = language.entries[0] + language.extensions[0]
        raise UsageError(
            f"cannot tell which of its {len(code)} files to run", subject=source.name, remedy=f"call that one {main}"
        )
    return unused[0]


def _stem(name: str) -> str:
    return os.path.splitext(os.path.basename(name))[0]


def _is_imported(stem: str, contents: Iterable[bytes]) -> bool:
    imported = re.compile(rb"(?m)^(?>.*?\b(?:import|from|require|mod)\b).*\b" + re.escape(stem.encode()) + rb"\b")
    return any(imported.search(content) for content in contents)
