"""A Polygon package's programs, each in its declared language and with the resources that it uses."""

import re
from pathlib import Path, PureWindowsPath

from msgspec.structs import replace

from judge import text
from judge.formats.foreign import Paths, language_of
from judge.formats.polygon.descriptor import Element
from judge.model.problem import Files, Source

_POSIX_NAMES = (b"link", b"pipe", b"dup", b"sync", b"nice", b"pause", b"alarm", b"fork", b"access", b"brk", b"crypt")


class Programs:
    def __init__(self, paths: Paths, root: Element) -> None:
        self._paths = paths
        self._resources = root.all("files/resources/file")
        self._executables = {
            _name(each.required("source")).stem: each for each in root.all("files/executables/executable")
        }
        self._generators: dict[str, Source] = {}

    def exists(self, owner: Element) -> bool:
        return self._path(owner) is not None

    def source(self, owner: Element) -> Source:
        """Reads the program of a <checker>, <interactor>, <validator>, <executable> or <solution> element."""
        declared = owner.required("source")
        path = self._path(owner) or declared.fail(f"the {owner.tag} {declared.get('path')} is not in the package")
        source = self._paths.folder.read_program(path)
        language = language_of(declared.get("type")) or None
        files = dict(source.files)
        if language == "cpp" and path.name in files:
            files[path.name] = _avoid_posix_name_clashes(files[path.name])
        if owner.tag != "solution":  # submissions get theirs through `included`
            files |= self._files([each for each in self._resources_for(owner.tag) if _applies_to(each, language or "")])
            language = "python" if language == "pypy" else language
        unused = [each for each in self._resources if _name(each).name not in files]
        while used := [
            each for each in unused if _is_referenced(_name(each), files) and self._paths.find(each.get("path"))
        ]:
            files |= self._files(used)
            unused = [each for each in unused if each not in used]
        entry = path.name if len(files) > 1 and language not in ("java", "kotlin") else None
        return replace(source, files=tuple(sorted(files.items())), language=language, entry=entry)

    def generator(self, name: str) -> Source | None:
        written = PureWindowsPath(name)
        stem = written.name if written.name in self._executables else written.stem
        if stem in self._executables and stem not in self._generators:
            self._generators[stem] = self.source(self._executables[stem])
        return self._generators.get(stem)

    def graders(self) -> dict[str, Files]:
        """The files that are compiled with each submission, by language."""
        marked = [each for each in self._resources_for("solution") if "compile" in _stages(each)]
        languages = {"default"}.union(*map(_languages, marked))
        found = {each: self._files([file for file in marked if _applies_to(file, each)]) for each in sorted(languages)}
        return {language: tuple(files.items()) for language, files in found.items() if files}

    def runtime_files(self) -> Files:
        return tuple(self._files([each for each in self._resources_for("solution") if "run" in _stages(each)]).items())

    def _resources_for(self, asset: str) -> list[Element]:
        return [each for each in self._resources if asset in _names(each, "assets/asset")]

    def _path(self, owner: Element) -> Path | None:
        places = (self._paths.find(each.get("path")) for each in (*owner.all("source"), *owner.all("copy")))
        return next(filter(None, places), None)

    def _files(self, resources: list[Element]) -> dict[str, bytes]:
        files: dict[str, bytes] = {}
        for each in resources:
            path = self._paths.find(each.get("path")) or each.fail(f"{each.get('path')} is not in the package")
            files |= self._paths.folder.read_program(path).files
        return files


def _name(element: Element) -> PureWindowsPath:
    return PureWindowsPath(element.get("path"))


def _names(resource: Element, path: str) -> set[str]:
    return {each.get("name").lower() for each in resource.all(path)}


def _stages(resource: Element) -> set[str]:
    return _names(resource, "stages/stage") or {"compile"}


def _languages(resource: Element) -> set[str]:
    """The languages in the resource's `for-types`. Empty means every language."""
    found = {language_of(each) for each in re.findall(r"\w[\w.+-]*", resource.get("for-types"))}
    return found | {"pypy"} if "python" in found else found


def _applies_to(resource: Element, language: str) -> bool:
    return language in (_languages(resource) or {language})


def _is_referenced(resource: PureWindowsPath, files: dict[str, bytes]) -> bool:
    pattern = rf"""["'</]{re.escape(resource.name)}["'>]"""
    if resource.suffix == ".py":
        pattern += rf"|\b(from|import)\s([^#\n]*\W)?{re.escape(resource.stem)}\b"
    return any(resource.stem.encode() in code and re.search(pattern.encode(), code) for code in files.values())


def _avoid_posix_name_clashes(code: bytes) -> bytes:
    """If the code uses such a name but never calls it, includes <unistd.h> first with that function renamed."""
    names = [
        name
        for name in _POSIX_NAMES
        if re.search(rb"\b%b\b" % name, code) and not re.search(rb"\b%b\s*\(" % name, code)
    ]
    if not names:
        return code
    renamed = b"".join(b"#define %b posix_%b\n" % (name, name) for name in names)
    restored = b"".join(b"#undef %b\n" % name for name in names)
    return renamed + b"#include <unistd.h>\n" + restored + b"#line 1\n" + text.strip_bom(code)
