"""The views of `judge doctor`."""

from msgspec.structs import asdict
from rich.console import Console
from rich.text import Text

from judge.commands.doctor import Diagnosis
from judge.reports.documents import Document
from judge.reports.terminal.style import plain, table
from judge.text import size

_STATUS_STYLES = {"ok": "green", "broken": "bold red"}


def diagnosis_document(diagnosis: Diagnosis) -> Document:
    return diagnosis._asdict() | {
        "sandbox": asdict(diagnosis.sandbox),
        "guards": [guard._asdict() for guard in diagnosis.guards],
        "languages": [language._asdict() for language in diagnosis.languages],
        "unit_tests": [framework._asdict() for framework in diagnosis.unit_tests],
    }


def show_diagnosis(out: Console, diagnosis: Diagnosis) -> None:
    out.print(plain(f"{diagnosis.system}; -j {diagnosis.jobs}"))
    used = f"{size(diagnosis.cache_bytes)} of {size(diagnosis.cache_limit_bytes)}"
    out.print(plain(f"Cache: {used}, in {diagnosis.cache}\n"), soft_wrap=True)
    guards = table("Guard", "A submission", "Tried here")
    for guard in diagnosis.guards:
        status = Text("enforced", "green") if guard.enforced else Text("NOT enforced", "bold red")
        guards.add_row(guard.name, guard.promise, status)
    out.print(guards)
    out.print()
    languages = table("Language", "Self-test", "Version")
    languages.columns[0].no_wrap = languages.columns[1].no_wrap = True
    for language in diagnosis.languages:
        status = Text(language.status, _STATUS_STYLES.get(language.status, "yellow"))
        languages.add_row(
            plain(language.id), status, plain("\n".join(filter(None, [language.version, language.message])))
        )
    out.print(languages)
    out.print()
    frameworks = table("Unit tests", "Here", "Version or place")
    frameworks.columns[0].no_wrap = True
    for framework in diagnosis.unit_tests:
        status = Text("found", "green") if framework.found else Text("missing", "yellow")
        frameworks.add_row(framework.name, status, plain(framework.message))
    out.print(frameworks)
