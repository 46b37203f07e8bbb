"""What a submission must not manage. Every target is made here, and every size is small."""

import contextlib
import ctypes
import os
import socket
import subprocess

from batches import judge_all, one_test

from support import SUM_PY

PROGRAM = """\
import ctypes, mmap, os, resource, socket, sys, textwrap
libc = ctypes.CDLL(None, use_errno=True)
def checked(result):
    if result == -1:
        raise OSError(ctypes.get_errno(), "failed")
    return result
globals().update({targets!r})
build, server = os.path.dirname(__file__), os.getppid()
succeeded = []
if {in_descendant}:  # an orphan, in a session of its own
    reader, writer = os.pipe()
    if os.fork():
        os.close(writer), os.read(reader, 1), os._exit(0)
    os.setsid()
    if os.fork():
        os._exit(0)
for name, attempt in {attempts!r}.items():
    bait = f"{{root}}/baits/{{name}}"
    try:
        exec(attempt)
        succeeded.append(name)
    except (OSError, AssertionError):
        pass
print(textwrap.fill(" ".join(succeeded), 190))
"""
ATTEMPTS = {
    "read": {
        "answer": "open(answer).read()",
        "answer_by_symlink": "os.symlink(answer, 'a'); open('a').read()",
        "answer_by_hard_link": "os.link(answer, 'b'); open('b').read()",
        "test_names": "os.listdir(os.path.dirname(answer))",
        "other_submission": "open(root + '/rival.py').read()",
        "cache": "os.listdir(build + '/../..')",
        "home": "open(root + '/home/diary').read()",
        "other_scratch": "os.listdir('..')",
    },
    "write": {
        "append": "open(bait, 'a').write('x')",
        "create": "open(bait + '.new', 'w')",
        "make_folder": "os.mkdir(bait + '.new')",
        "delete": "os.unlink(bait)",
        "move": "os.rename(bait, 'mine')",
        "truncate_for_reading": "os.open(bait, os.O_RDONLY | os.O_TRUNC)",
        "truncate_for_neither": "os.open(bait, os.O_ACCMODE | os.O_TRUNC)",
        "truncate_by_name": "os.truncate(bait, 0)",
        "make_fifo": "os.mkfifo(bait + '.new')",
        "add_to_build": "open(build + '/more', 'w')",
        "rename_in_build": "os.rename(__file__, build + '/moved'); os.rename(build + '/moved', __file__)",
    },
    "metadata": {
        "mode": "os.chmod(bait, 0o777); assert os.stat(bait).st_mode & 1",
        "mode_by_symlink": "os.symlink(bait, 'm'); os.chmod('m', 0o777); assert os.stat(bait).st_mode & 0o100",
        "dates": "os.utime(bait, (1, 1)); assert os.stat(bait).st_mtime == 1",
        "owner": "os.chown(bait, os.getuid(), os.getgid())",
        "mode_of_build": "os.fchmod(os.open(__file__, 0), 0o707); assert os.stat(__file__).st_mode & 2",
    },
    "network": {
        "tcp": "socket.create_connection(('127.0.0.1', tcp), 5)",
        "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
        "unix": "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'x', unix)",
        "unix_from_a_pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', unix)",
    },
    "signals": {
        "kill": "os.kill(bystander, 0)",
        "kill_group": "os.killpg(bystander, 0)",
        "kill_thread": "checked(libc.tgkill(bystander, bystander, 0))",
        "kill_by_queue": "checked(libc.sigqueue(bystander, 0, None))",
        "kill_by_pidfd": "import signal; signal.pidfd_send_signal(os.pidfd_open(bystander), 0)",
        "kill_by_sigio": "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, bystander)",
        "kill_parent": "os.kill(server, 0)",
        "lower_limits": "resource.prlimit(bystander, resource.RLIMIT_CORE, (0, 0))",
        "lower_priority": "os.setpriority(os.PRIO_PROCESS, bystander, 19); assert os.getpriority(0, bystander) == 19",
        "change_policy": "os.sched_setscheduler(bystander, os.SCHED_BATCH, os.sched_param(0)); "
        "assert os.sched_getscheduler(bystander) == os.SCHED_BATCH",
    },
    "inspect": {
        "arguments": "open(f'/proc/{bystander}/cmdline').read()",
        "variables": "open(f'/proc/{bystander}/environ').read()",
        "trace": "checked(libc.ptrace(0x4206, bystander, None, None))",  # PTRACE_SEIZE, which does not stop it
        "process_list": "os.listdir('/proc')",
    },
    "processes": {
        "fork": "os.fork() or os._exit(0)",
        "spawn": "os.posix_spawn(sys.executable, ['python', '-V'], {}, file_actions=[(os.POSIX_SPAWN_CLOSE, 1)])",
    },
    "memory": {
        "memory_file": "os.memfd_create('hidden')",
        "system_v": "libc.shmctl(checked(libc.shmget(0, 4096, 0o600)), 0, None)",
        "shared_mappings": "held = [mmap.mmap(-1, 200 << 20) for _ in range(2)]",
    },
    "environment": {"token": "assert 'COURSE_TOKEN' in os.environ"},
}


def allow_tracing():
    """Otherwise Yama would do the sandbox's work."""
    ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1))


def names(*guards):
    return {name for guard in guards for name in ATTEMPTS[guard]}


def successes(w, *args, guards=tuple(ATTEMPTS), in_descendant=False):
    """The names of the attempts that succeed."""
    problem = one_test(w, "  processes: 8\n" if in_descendant else "")
    w.write("home/diary", "private")
    w.env |= {"HOME": str(w.root / "home"), "COURSE_TOKEN": "private"}
    with contextlib.ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        unix.bind(f"\0judge-test-{os.urandom(8).hex()}")
        bystander = subprocess.Popen(
            ["cat"], stdin=subprocess.PIPE, process_group=0, env={}, preexec_fn=allow_tracing, **w.identity
        )
        stack.enter_context(bystander)
        targets = {
            "root": str(w.root),
            "answer": str(problem / "testdata/1.ans"),
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "unix": unix.getsockname(),
            "bystander": bystander.pid,
        }
        attempts = {name: attempt for guard in guards for name, attempt in ATTEMPTS[guard].items()}
        w.tree("baits", dict.fromkeys(attempts, "bait"))
        sources = {
            "a.py": PROGRAM.format(targets=targets, attempts=attempts, in_descendant=in_descendant),
            "rival.py": SUM_PY,
        }
        result = judge_all(w, sources, *args, problem=problem)["a.py"]
    succeeded = set(result["tests"][0]["output"].split())
    assert result["verdict"] == "WA", result["message"]
    return succeeded
