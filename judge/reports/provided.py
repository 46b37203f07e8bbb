"""What a problem provides for a submission and asks of it, for `judge show`."""

import shlex
from collections.abc import Iterator

from judge.model.package import Package
from judge.statements.facts import output_names


def provided_document(package: Package) -> dict[str, object]:
    samples = [test for test in package.tests if test.sample]
    return {
        "languages": package.rules.languages,
        "file_names": package.rules.file_names,
        "output_files": [name for test in package.tests if not test.sample for name in test.setup.output_names[:1]],
        "provided": {language: [name for name, _ in files] for language, files in package.rules.included.items()},
        "prompts": "ignore" if package.rules.ignore_prompts else "keep",
        "processes": package.limits.processes or 1,
        "compile_flags": package.rules.compile_flags,
        "make": package.rules.make or None,
        "memory_errors": "fail" if package.rules.checks_memory else "ignore",
        "unit_tests": [test.name for test in samples if test.setup.unit_test],
        "arguments": {test.name: test.setup.args for test in samples if test.setup.args},
        "data_files": {test.name: [name for name, _ in test.setup.files] for test in samples if test.setup.files},
    }


def provided_lines(package: Package) -> Iterator[tuple[str, str]]:
    """Each with its label. Of the tests, only the samples are listed."""
    rules = package.rules
    if rules.output_only:
        yield "Submit", f"the output files {output_names(package)}"
    if rules.languages or rules.file_names:
        names = f"as {', '.join(rules.file_names)}" if rules.file_names else ""
        yield "Submit", ", ".join(filter(None, [" or ".join(rules.languages or ()), names]))
    for language, files in rules.distinct_included.items():
        yield "Given", f"{', '.join(name for name, _ in files)} ({language})"
    if rules.make:
        yield "Build", f"`make` must make {rules.make}"
    for language, flags in rules.compile_flags.items():
        yield "Flags", f"{shlex.join(flags)} ({language})"
    if rules.checks_memory:
        yield "Memory", "a leak or a bad access fails the test"
    if rules.ignore_prompts:
        yield "Prompts", 'what input("...") prints is ignored'
    for test in (test for test in package.tests if test.sample):
        if test.setup.unit_test:
            yield "Sample", test.name
        if test.setup.args:
            yield "Args", f"{shlex.join(test.setup.args)} ({test.name})"
        if test.setup.files:
            yield "Files", f"{', '.join(name for name, _ in test.setup.files)} ({test.name})"
        if test.setup.exit_status is not None:
            yield "Status", f"{test.setup.exit_status} ({test.name})"
        if test.setup.stderr is not None:
            yield "Stderr", f"{test.setup.stderr.decode().strip() or 'nothing'} ({test.name})"
