"""Calls a submission's function with the JSON arguments on standard input, and prints what it returns as JSON.

It runs in the submission's process, which never holds the value that is expected. It must work on Python 3.8.
"""

import json
import os
import sys


def main(name: str) -> None:
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    arguments = json.load(sys.stdin)
    with os.fdopen(os.dup(1), "w") as returned:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what the submission prints does not count
        import solution  # type: ignore[import-not-found]

        if hasattr(solution, name):
            function = getattr(solution, name)
        elif hasattr(getattr(solution, "Solution", None), name):
            function = getattr(solution.Solution(), name)
        else:
            sys.exit(f"there is no function {name}, at the top of the source or in a class Solution")
        print(json.dumps(function(*arguments)), file=returned)


if __name__ == "__main__":
    main(sys.argv[1])
