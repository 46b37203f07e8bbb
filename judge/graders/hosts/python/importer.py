"""Imports the tests and their helpers, which are never written to a file."""

from __future__ import annotations

import ast
import builtins
import os
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import pytest
from _pytest.assertion.rewrite import rewrite_asserts

_ALIAS = "_tests_"


class MemoryImporter:
    def __init__(self, files: dict[str, bytes], config: pytest.Config, notebooks: list[str]) -> None:
        """A name that is missing from one of the modules in `notebooks` costs only the tests that use it."""
        self._files, self._config, self._root = files, config, os.getcwd()
        self._notebooks = notebooks
        self._shared: set[str] = set()

    def share_names(self, names: set[str]) -> None:
        """The submission has modules of these names too, and is in this process. Each side imports its own."""
        self._shared, usual = names, builtins.__import__

        def own_import(name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0) -> Any:
            if not level and name.partition(".")[0] in names and (scope or {}).get("__loader__") is self:
                name = _ALIAS + name
            return usual(name, scope, local, fromlist, level)

        if names:
            vars(builtins)["__import__"] = own_import

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] in self._shared:
            return None
        stem = (name[len(_ALIAS) :] if name.startswith(_ALIAS) else name).replace(".", "/")
        for suffix in (".py", "/__init__.py"):
            if (file := stem + suffix) in self._files:
                origin = f"{self._root}/{file}"
                spec = ModuleSpec(name, self, origin=origin, loader_state=file, is_package=suffix != ".py")  # type: ignore[arg-type]
                spec.has_location = True
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ and module.__file__
        source = self._files[module.__spec__.loader_state]
        tree = ast.parse(source, module.__file__)
        tree.body = [each for statement in tree.body for each in self._one_name_at_a_time(statement)]
        rewrite_asserts(tree, source, module.__file__, self._config)
        exec(compile(tree, module.__file__, "exec", dont_inherit=True), vars(module))

    def _one_name_at_a_time(self, statement: ast.stmt) -> list[ast.stmt]:
        if not (isinstance(statement, ast.ImportFrom) and statement.module in self._notebooks):
            return [statement]
        names = [each.name + (f" as {each.asname}" if each.asname else "") for each in statement.names]
        tries = "".join(f"try: from {statement.module} import {name}\nexcept ImportError: pass\n" for name in names)
        tree = ast.parse(tries)
        for node in ast.walk(tree):
            ast.copy_location(node, statement)
        return tree.body
