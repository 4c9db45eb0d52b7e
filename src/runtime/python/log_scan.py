import gzip
import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedIOBase

from .file_calls import GONE, names_in, status_of
from .json_value import is_safe_integer
from .layout import is_log_segment
from .limits import MAX_LINE_BYTES
from .steps import stop_if_cancelled
from .store import Event

_CHUNK_BYTES = 1024 * 1024
_WRITTEN = b'"state_written"'
# Other characters have more than one spelling in JSON.
_SPELT_ONE_WAY = re.compile(r"[\w./-]+", re.ASCII)


class LogScan:
    """Finds the `state_written` events of the log and its segments, in bounded memory. An event may come twice."""

    def __init__(self, log: str, archive: str, file: str | None = None) -> None:
        """With `file`, lines that cannot be about it are passed over unparsed."""
        self._log = log
        self._archive = archive
        self._file = file
        self._needle = f'"{file}"'.encode() if file and _SPELT_ONE_WAY.fullmatch(file) else _WRITTEN
        self._inode: int | None = None
        self._offset = 0
        # The segments that there were before the live log was read.
        self._known_segments: list[str] = []

    def read_all(self) -> Iterator[Event]:
        while True:
            # The live log comes first: if it is rotated meanwhile, its events are met again among the segments.
            self._inode, self._offset, self._known_segments = None, 0, self._segments()
            with suppress(*GONE), open(self._log, "rb") as log:
                self._inode = os.fstat(log.fileno()).st_ino
                yield from self._read_live(log)
            # A segment may be compressed or dropped after the listing.
            with suppress(FileNotFoundError):
                for name in self._segments():
                    yield from self._read_segment(os.path.join(self._archive, name))
                return

    def catch_up(self) -> list[Event] | None:
        """What was appended since `read_all`. None if the log has been replaced, so that it must all be read again."""
        events = self._read_appended()
        # The inode alone cannot tell: a new log may get the old one's, or come and go between the two looks.
        return events if self._segments() == self._known_segments else None

    def _segments(self) -> list[str]:
        return sorted(filter(is_log_segment, names_in(self._archive)))

    def _read_appended(self) -> list[Event] | None:
        try:
            with open(self._log, "rb") as log:
                status = os.fstat(log.fileno())
                is_same = status.st_ino == self._inode and status.st_size >= self._offset
                return list(self._read_live(log)) if is_same else None
        except GONE:
            return [] if self._inode is None else None

    def _read_live(self, log: BufferedIOBase) -> Iterator[Event]:
        log.seek(self._offset)
        for lines, unfinished in _whole_lines(log):
            yield from self._writes_in(lines)
            self._offset = log.tell() - unfinished

    def _read_segment(self, path: str) -> Iterator[Event]:
        # A link to nothing would be listed again, and so have `read_all` start over for ever.
        if status_of(path) is None and os.path.islink(path):
            return
        # A damaged segment gives what it has. Replay notices the revisions that are missing.
        with (
            suppress(gzip.BadGzipFile, EOFError, zlib.error),
            gzip.open(path) if path.endswith(".gz") else open(path, "rb") as segment,
        ):
            for lines, _ in _whole_lines(segment):
                yield from self._writes_in(lines)

    def _writes_in(self, lines: bytes) -> Iterator[Event]:
        end = 0
        while (found := lines.find(self._needle, end)) >= 0:
            newline = lines.find(b"\n", found)
            end = len(lines) if newline < 0 else newline
            event = _parse_write(lines[lines.rfind(b"\n", 0, found) + 1 : end])
            if event and self._file in (None, event["payload"]["file"]):
                yield event


def _whole_lines(stream: BufferedIOBase) -> Iterator[tuple[bytes, int]]:
    """Runs of lines, each with the length of the line that has no newline yet. That line comes last."""
    rest = b""
    while chunk := stream.read1(_CHUNK_BYTES):
        stop_if_cancelled()
        lines, _, rest = (rest + chunk if len(rest) <= 2 * MAX_LINE_BYTES else chunk).rpartition(b"\n")
        yield lines, len(rest)
    yield rest, len(rest)


def _parse_write(line: bytes) -> Event | None:
    if _WRITTEN not in line:
        return None
    try:
        event = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    if not isinstance(event, dict) or event.get("event_type") != "state_written":
        return None
    payload = event.get("payload")
    is_whole = (
        isinstance(payload, dict) and isinstance(payload.get("file"), str) and is_safe_integer(payload.get("rev"))
    )
    return event if is_whole else None
