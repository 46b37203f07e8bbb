"""The entry point, and the one place that turns an error into a message and an exit status."""

import io
import os
import sys

from judge.cli.arguments import parse
from judge.errors import JudgeError, UsageError, refuse_windows

USAGE_ERROR, JUDGE_ERROR = 2, 3
_SIGINT, _SIGPIPE, _SIGTERM = 2, 13, 15


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        refuse_windows()
        arguments = parse(sys.argv[1:])
        import gc
        import importlib
        import signal

        signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + _SIGTERM))
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it is ignored, no exit status can be collected
        gc.disable()  # what importing makes is never garbage, so the collector need not look at it, now or at exit
        command = importlib.import_module(f"judge.cli.commands.{arguments.command}")
        gc.freeze()
        gc.enable()
        status: int = command.main(arguments)
        sys.stdout.flush()
        gc.freeze()
    except UsageError as error:
        return _fail(str(error), USAGE_ERROR)
    except JudgeError as error:
        return _fail(f"judge error: {error}", JUDGE_ERROR)
    except KeyboardInterrupt:
        return _fail("interrupted", 128 + _SIGINT)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + _SIGPIPE
    except OSError as error:
        return _fail(f"judge error: {error}", JUDGE_ERROR)
    except Exception:  # Python's own exit status, 1, would read as a verdict
        import traceback

        return _fail(f"judge error: this is a bug in judge\n{traceback.format_exc()}", JUDGE_ERROR)
    return status


def _fail(message: str, status: int) -> int:
    from judge.text import printable

    print(f"judge: {printable(message)}", file=sys.stderr)
    return status
