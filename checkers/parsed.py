"""A reader of a large input whose integers the judge has already parsed."""

from __future__ import annotations

import builtins
from array import array
from collections.abc import Callable
from typing import Any

from checkers.outcome import JuryFault
from checkers.reader import Reader


class ParsedReader(Reader):
    """Reads 32-bit integers from `packed`. Any other read, or a failing one, makes it parse the text instead."""

    def __init__(self, packed: bytes, load_text: Callable[[], bytes]) -> None:
        self._numbers = memoryview(packed).cast("i")
        self._taken = 0
        self._load_text = load_text

    def __getattr__(self, name: str) -> Any:
        """On first use of a `Reader` attribute, loads the text and skips the integers already read."""
        if "_data" in vars(self):
            raise AttributeError(name)
        super().__init__(self._load_text(), "input", JuryFault)
        super().ints(self._taken)
        self._numbers = self._numbers[:0]
        return getattr(self, name)

    def int(self, low: builtins.int | None = None, high: builtins.int | None = None) -> builtins.int:
        if self._taken < len(self._numbers):
            value = self._numbers[self._taken]
            if (low is None or value >= low) and (high is None or value <= high):
                self._taken += 1
                return value
        return super().int(low, high)

    def ints(
        self, count: builtins.int, low: builtins.int | None = None, high: builtins.int | None = None
    ) -> list[builtins.int]:
        if 0 < count <= len(self._numbers) - self._taken:
            values = self._numbers[self._taken : self._taken + count].tolist()
            if (low is None or min(values) >= low) and (high is None or max(values) <= high):
                self._taken += count
                return values
        return super().ints(count, low, high)

    def int32s(self, count: builtins.int) -> array[builtins.int]:
        if not 0 < count <= len(self._numbers) - self._taken:
            return super().int32s(count)
        self._taken += count
        return array("i", self._numbers[self._taken - count : self._taken].tobytes())
