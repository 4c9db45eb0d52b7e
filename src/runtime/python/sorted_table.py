from bisect import bisect_right, insort
from collections.abc import Iterator

# Past this many changes, keeping their keys in order costs more than merging them in.
_MAX_CHANGES = 16_384


class SortedTable:
    """An ordered map of printable ASCII, over sorted lines of a key, a tab and a value.

    The lines are searched where they lie, so opening a table costs no more than reading its text.
    """

    def __init__(self, lines: str = "") -> None:
        self._lines = lines
        # None for a key that was deleted.
        self._changes: dict[str, str | None] = {}
        # The keys of `_changes`, in order.
        self._changed: list[str] = []

    @property
    def length(self) -> int:
        return len(self._lines)

    @property
    def unmerged(self) -> int:
        return len(self._changed)

    def get(self, key: str) -> str | None:
        if key in self._changes:
            return self._changes[key]
        start = self._seek(key)
        if not self._lines.startswith(f"{key}\t", start):
            return None
        return self._lines[start + len(key) + 1 : self._lines.find("\n", start)]

    def set(self, key: str, value: str | None) -> None:
        """None deletes the key."""
        if key not in self._changes:
            insort(self._changed, key)
        self._changes[key] = value
        if len(self._changed) > _MAX_CHANGES:
            self.merged()

    def under(self, prefix: str, after: str = "") -> Iterator[str]:
        """The rest of each key that starts with `prefix` and comes after `prefix + after`. Change nothing meanwhile."""
        lines = self._lines
        start = self._seek(f"{prefix}{after}\n")
        following = bisect_right(self._changed, prefix + after)
        while True:
            stored = lines[start : lines.find("\t", start)] if start < len(lines) else None
            changed = self._changed[following] if following < len(self._changed) else None
            key = changed if stored is None or (changed is not None and changed < stored) else stored
            if key is None or not key.startswith(prefix):
                return
            if key == stored:
                start = self._line_after(start)
            if key == changed:
                following += 1
            if self._changes.get(key, "") is not None:
                yield key[len(prefix) :]

    def merged(self) -> str:
        """All of its lines, with the changes merged in."""
        parts: list[str] = []
        copied = 0
        for key in self._changed:
            start, value = self._seek(key, copied), self._changes[key]
            parts += (self._lines[copied:start], "" if value is None else f"{key}\t{value}\n")
            copied = self._line_after(start) if self._lines.startswith(f"{key}\t", start) else start
        self._lines = "".join([*parts, self._lines[copied:]])
        self._changes, self._changed = {}, []
        return self._lines

    def _seek(self, key: str, low: int = 0) -> int:
        """Where the first line starts whose key is not below `key`."""
        lines, high = self._lines, len(self._lines)
        while low < high:
            start = lines.rfind("\n", low, (low + high) >> 1) + 1 or low
            if lines[start : lines.find("\t", start)] < key:
                low = lines.find("\n", start) + 1 or high
            else:
                high = start
        return low

    def _line_after(self, start: int) -> int:
        return self._lines.find("\n", start) + 1 or len(self._lines)
