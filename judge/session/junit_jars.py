"""Finds JUnit: among the problem's `libraries`, or else where the system's packages put it."""

import io
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from judge.errors import JudgeError
from judge.model.problem import Files

SYSTEM_FOLDER = Path("/usr/share/java")
_MANIFEST = "META-INF/MANIFEST.MF"


class Framework(NamedTuple):
    name: str
    marker: str  # a class by which its jar is known
    jars: tuple[str, ...]  # as Debian and Ubuntu name them
    download: str


FRAMEWORKS = {
    "junit4": Framework("JUnit 4", "org/junit/runner/JUnitCore.class", ("junit4", "hamcrest"), "junit and hamcrest"),
    "junit5": Framework(
        "JUnit 5",
        "org/junit/jupiter/api/Test.class",
        (
            *("junit-jupiter-api", "junit-jupiter-engine", "junit-jupiter-params", "junit-platform-commons"),
            *("junit-platform-engine", "junit-platform-launcher", "opentest4j", "apiguardian-api", "univocity-parsers"),
        ),
        "junit-platform-console-standalone",
    ),
}


def system_jars(framework: str) -> list[Path]:
    """Raises JudgeError if one is missing."""
    known = FRAMEWORKS[framework]
    paths = [SYSTEM_FOLDER / f"{name}.jar" for name in known.jars]
    if not all(path.is_file() for path in paths):
        remedy = f"install it (apt install {framework}), or list the jars of {known.download} under `libraries`"
        raise JudgeError(f"{known.name} was not found; {remedy}")
    return paths


def with_junit(libraries: Files, frameworks: Collection[str]) -> Files:
    classes = {entry for name, content in libraries for entry in _open(name, content).namelist()}
    missing = [name for name in sorted(frameworks) if name in FRAMEWORKS and FRAMEWORKS[name].marker not in classes]
    paths = [path for name in missing for path in system_jars(name)]
    jars = dict(libraries) | {f"system-{path.name}": path.read_bytes() for path in paths}
    return tuple((name, _self_contained(name, content)) for name, content in jars.items())


def _self_contained(name: str, content: bytes) -> bytes:
    """Debian's manifests name other jars by paths that the sandbox hides, and the compiler then stops."""
    jar = _open(name, content)
    if _MANIFEST not in jar.namelist() or b"Class-Path:" not in jar.read(_MANIFEST):
        return content
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as written:
        for entry in jar.namelist():
            if entry != _MANIFEST:
                written.writestr(zipfile.ZipInfo(entry), jar.read(entry))
    return copy.getvalue()


def _open(name: str, content: bytes) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(content))
    except zipfile.BadZipFile:
        raise JudgeError(f"{name} is damaged, or is not a jar; download it again") from None
