"""Typesets booklet.typ in the working folder, outside which Typst reads nothing but fonts.

It has a process of its own, so that a time limit can stop it. Standard input has the booklet's contents as JSON, and
each line of standard output is a warning.
"""

import json
import re
import sys
from pathlib import Path

import pypdfium2  # type: ignore[import-untyped]
import typst


def main() -> None:
    contents = json.load(sys.stdin)
    for number, problem in enumerate(contents["problems"]):
        own = Path(f"{number}.pdf")
        try:
            problem["pages"] = len(pypdfium2.PdfDocument(own)) if own.exists() else 0
        except pypdfium2.PdfiumError:
            sys.exit(f"{problem['title']}: its own PDF is damaged or has a password; replace it")
    fonts, inputs = typst.Fonts(), {"contents": json.dumps(contents)}
    try:
        typst.compile("booklet.typ", "booklet.pdf", root=".", font_paths=fonts, sys_inputs=inputs)
    except typst.TypstError as error:
        file = re.search(r"─ (\d+)[-.]", error.diagnostic)  # each file's name starts with its problem's number
        sys.exit(f"{contents['problems'][int(file[1])]['title']}: {error.message}" if file else error.message)
    if not _has_every_letter(fonts):
        print("some letters are in no installed font, and are printed as boxes; install one, such as Noto")


def _has_every_letter(fonts: typst.Fonts) -> bool:
    """Typst reports a missing letter only when it writes PDF/A, which a package's own PDF cannot be part of."""
    letters = {each for path in Path().glob("*.typ") for each in path.read_text(encoding="utf-8") if each.isalpha()}
    try:
        typst.compile(" ".join(sorted(letters)).encode(), font_paths=fonts, pdf_standards="a-2b")
    except typst.TypstError:
        return False
    return True


if __name__ == "__main__":
    main()
