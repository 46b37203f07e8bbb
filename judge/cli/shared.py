"""What the commands share: options from flags, and exit statuses from results."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping

from judge.errors import UsageError
from judge.model.results import Verdict
from judge.reports.documents import dumps
from judge.session.options import Options
from judge.yamlfile import Mebibytes, Quantity, Seconds

_AFFECTING_A_RUN = ("lang", "time_limit", "memory_limit", "tolerance", "sandbox", "python", "languages", "testlib")


def options_from(arguments: Namespace) -> Options:
    given = vars(arguments)
    return Options(
        jobs=given.get("jobs"),
        lang=given.get("lang"),
        all_tests=given.get("all_tests", False),
        time_limit=quantity(arguments, "time_limit", Seconds),
        memory_limit=quantity(arguments, "memory_limit", Mebibytes),
        sandbox=given.get("sandbox"),
        python=given.get("python"),
        languages=given.get("languages"),
        testlib=given.get("testlib"),
        tolerance=given.get("tolerance"),
        debug=given.get("debug", False),
        statement_language=given.get("statement_language"),
    )


def quantity(arguments: Namespace, name: str, kind: type[Quantity]) -> float | None:
    written = getattr(arguments, name, None)
    try:
        return None if written is None else float(kind.parse(written))
    except ValueError as error:
        raise UsageError(f"{_flag(name)}: {error}") from None


def flags_to_repeat(arguments: Namespace) -> list[str]:
    given = {name: getattr(arguments, name, None) for name in _AFFECTING_A_RUN}
    flags = [word for name, value in given.items() if value is not None for word in (_flag(name), str(value))]
    return flags + (["--debug"] if getattr(arguments, "debug", False) else [])


def print_json(document: Mapping[str, object]) -> None:
    sys.stdout.writelines(dumps(document))


def exit_status(verdicts: Iterable[Verdict], failed: bool) -> int:
    return 3 if Verdict.JE in verdicts else int(failed)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
