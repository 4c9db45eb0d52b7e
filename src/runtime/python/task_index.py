import json
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from .content_hash import content_hash
from .errors import CorruptStateError, FleetError, Place
from .json_value import ABSENT, json_bytes
from .layout import INVOCATION_ID
from .line_cursor import Cursor, cursor_in, is_count, is_unedited, lines_after, stamp_of
from .record_lines import RecordFile, record_in
from .sorted_table import SortedTable
from .store import Store
from .task_graph import NONE, Entry, TaskGraph, rank_of
from .task_hints import hints_path, holder_field, invocation_field
from .task_id import task_key
from .task_rules import TaskRules

_TABLE_FORMAT = 1
_MAX_HEADER_BYTES = 1024
# The table is saved when this many lines have come since, or more for a large one, so that saving stays cheap.
_LINES_BETWEEN_SAVES = 32
_TABLE_BYTES_PER_LINE = 32 * 1024
_MAX_UNMERGED = 256

# A line of the catalogue: a task, or with `amends`, more dependencies for one.
Definition: TypeAlias = dict[str, Any]


class _Position(NamedTuple):
    """How far the table goes."""

    lines: int = 0
    whole: bool = False
    catalogue: Cursor = Cursor()
    hints: Cursor = Cursor()
    # The catalogue's stamp when it was last known to be unedited. While it has that, a fresh reader need not check.
    checked: str = ""


class _SavedTable(NamedTuple):
    position: _Position
    lines: str
    is_complete: bool


