"""Reads the tests under data/, with the settings that each folder and test has or inherits."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from checkers.kattis import default_validator
from judge.errors import UsageError
from judge.formats.flat.pairs import read_pairs
from judge.formats.folder import intended_name
from judge.formats.kattis.settings import Scalar, Settings, Words, words
from judge.languages.sources import is_inside
from judge.model.package import TestRecipe, ToolTest, Validator
from judge.model.problem import Setup
from judge.model.results import Verdict
from judge.yamlfile import YamlFile

Aggregation = Literal["pass-fail", "sum", "min"]
_CONFIGS = ("test_group.yaml", "testdata.yaml")
_REJECTED, _ACCEPTED = frozenset([Verdict.WA]), frozenset([Verdict.AC, Verdict.PA])
# What the output must get, or None where the input is invalid. The plurals are BAPCtools' older names.
_TOOL_TESTS = {
    "invalid_input": None,
    "invalid_inputs": None,
    "invalid_output": _REJECTED,
    "invalid_outputs": _REJECTED,
    "valid_output": _ACCEPTED,
    "valid_outputs": _ACCEPTED,
}
_RENAMED = {"input_validator_flags": "input_validator_args", "output_validator_flags": "output_validator_args"}


class _DraftScoring(Struct, frozen=True):
    score: Scalar | None = None
    max_score: Scalar | None = None
    aggregation: Aggregation | None = None
    require_pass: Words | None = None


class Config(Struct, frozen=True):
    """The keys of every version, since published packages mix them."""

    args: Words | None = None
    input_validator_args: Words | dict[str, Words] | None = None
    input_validator_flags: Words | dict[str, Words] | None = None
    output_validator_args: Words | None = None
    output_validator_flags: Words | dict[str, Words] | None = None
    on_reject: Literal["break", "continue"] | None = None
    grading: Literal["default", "custom"] | None = None
    grader_flags: Words | None = None
    accept_score: Scalar | None = None
    reject_score: Scalar | None = None
    range: Words | None = None
    max_score: Scalar | None = None
    score_aggregation: Aggregation | None = None
    require_pass: Words | None = None
    scoring: _DraftScoring = _DraftScoring()
    static_validation_score: Scalar | None = None


class Node(NamedTuple):
    """A folder under data/."""

    name: str
    members: "list[Node | int]"  # folders, and the indexes of tests
    own_config: Config
    config: Config  # `own_config` and what it inherits
    config_files: dict[str, YamlFile]  # where each key of `config` was given
    has_config: bool

    def nodes(self) -> "Iterator[Node]":
        yield self
        for member in self.members:
            if isinstance(member, Node):
                yield from member.nodes()


class DataReader:
    def __init__(self, settings: Settings, validators: Sequence[Validator], uses_default_validator: bool) -> None:
        self._settings, self._folder = settings, settings.folder
        self._validators = validators
        self._uses_default_validator = uses_default_validator
        self._top = self._folder.path / "data"
        self._flags = words(settings.written.validator_flags) + words(settings.ini.get("special_compare_args", ""))
        self._listing: dict[str, set[str]] = {"": set()}
        self.tests: list[TestRecipe] = []

    def read(self) -> Node:
        self._check_flags(self._flags, self._settings.file, "validator_flags")
        if self._settings.flat:
            return self._read_flat()
        for part in ("sample", "secret"):
            for name, _ in self._folder.walk(self._top / part) if os.path.isdir(self._top / part) else ():
                steps = [part, *name.split("/")]
                for depth in range(len(steps)) if "/-" not in f"/{name}" else ():
                    self._listing.setdefault("/".join(steps[:depth]), set()).add(steps[depth])
        self._listing[""].update(name for name in _CONFIGS if os.path.lexists(self._top / name))
        root = self._read_folder("", Node("", [], Config(), Config(), {}, False))
        if not self.tests:
            raise UsageError(
                f"{self._folder.location}: has no tests in data/sample or data/secret; generate them first"
            )
        if all(test.sample for test in self.tests):
            self._settings.notes.append("has no tests in data/secret, so only the samples are judged")
        return root

    def read_tool_tests(self, root: Node) -> Iterator[ToolTest]:
        """The inputs and outputs that the validators must reject or accept. They inherit the settings of data/."""
        for part, verdict in _TOOL_TESTS.items():
            files = dict(self._folder.walk(self._top / part)) if os.path.isdir(self._top / part) else {}
            for stem in sorted(name.removesuffix(".in") for name in files if name.endswith(".in")):
                node, steps = root, stem.split("/")
                folders = ("/".join([*steps[:depth], ""]) for depth in range(len(steps)))
                for name in [*(prefix + each for prefix in folders for each in _CONFIGS), f"{stem}.yaml"]:
                    node = self._with_config(part, f"{part}/{name}" if name in files else None, node)
                paths = {
                    end: self._folder.file_path(files[stem + end])
                    for end in (".in", ".ans", ".out")
                    if stem + end in files
                }
                if verdict and ".out" not in paths:
                    self._settings.notes.append(f"passed over {part}/{stem}: it has no .out file")
                    continue
                yield ToolTest(
                    name=f"{part}/{stem}",
                    input=paths[".in"],
                    is_valid=verdict is not None,
                    validator_args=self._validator_args(node.config),
                    keeps_line_ends=verdict is None,
                    output=paths[".out"] if verdict else None,
                    answer=paths.get(".ans"),
                    verdicts=verdict or frozenset(),
                    setup=Setup(checker_args=self._flags + words(node.config.output_validator_args)),
                )

    def _validator_args(self, config: Config) -> dict[str, tuple[str, ...]]:
        written, args = config.input_validator_args, words(config.args)
        return {each.source.name: _validator_arguments(each, written) + args for each in self._validators}

    def _read_flat(self) -> Node:
        pairs = read_pairs(self._folder, self._folder.path, self._settings.notes, self._uses_default_validator)
        self.tests = [replace(test, setup=Setup(checker_args=self._flags)) for test in pairs]
        return Node("", list(range(len(pairs))), Config(), Config(), {}, False)

    def _read_folder(self, name: str, parent: Node) -> Node:
        present, prefix = self._listing[name], f"{name}/" if name else ""
        for each in present:
            if each.endswith(".txt") and intended_name(each).endswith((".in", ".ans", ".yaml")):
                self._folder.pass_over(self._top / name / each, "Kattis would not read it; remove .txt from its name")
        node = self._with_config(name, next((prefix + each for each in _CONFIGS if each in present), None), parent)
        inputs = {each.removesuffix(".in") for each in present if each.endswith(".in")}
        missing = {each for each in inputs if self._is_broken_link(self._top / f"{prefix}{each}.in")}
        inputs -= missing
        folders = {each for each in present if prefix + each in self._listing and not each.endswith(".files")}
        for each in sorted(inputs | folders):
            if each in inputs:
                node.members.append(len(self.tests))
                self.tests.append(self._test(prefix + each, present, node))
            if each in folders and (inner := self._read_folder(prefix + each, node)).members:
                node.members.append(inner)
        if name.startswith("secret"):  # a sample's answer may be only for the statement
            missing |= {each.removesuffix(".ans") for each in present if each.endswith(".ans")} - inputs
        if missing and not node.members:
            first = self._folder.display_path(self._top / name / min(missing))
            raise UsageError(f"{first}.in: is missing; generate the tests")
        if missing:
            more = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
            self._settings.notes.append(f"passed over test {prefix}{min(missing)}{more}: the .in file is missing")
        return node

    def _is_broken_link(self, path: Path) -> bool:
        return not os.path.exists(path) and is_inside(path, self._folder.path)

    def _with_config(self, name: str, config_name: str | None, parent: Node) -> Node:
        if not config_name:
            return Node(name, [], Config(), parent.config, parent.config_files, False)
        path = self._folder.checked(self._top / config_name)
        file = YamlFile(path, self._folder.display_path(path), self._settings.with_constants)
        own_config = self._settings.convert(file, Config, file.data, f"data/{config_name}")
        if own_config.static_validation_score is not None:
            file.fail(("static_validation_score",), "static validators are not supported")
        if isinstance(own_config.output_validator_flags, dict):
            file.fail(("output_validator_flags",), "choosing an output validator by name is not supported")
        given = {key: value for key, value in asdict(own_config).items() if value is not None}
        for key in given.keys() & {"output_validator_args", "output_validator_flags"}:
            self._check_flags(words(given[key]), file, key)
        given = {_RENAMED.get(key, key): value for key, value in given.items()}
        config_files = parent.config_files | dict.fromkeys(given, file)
        return Node(name, [], own_config, replace(parent.config, **given), config_files, has_config=True)

    def _check_flags(self, flags: Sequence[str], file: YamlFile | None, key: str) -> None:
        try:
            if self._uses_default_validator:
                default_validator(flags)
        except ValueError as error:
            if file:
                file.fail((key,), str(error))
            raise UsageError(f"{self._folder.location}: {error}") from None

    def _test(self, name: str, beside: set[str], group: Node) -> TestRecipe:
        def part(suffix: str) -> Path | None:
            there = name.rpartition("/")[2] + suffix in beside
            return self._folder.checked(self._top / (name + suffix)) if there else None

        given, answer = part(".in"), part(".ans")
        if not (given and given.is_file()) or (answer and not answer.is_file()):
            self._folder.fail(self._top / name, "a test's .in and .ans must be files")
        if self._uses_default_validator and not answer:
            self._folder.fail(given, "has no .ans file; add or generate it")
        modern = not self._settings.legacy
        config = self._with_config(name, f"{name}.yaml" if modern and part(".yaml") else None, group).config
        files = part(".files") if modern else None
        return TestRecipe(
            name=name,
            input=os.path.realpath(given),  # so that a test that is linked into several groups runs once
            answer=os.path.realpath(answer) if answer else None,
            sample=name.startswith("sample/"),
            setup=Setup(
                args=words(config.args),
                files=self._folder.read_program(files).files if files else (),
                checker_args=self._flags + words(config.output_validator_args),
            ),
            validator_args=self._validator_args(config),
        )


def _validator_arguments(validator: Validator, written: Words | dict[str, Words] | None) -> tuple[str, ...]:
    if not isinstance(written, dict):
        return words(written)
    if written.keys() == {"name", "flags"}:
        written = {str(written["name"]): written["flags"]}
    path = Path(validator.source.name)
    return words(written.get(path.name, written.get(path.stem)))
