"""Writes out the tests that are listed under `generate` in problem.yaml."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge import text
from judge.errors import UsageError
from judge.formats.native.testdata import SUMS
from judge.graders.worker import Worker
from judge.model.events import Listener
from judge.model.package import Generation, Package
from judge.model.problem import Test
from judge.model.results import Finding
from judge.session import jury
from judge.session.options import Options
from judge.session.session import Session


class Written(NamedTuple):
    files: list[Path]
    findings: list[Finding]


def write_plan(package: Package, sums_only: bool, options: Options, listener: Listener) -> Written:
    """Writes nothing if the generator is not deterministic."""
    calls = {test.name: test.generation for test in package.tests if test.generation}
    if not calls:
        raise UsageError(f"{package.location}: plans no tests; list them under `generate` in problem.yaml")
    if not package.testdata:
        raise UsageError(f"{package.location}: cannot be written to; unpack it first")
    planned = tuple(replace(test, input=None, answer=None, sha256=None) for test in package.tests if test.generation)
    with Session(options, listener, [package]) as session:
        tests = session.prepare(replace(package, tests=planned, timing=None)).tests
        again = generated_digests(session, calls)
        if findings := [
            nondeterministic(package, test.name) for test in tests if again[test.name] != test.input.digest
        ]:
            return Written([], findings)
        sums = {test.name: test.sha256 for test in package.tests if test.sha256} | again
        return Written(_write(Path(package.testdata), () if sums_only else tests, sums), [])


def _write(top: Path, tests: Sequence[Test], sums: Mapping[str, str]) -> list[Path]:
    blobs = {top / f"{test.name}.in": test.input for test in tests}
    blobs |= {top / f"{test.name}.ans": test.answer for test in tests if test.answer}
    try:
        for path, blob in blobs.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)  # it may be a link to another test
            shutil.copyfile(blob.path, path)
        top.mkdir(exist_ok=True)
        (top / SUMS).write_text("".join(f"{sums[name]}  {name}.in\n" for name in sorted(sums)), encoding="utf-8")
    except OSError as error:
        raise UsageError(f"{error.filename}: {error.strerror}") from None
    return [*sorted(blobs), top / SUMS]


def generated_digests(session: Session, calls: Mapping[str, Generation]) -> dict[str, str]:
    """Generates each input again, without the cache."""

    def digest(worker: Worker, call: Generation) -> str:
        return hashlib.sha256(text.normalize(jury.generate(worker, call))).hexdigest()

    digests = session.map("generating again", digest, list(calls.values()))
    session.release_hosts()
    return dict(zip(calls, digests, strict=True))


def nondeterministic(package: Package, name: str) -> Finding:
    message = f"{name}: the generator is not deterministic; take every choice from its rng or its seed"
    return Finding(kind="nondeterministic-generator", message=message, problem=package.name)
