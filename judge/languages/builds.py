"""A build in the cache: its files, and a manifest by which damage to them is noticed."""

import contextlib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from judge.cache.cache import Cache
from judge.cache.eviction import remove
from judge.languages.program import Stamps, file_stamps


class Manifest(Struct, frozen=True):
    entry: str
    files: Stamps


def keep(cache: Cache, key: str, entry: str, files: Mapping[str, bytes | Path]) -> None:
    with cache.staging("builds", key) as folder:
        for name, content in files.items():
            path = folder / "files" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copyfile(content, path)
            else:
                path.write_bytes(content)
            path.chmod(0o555)
        manifest = Manifest(entry, file_stamps(folder / "files", files))
        (folder / "manifest.json").write_bytes(msgspec.json.encode(manifest))


def sound_manifest(folder: str) -> Manifest | None:
    """Removes a build that is partly deleted or changed, whose crash would be charged to the contestant."""
    if not os.path.exists(folder):
        return None
    with contextlib.suppress(OSError, msgspec.DecodeError):
        manifest = msgspec.json.decode(Path(folder, "manifest.json").read_bytes(), type=Manifest)
        if file_stamps(f"{folder}/files", manifest.files) == manifest.files:
            return manifest
    remove(folder)
    return None
