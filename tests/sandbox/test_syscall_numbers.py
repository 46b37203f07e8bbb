import os
import subprocess

import pytest

from judge.sandbox.server.syscalls import Syscalls
from support import needs

HEADERS = {"x86_64": "/usr/include/x86_64-linux-gnu", "aarch64": "/usr/aarch64-linux-gnu/include"}


@needs("gcc")
@pytest.mark.parametrize("machine", HEADERS)
def test_the_numbers_are_the_kernels(machine):
    if not os.path.exists(f"{HEADERS[machine]}/asm/unistd.h"):
        pytest.skip(f"the kernel's headers for {machine} are not in {HEADERS[machine]}")
    names = sorted(Syscalls("x86_64").number)
    source = "#include <asm/unistd.h>\n#include <linux/audit.h>\n"
    source += "".join(f'@ "{name}" __NR_{name}\n' for name in names) + f"@@ AUDIT_ARCH_{machine.upper()}\n"
    command = ["gcc", "-E", "-P", "-I", HEADERS[machine], "-"]
    lines = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout.splitlines()
    rows = [line.split()[1:] for line in lines if line.startswith("@ ")]
    ours = Syscalls(machine)
    assert ours.number == {name.strip('"'): int(number) for name, number in rows if number.isdigit()}
    assert ours.audit_arch == sum(int(part, 0) for part in lines[-1].strip("@ ()").split("|"))
