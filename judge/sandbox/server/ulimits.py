"""The limits that the judge's shell set with `ulimit`. Every program inherits the hard ones."""

import resource

KINDS = {
    "-f": resource.RLIMIT_FSIZE,
    "-v": resource.RLIMIT_AS,
    "-d": resource.RLIMIT_DATA,
    "-s": resource.RLIMIT_STACK,
    "-t": resource.RLIMIT_CPU,
    "-u": resource.RLIMIT_NPROC,
    "-n": resource.RLIMIT_NOFILE,
}
OPEN_FILES = 512
_ANY = 1 << 62  # runtimes reserve far more memory than they use, so any limit on reserved memory can stop one
_AMPLE_TASKS = 1024  # the limit counts all of the user's processes and threads


def lift_soft_limits() -> None:
    for flag in ("-f", "-v", "-d", "-t", "-u"):
        hard = resource.getrlimit(KINDS[flag])[1]
        resource.setrlimit(KINDS[flag], (hard, hard))


def too_low(largest_file: int, memory: int, cpu_s: float) -> dict[str, int]:
    """The hard limits, by flag, that could stop a program before the judge's own limits do."""
    needs = {
        "-f": largest_file,
        "-v": _ANY,
        "-d": _ANY,
        "-s": memory,
        "-t": cpu_s,
        "-u": _AMPLE_TASKS,
        "-n": OPEN_FILES,
    }
    hard = {flag: resource.getrlimit(kind)[1] for flag, kind in KINDS.items()}
    return {flag: limit for flag, limit in hard.items() if 0 <= limit < needs[flag]}
