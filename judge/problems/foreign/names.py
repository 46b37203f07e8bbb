"""Other judges' names for languages and for testlib's stock checkers."""

import re

from judge.model.problem import Checker

_LANGUAGES = (
    (r"(python|py)\.(py|pypy)?2.*|python\.pypy", "python2"),
    (r"(python|py)\.pypy3.*", "pypy"),
    (r"(python|py)(\..*|3)?", "python"),
    (r"(cpp|cc|h)(\..*)?", "cpp"),
    (r"java(\d.*|\..*)?", "java"),
    (r"rs|rust.*", "rust"),
    (r"js|node.*", "javascript"),
    (r"kt.*|kotlin.*", "kotlin"),
    (r"cs(\..*)?|csharp.*", "csharp"),
    (r"pas.*|delphi.*", "pascal"),
)
_TOLERANCES = {"rcmp4": 1e-4, "rcmp6": 1e-6, "dcmp": 1e-6, "rcmp9": 1e-9}


def language_of(name: str) -> str:
    """Our id for another judge's language: `cpp.g++17` is `cpp`. One that we lack gets an id the user can define."""
    name = name.strip().lower()
    return next((ours for theirs, ours in _LANGUAGES if re.fullmatch(theirs, name)), name.partition(".")[0])


def stock_checker(name: str) -> Checker | None:
    """The built-in comparison that does the same as a testlib checker such as `wcmp`, if there is one."""
    name = name.removeprefix("std::").removesuffix(".cpp")
    if name in _TOLERANCES:
        return Checker("floats", options={"tolerance": _TOLERANCES[name]})
    if name in ("yesno", "nyesno"):
        return Checker("kattis")  # tokens, in any case of letters
    return Checker("tokens") if name in ("wcmp", "ncmp", "icmp", "hcmp") else None
