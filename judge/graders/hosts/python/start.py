"""Starts a module of this package. The arguments are its name, then the files of pytest and of what pytest needs.

A last argument `warm` makes it a warm process, whose copies run the tests.
"""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location


class PackageFinder:
    def __init__(self, arguments: list[str]) -> None:
        self._files = dict(argument.split("=", 1) for argument in arguments)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return spec_from_file_location(name, self._files[name]) if name in self._files else None


if __name__ == "__main__":
    module, is_warm = sys.argv[1], sys.argv[-1] == "warm"
    sys.meta_path.insert(0, PackageFinder(sys.argv[2:-1] if is_warm else sys.argv[2:]))
    del sys.argv[1:]
    importlib.import_module(f"_judge.{module}").main(is_warm)
