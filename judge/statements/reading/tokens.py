r"""Splits LaTeX into tokens: a character, a command such as `\item` or `\begin{center}`, or verbatim text."""

import re
from collections.abc import Iterable, Iterator

PARAGRAPH = "\\par"
_TOKEN = re.compile(
    r"""
    \\begin\s*\{(?P<listing>[vV]erbatim\*?|lstlisting|minted)\}(?:(?:\[[^\]\n]*\])?(?:\{\w+\})?[ \t]*\n)?
        (?P<code>.*?)(?:\\end\{(?P=listing)\}|\Z)
    | \\(?:verb\*?|lstinline(?!\{))(?P<mark>[^A-Za-z\s])(?P<verb>[^\n]*?)(?:(?P=mark)|$)
    | (?P<link>\\url|\\href)\s*\{(?P<address>[^{}\s]*)\}
    | \\(?P<edge>begin|end)\s*\{(?P<environment>[A-Za-z*]+)\}
    | (?P<comment>%[^\n]*(?:\n[ \t]*(?=\S))?)
    | (?P<command>\\[A-Za-z]+)[ \t]*(?:\n[ \t]*(?=\S))?
    | (?P<space>[ \t\n]+)
    | \\. | \#[1-9] | .
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.ASCII,
)


class Verbatim(str):
    """Text in which nothing is a command. It equals no other token."""

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other


def tokenize(latex: str) -> Iterator[str]:
    for found in _TOKEN.finditer(latex.replace("\r", "\n")):
        if found["listing"]:
            yield from ("\\verbatim", Verbatim(found["code"].rstrip()))
        elif found["mark"]:
            yield from ("\\texttt", "{", Verbatim(found["verb"]), "}")
        elif found["link"]:
            yield from (found["link"], "{", Verbatim(re.sub(r"\\([#%&_~])", r"\1", found["address"])), "}")
        elif found["edge"]:
            yield f"\\{found['edge']}{{{found['environment']}}}"
        elif found["space"]:
            yield PARAGRAPH if found["space"].count("\n") > 1 else " "
        elif not found["comment"]:
            yield found["command"] or ("\\ " if found[0] in ("\\\n", "\\\t") else found[0])


def is_command(token: str) -> bool:
    return token.startswith("\\") and not isinstance(token, Verbatim)


def as_latex(tokens: Iterable[str]) -> str:
    """A command's name gets a space after it, unless a brace or a script follows."""
    parts = (f"{token}\0" if is_command(token) and token[1:].isalpha() else token for token in tokens)
    return re.sub(r"\0(?=[{_^(])", "", "".join(parts)).replace("\0", " ")


def nesting(token: str) -> int:
    """1 if the token opens a group or an environment, and -1 if it closes one."""
    if isinstance(token, Verbatim):
        return 0
    return (token == "{" or token.startswith("\\begin{")) - (token == "}" or token.startswith("\\end{"))


def split(tokens: Iterable[str], *separators: str) -> list[list[str]]:
    """Splits at the separators that are outside every group and environment."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += nesting(token)
        if token in separators and depth <= 0:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


class Tokens:
    """Reads tokens and arguments in order. Whatever is not closed ends where the tokens do."""

    def __init__(self, tokens: Iterable[str]) -> None:
        self._stack = list(tokens)[::-1]

    def __bool__(self) -> bool:
        return bool(self._stack)

    def peek(self) -> str:
        return self._stack[-1] if self._stack else ""

    def next(self) -> str:
        return self._stack.pop() if self._stack else ""

    def push(self, tokens: list[str]) -> None:
        self._stack += reversed(tokens)

    def take(self, token: str) -> bool:
        """Reads the next token if it is this one."""
        return self.peek() == token and bool(self.next())

    def skip_spaces(self) -> None:
        while self.take(" "):
            pass

    def until(self, end: str) -> list[str]:
        """The tokens before the next `end` that is outside every group and environment, which is read too."""
        found: list[str] = []
        depth = 0
        while self and not (depth <= 0 and self.take(end)):
            found.append(self.next())
            depth += nesting(found[-1])
        return found

    def rest(self) -> list[str]:
        found, self._stack = self._stack[::-1], []
        return found

    def argument(self) -> list[str]:
        self.skip_spaces()
        return self.until("}") if self.take("{") else [self.next()]

    def optional(self) -> list[str] | None:
        return self.until("]") if self.take("[") else None

    def word(self) -> str:
        """An argument that is a name or a number."""
        return "".join(each for each in self.argument() if each not in ("{", "}")).replace("\\_", "_").strip()
