"""A problem's statements as the site shows them, one for each language."""

import shlex
import zlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from judge import text
from judge.errors import UsageError
from judge.formats.folder import Folder
from judge.live.problems import ServedProblem
from judge.live.trials import shown_start
from judge.model.problem import Setup
from judge.server.documents import zipped
from judge.statements import fragment
from judge.statements.reading.files import own_pdf
from judge.statements.reading.sources import languages_of, statement_source

UNNAMED = "default"  # in place of the code of a statement that names no language


class Statement(NamedTuple):
    html: Markup
    pdf: bytes | None
    is_only_pdf: bool


class Statements:
    """All are read at once, so that an edit on disk shows only when the jury loads the problem again."""

    def __init__(self, served: ServedProblem, warn: Callable[[str], None]) -> None:
        self.served = served
        self.setups = {test.name: given for test in served.on_samples.tests if (given := _given(test.setup))}
        self.by_language, self.usual = _in_each_language(served, warn)
        shown = [(each.html, zlib.crc32(each.pdf or b"")) for each in self.by_language.values()]
        self.version = zlib.crc32(f"{shown}{self.setups}{served.listed.attachments}".encode())

    @cached_property
    def attachments_zip(self) -> bytes:
        return zipped(self.served.attachments)


def _in_each_language(served: ServedProblem, warn: Callable[[str], None]) -> tuple[dict[str, Statement], str]:
    """The statements by their codes, and the code of the one that is shown until a reader chooses."""
    package = replace(served.package, limits=served.problem.limits, timing=None)
    folder = Folder(Path(package.folders[0]), package.location, ())
    source, codes = statement_source(package, folder), languages_of(package, folder)

    def read(code: str, warn: Callable[[str], None]) -> Statement:
        own = replace(package, statement_language=code)
        html = fragment.problem_html(own, served.samples, served.listed.label, warn)
        return Statement(html, own_pdf(own), is_only_pdf=not package.statement)

    usual = read(wanted := package.statement_language, warn)
    has_unnamed = source.format == "markdown" and bool(package.statement)
    if len(codes) + has_unnamed < 2:
        return {UNNAMED: usual}, UNNAMED
    found = {UNNAMED: read("", lambda _: None)} if has_unnamed else {}
    for code in codes:
        try:
            if code in source.languages:
                found[code] = read(code, lambda _: None)
            elif pdf := own_pdf(replace(package, statement_language=code)):
                found[code] = Statement(usual.html, pdf, is_only_pdf=True)
        except UsageError as error:
            warn(f"{error}; so it is not offered in '{code}'")
    same = next((code for code, each in found.items() if each == usual), UNNAMED)
    return {same: usual} | found, wanted if wanted in found else same


def _given(setup: Setup) -> dict[str, str]:
    """What a sample's run gets besides its input, and how it must end, by label."""
    given = {"arguments": shlex.join(setup.args)} if setup.args else {}
    for name, data in setup.files:
        shown = f"({text.size(len(data))}, not text)" if b"\0" in data else shown_start(data)
        given[f"the file {text.one_line(name)}"] = shown or "(empty)"
    if setup.exit_status is not None:
        given["the expected exit status"] = str(setup.exit_status)
    if setup.stderr is not None:
        given["the expected stderr"] = shown_start(setup.stderr) or "(empty)"
    return given
