"""oj and BAPCtools, in an environment of their own, set to judge the same tests as we do."""

import shutil
import subprocess
from pathlib import Path

from benchmarks.common import PYTHON

REQUIREMENTS = ("online-judge-tools", "bapctools", "setuptools")

_OJ_CHECKER = "import sys\nsys.exit(int(open(sys.argv[2]).read()) != sum(map(int, open(sys.argv[1]).read().split())))\n"
_KATTIS_CHECKER = (
    "import sys\nsys.exit(42 if int(input()) == sum(map(int, open(sys.argv[1]).read().split())) else 43)\n"
)
_OJ_WITHOUT_UPDATE_CHECK = (
    "import onlinejudge_command.update_checking as updates; updates.run = lambda: True\n"
    "from onlinejudge_command.main import main; main()"
)
_KATTIS_SETTINGS = """\
problem_format_version: 2025-09
name: Sum
uuid: 00000000-0000-4000-8000-000000000000
limits: {time_limit: 2}
"""


def installed(folder: Path) -> Path:
    if not (folder / "bin/bt").exists():
        subprocess.run([PYTHON, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *REQUIREMENTS], check=True)
    return folder / "bin"


def oj(tools: Path, root: Path, tests: Path, program: Path, checker: bool) -> list[object]:
    folder = root / "oj"
    if not folder.exists():
        folder.mkdir()
        for path in tests.iterdir():
            shutil.copy(path, folder / path.name.replace(".ans", ".out"))
        (root / "oj_checker.py").write_text(_OJ_CHECKER)
    special = ["--judge-command", f"{PYTHON} {root / 'oj_checker.py'}"] if checker else []
    return [tools / "python", "-c", _OJ_WITHOUT_UPDATE_CHECK, "test", "-c", program, "-d", folder, *special]


def bapctools(tools: Path, root: Path, tests: Path, source: Path, checker: bool) -> list[object]:
    folder = root / "bapc" / ("checked" if checker else "plain")
    shutil.copytree(tests, folder / "data/secret")
    python = f"{{name: Python, priority: 9999, files: '*.py', run: '{PYTHON} {{mainfile}}'}}"
    files = {
        "problem.yaml": _KATTIS_SETTINGS,
        "statement/problem.en.tex": "\\problemname{Sum}\n",
        "submissions/accepted/a.cpp": source.read_text(),
        "../languages.yaml": f"python3: {python}\n",
        **({"output_validator/check.py": _KATTIS_CHECKER} if checker else {}),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return ["env", "-C", folder, f"TMPDIR={root}", tools / "bt", "run", "-G", "-B", "-j", "1"]
