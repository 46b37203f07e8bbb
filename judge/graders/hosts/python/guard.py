"""The tests' end of the link. It trusts nothing that comes from the submission's process.

A test is first run on the reference solver, and its *uses* are recorded: each time that it lets the solver's objects
judge one of its own values, each module that it imports, and so on. A submission is then allowed only those.
"""

from __future__ import annotations

import re
import sys
from _thread import get_ident
from importlib.machinery import ModuleSpec
from types import CodeType, FrameType, FunctionType, ModuleType, TracebackType
from typing import Any, NoReturn

from . import arrays, plain
from .codec import look_up
from .link import Link
from .mirrors import DESCRIBING, SPECIAL, is_special
from .request import finish
from .surroundings import Surroundings

_RUNNERS = ("unittest", "pytest", "_pytest", "pluggy", "_judge")
_INSIDES = (FrameType, CodeType, TracebackType, ModuleType)
_TO_FRAMES = re.compile(r"(gi|cr|ag|tb|f|co)_(frame|code|next|back|globals|locals|builtins|yieldfrom|await|consts)")
_RUN_SOURCE = ("runpy", "doctest")
# In the wrong process, these would measure nothing, and so pass any submission.
_MEASURING = (
    r"\b(process_time|thread_time|getrusage|get_traced_memory|take_snapshot|getsizeof|settrace|setprofile|addaudithook"
    r"|recwarn|caplog|assertNoLogs|capfd|catch_warnings|(simplefilter|filterwarnings)(?=\(.error))"
)
_MAX_PLACE = 200


