"""Adds found inputs to a problem's tests."""

import hashlib
import itertools
from pathlib import Path

from judge import text
from judge.errors import UsageError
from judge.model.events import Notice
from judge.model.package import Package
from judge.model.problem import Problem, Test
from judge.problems import jury
from judge.storage.blobs import write_temporary
from judge.workflows.session import Session


def testdata_of(package: Package) -> Path:
    if package.testdata is None:
        raise UsageError(f"{package.location}: --save cannot add tests to it; use a folder in the judge's own format")
    return Path(package.testdata)


def save_test(session: Session, package: Package, problem: Problem, stem: str, data: bytes) -> str | None:
    """The path of the new input, or None if it is already one of the tests."""
    digest = hashlib.sha256(data).hexdigest()
    if same := next((test for test in problem.tests if test.input.digest == digest), None):
        session.emit(Notice(f"saved nothing: that input is already test {same.name}"))
        return None
    contents = {".in": data}
    if package.solution:
        with session.cache.workspace() as folder:
            test, solution = Test(stem, write_temporary(folder / "input", data), None), package.solution
            contents[".ans"] = text.normalize(session.call(lambda worker: jury.solve(worker, solution, package, test)))
    try:
        path = _unused(package, stem)
        for suffix, content in contents.items():
            with path.with_suffix(suffix).open("xb") as file:
                file.write(content)
    except OSError as error:
        raise UsageError(f"{error.filename or package.testdata}: cannot save the test: {error.strerror}") from None
    return str(path.with_suffix(".in"))


def _unused(package: Package, stem: str) -> Path:
    top = testdata_of(package)
    folder = top / "secret" if (top / "secret").is_dir() else top
    folder.mkdir(parents=True, exist_ok=True)
    taken = {top / test.name for test in package.tests} | {path.with_suffix("") for path in folder.iterdir()}
    return next(path for number in itertools.count(1) if (path := folder / f"{stem}-{number}") not in taken)
