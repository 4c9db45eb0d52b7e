import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple, TypeVar

from .errors import CorruptStateError, Place
from .limits import limit_text

T = TypeVar("T")

GONE = (FileNotFoundError, NotADirectoryError)
GONE_CODES = (errno.ENOENT, errno.ENOTDIR)
# Linux says ENOTEMPTY, and POSIX allows EEXIST.
NOT_EMPTY_CODES = (errno.ENOTEMPTY, errno.EEXIST)
NOT_PERMITTED_CODES = (errno.EACCES, errno.EPERM)

BINARY: int = getattr(os, "O_BINARY", 0)
NO_FOLLOW: int = getattr(os, "O_NOFOLLOW", 0)
NEW_FILE_MODE = 0o666
# Without O_NONBLOCK, opening a named pipe would hang.
_FOR_READING: int = os.O_RDONLY | BINARY | getattr(os, "O_NONBLOCK", 0)
# The bits that a usual umask takes from a new file.
_MASKED_BITS = 0o077
_WINDOWS_RENAME_TRIES = 50
_WINDOWS_RENAME_PAUSE = 0.01


def succeeds(codes: Collection[int], call: Callable[..., object], *args: object) -> bool:
    """Whether `call` went through. It may fail only with one of `codes`."""
    try:
        call(*args)
    except OSError as error:
        if error.errno in codes:
            return False
        raise
    return True


def worked(call: Callable[..., object], *args: object) -> bool:
    """For a call that there is another way around, or that somebody else will make up for, whatever it fails with."""
    try:
        call(*args)
    except OSError:
        return False
    return True


def with_parent(path: str, call: Callable[[], T]) -> T:
    """Runs a call that creates `path`, making the folders above it only if that proves necessary."""
    try:
        return call()
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return call()


def names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except GONE:
        return []


def status_of(path: str, *, follow_symlinks: bool = True) -> os.stat_result | None:
    try:
        return os.stat(path, follow_symlinks=follow_symlinks)
    except GONE:
        return None


class FileContent(NamedTuple):
    content: bytes
    mode: int
    status: os.stat_result


def read_whole(
    path: str, shown: str, max_bytes: int, pins: list[int] | None = None, start: int = 0, length: int | None = None
) -> FileContent | None:
    """None if the file is absent. `shown` names it in errors. With `pins`, the caller closes the descriptor."""
    try:
        fd = os.open(path, _FOR_READING)
    except GONE:
        return None
    try:
        status = os.fstat(fd)
        if not stat.S_ISREG(status.st_mode):
            raise CorruptStateError(shown, Place(), "It is not a regular file")
        size = max(0, status.st_size - start)
        if length is not None:
            size = max(0, min(size, length))
        if size > max_bytes:
            raise CorruptStateError(shown, Place(), f"It is over the limit of {limit_text(max_bytes)}")
        if start and size:
            os.lseek(fd, start, os.SEEK_SET)
        content = os.read(fd, size)
        while len(content) < size and (more := os.read(fd, size - len(content))):
            content += more
        return FileContent(content, status.st_mode & 0o777, status)
    finally:
        # Windows cannot replace a file that is open.
        if pins is None or sys.platform == "win32":
            os.close(fd)
        else:
            pins.append(fd)


def write_new(path: str, content: bytes, *, sync: bool, mode: int | None = None) -> None:
    fd = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, NEW_FILE_MODE if mode is None else mode)
    try:
        if sys.platform != "win32" and mode is not None and mode & _MASKED_BITS:
            succeeds((errno.EPERM, errno.ENOTSUP), os.fchmod, fd, mode)
        written = 0
        while written < len(content):
            written += os.write(fd, content[written:])
        if sync:
            os.fsync(fd)
    finally:
        os.close(fd)


def write_temporary(folder: str, content: bytes, *, sync: bool) -> str:
    """Writes a file under a new name in `folder`, and gives its path."""
    path = os.path.join(folder, os.urandom(16).hex())
    try:
        with_parent(path, lambda: write_new(path, content, sync=sync))
    except BaseException:
        remove_if_there(path)
        raise
    return path


def replace_file(path: str, content: bytes, temporary_folder: str, *, sync: bool) -> None:
    temporary = write_temporary(temporary_folder, content, sync=sync)
    try:
        with_parent(path, lambda: rename(temporary, path))
    except OSError:
        worked(os.unlink, temporary)
        raise
    if sync:
        sync_folders(os.path.dirname(path))


def remove_if_there(path: str) -> None:
    with suppress(*GONE):
        os.unlink(path)


def rename(source: str, target: str) -> None:
    if sys.platform == "win32":
        # Windows refuses to replace a file while a reader or a virus scanner has it open.
        for _ in range(_WINDOWS_RENAME_TRIES):
            if succeeds((*NOT_PERMITTED_CODES, errno.EBUSY), os.replace, source, target):
                return
            time.sleep(_WINDOWS_RENAME_PAUSE)
        os.replace(source, target)
    else:
        os.rename(source, target)


def sync_folders(*folders: str) -> None:
    if sys.platform != "win32":
        for folder in folders:
            fd = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(fd)
            finally:
                os.close(fd)
