import os

from .errors import CorruptStateError, Place
from .file_calls import BINARY, NEW_FILE_MODE, NO_FOLLOW, status_of, sync_folders, with_parent, worked
from .text_encoding import is_utf16

_FOR_APPENDING = os.O_RDWR | os.O_APPEND | os.O_CREAT | NO_FOLLOW | BINARY


def append_line(path: str, line: bytes, *, sync: bool) -> int:
    """Appends `line` so that it stands whole on a line of its own, and gives its offset. It takes no lock."""
    while True:
        fd = with_parent(path, lambda: os.open(path, _FOR_APPENDING, NEW_FILE_MODE))
        try:
            offset = _try_append(fd, path, line)
            if offset is None:
                continue
            if sync:
                os.fsync(fd)
            if sync and offset == 0:
                sync_folders(os.path.dirname(path))
            return offset
        finally:
            os.close(fd)


def _try_append(fd: int, path: str, line: bytes) -> int | None:
    """None if the record was cut short, was glued to a killed writer's stump, or went to a rotated file."""
    before = os.fstat(fd)
    ending = _bytes_at(fd, max(0, before.st_size - 2), min(2, before.st_size))
    ends_line = ending[-1:] in (b"", b"\n")
    # Big-endian UTF-16 also ends its lines with that byte, after a zero.
    if (not ends_line or ending == b"\0\n") and is_utf16(_bytes_at(fd, 0, 2)):
        raise CorruptStateError(path, Place(), "It is UTF-16, and can be appended to only as UTF-8")
    record = b"%b\n" % line if ends_line else b"\n%b\n" % line
    written = os.write(fd, record)
    # After a short write the next try fails with the cause, such as a full disk.
    if written < len(record) - 1:
        return None

    named = status_of(path)
    if named is None or named.st_ino != before.st_ino:
        return None
    is_alone = named.st_size == before.st_size + written
    end = named.st_size if is_alone else os.lseek(fd, 0, os.SEEK_CUR)
    offset = end - written + (0 if ends_line else 1)
    if not is_alone and offset > 0 and _bytes_at(fd, offset - 1, 1) != b"\n":
        return None
    if written == len(record):
        return offset
    # A record that lacks only its newline reads as whole, so another try would double it.
    worked(os.write, fd, b"\n")
    return offset if _bytes_at(fd, end, 1) in (b"", b"\n") else None


def _bytes_at(fd: int, offset: int, count: int) -> bytes:
    os.lseek(fd, offset, os.SEEK_SET)
    return os.read(fd, count)
