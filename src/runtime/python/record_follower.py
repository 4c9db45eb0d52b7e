import re
import sys
from typing import Any, NamedTuple

from .record_lines import RecordFile, is_json, records_in, records_of, require_line_feeds
from .store import Store, Stretch
from .text_encoding import is_utf16

# This much of what was read last is read again, to tell a file that has grown from one that was rewritten.
_OVERLAP_BYTES = 256
_LINE_ENDS = re.compile(rb"[\t\r ]*(\n|\Z)")


class NewRecords(NamedTuple):
    # The file was cut, replaced, edited or removed: forget all that came before, for `records` is the whole of it.
    reset: bool
    records: list[Any]


class RecordFollower:
    """Reads the file of an append-only piece a little at a time. It takes no lock, writes nothing and logs nothing.

    Threads that share one must hold a lock of their own while they call it and fold its records.
    """

    def __init__(self, store: Store, file: RecordFile) -> None:
        self._store = store
        self._file = file
        # The bytes that have been read.
        self.offset = 0
        # The file as it last was, with the overlap for its content.
        self._seen: Stretch | None = None

    def next(self) -> NewRecords:
        """The records that have come since the last call. After an error, the next call starts from the same place."""
        seen = self._seen
        if seen and (grown := self._since(seen)):
            is_same = grown.size == seen.size
            return NewRecords(reset=False, records=[] if is_same else self._take(grown, self.offset, len(seen.content)))
        whole = self._store.read_from(self._file.path, 0)
        if not whole:
            self.offset, self._seen = 0, None
        return NewRecords(reset=seen is not None, records=self._take(whole, 0, 0) if whole else [])

    def last(self, size: int) -> tuple[list[Any], bool]:
        """Starts over at the first line that begins within the last `size` bytes. Also says if that is all."""
        end = self._store.read_from(self._file.path, sys.maxsize)
        start = max(0, (end.size if end else 0) - size - 1)
        tail = self._store.read_from(self._file.path, start) if start else None
        self.offset, self._seen = 0, None
        # Only UTF-16 holds a zero byte, and it is read whole.
        if not tail or b"\0" in tail.content:
            return self.next().records, True
        skipped = tail.content.find(b"\n") + 1
        return self._take(tail, start + skipped, skipped) if skipped else [], False

    def _since(self, seen: Stretch) -> Stretch | None:
        """The file from the overlap on, if it has only been appended to."""
        overlap = seen.content
        now = self._store.read_from(self._file.path, self.offset - len(overlap))
        # An append moves the file's time an instant before its size.
        if now and now.size == seen.size and now.modified != seen.modified:
            now = self._store.read_from(self._file.path, self.offset - len(overlap))
        if not now or now.identity != seen.identity or not now.content.startswith(overlap):
            return None
        if now.size == seen.size:
            return now if now.modified == seen.modified else None
        if self.offset == 0 and is_utf16(now.content):
            return None
        # A record that lacked only its newline was taken as whole. If another was glued to it, both are void.
        return now if overlap[-1:] in (b"", b"\n") or _LINE_ENDS.match(now.content, len(overlap)) else None

    def _take(self, stretch: Stretch, offset: int, skipped: int) -> list[Any]:
        """The stretch holds the file from `skipped` bytes before `offset`."""
        content, path = stretch.content, self._file.path
        if offset == 0 and is_utf16(content):
            records = records_of(self._file, content)
            self.offset, self._seen = 0, stretch._replace(content=b"")
            return records
        if offset == 0:
            require_line_feeds(path, content, self._file.on_corrupt)

        def lines_before() -> int:
            whole = self._store.read_from(path, 0)
            return whole.content.count(b"\n", 0, offset) if whole else 0

        whole_lines = max(skipped, content.rfind(b"\n") + 1)
        end = len(content) if whole_lines < len(content) and is_json(content[whole_lines:]) else whole_lines
        records = records_in(self._file, content[skipped:end], lines_before)
        self.offset = offset + end - skipped
        self._seen = stretch._replace(content=content[max(0, end - _OVERLAP_BYTES) : end])
        return records
