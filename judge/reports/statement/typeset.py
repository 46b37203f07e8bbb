"""Typesets booklet.typ in the working folder, outside which Typst reads nothing but fonts.

It has a process of its own, so that a time limit can stop it. Standard input has the booklet's contents as JSON, and
each line of standard output is a warning.
"""

import json
import re
import sys
from pathlib import Path

import pypdfium2
import typst


def main() -> None:
    contents = json.load(sys.stdin)
    for number, problem in enumerate(contents["problems"]):
        own = Path(f"{number}.pdf")
        problem["pages"] = len(pypdfium2.PdfDocument(own)) if own.exists() else 0
    fonts = typst.Fonts()
    inputs = {"contents": json.dumps(contents)}
    typst.compile("booklet.typ", "booklet.pdf", root=".", font_paths=fonts, sys_inputs=inputs)
    # Typst draws a box for a letter that no font has. It says so only when it writes PDF/A.
    letters = {each for path in Path().glob("*.typ") for each in re.findall(r"\w", path.read_text(encoding="utf-8"))}
    try:
        typst.compile(" ".join(sorted(letters - {"_"})).encode(), font_paths=fonts, pdf_standards="a-2b")
    except typst.TypstError:
        print(
            "some letters are in no installed font, and are printed as boxes; install one that has them, such as Noto"
        )


if __name__ == "__main__":
    try:
        main()
    except (typst.TypstError, pypdfium2.PdfiumError) as error:
        sys.exit(str(error))
