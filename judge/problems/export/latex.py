"""Converts simple Markdown to LaTeX, the only statement format that every Kattis tool reads."""

import re

_ESCAPES = str.maketrans(
    {each: f"\\{each}" for each in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}"}
)
_BLOCK = re.compile(
    r"^```.*\n(?P<fenced>(?:.*\n)*?)```\n|^#+ (?P<heading>.*)\n|^(?P<indented>(?: {4}.*\n)+)"
    r"|^(?P<items>(?:[-*] .*\n(?: {2}[^-* \n].*\n)*)+)|^(?P<prose>.+\n(?:(?!```|#+ |[-*] ).+\n)*)",
    re.MULTILINE,
)
_SPAN = re.compile(r"(`[^`]+`|\$\$[^$]+\$\$|\$[^$\s][^$]*(?<=\S)\$|\*\*[^*]+\*\*|\*[^*\s][^*]*\*)")
# Links, images, tables, HTML, escapes, other emphasis, numbered or nested lists, quotations and rules.
_UNSUPPORTED = re.compile(r"(?m)\]\(|\]:|\||</?[A-Za-z]|&\w+;|\\|\b_|^ *(\d+[.)] |>|[-*+] |[-=]{3})")


class UnsupportedMarkdown(Exception):
    """The Markdown uses something that we cannot convert, such as a table or a link."""


def to_latex(markdown: str) -> str:
    return "\n\n".join([r"\problemname{}", *map(_block, _BLOCK.finditer(f"{markdown}\n"))]) + "\n"


def _block(block: re.Match[str]) -> str:
    kind = block.lastgroup
    assert kind
    body = block[kind].rstrip("\n")
    if kind == "heading":
        return rf"\section*{{{_inline(body)}}}"
    if kind == "prose":
        return _inline(body)
    if kind == "items":
        items = [rf"\item{{}} {_inline(item.strip())}" for item in re.split(r"(?m)^[-*] ", body)[1:]]
        return "\n".join([r"\begin{itemize}", *items, r"\end{itemize}"])
    return f"\\begin{{verbatim}}\n{body}\n\\end{{verbatim}}"


def _inline(markdown: str) -> str:
    parts = _SPAN.split(markdown)
    if _UNSUPPORTED.search("x".join(parts[::2])):
        raise UnsupportedMarkdown
    return "".join(_span(part) if index % 2 else part.translate(_ESCAPES) for index, part in enumerate(parts))


def _span(span: str) -> str:
    if span.startswith("$"):
        return span
    if span.startswith("`"):
        return rf"\texttt{{{span[1:-1].translate(_ESCAPES)}}}"
    command = "textbf" if span.startswith("**") else "emph"
    return rf"\{command}{{{_inline(span.strip('*'))}}}"
