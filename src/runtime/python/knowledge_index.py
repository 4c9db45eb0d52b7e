import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from zlib import crc32

from .content_hash import content_hash
from .errors import FleetError
from .json_value import ABSENT
from .knowledge_graph import Pattern
from .knowledge_keys import key_for, keys_for, slot_key
from .knowledge_results import KNOWLEDGE_FORMAT
from .knowledge_slot import Operation
from .limits import MAX_SAFE_INTEGER
from .line_cursor import Cursor, lines_after
from .record_lines import RecordFile, record_in
from .sorted_table import SortedTable
from .store import Store, Stretch
from .text_encoding import BOM, is_utf16

_FORMAT = b"knowledge-index 1"
_HEADER = re.compile(_FORMAT + rb" (\d{1,15}) (\d{1,10})\n")
# Every lookup reads the lines of a newer format, since they may bear on anything.
_NEWER_KEY = 0
_SEAL_BYTES = 256
# The table is saved when this many lines have come since, or more for a large one, so that saving stays cheap.
_LINES_BETWEEN_SAVES = 32
_TABLE_BYTES_PER_LINE = 16 * 1024
_DECODER = json.JSONDecoder(parse_int=float)


class KnowledgeIndex:
    """Where the lines of the knowledge file are, by key. The saved table counts only for the bytes it was made from."""

    _cursor: Cursor
    _unsaved_lines: int

    def __init__(self, store: Store, file: RecordFile) -> None:
        self._store = store
        self._file = file
        self._table_path = f".fleet/index/{content_hash(file.path.encode())}"
        self._seen: Stretch | None = None
        self._start_over()

    @property
    def size(self) -> int:
        return self._cursor.offset

    def refresh(self) -> bool:
        """Takes in what is new, and saves the table if that is due. False if the file is absent or is UTF-16."""
        before, now = self._seen, self._store.read_from(self._file.path, MAX_SAFE_INTEGER)
        if now and now == before:
            return True
        self._seen = None
        if not (before and now and now.identity == before.identity and now.size > before.size and self._read_on()):
            content = self._store.read_part(self._file.path, 0)
            if content is None or is_utf16(content):
                return False
            self._start_over()
            self._take_saved(content)
            while not self._read_on():
                self._start_over()
        if self._unsaved_lines >= max(_LINES_BETWEEN_SAVES, self._table.length / _TABLE_BYTES_PER_LINE):
            self._save()
        self._seen = now
        return True

    def operations_for(self, pattern: Pattern, most: int) -> list[Operation] | None:
        """In order, all that bears on the facts that match. None if no part is named, or over `most` lines have it."""
        shortest = min(map(self._list_of, keys_for(pattern)), key=len, default=None)
        if shortest is None or len(offsets := _offsets_in(shortest)) > most:
            return None

        def found() -> list[Operation]:
            return [each for each in map(self._operation_at, sorted(offsets)) if each is not ABSENT]

        def include(keys: Iterable[int]) -> None:
            offsets.update(_offsets_in("".join(map(self._list_of, set(keys)))))

        include([_NEWER_KEY, *map(slot_key, found())])
        # A line of another slot may have had an id first, or be what a retraction names.
        include(key_for("id", each[name]) for each in found() for name in ("id", "fact") if name in each)
        return found()

    def _list_of(self, key: int) -> str:
        return (self._table.get(f"{key:08x}") or "") + "".join(self._unsaved.get(key, ()))

    def _operation_at(self, offset: int) -> Any:
        def number() -> int:
            return (self._store.read_part(self._file.path, 0, offset) or b"").count(b"\n") + 1

        if offset not in self._operations:
            line = self._later.get(offset) or self._checked[offset : self._checked.find(b"\n", offset) + 1 or None]
            self._operations[offset] = record_in(self._file, line, number)
        return self._operations[offset]

    def _read_on(self) -> bool:
        """False if the file was rewritten."""
        if not (read := lines_after(self._store, self._file.path, self._cursor)):
            return False
        for offset, line in read.lines:
            place = f" {offset:x}"
            self._later[offset] = line
            record = _glance(line)
            is_newer = isinstance(record.get("format"), float) and record["format"] > KNOWLEDGE_FORMAT
            for key in [_NEWER_KEY] if is_newer else keys_for(record):
                self._unsaved.setdefault(key, []).append(place)
        self._unsaved_lines += len(read.lines)
        self._cursor = read.cursor
        return True

    def _take_saved(self, content: bytes) -> None:
        saved = b""
        with suppress(OSError, FleetError):
            saved = self._store.read_part(self._table_path, 0) or b""
        if not (header := _HEADER.match(saved)):
            return
        checked, table = memoryview(content)[: int(header[1])], memoryview(saved)[header.end() :]
        total = crc32(checked)
        if crc32(table, total) == int(header[2]):
            self._table = SortedTable(str(table, "latin1"))
            self._checked = content
            self._cursor = Cursor(len(checked), checked[-_SEAL_BYTES:].hex(), total)

    def _start_over(self) -> None:
        self._table = SortedTable()
        self._cursor = Cursor()
        # The bytes that the saved table was checked against. Lines are taken from here, so no edit can move them.
        self._checked = b""
        # The lines after those that it covers, by offset.
        self._later: dict[int, bytes] = {}
        self._operations: dict[int, Any] = {}
        # The offsets that the table lacks, by key.
        self._unsaved: dict[int, list[str]] = {}
        self._unsaved_lines = 0

    def _save(self) -> None:
        lists = [(f"{key:08x}", self._list_of(key)) for key in sorted(self._unsaved)]
        if self._table.length:
            for key, offsets in lists:
                self._table.set(key, offsets)
        else:
            self._table = SortedTable("".join(f"{key}\t{offsets}\n" for key, offsets in lists))
        self._unsaved, self._unsaved_lines = {}, 0
        table = self._table.merged().encode("latin1")
        content = b"%b %d %d\n%b" % (_FORMAT, self._cursor.offset, crc32(table, self._cursor.sum), table)
        with suppress(OSError, FleetError):
            self._store.put_cache(self._table_path, content)


def _offsets_in(offsets: str) -> set[int]:
    return {int(digits, 16) for digits in offsets.split()}


def _glance(line: bytes) -> dict[str, Any]:
    """A line's members, unchecked."""
    try:
        record = _DECODER.decode(line.decode(errors="replace").removeprefix(BOM))
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}
