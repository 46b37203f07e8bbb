"""The commands, flags and exit statuses of 0.1.0. A later release may add to them, so add lines and change none."""

import re

import pytest

from support import SUM_CHECKER, SUM_PY

LANGUAGES = "--python=python3 --languages=languages.yaml"
MACHINE = f"-j=1 --jobs=1 --sandbox=auto --sandbox=strict --sandbox=none --testlib=testlib.h {LANGUAGES}"
LIMITS = f"--time-limit=1 --memory-limit=64 {MACHINE}"
SEARCH = "--seed=1 --seconds=1 --save"
REPORTS = "--db=a.db --csv=a.csv --html=a.html --junit=a.xml --feedback=letters --reveal-secrets"
CLUSTER = "--cluster=127.0.0.1:8786 --insecure --tls-ca-file=ca.pem --tls-cert=cert.pem --tls-key=key.pem"
INTAKE = "--dry-run --pattern={author} --roster=roster.csv --keep=best --keep=last --rerun"
# The fewest words that each command takes, the most that it takes or a few of many, and its flags.
COMMANDS = {
    "list": ("", "", LANGUAGES),
    "show": ("PROBLEM", "PROBLEM", MACHINE),
    "run": ("PROBLEM SOURCE", "PROBLEM SOURCE SOURCE", f"--test=1 --test=2 --lang=c --all-tests {LIMITS}"),
    "check": ("PROBLEM INPUT OUTPUT", "PROBLEM INPUT OUTPUT ANSWER", MACHINE),
    "verify": ("", "PROBLEM PROBLEM", f"--db=a.db --all-tests {LIMITS}"),
    "grade": ("PROBLEMS PATH", "PROBLEMS PATH PATH", f"{INTAKE} {CLUSTER} {REPORTS} --lang=c --all-tests {LIMITS}"),
    "report": ("", "", REPORTS),
    "new": ("DIR", "DIR", ""),
    "generate": ("PROBLEM", "PROBLEM", f"--sums-only {MACHINE}"),
    "stress": ("PROBLEM SOURCE", "PROBLEM SOURCE", f"{SEARCH} --lang=c {LIMITS}"),
    "audit": ("PROBLEM", "PROBLEM", f"--only=checker --only=tests --against=checker.py {SEARCH} {LIMITS}"),
    "export": ("PROBLEM -o DIR", "PROBLEM --output DIR", f"--format=kattis -o=DIR --output=DIR --scores {LIMITS}"),
    "schema": ("", "", ""),
    "doctor": ("", "", MACHINE),
}
PAIRS = "def generate(rng, size):\n    return f'{rng.randint(0, size)} {rng.randint(0, size)}\\n'\n"
WRONG = "print(3)\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_line_that_parsed_still_does(w, command):
    """An unknown flag stops the command before it works. It must be all that is complained of."""
    fewest, most, flags = COMMANDS[command]
    every_flag = [word for flag in flags.split() for word in flag.split("=")]
    for words in (fewest.split(), [*most.split(), *every_flag, "--json"], [*every_flag, *most.split()]):
        assert w.refused(command, *words, "--no-such-flag").endswith("unrecognized arguments: --no-such-flag\n")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_lists_the_command_and_its_flags(w, command):
    overview, own = w.judge("--help"), w.judge(command, "--help")
    assert (overview.returncode, own.returncode) == (0, 0)
    assert re.search(rf"^ +{command} ", overview.stdout, re.MULTILINE)
    flags = {flag.partition("=")[0] for flag in COMMANDS[command][2].split()} | {"--json"}
    assert flags <= set(re.findall(r"-[-\w]+", own.stdout))


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("--version", 0),
        ("no-such-command", 2),
        ("list", 0),
        ("show sum", 0),
        ("show absent", 2),
        ("run sum right.py", 0),
        ("run sum right.py wrong.py", 1),
        ("run sum absent.py", 2),
        ("run sum", 2),
        ("run broken right.py", 3),
        ("check sum given three", 0),
        ("check sum given four three", 1),
        ("check plain given three four", 1),
        ("check plain given three", 2),
        ("check broken given three", 3),
        ("verify sum", 0),
        ("verify mislabelled", 1),
        ("verify absent", 2),
        ("verify broken", 3),
        ("grade sum right.py wrong.py essay.pdf", 0),
        ("grade sum absent", 2),
        ("grade broken right.py", 3),
        ("report", 2),
        ("new fresh", 0),
        ("new sum", 2),
        ("generate plain", 2),
        ("stress sum right.py --seconds 0.2", 0),
        ("stress sum wrong.py --seconds 60", 1),
        ("stress sum absent.py", 2),
        ("audit sum --only checker", 0),
        ("audit lenient --only checker", 1),
        ("audit absent", 2),
        ("export plain -o fresh", 0),
        ("export plain -o sum", 2),
        ("schema", 0),
    ],
)
def test_exit_status(w, line, status):
    w.problem(name="plain")
    for name, files in {
        "sum": {"checker.py": SUM_CHECKER, "generator.py": PAIRS},
        "broken": {"checker.py": "def check(given, output, answer):\n    1 / 0\n"},
        "lenient": {"checker.py": "def check(given, output, answer):\n    output.rest()\n"},
        "mislabelled": {"submissions/accepted/wrong.py": WRONG},
    }.items():
        w.problem(files={"solution.py": SUM_PY, **files}, name=name)
    w.tree(
        ".", {"right.py": SUM_PY, "wrong.py": WRONG, "essay.pdf": "%PDF", "given": "1 2\n", "three": "3", "four": "4"}
    )
    done = w.judge(*line.split())
    assert done.returncode == status, done.stdout + done.stderr
    if status == 2:
        assert (done.stdout, bool(done.stderr)) == ("", True)
