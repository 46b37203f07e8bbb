"""The scratch folder: a program's working folder, and the only place where it may write."""

import os
import stat

from judge.sandbox.server.kernel import Kernel

_MIN_ENTRY_BYTES = 32 << 10  # so that the size limit also bounds the number of files
_BEYOND_ANY_LIMIT = 1 << 62


class Scratch:
    def __init__(self, kernel: Kernel, parent: str) -> None:
        self._kernel = kernel
        self.path = os.path.join(os.path.realpath(parent), f"judge-{os.urandom(8).hex()}")
        os.mkdir(self.path, 0o700)
        os.chdir(self.path)

    def reset(self, files: "tuple[tuple[str, bytes | None], ...]") -> None:
        """Empties the folder, then writes `files` in it. A content of None makes a subfolder."""
        self._empty()
        for name, content in files:
            os.makedirs(name if content is None else os.path.dirname(name) or ".", exist_ok=True)
            if content is not None:
                with open(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o700), "wb") as file:
                    file.write(content)

    def size(self) -> int:
        total, folders = 0, [self.path]
        while folders:
            try:
                for entry in list(os.scandir(folders.pop())):
                    try:
                        total += max(entry.stat(follow_symlinks=False).st_size, _MIN_ENTRY_BYTES)
                    except FileNotFoundError:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:  # unreadable or nested too deep to measure, so it could hold any amount
                return _BEYOND_ANY_LIMIT
        return total

    def make_files_executable(self) -> None:
        """It follows no link, even one that the running program puts in a file's place meanwhile."""
        try:
            for _, _, names, folder in os.fwalk(self.path):
                for name in names:
                    self._make_executable(name, folder)
        except (OSError, RecursionError):  # then its size cannot be measured either, which ends the run
            return

    def _make_executable(self, name: str, folder: int) -> None:
        try:
            if not _is_plain(os.stat(name, dir_fd=folder, follow_symlinks=False)):
                return
            fd = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        except OSError:
            return
        try:
            if _is_plain(info := os.fstat(fd)):
                self._kernel.call("fchmod", fd, stat.S_IMODE(info.st_mode) | stat.S_IXUSR)
        finally:
            os.close(fd)

    def remove(self) -> None:
        self._empty()
        os.rmdir(self.path)

    def _empty(self) -> None:
        """Moves nested folders to the top instead of recursing, so that it works at any depth."""
        self._kernel.make_accessible(self.path)
        while entries := list(os.scandir(self.path)):
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry)
                    continue
                self._kernel.make_accessible(entry.path)
                for inner in list(os.scandir(entry)):
                    if inner.is_dir(follow_symlinks=False):
                        self._kernel.make_accessible(inner.path)
                        os.rename(inner, os.path.join(self.path, os.urandom(8).hex()))
                    else:
                        os.unlink(inner)
                os.rmdir(entry)


def _is_plain(info: os.stat_result) -> bool:
    """Whether it is a file that is not yet executable, and has no other name, which could be outside the folder."""
    return stat.S_ISREG(info.st_mode) and not info.st_mode & stat.S_IXUSR and info.st_nlink == 1


class SharedScratch(Scratch):
    """Another server's scratch folder. That server fills it, measures it and removes it."""

    def __init__(self, path: str) -> None:
        self.path = path
        os.chdir(path)

    def reset(self, files: "tuple[tuple[str, bytes | None], ...]") -> None:
        assert not files

    def size(self) -> int:
        return 0

    def remove(self) -> None:
        return
