r"""Expands LaTeX's macros and `\input`. Nothing is run: TeX's registers, loops and file commands do not exist here."""

from importlib.resources import files as resources
from typing import NamedTuple

from judge.statements.reading.files import StatementFiles
from judge.statements.reading.tokens import Tokens, is_command, tokenize

_MAX_TOKENS = 500_000
_PARAMETERS = {f"#{number}": number - 1 for number in range(1, 10)}


class _Macro(NamedTuple):
    body: list[str]
    arguments: int = 0
    default: list[str] | None = None  # of the first argument, if that is optional


class Macros:
    """A definition lasts to the end of the statement. Those of prelude.tex are there from the start."""

    def __init__(self, files: StatementFiles) -> None:
        self._files = files
        self._macros: dict[str, _Macro] = {}
        self._room = _MAX_TOKENS
        self.expand(resources("judge.statements.reading").joinpath("prelude.tex").read_text(encoding="utf-8"))

    def expand(self, latex: str) -> list[str]:
        tokens, expanded = Tokens(()), []
        self._push(tokens, list(tokenize(latex)))
        while tokens:
            token = tokens.next()
            if not is_command(token):
                expanded.append(token)
            elif token in self._macros:
                self._call(self._macros[token], tokens)
            elif token in ("\\input", "\\include", "\\verbatiminput", "\\lstinputlisting"):
                self._include(token, tokens)
            elif token == "\\iffalse":
                while tokens and tokens.next() not in ("\\fi", "\\else"):
                    pass
            elif not self._define(token, tokens):
                expanded.append(token)
        return expanded

    def _push(self, tokens: Tokens, more: list[str]) -> None:
        self._spend(more)
        tokens.push(more)

    def _spend(self, tokens: list[str]) -> None:
        self._room -= 1 + len(tokens) + sum(map(len, tokens)) // 10
        if self._room < 0:
            self._files.fail(f"is longer than {_MAX_TOKENS:,} tokens, the limit; look for a macro that uses itself")

    def _call(self, macro: _Macro, tokens: Tokens) -> None:
        arguments = []
        if macro.arguments:
            tokens.take("*")
        if macro.default is not None:
            given = tokens.optional()
            arguments.append(macro.default if given is None else given)
        while len(arguments) < macro.arguments:
            arguments.append(tokens.argument())
        for token in reversed(macro.body):
            index = _PARAMETERS.get(token, len(arguments))
            self._push(tokens, arguments[index] if index < len(arguments) else [token])

    def _include(self, command: str, tokens: Tokens) -> None:
        tokens.optional()
        name = tokens.word() if tokens.peek() == "{" else "".join(tokens.until(" "))
        if not (path := self._files.find(name, [".tex"])):
            latex = "\\omitted{file}"
        elif command in ("\\input", "\\include"):
            latex = self._files.latex_in(path)
        else:
            latex = f"\\begin{{verbatim}}\n{self._files.folder.text(path)}\\end{{verbatim}}"
        self._spend([latex])
        self._push(tokens, list(tokenize(latex)))

    def _define(self, command: str, tokens: Tokens) -> bool:
        """Reads a definition, if `command` starts one."""
        if command in ("\\def", "\\gdef"):
            name, parameters = tokens.next(), tokens.until("{")
            self._macros[name] = _Macro(tokens.until("}"), sum(each in _PARAMETERS for each in parameters))
        elif command == "\\let":
            name = tokens.next()
            tokens.take("=")
            other = tokens.word()
            self._macros[name] = self._macros.get(other, _Macro([other]))
        elif command in ("\\newcommand", "\\renewcommand", "\\providecommand"):
            name, macro = _definition(tokens)
            if command != "\\providecommand" or name not in self._macros:
                self._macros[name] = macro
        elif command in ("\\newenvironment", "\\renewenvironment"):
            name, macro = _definition(tokens)
            self._macros[f"\\begin{{{name}}}"] = macro._replace(body=["{", *macro.body])
            self._macros[f"\\end{{{name}}}"] = _Macro([*tokens.argument(), "}"])
        else:
            return False
        return True


def _definition(tokens: Tokens) -> tuple[str, _Macro]:
    tokens.take("*")
    name = tokens.word()
    tokens.skip_spaces()
    arguments = _PARAMETERS.get("#" + "".join(tokens.optional() or ()), -1) + 1
    default = tokens.optional()
    return name, _Macro(tokens.argument(), arguments, default)
