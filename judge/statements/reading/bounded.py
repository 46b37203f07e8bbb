"""Reads long Markdown in a process of its own, with limits.

The Markdown and HTML parsers take time and memory that grow with the square of some inputs, such as a long link that
is used many times. A short text cannot cost much, so it is not worth a process.
"""

import json
import pickle
import sys
from xml.etree.ElementTree import Element, tostring

from judge.errors import JudgeError, UsageError
from judge.limited import run_module
from judge.model.package import Package
from judge.model.problem import MIB
from judge.statements.reading.files import StatementFiles
from judge.statements.reading.markdown import markdown_to_html
from judge.statements.reading.safe_html import parse_html, safe_tree

_SHORT = 4096  # characters
_CPU_SECONDS = 5
_MAX_MIB = 256


def read_markdown(package: Package, files: StatementFiles) -> Element:
    if len(files.markdown) <= _SHORT:
        return _converted(files)
    done = run_module(__name__, pickle.dumps(package), cpu_s=_CPU_SECONDS, memory=_MAX_MIB * MIB)
    if done.exceeded:
        limit = f"{_CPU_SECONDS} s or {_MAX_MIB} MiB"
        files.fail(f"takes more than {limit} to read, the limit; look for brackets or tags that are not closed")
    if done.error:
        raise JudgeError(f"{package.location}: cannot read the statement: {done.error}")
    reply = json.loads(done.output)
    if "error" in reply:
        raise UsageError(reply["error"])
    for warning in reply["warnings"]:
        files.warn(warning)
    return parse_html(reply["html"])[0]


def _converted(files: StatementFiles) -> Element:
    return safe_tree(markdown_to_html(files.markdown, files), files.fail)


def _reply(package: Package) -> dict[str, object]:
    warnings: list[str] = []
    try:
        tree = _converted(StatementFiles(package, warnings.append, names_problem=False))
    except UsageError as error:
        return {"error": str(error)}
    return {"html": tostring(tree, encoding="unicode", method="html"), "warnings": warnings}


if __name__ == "__main__":
    json.dump(_reply(pickle.load(sys.stdin.buffer)), sys.stdout)
