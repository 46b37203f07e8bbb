"""Draws the first page of a PDF from standard input as a PNG on standard output.

It has a process of its own, so that a PDF which crashes PDFium or fills its memory harms nothing else.
"""

import sys

import pypdfium2  # type: ignore[import-untyped]

_LONGER_SIDE_PIXELS = 1600

if __name__ == "__main__":
    page = pypdfium2.PdfDocument(sys.stdin.buffer.read())[0]
    scale = _LONGER_SIDE_PIXELS / max(page.get_size())
    page.render(scale=scale).to_pil().save(sys.stdout.buffer, "PNG", dpi=(72 * scale, 72 * scale))
