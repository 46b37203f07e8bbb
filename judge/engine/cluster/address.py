"""Which cluster to use, and whether it is safe to."""

import ipaddress
import os
from pathlib import Path
from urllib.parse import urlsplit

from msgspec import Struct

from judge.errors import UsageError


class Cluster(Struct, frozen=True):
    """Each field is the flag of the same name. Files that are not given come from Dask's own configuration."""

    address: str
    insecure: bool = False
    tls_ca_file: str | Path | None = None
    tls_cert: str | Path | None = None
    tls_key: str | Path | None = None

    @property
    def uses_tls(self) -> bool:
        return self.address.startswith("tls://")

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.address if "://" in self.address else f"tcp://{self.address}")
            well_formed = parts.scheme in ("tcp", "tls") and parts.port and not (parts.path or parts.username)
        except ValueError:
            well_formed = False
        if not well_formed or not parts.hostname:
            raise UsageError(f"--cluster {self.address}: expected a scheduler's address, such as tls://HOST:8786")
        if not (self.uses_tls or self.insecure or _is_loopback(parts.hostname)):
            raise UsageError(
                f"--cluster {self.address}: whoever can reach that scheduler can run code on its workers. "
                "Use tls:// with certificates, as docs/contests/cluster.md shows, or pass --insecure"
            )
        for path in filter(None, (self.tls_ca_file, self.tls_cert, self.tls_key)):
            if not self.uses_tls:
                raise UsageError(f"--cluster {self.address}: certificates need an address that begins with tls://")
            if not os.access(path, os.R_OK):
                raise UsageError(f"{path}: no such file, or it cannot be read")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