class TestsLink(Link):
    def __init__(self, files: dict[str, bytes], settings: dict[str, Any]) -> None:
        self._test_modules = {name.partition("/")[0].partition(".")[0] for name in files}
        super().__init__(0, self._test_modules)
        self._is_recording = settings["uses"] is None
        self.uses: set[str] = set(settings["uses"] or ())
        self.places: dict[int, str] = {}  # where the submission raised each exception, by its id
        self._place = ""
        self._tested = set(settings["tested"])
        self._modules = set(settings["modules"]) - self._test_modules
        self._originals: dict[str, Any] = {}  # the mirror of each imported module
        self._thread = get_ident()
        code = b"\n".join(files.values()).decode(errors="replace")
        words = set(re.findall(r"\w+", code))
        self._surroundings = Surroundings(words, self._test_modules, self._tested)
        self.receive()  # now the working folder is ready
        if self._is_recording:
            if measuring := re.search(_MEASURING, code):
                finish("crashed", f"it watches its own process with {measuring[0]}")
            self._test_files = {f"{settings['root']}{name}" for name in files}
            self._root = settings["root"]
            sys.addaudithook(self._refuse_running_source)

    def allows(self, use: str) -> bool:
        if self._is_recording:
            self.uses.add(use)
        return use in self.uses

    def find(self, module: str, name: str) -> Any:
        """Only what is harmless in the submission's hands: it could have a test call whatever it names."""
        if module.partition(".")[0] in (*self._tested, *self._test_modules):
            return None
        found = look_up(module, name)
        if isinstance(found, type) and found in plain.TYPES:
            return found
        if isinstance(found, type) and issubclass(found, BaseException):
            return None if name.startswith("_") else found  # unittest takes its private ones as a test's end
        is_wanted = found is not None and not self.mirrors.is_mirror(found) and self.allows(f"{module}:{name}")
        return found if is_wanted else None

    def news(self) -> tuple[Any, ...]:
        return tuple(self._surroundings.changes())

    def hear(self, news: tuple[Any, ...]) -> None:
        for each in news:
            if type(each) is not tuple or tuple(map(type, each)) != (str, str):
                self.end("a message is incomplete")
            if each[0] == "place":
                self._place = each[1][:_MAX_PLACE]
            elif each[0] in ("stdout", "stderr"):
                getattr(sys, each[0]).write(each[1])

    def end(self, fault: str) -> NoReturn:
        finish(
            *(("crashed", f"a value cannot be passed between the submission and the tests: {fault}") if fault else ())
        )

    def ask(self, operation: str, *args: Any) -> Any:
        if self._is_recording and get_ident() != self._thread:
            finish("crashed", "it calls the submission from several threads")
        try:
            return super().ask(operation, *args)
        except BaseException as error:
            if self._place:
                self.places[id(error)], self._place = self._place, ""
            raise

    def perform(self, operation: str, *args: Any) -> Any:
        """What the submission asks of an object that a test gave it, such as a callback or a mock."""
        target, name = args[0], args[1] if len(args) > 1 else ""
        if type(name) is not str or not self._is_open(operation, target, name):
            raise AttributeError(
                f"the submission may not use {name or operation} of the test's {type(target).__name__}"
            )
        result = super().perform(operation, *args)
        if issubclass(type(result), _INSIDES):
            raise AttributeError(f"the submission may not have the test's {type(result).__name__}")
        return result

    def _is_open(self, operation: str, target: Any, name: str) -> bool:
        # Of a string that it sent, it could ask for "{0.__globals__}".format(callback).
        if not self.codec.is_lent(target) or str(type(target).__module__).partition(".")[0] in arrays.PACKAGES:
            return False
        kind = target if issubclass(type(target), type) else type(target)
        is_the_tests = str(kind.__module__).partition(".")[0] in self._test_modules
        mock = look_up("unittest.mock", "NonCallableMock")
        is_mock = mock is not None and issubclass(kind, mock)
        is_runners = any(str(each.__module__).partition(".")[0] in _RUNNERS for each in kind.__mro__) and not is_mock
        if operation == "operator" and name in ("__repr__", "__str__", "__hash__", "__eq__", "__ne__"):
            return kind is not target
        if is_runners or issubclass(kind, _INSIDES) or (kind is target and (is_mock or not is_the_tests)):
            return False
        if operation == "operator":
            return name in SPECIAL
        if operation in ("set", "delete") and (kind is target or kind is FunctionType):
            return False
        if is_special(name):
            return operation == "get" and (
                name in DESCRIBING or (name == "__dict__" and is_the_tests and kind is not target)
            )
        if is_mock and (hasattr(mock, name) or name == "method_calls"):
            return False
        return not _TO_FRAMES.fullmatch(name) and (not name.startswith("_") or (is_the_tests and not is_mock))

    def _refuse_running_source(self, event: str, args: tuple[Any, ...]) -> None:
        """With exec, eval or runpy, a test would run a submission's code in this process."""
        if event == "exec":
            file, caller = getattr(args[0], "co_filename", ""), sys._getframe(1)
            is_in_folder = file.startswith(self._root) or not file.startswith(("/", "<"))
            is_by_a_test = (
                caller.f_code.co_filename in self._test_files or caller.f_globals.get("__name__") in _RUN_SOURCE
            )
            if is_by_a_test or (is_in_folder and file not in self._test_files):
                finish("crashed", "it runs source code with exec, eval or runpy")

    # The rest makes this an importer of the submission's modules.

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        is_theirs = top in self._tested or (top in self._modules and self.allows(f"import {top}"))
        return ModuleSpec(name, self, is_package=True) if is_theirs else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        link, name = self, spec.name

        class SubmittedModule(ModuleType):
            def __getattr__(self, attribute: str) -> Any:
                if name not in link._originals or (is_special(attribute) and attribute not in ("__all__", "__file__")):
                    raise AttributeError(attribute)
                if attribute == "__all__":
                    return link._public_names(name)
                return link.ask("get", link._originals[name], attribute)

            def __setattr__(self, attribute: str, *value: Any) -> None:
                if is_special(attribute) or (value and type(value[0]).__name__ == "SubmittedModule"):
                    super().__setattr__(attribute, *value)
                else:
                    link.ask("set" if value else "delete", link._originals[name], attribute, *value)

            __delattr__ = __setattr__

            def __dir__(self) -> Any:
                return link.ask("dir", link._originals[name])

        return SubmittedModule(name)

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        try:
            self._originals[name] = self.ask("import", name, name in self._originals)
        except ModuleNotFoundError as error:
            if f"'{name}'" in str(error):  # so that `from calc import absent` says that calc lacks that name
                error.name = name
            raise
        module.__doc__ = self.ask("get", self._originals[name], "__doc__")

    def _public_names(self, module: str) -> list[str]:
        """For `import *`, with which a submission could otherwise replace the test's `abs` or `unittest`."""
        names = self.ask("dir", self._originals[module])
        if "__all__" in names:
            names = self.ask("get", self._originals[module], "__all__")
        else:
            names = [name for name in names if not name.startswith("_")]
        return [name for name in names if type(name) is str and self.allows(f"* {name}")]
