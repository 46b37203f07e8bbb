"""Tells a network drive from a local disk."""

import os
from pathlib import Path

# FUSE covers sshfs and cloud drives; 9p, drvfs, virtiofs and vboxsf are a host's folders seen from WSL or a VM.
_NETWORK_TYPES = ("nfs", "cifs", "smb", "afs", "ceph", "lustre", "gpfs", "fuse", "9p", "drvfs", "virtiofs", "vboxsf")


def is_on_network(folder: str, mounts: Path = Path("/proc/self/mountinfo")) -> bool:
    try:
        device, lines = os.stat(folder).st_dev, os.fsdecode(mounts.read_bytes()).splitlines()
    except OSError:
        return False
    own = (line for line in lines if line.split(" ")[2:3] == [f"{os.major(device)}:{os.minor(device)}"])
    return any(line.partition(" - ")[2].startswith(_NETWORK_TYPES) for line in own)
