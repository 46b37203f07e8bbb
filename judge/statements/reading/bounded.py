"""Reads long Markdown in a process of its own, with limits.

The Markdown and HTML parsers take time and memory that grow with the square of some inputs, such as a long link that
is used many times. A short text cannot cost much, so it is not worth a process.
"""

import json
import pickle
import resource
import signal
import subprocess
import sys
from xml.etree.ElementTree import Element, tostring

from judge.errors import JudgeError, UsageError
from judge.model.package import Package
from judge.model.problem import MIB
from judge.statements.reading.files import StatementFiles
from judge.statements.reading.markdown import markdown_to_html
from judge.statements.reading.safe_html import parse_html, safe_tree

_SHORT = 4096  # characters
_CPU_SECONDS = 5
_MAX_MIB = 256


def read_markdown(package: Package, files: StatementFiles) -> Element:
    if len(package.statement) <= _SHORT:
        return _converted(package, files)
    done = subprocess.run([sys.executable, "-P", "-m", __name__], input=pickle.dumps(package), capture_output=True)
    # The HTML parser aborts when it is refused memory.
    if done.returncode in (-signal.SIGKILL, -signal.SIGABRT) or b"MemoryError" in done.stderr:
        limit = f"{_CPU_SECONDS} s or {_MAX_MIB} MiB"
        files.fail(f"takes more than {limit} to read, the limit; look for brackets or tags that are not closed")
    if done.returncode:
        raise JudgeError(f"{package.location}: cannot read the statement: {done.stderr.decode()[-500:]}")
    reply = json.loads(done.stdout)
    if "error" in reply:
        raise UsageError(reply["error"])
    for warning in reply["warnings"]:
        files.warn(warning.removeprefix(f"{package.name}: "))
    return parse_html(reply["html"])[0]


def _converted(package: Package, files: StatementFiles) -> Element:
    return safe_tree(markdown_to_html(package.statement, files), files.fail)


def _reply(package: Package) -> dict[str, object]:
    warnings: list[str] = []
    try:
        tree = _converted(package, StatementFiles(package, warnings.append))
    except UsageError as error:
        return {"error": str(error)}
    return {"html": tostring(tree, encoding="unicode", method="html"), "warnings": warnings}


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MIB * MIB, _MAX_MIB * MIB))
    json.dump(_reply(pickle.load(sys.stdin.buffer)), sys.stdout)
