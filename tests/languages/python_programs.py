"""Programs that lean on how Python starts and ends. Each is main.py, or a mapping of file names to their text."""

NOISY = "class Noisy:\n def __init__(self, name): self.name = name\n def __del__(self): print('freed', self.name)\n"
WEAK = """\
import _weakref, os, sys
sys.a = set()
sys.r = _weakref.{}(sys.a, lambda _, write=os.write: write(1, b'1'))
"""
DEPTH = "def depth(n=0):\n try: return depth(n + 1)\n except RecursionError: return n\n"

MAIN = {
    "globals": "print([(name, type(value).__name__) for name, value in globals().items()], __name__, __spec__)",
    "file": "print(__file__, globals().get('__cached__', 0), __loader__.name, __loader__.path, __package__, __doc__)",
    "module": "import __main__, sys\nx = 1\nprint(__main__.x, vars(__main__) is globals(), sys.modules['__main__'])",
    "pickle": "import pickle\nclass A: pass\nprint(type(pickle.loads(pickle.dumps(A()))))",
    "dataclass": "from dataclasses import dataclass\n@dataclass\nclass A:\n x: 'int'\nprint(A(1))",
    "annotations": "x: int = 1\ndef f(a: int): pass\nprint(f.__annotations__)",
    "doctest": "def f():\n '''\n >>> 1\n 2\n '''\nimport doctest\nprint(doctest.testmod())",
    "arguments": "import sys\nprint(sys.argv, sys.orig_argv, sys.executable)",
    "path": "import sys\nprint(sys.path, sys.path_importer_cache.get(__file__, 0), len(sys.meta_path))",
    "modules": "import sys\nprint(list(sys.modules))",
    "sys": "import sys\nprint(sorted(vars(sys)), sys.flags, sys.excepthook, sys.exc_info(), sys.getrecursionlimit())",
    "builtins": "print(sorted(vars(__builtins__)))",
    "environment": "import os\nprint(dict(os.environ), os.getcwd(), os.listdir(), os.umask(0))",
    "process": "import os\nprint(os.getppid(), os.getpid() == os.getsid(0) == os.getpgrp())\nos.wait()",
    "limits": "import resource as r\nprint([r.getrlimit(getattr(r, name)) for name in dir(r) if 'RLIMIT' in name])",
    "signals": "import signal as s\nprint([*map(s.getsignal, s.valid_signals())], s.pthread_sigmask(0, []))",
    "latin_1": {"main.py": b"# coding: latin-1\r\nprint('\xe9')\r\n"},
    "empty": "",
}
EXITS = {
    "status": "import sys\nprint(1)\nsys.exit(3)",
    "exit": "print(1)\nexit()",
    "message": "raise SystemExit('no')",
    "at_once": "import os\nprint('lost')\nos._exit(4)",
    "interrupt": "print(1)\nraise KeyboardInterrupt",
    "abort": "import os\nos.abort()",
    "alarm": "import signal, time\nsignal.setitimer(0, 0.001)\ntime.sleep(5)",
    "cleared_globals": "import sys\nleave = sys.exit\nleave(globals().clear() or 5)",
    "replaced_builtins": "import builtins as b\nprint(1)\nb.map = b.id = b.type = b.any = b.SystemExit = print",
    "low_recursion_limit": "import sys\nprint(1)\nsys.setrecursionlimit(4)",
}
ATEXIT = {
    "order": "import atexit\natexit.register(print, 1)\natexit.register(print, 2)\nprint(0)",
    "after_error": "import atexit\natexit.register(print, 1)\n1 / 0",
    "file_after_exit": "import atexit\natexit.register(lambda: print('__file__' in globals()))\nexit()",
    "raises": "import atexit\natexit.register(int, 'x')",
    "none": "import atexit\nprint(atexit._ncallbacks())\natexit._run_exitfuncs()\nprint(1)",
    "stack": DEPTH + "import atexit, traceback as t\natexit.register(lambda: print(depth(), len(t.extract_stack())))",
    "logging": "import logging, sys\nlogging.basicConfig(stream=sys.stdout)\nlogging.error('x')",
    "finalize": "import weakref\nclass A: pass\na = A()\nweakref.finalize(a, print, 1)",
}
THREADS = {
    "joined": "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.02), print(1))).start()",
    "daemon": "import threading, time\nthreading.Thread(target=time.sleep, args=[9], daemon=True).start()\nprint(1)",
    "main": "import threading as t, os\nprint(t.current_thread().name, t.main_thread().native_id == os.getpid())",
    "low_level": "import _thread, time\n_thread.start_new_thread(time.sleep, (9,))\ntime.sleep(0.01)\nprint(1)",
    "pool": "from concurrent.futures import ThreadPoolExecutor\nThreadPoolExecutor().submit(print, 1)",
    "fork": "import os\nos.fork() or os._exit(0)",
}
FINALIZERS = {
    "global": NOISY + "a, _b, c = map(Noisy, 'abc')",
    "cycle": NOISY + "a = Noisy('a')\na.me = a\ndel a",
    "in_os": NOISY + "import os, sys\nos.x, sys.x, a = Noisy('os'), Noisy('sys'), Noisy('main')",
    "in_builtins": NOISY + "import builtins\nbuiltins.x, a = Noisy('builtins'), Noisy('main')",
    "after_exit": NOISY + "a = Noisy('a')\nexit(2)",
    "after_error": NOISY + "a = Noisy('a')\ndef f(b): 1 / 0\nf(Noisy('b'))",
    "old": NOISY + "import gc\na = Noisy('a')\ngc.collect()",
    "frozen": NOISY + "import gc\na = Noisy('a')\ngc.freeze()\ngc.unfreeze()",
    "among_many": NOISY + "a = Noisy('a')\nmany = [[] for _ in range(20000)]",
    "without_collector": NOISY + "import gc\ngc.disable()\na = Noisy('a')\nmany = [[] for _ in range(90000)]",
    "slots": "class A:\n __slots__ = ()\n def __del__(self): print(1)\na = A()",
    "added_later": "class A: pass\na = A()\nA.__del__ = lambda self: print(1)",
    "metaclass": "class M(type):\n def __getattribute__(c, name): print(name); raise AttributeError\nM('A', (), {})()",
    "generator": "def f():\n try: yield\n finally: print(1)\ng = f()\nnext(g)",
    "coroutine": "async def f(): pass\nc = f()",
    "weakref": WEAK.format("ref"),
    "proxy": WEAK.format("proxy"),
    "collector_callback": "import gc\ngc.collect()\ngc.callbacks.append(lambda phase, _: print(phase))",
}
FILES = {
    "unflushed": "file = open('out', 'w')\nfile.write('1')",
    "unflushed_in_function": "def f(file=open('out', 'w')): file.write('1')\nf()",
    "stdout_to_file": "import sys\nprint(1)\nsys.stdout = open('out', 'w')\nprint(2)",
    "rewrapped": "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(1)",
    "both_replaced": "import io, sys\nprint(1)\nsys.stdout = sys.__stdout__ = io.StringIO()",
    "own_writer": "import os, sys\nclass W:\n write = len\n def flush(self): os.write(1, b'f')\nsys.stdout = W()",
    "none": "import sys\nprint(1)\nsys.stdout = None",
    "closed": "import sys\nprint(1)\nsys.stdout.close()",
    "detached": "import sys\nout = sys.stdout.detach()\nout.write(b'1')",
    "text_and_bytes": "import sys\nprint(1)\nsys.stdout.buffer.write(b'2')\nsys.stderr.write('no line end')",
    "own_flush": "import os, sys\nprint(1)\nsys.stdout.flush = lambda: os.write(1, b'f')",
    "database": "import _sqlite3\ndb = _sqlite3.connect('db')\ndb.execute('begin').execute('create table t (x)')",
    "c_library": "import ctypes\nctypes.CDLL(None).printf(b'1')\nprint(2)",
}
RECURSION = {
    "depth": DEPTH + "print(depth())",
    "raised_limit": DEPTH + "import sys\nsys.setrecursionlimit(20000)\nprint(depth())",
    "cached": "import functools, sys\nsys.setrecursionlimit(30000)\n@functools.cache\n" + DEPTH + "print(depth())",
    "in_c": "x = []\ntry:\n for n in range(1600): repr(x := [x])\nfinally: print(n)",
    "in_thread": DEPTH + "import threading\nthreading.Thread(target=lambda: print(depth())).start()",
    "c_stack": "import sys\nsys.setrecursionlimit(10**6)\nx = []\nfor _ in range(9000): x = [x]\nprint(len(repr(x)))",
    "endless": "def f(): f()\nf()",
}
OWN_MODULES = {
    **{
        name: {"main.py": f"import {name}\nprint(getattr({name}, 'own', 0))", f"{name}.py": "own = 1"}
        for name in ("script", "copies", "shutdown", "start", "__future__", "_ctypes", "_socket", "random", "os", "gc")
    },
    "the_judges": "import c_functions",
    "itself": "import main\nprint(__name__)",
    "package": {"main.py": "from a import b\nprint(b.__file__)", "a/__init__.py": "", "a/b.py": ""},
    "loaded_again": "import ctypes, functools, itertools, socket\nprint(functools.partial(ctypes.c_int, 1)())",
}
ALL_FIRST = """\
import bisect, collections, copy, dataclasses, datetime, decimal, enum, fractions, functools, heapq, json, operator
import random, re, statistics, string, sys, typing
"""
FIRST_IMPORTS = {
    "modules": ALL_FIRST + "print(sorted(sys.modules), sorted(vars(sys)), list(globals()))",
    "used": ALL_FIRST + "print(statistics.mean([fractions.Fraction(1, 3)]), decimal.Decimal(1) / 3, typing.List[int])",
    "unflushed": ALL_FIRST + "re.file = open('out', 'w')\nre.file.write('1')",
    "depth": ALL_FIRST + DEPTH + "print(depth())",
    "missing_name": "from collections import nothing\nimport re\n",
    "jython": {"main.py": "import copy\nprint(1)", "org.py": "print(2)"},
    "replaced_by_own": {"main.py": "import collections\nprint(1)", "keyword.py": "print(2)\niskeyword = 0"},
}
RANDOM = {
    "seeded": "import random\nrandom.seed(1)\nprint(random.random())",
    "hashes": "print(hash('a'), {'a', 'b', 'c', 'd'})",
}
DESCRIPTORS = {
    "raw": "import os\nos.write(1, os.read(0, 3))\nprint(input())",
    "read_ahead": "import os\nprint(input())\nprint(len(os.read(0, 10**6)))",
    "open_0": "print(len(open(0).read()), file=open(1, 'w'))",
    "open": "import os\nprint(sum(os.path.exists(f'/dev/fd/{fd}') for fd in range(99)), os.dup(0))",
    "flags": "import fcntl as f\nprint([(f.fcntl(fd, f.F_GETFD), f.fcntl(fd, f.F_GETFL)) for fd in range(3)])",
    "streams": "import sys\nfor s in sys.stdin, sys.stdout, sys.stderr: print(s, s.seekable(), s.line_buffering)",
    "seek": "import sys\ninput()\nsys.stdin.seek(0)\nprint(input(), sys.stdout.tell())",
    "order": "import os\nprint('x' * 5000)\nos.write(1, b'1')\nprint('y' * 5000)\nos.write(1, b'2')",
    "closed_output": "import os\nprint(1)\nos.close(1)",
    "end_of_input": "import sys\nsys.stdin.read()\ninput()",
}
TRACEBACKS = {
    "error": "def f(): 1 / 0\nprint(1)\nf()",
    "chained": "try: [][0]\nexcept IndexError: raise ValueError('x')",
    "stack": "import inspect, sys, traceback\ntraceback.print_stack()\nprint(sys._getframe().f_back, inspect.stack())",
    "warning": "import warnings\nwarnings.warn('x', stacklevel=2)\nprint(1 is 1)",
    "hook": "import sys\nsys.excepthook = lambda kind, *_: print(kind)\n1 / 0",
    "syntax_in_module": {"main.py": "import other", "other.py": "def"},
}
PROGRAMS = {
    "main": MAIN,
    "exits": EXITS,
    "atexit": ATEXIT,
    "threads": THREADS,
    "finalizers": FINALIZERS,
    "files": FILES,
    "recursion": RECURSION,
    "own_modules": OWN_MODULES,
    "first_imports": FIRST_IMPORTS,
    "random": RANDOM,
    "descriptors": DESCRIPTORS,
    "tracebacks": TRACEBACKS,
}
