"""`locks.foreign: "flock"`: the lock that Python's filelock takes, held around each of our own."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .errors import UsageError
from .file_calls import NEW_FILE_MODE, NO_FOLLOW, status_of, with_parent

if sys.platform == "win32":

    def _try_flock(_fd: int) -> bool:
        raise UsageError('The spec sets locks.foreign to "flock", which Windows does not have.')

    def _unlock(_fd: int) -> None:
        pass

else:
    import fcntl

    def _try_flock(fd: int) -> bool:
        try:
            fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _unlock(fd: int) -> None:
        # Closing alone would leave it held by any child that was forked meanwhile.
        fcntl.flock(fd, fcntl.LOCK_UN)


@contextmanager
def flock_if_free(path: str) -> Iterator[bool]:
    """Tells whether it got the lock. The file stays, as filelock leaves it: removing it would let two hold it."""
    try:
        fd = with_parent(path, lambda: os.open(path, os.O_RDWR | os.O_CREAT | NO_FOLLOW, NEW_FILE_MODE))
    except IsADirectoryError:
        raise UsageError(
            f"{path} is a directory, so it cannot take the flock that locks.foreign asks for. Generate the accessors "
            "of every agent from this spec, and remove the directory if no older agent is running."
        ) from None
    try:
        # Some lockers do remove the file, and a lock on a removed file excludes nobody.
        yield _try_flock(fd) and (named := status_of(path)) is not None and os.path.samestat(named, os.fstat(fd))
    finally:
        try:
            _unlock(fd)
        finally:
            os.close(fd)
