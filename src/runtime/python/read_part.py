import os
import stat

from .errors import CorruptStateError, Place
from .file_calls import BINARY, GONE
from .limits import MAX_RECORDS_BYTES, limit_text


def read_part(path: str, shown: str, offset: int, length: int | None) -> bytes | None:
    """Up to `length` bytes from `offset` on; None if the file is absent. `shown` names it in errors."""
    try:
        fd = os.open(path, os.O_RDONLY | BINARY | getattr(os, "O_NONBLOCK", 0))
    except GONE:
        return None
    try:
        status = os.fstat(fd)
        if not stat.S_ISREG(status.st_mode):
            raise CorruptStateError(shown, Place(), "It is not a regular file")
        wanted = max(0, min(status.st_size if length is None else length, status.st_size - offset))
        if wanted > MAX_RECORDS_BYTES:
            raise CorruptStateError(shown, Place(), f"It is over the limit of {limit_text(MAX_RECORDS_BYTES)}")
        os.lseek(fd, offset, os.SEEK_SET)
        content = os.read(fd, wanted)
        while len(content) < wanted and (more := os.read(fd, wanted - len(content))):
            content += more
        return content
    finally:
        os.close(fd)
