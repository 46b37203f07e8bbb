"""Adds found inputs to a problem's tests."""

import hashlib
import itertools
import os
from pathlib import Path

from judge import text
from judge.cache.blobs import write_temporary
from judge.errors import UsageError
from judge.graders.worker import Worker
from judge.model.events import Notice
from judge.model.package import Package
from judge.model.problem import Problem, Test
from judge.session import jury
from judge.session.session import Session
from judge.session.validation import first_error, subtask_validations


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
    with session.cache.workspace() as folder:
        test = Test(stem, write_temporary(folder / "input", data), None)
        if not (name := session.call(lambda worker: _name_for(worker, package, stem, test))):
            session.emit(Notice("saved nothing: no group both takes that input and lists a whole folder under `tests`"))
            return None
        if solution := package.solution:
            contents[".ans"] = text.normalize(session.call(lambda worker: jury.solve(worker, solution, package, test)))
    try:
        path = testdata_of(package) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        for suffix, content in contents.items():
            with path.with_suffix(suffix).open("xb") as file:
                file.write(content)
    except OSError as error:
        raise UsageError(f"{error.filename or package.testdata}: cannot save the test: {error.strerror}") from None
    return str(path.with_suffix(".in"))


def _name_for(worker: Worker, package: Package, stem: str, test: Test) -> str | None:
    """With subtasks, a name that puts the test in the last group that allows it, and in as few others as possible."""
    if not package.subtasks:
        return _unused(package, "secret" if (testdata_of(package) / "secret").is_dir() else "", stem)
    folders = sorted({os.path.dirname(each.name) for each in package.tests if not each.sample})
    names = [_unused(package, folder, stem) for folder in folders]
    holders = {name: [each for each in package.subtasks if each.holds(name)] for name in names}
    for subtask in reversed(package.subtasks):
        for name in sorted(filter(subtask.holds, names), key=lambda name: len(holders[name])):
            if not first_error(worker, subtask_validations(package, holders[name]), test):
                return name
    return None


def _unused(package: Package, folder: str, stem: str) -> str:
    taken = {test.name for test in package.tests}
    taken |= {os.path.join(folder, path.stem) for path in (testdata_of(package) / folder).glob("*")}
    names = (os.path.join(folder, f"{stem}-{number}") for number in itertools.count(1))
    return next(name for name in names if name not in taken)
