"""The samples as a statement shows them, which Kattis and Polygon let differ from the sample tests."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from judge.model.package import Package, Sample
from judge.statements.reading.files import StatementFiles


class Turn(NamedTuple):
    """In a sample interaction: lines that the program reads, lines that it writes, or the start of another pass."""

    kind: str
    lines: str


class ShownSample(NamedTuple):
    input: str | None
    output: str | None
    turns: Sequence[Turn] = ()

    @property
    def longest_line(self) -> int:
        return max(map(len, f"{self.input or ''}\n{self.output or ''}".split("\n")))


def shown_samples(files: StatementFiles, tests: Sequence[Sample]) -> list[ShownSample]:
    folder = files.folder
    if inputs := polygon_examples(files):
        return [ShownSample(folder.text(path), _first(files, path, ".a")) for path in inputs]
    shown = {name: ShownSample(given, answer) for name, given, answer in tests}
    if files.format != "kattis":
        return list(shown.values())
    top = folder.path / "data"
    named = (re.fullmatch(r"(.+)\.(interaction|in\.statement)", path.name) for path in folder.entries(top / "sample"))
    samples = []
    for name in sorted({*shown, *(f"sample/{found[1]}" for found in named if found)}):
        given, answer, _ = shown.get(name, ShownSample(None, None))
        if (transcript := _first(files, top / name, ".interaction")) is not None:
            samples.append(ShownSample(None, None, _turns(transcript)))
        else:
            given = _first(files, top / name, ".in.statement", default=given)
            samples.append(ShownSample(given, _first(files, top / name, ".ans.statement", ".out", default=answer)))
    return samples


def stated_samples(package: Package, tests: Sequence[Sample]) -> list[Sample]:
    """The samples as the statement has them, by the names of the tests that they stand for."""
    files = StatementFiles(package, lambda _: None)
    if inputs := polygon_examples(files):
        names = [test.name for test in package.tests if test.sample]
        names += [path.name for path in inputs[len(names) :]]
        pairs = zip(names, inputs, strict=False)
        return [Sample(name, files.folder.text(path), _first(files, path, ".a")) for name, path in pairs]
    return [_kattis_sample(files, each) for each in tests] if files.format == "kattis" else list(tests)


def _kattis_sample(files: StatementFiles, test: Sample) -> Sample:
    stem = files.folder.path / "data" / test.name
    given, answer = _first(files, stem, ".in.statement"), _first(files, stem, ".ans.statement", ".out")
    return Sample(test.name, test.input if given is None else given, test.answer if answer is None else answer)


def polygon_examples(files: StatementFiles) -> list[Path]:
    """The inputs that Polygon keeps beside a statement. If there are any, no sample test is shown."""
    beside = files.folder.entries(files.directory) if files.format == "polygon" else []
    return [path for path in beside if re.fullmatch(r"example\.\d+", path.name)]


def _first(files: StatementFiles, stem: Path, *suffixes: str, default: str | None = None) -> str | None:
    path = next((path for suffix in suffixes if (path := stem.with_name(stem.name + suffix)).is_file()), None)
    return files.folder.text(path) if path else default


def _turns(transcript: str) -> list[Turn]:
    kinds = {"<": "read", ">": "write", "-": "pass"}
    runs = groupby(transcript.splitlines(), lambda line: kinds.get(line[:1]))
    return [Turn(kind, "\n".join(line[1:] for line in lines)) for kind, lines in runs if kind]