class TaskIndex:
    """The catalogue and the hints of one board, folded.

    Every reader folds them alike: the first definition of an id wins, and a line that would close a cycle is void.
    A fresh one starts from the saved table, so its cost barely grows.
    """

    def __init__(self, store: Store, catalogue: RecordFile, rules: TaskRules) -> None:
        self.folder = catalogue.path.rpartition("/")[0]
        # Hold it while you use `graph` or `touched`, and never across a pause.
        self.lock = threading.RLock()
        self.graph = TaskGraph(SortedTable(), rules.kinds)
        # The tasks that were defined or hinted at since this was last cleared. None: any may have been.
        self.touched: set[str] | None = None
        self.position = _Position()
        self._store = store
        self._catalogue = catalogue
        self._rules = rules
        self._table_path = f"{self.folder}/.index/table"
        statuses = (f"{kind} {name}" for name, kind in rules.kinds.items())
        self._meaning = content_hash("\n".join([rules.initial, *statuses]).encode())[:16]
        self._is_open = self._is_spoilt = False
        # The catalogue's size and stamp at the last refresh.
        self._seen: tuple[int, str] | None = None
        # None if the saved table is of no use.
        self._saved_lines: int | None = None

    def refresh(self) -> None:
        """It only reads."""
        with self.lock:
            if not self._is_open:
                self._open()
            try:
                while not (self._is_sound() and self._catch_up()):
                    self._start_over()
            except (KeyboardInterrupt, SystemExit):
                # A signal can stop the fold in the middle of a line.
                self._start_over()
                raise

    def save_if_due(self) -> None:
        with self.lock:
            table, position = self.graph.table, self.position
            due = position.lines - max(_LINES_BETWEEN_SAVES, table.length / _TABLE_BYTES_PER_LINE)
            # Another process may have seen to it.
            if self._saved_lines is not None and self._saved_lines <= due:
                saved = self._saved_table(_MAX_HEADER_BYTES)
                self._saved_lines = saved.position.lines if saved else 0
            if (self._saved_lines or 0) > due:
                return
            lines = table.merged()
            header = {"format": _TABLE_FORMAT, "meaning": self._meaning, "bytes": len(lines), **position._asdict()}
            header |= {"catalogue": position.catalogue._asdict(), "hints": position.hints._asdict()}
            with suppress(OSError, FleetError):
                self._store.put_cache(self._table_path, b"%b\n%b" % (json_bytes(header), lines.encode("latin1")))
            self._saved_lines = position.lines

    def entry(self, key: str) -> Entry | None:
        with self.lock:
            return self.graph.entry(key)

    def definition(self, key: str, whole: bytes | None = None) -> Definition | None:
        """With the dependencies that were added later. `whole` is the catalogue, for a caller that wants many."""
        with self.lock:
            if not (entry := self.graph.entry(key)):
                return None
            places = [(entry.offset, entry.size), *self.graph.amendments_of(key)]
        lines: list[Definition] = []
        for offset, size in places:
            line = whole[offset : offset + size] if whole else self._store.read_part(self._catalogue.path, offset, size)
            found = self._parse(offset, line or b"")
            if not found or task_key(found["id"]) != key:
                self._is_spoilt = True
                reason = "It was edited while in use. The next call reads it anew"
                raise CorruptStateError(self._catalogue.path, Place(self._line_at(offset)), reason)
            lines.append(found)
        return lines[0] | {"dependsOn": list(dict.fromkeys(id for line in lines for id in line.get("dependsOn", ())))}

    def _is_sound(self) -> bool:
        """False if the catalogue was edited. Growth is taken for appends, or each add would have all read it whole."""
        before = self._seen
        size, stamp = self._seen = stamp_of(self._store, self._catalogue.path)
        if self._is_spoilt:
            return False
        if (size != before[0] or stamp == before[1]) if before else stamp == self.position.checked:
            return True
        self.position = self.position._replace(checked=stamp)
        return is_unedited(self._store, self._catalogue.path, self.position.catalogue)

    def _catch_up(self) -> bool:
        """False if either file was rewritten."""
        # The hints come first, so that none is of a task whose definition has not been read.
        hints = lines_after(self._store, hints_path(self.folder), self.position.hints)
        defined = hints and lines_after(self._store, self._catalogue.path, self.position.catalogue)
        if not hints or not defined:
            return False
        for definition, offset, size in [(self._parse(at, line), at, len(line)) for at, line in defined.lines]:
            if definition:
                self._define(definition, offset, size)
        self._heed(_json_in(line) for _offset, line in hints.lines)
        lines = self.position.lines + len(defined.lines) + len(hints.lines)
        self.position = self.position._replace(lines=lines, catalogue=defined.cursor, hints=hints.cursor)
        if self.graph.table.unmerged > _MAX_UNMERGED:
            self.graph.table.merged()
        return True

    def _open(self) -> None:
        saved = self._saved_table(None)
        self._is_open = True
        if saved and saved.is_complete:
            self.graph = TaskGraph(SortedTable(saved.lines), self._rules.kinds)
            self.position = saved.position
            self._saved_lines = saved.position.lines

    def _saved_table(self, max_bytes: int | None) -> _SavedTable | None:
        """None if it cannot be read or trusted. It is only a cache, so that is no error."""
        content = b""
        with suppress(OSError, FleetError):
            content = self._store.read_part(self._table_path, 0, max_bytes) or b""
        end = content.find(b"\n")
        header = _json_in(content[:end])
        if header.get("format") != _TABLE_FORMAT or header.get("meaning") != self._meaning:
            return None
        position, lines = _position_in(header), str(memoryview(content)[end + 1 :], "latin1")
        return position and _SavedTable(position, lines, header.get("bytes") == len(lines))

    def _start_over(self) -> None:
        self.graph = TaskGraph(SortedTable(), self._rules.kinds)
        self.position = _Position()
        self.touched = self._saved_lines = self._seen = None
        self._is_spoilt = False

    def _parse(self, offset: int, line: bytes) -> Definition | None:
        record = record_in(self._catalogue, line, lambda: self._line_at(offset))
        return None if record is ABSENT else dict(record)

    def _line_at(self, offset: int) -> int:
        return (self._store.read_part(self._catalogue.path, 0, offset) or b"").count(b"\n") + 1

    def _define(self, line: Definition, offset: int, size: int) -> None:
        graph, key = self.graph, task_key(line["id"])
        dependencies = [task_key(id) for id in line.get("dependsOn", ())]
        exists = graph.entry(key) is not None
        if exists != line.get("amends", False) or graph.cycle_through(key, dependencies) is not None:
            return
        if exists:
            graph.amend(key, offset, size)
        else:
            status = graph.statuses.index(self._rules.initial)
            graph.update(key, None, Entry(rank_of(line.get("priority", 0), offset), size, 0, status))
        for dependency in dependencies:
            graph.link(key, dependency)
        if self.touched is not None:
            self.touched.add(key)

    def _heed(self, hints: Iterable[dict[str, Any]]) -> None:
        """Each task is updated once, by the sum of its hints: every process folds those of all the others."""
        graph = self.graph
        beliefs: dict[str, Entry] = {}
        for hint in hints:
            key, doubt = hint.get("task"), hint.get("doubt")
            if hint.get("whole"):
                self.position = self.position._replace(whole=True)
            if not isinstance(key, str) or not (entry := beliefs.get(key) or graph.entry(key)):
                continue
            if isinstance(doubt, str) and INVOCATION_ID.fullmatch(doubt):
                entry = entry._replace(stamp=doubt, doubter=invocation_field(hint.get("by")))
            elif hint.get("answers") == entry.stamp and hint.get("status") in graph.statuses:
                status, holder = graph.statuses.index(hint["status"]), holder_field(hint.get("holder", ""))
                entry = entry._replace(status=status, holder=holder, doubter=NONE)
            beliefs[key] = entry
        for key, belief in beliefs.items():
            # An earlier one of these may have been its dependency.
            entry = graph.entry(key) or belief
            graph.update(key, entry, belief._replace(waiting=entry.waiting))
        if self.touched is not None:
            self.touched.update(beliefs)


def _position_in(header: dict[str, Any]) -> _Position | None:
    lines, whole, checked = header.get("lines"), header.get("whole"), header.get("checked")
    catalogue, hints = cursor_in(header.get("catalogue")), cursor_in(header.get("hints"))
    if catalogue and hints and is_count(lines) and isinstance(whole, bool) and isinstance(checked, str):
        return _Position(lines, whole, catalogue, hints, checked)
    return None


def _json_in(line: bytes) -> dict[str, Any]:
    """Empty for a line that is torn or damaged."""
    try:
        value = json.loads(line.decode())
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
