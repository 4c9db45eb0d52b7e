import os
from collections.abc import Callable, Iterable

from .content_hash import content_hash
from .file_calls import NEW_FILE_MODE, sync_folders, with_parent
from .head import Head
from .layout import WRITTEN_FOLDER, Root
from .log_scan import LogScan
from .store import Event

# While this marker exists, every file that has a revision in the log has a marker too.
_COMPLETE = "complete-1"


class LastRevision:
    """Finds where the history of a file with no head left off. The log is read only for a file that has had one."""

    def __init__(self, path: str, root: Root, new_scan: Callable[[str | None], LogScan], *, sync: bool) -> None:
        self._path = path
        self._root = root
        self._new_scan = new_scan
        self._sync = sync
        self._last = Head(0, None, {})
        self._scan: LogScan | None = None

    def known(self) -> Head | None:
        """Quick enough for inside the lock. None means: release it, `search`, and ask again."""
        if self._scan is None:
            return self._last if self._has(_COMPLETE) and not self._has(_marker_of(self._path)) else None
        appended = self._scan.catch_up()
        if appended is None:
            return None
        self._note(appended)
        return self._last

    def search(self) -> None:
        if self._has(_COMPLETE):
            self._scan = self._new_scan(self._path)
            self._note(self._scan.read_all())
            return
        for file in {event["payload"]["file"] for event in self._new_scan(None).read_all()}:
            self._mark(_marker_of(file))
        self._mark(_COMPLETE)

    def mark_written(self) -> None:
        """Comes before the first commit of a file."""
        self._mark(_marker_of(self._path))

    def _note(self, events: Iterable[Event]) -> None:
        for event in events:
            if event["payload"]["rev"] > self._last.rev:
                self._last = Head(event["payload"]["rev"], event["payload"].get("after"), {})

    def _has(self, marker: str) -> bool:
        return os.path.exists(os.path.join(self._root.locate(WRITTEN_FOLDER), marker))

    def _mark(self, marker: str) -> None:
        folder = self._root.locate(WRITTEN_FOLDER)
        path = os.path.join(folder, marker)
        os.close(with_parent(path, lambda: os.open(path, os.O_WRONLY | os.O_CREAT, NEW_FILE_MODE)))
        if self._sync:
            sync_folders(folder)


def _marker_of(file: str) -> str:
    return content_hash(file.encode(errors="replace"))
