"""Starts the pytest runner. The arguments are the files of pytest and what it needs, which this Python may lack."""

from __future__ import annotations

import importlib
import os
import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location


class PackageFinder:
    def __init__(self, arguments: list[str]) -> None:
        self._files = dict(argument.split("=", 1) for argument in arguments)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return spec_from_file_location(name, self._files[name]) if name in self._files else None


if __name__ == "__main__":
    try:
        os.fstat(4)  # now, before anything else can be opened under that number
        keeps_spare = True
    except OSError:
        keeps_spare = False
    sys.meta_path.insert(0, PackageFinder(sys.argv[1:]))
    del sys.argv[1:]
    importlib.import_module("_judge_pytest").main(keeps_spare)
