import struct
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from .sorted_table import SortedTable

# Stands for no invocation, and no stamp.
NONE = "-"

_PRIORITY_DIGITS = 16
_SIGN = 1 << 63


class Entry(NamedTuple):
    """What the index holds of one task. All but its place and rank are hints: its file is the authority."""

    # Its priority and then the offset of its definition, in hex, so that the first to be claimed sorts first.
    rank: str
    size: int
    # How many of its dependencies are not done.
    waiting: int
    # Its place among the spec's statuses.
    status: int
    holder: str = NONE
    # That of the last doubt. Only a hint that answers it is believed.
    stamp: str = NONE
    # While that doubt is unanswered, the invocation that raised it, or `?`.
    doubter: str = NONE

    @property
    def offset(self) -> int:
        return int(self.rank[_PRIORITY_DIGITS:], 16)


def rank_of(priority: float, offset: int) -> str:
    bits = int.from_bytes(struct.pack(">d", 0.0 - priority), "big")
    return f"{bits ^ (2 * _SIGN - 1 if bits & _SIGN else _SIGN):016x}{offset:010x}"


class TaskGraph:
    """The tasks, their dependencies and their queues, as keys of a table. docs/formats/sections.md lists them."""

    def __init__(self, table: SortedTable, kinds: Mapping[str, str]) -> None:
        self.table = table
        self.statuses = list(kinds)
        self._kinds = list(kinds.values())

    def entry(self, key: str) -> Entry | None:
        if (value := self.table.get(f"e {key}")) is None:
            return None
        rank, size, waiting, status, holder, stamp, doubter = value.split(" ")
        return Entry(rank, int(size), int(waiting), int(status), holder, stamp, doubter)

    def all_keys(self) -> list[str]:
        return list(self.table.under("e "))

    def update(self, key: str, before: Entry | None, after: Entry) -> None:
        left, joined = before and self._queue_of(before), self._queue_of(after)
        if left != joined and left:
            self.table.set(f"{left} {key}", None)
        if left != joined and joined:
            self.table.set(f"{joined} {key}", "")
        self.table.set(f"e {key}", " ".join(map(str, after)))

        if step := self._is_done(before) - self._is_done(after):
            for dependent in self._dependents_of(key):
                self._add_waiting(dependent, step)

    def link(self, key: str, dependency: str) -> None:
        if self.depends_on(key, dependency):
            return
        self.table.set(f"d {dependency} {key}", "")
        if not self._is_done(self.entry(dependency)):
            self._add_waiting(key, 1)

    def depends_on(self, key: str, dependency: str) -> bool:
        return self.table.get(f"d {dependency} {key}") is not None

    def amend(self, key: str, offset: int, size: int) -> None:
        """Notes where in the catalogue a task was given more dependencies."""
        self.table.set(f"a {key} {offset:010x} {size}", "")

    def amendments_of(self, key: str) -> list[tuple[int, int]]:
        return [(int(offset, 16), int(size)) for offset, size in map(str.split, self.table.under(f"a {key} "))]

    def cycle_through(self, key: str, dependencies: Sequence[str]) -> list[str] | None:
        """The tasks through which `key` would come to wait for itself, starting with one of `dependencies`."""
        if key in dependencies:
            return []
        # Only a task that waits for something can lead back, which spares a board that is added in reverse the search.
        targets = {each for each in dependencies if self.entry(each)}
        waits_for, found = {key: key}, [key] if targets else []
        for reached in found:
            if reached in targets:
                path = [reached]
                while waits_for[path[-1]] != key:
                    path.append(waits_for[path[-1]])
                return path
            for dependent in self._dependents_of(reached):
                if dependent not in waits_for:
                    waits_for[dependent] = reached
                    found.append(dependent)
        return None

    def first_free(self, statuses: Collection[str], is_passed_over: Callable[[str], bool]) -> str | None:
        """The first in line among the free tasks of some statuses."""
        queues = (map(str.split, self.table.under(f"q {self.statuses.index(name)} ")) for name in statuses)
        firsts = (next((place for place in queue if not is_passed_over(place[1])), None) for queue in queues)
        first = min(filter(None, firsts), default=None)
        return first[1] if first else None

    def invocations(self, queue: Literal["h", "u"]) -> list[str]:
        """The invocations that hold tasks (`h`), or whose doubts are unanswered (`u`)."""
        found: list[str] = []
        while place := next(self.table.under(f"{queue} ", f"{found[-1]}!" if found else ""), None):
            found.append(place.partition(" ")[0])
        return found

    def keys_of(self, queue: Literal["h", "u"], invocation: str) -> list[str]:
        return list(self.table.under(f"{queue} {invocation} "))

    def _dependents_of(self, key: str) -> list[str]:
        return list(self.table.under(f"d {key} "))

    def _add_waiting(self, key: str, step: int) -> None:
        if entry := self.entry(key):
            self.update(key, entry, entry._replace(waiting=entry.waiting + step))

    def _is_done(self, entry: Entry | None) -> bool:
        return entry is not None and self._kinds[entry.status] == "done"

    def _queue_of(self, entry: Entry) -> str | None:
        if entry.doubter != NONE:
            return f"u {entry.doubter}"
        if entry.holder != NONE:
            return f"h {entry.holder}"
        kind = self._kinds[entry.status]
        return f"q {entry.status} {entry.rank}" if kind == "review" or (kind == "ready" and not entry.waiting) else None
