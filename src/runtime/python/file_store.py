import errno
import os
import re
import stat
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from . import layout
from .append_line import append_line
from .content_hash import content_hash, is_content_hash
from .errors import NewerFormatError, UsageError
from .event import EXTERNAL_AGENT, Author
from .file_calls import (
    GONE_CODES,
    NOT_PERMITTED_CODES,
    names_in,
    read_whole,
    remove_if_there,
    replace_file,
    status_of,
    succeeds,
    worked,
    write_temporary,
)
from .file_commit import Commit, Found, Prepared, read_found
from .head import Head
from .held_lock import LockSite
from .journal import Journal
from .json_value import json_bytes
from .last_revision import LastRevision
from .limits import MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_RECORDS_BYTES
from .log_scan import LogScan
from .manifest import LockSettings
from .revision import published_lines
from .steps import Steps
from .store import Change, Event, Plan, Presence, Snapshot, StateFile, Stretch
from .text_encoding import WHITE_SPACE, decode_text

# Content from this size up is written out before the lock is taken.
_LARGE_BYTES = 256 * 1024
# A live writer's head follows its content within about this many seconds.
_READ_RETRIES = (0.001, 0.002)
# After a commit this slow, the next waits a tenth as long, or a loop of them would starve other processes.
_SLOW_COMMIT = 0.02
_LIVE_FORMAT = 1
_LATER_RUN_FORMAT = re.compile(r'\{\s*"format"\s*:\s*([0-9]+)')


class _Planning(threading.local):
    """The file whose lock this thread holds while it runs an agent's function."""

    file: str | None = None


_planning = _Planning()


class FileStore:
    """The store of a fleet whose agents share one machine's file system."""

    def __init__(self, root: str, log_file: str, settings: LockSettings) -> None:
        self._root = layout.Root(root)
        self._log_file = self._root.locate(log_file)
        self._run_file = self._root.locate(layout.RUN_FILE)
        self._spare = self._root.locate(layout.SPARE_TOKEN)
        self._settings = settings
        self._sync = settings["sync"]
        self._resting_until: dict[str, float] = {}

    def read(self, file: StateFile, run: str) -> Steps[Snapshot]:
        site = self._site_of(file.path)
        found = read_found(site)
        for pause in _READ_RETRIES:
            if _describing_head(found):
                break
            yield pause
            found = read_found(site)
        if head := _describing_head(found):
            return Snapshot(found.content, head)
        try:
            return (yield from self._under_lock(site, file, Author(EXTERNAL_AGENT, run), lambda _current: None))
        except OSError as error:
            # An input in a read-only folder cannot get a head. With no lock there, no commit is waiting to be finished.
            if error.errno not in (*NOT_PERMITTED_CODES, errno.EROFS) or os.path.exists(site.lock):
                raise
            return Snapshot(found.content, Head(0, found.hash, {}))

    def peek(self, file: StateFile) -> tuple[str | None, Head | None]:
        found = read_found(self._site_of(file.path))
        return found.hash, _describing_head(found)

    def commit(self, file: StateFile, author: Author, plan: Plan, expected: bytes | None = None) -> Steps[Head]:
        if _planning.file is not None:
            raise UsageError(
                f"Cannot write {file.path} inside the function given to update(), which holds the lock of "
                f"{_planning.file} and may run again. Write it afterwards."
            )
        site = self._site_of(file.path)
        if (rest := self._resting_until.pop(site.file, 0) - time.monotonic()) > 0:
            yield rest
        prepared = self._prepare(file, expected)
        try:
            return (yield from self._under_lock(site, file, author, self._guarded(site, plan), prepared)).head
        finally:
            if prepared:
                worked(os.unlink, prepared.path)

    def append(self, path: str, line: bytes) -> int:
        return append_line(self._root.locate(path), line, sync=self._sync)

    def read_appended(self, path: str) -> bytes | None:
        file = read_whole(self._root.locate(path), path, MAX_RECORDS_BYTES)
        return file.content if file else None

    def read_from(self, path: str, offset: int) -> Stretch | None:
        file = read_whole(self._root.locate(path), path, MAX_RECORDS_BYTES, start=offset)
        return file and Stretch(file.content, file.status.st_size, file.status.st_ino, file.status.st_mtime_ns)

    def read_part(self, path: str, offset: int, length: int | None = None) -> bytes | None:
        file = read_whole(self._root.locate(path), path, MAX_RECORDS_BYTES, start=offset, length=length)
        return file.content if file else None

    def put_cache(self, path: str, content: bytes) -> None:
        replace_file(self._root.locate(path), content, self._temporary_folder(), sync=False)

    def size_of(self, path: str) -> int | None:
        status = status_of(self._root.locate(path))
        return status.st_size if status and stat.S_ISREG(status.st_mode) else None

    def may_hold(self, path: str) -> bool:
        site = self._site_of(path)
        return any(map(os.path.exists, (site.lock, site.file, site.head)))

    def is_busy(self, path: str) -> bool:
        status = status_of(self._site_of(path).lock)
        return status is not None and abs(time.time() - status.st_mtime) * 1000 < self._settings["leaseMs"]

    def watch(self, path: str) -> Callable[[], bool]:
        site = self._site_of(path)
        earlier: object = None
        last: object = None

        def may_have_changed() -> bool:
            nonlocal earlier, last
            statuses = map(status_of, (site.file, site.head, self._run_file))
            now = [
                status and (status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns)
                for status in statuses
            ]
            # Two commits within one tick of the file system's clock can look alike, so each change counts twice.
            is_settled = now == last == earlier
            earlier, last = last, now
            return not is_settled

        return may_have_changed

    def names_in(self, folder: str) -> list[str]:
        return names_in(self._root.locate(folder))

    def log(self, event_line: bytes) -> None:
        append_line(self._log_file, event_line, sync=self._sync)

    def writes_of(self, path: str) -> Iterator[Event]:
        return self._scan(path).read_all()

    def knows_run(self, run: str) -> bool:
        return Journal(self._root.folder, self._log_file).knows_run(run)

    def put_blob(self, content: bytes, digest: str | None = None) -> str:
        digest = digest or content_hash(content)
        path = os.path.join(self._root.locate(layout.BLOB_FOLDER), digest)
        # A blob that is used again is touched, so that compaction does not take it for an expired one.
        if not succeeds(GONE_CODES + NOT_PERMITTED_CODES, os.utime, path):
            replace_file(path, content, self._temporary_folder(), sync=self._sync)
        return digest

    def get_blob(self, digest: str) -> bytes | None:
        path = f"{layout.BLOB_FOLDER}/{digest}"
        blob = read_whole(self._root.locate(path), path, MAX_FILE_BYTES) if is_content_hash(digest) else None
        return blob.content if blob and content_hash(blob.content) == digest else None

    def current_run(self) -> str | None:
        file = read_whole(self._run_file, layout.RUN_FILE, MAX_LINE_BYTES)
        run = decode_text(file.content, layout.RUN_FILE).strip(WHITE_SPACE) if file else ""
        if later := _LATER_RUN_FORMAT.match(run):
            raise NewerFormatError(layout.RUN_FILE, int(later[1]))
        return run or None

    def set_current_run(self, run: str) -> None:
        replace_file(self._run_file, f"{run}\n".encode(), self._temporary_folder(), sync=self._sync)

    def announce(self, invocation: str, record: dict[str, Any]) -> Presence:
        path = os.path.join(self._root.locate(layout.LIVE_FOLDER), invocation)
        return _LiveFile(path, json_bytes({"format": _LIVE_FORMAT, **record}) + b"\n", self._temporary_folder())

    def is_alive(self, invocation: str, lease_ms: float | None = None) -> bool:
        if not layout.INVOCATION_ID.fullmatch(invocation):
            return False
        status = status_of(os.path.join(self._root.locate(layout.LIVE_FOLDER), invocation))
        longest_silence_ms = lease_ms or layout.MISSED_LEASES * self._settings["leaseMs"]
        return status is not None and (time.time() - status.st_mtime) * 1000 <= longest_silence_ms

    def _site_of(self, path: str) -> LockSite:
        file = self._root.locate(path)
        lock = layout.hidden_beside(file, "lock") if self._settings.get("foreign") == "flock" else f"{file}.lock"
        head = layout.hidden_beside(file, "head")
        return LockSite(path, file, head, lock, self._spare, self._settings, self._publish)

    def _publish(self, commit_line: bytes) -> None:
        self.log(published_lines(commit_line))

    def _under_lock(
        self, site: LockSite, file: StateFile, author: Author, plan: Plan, prepared: Prepared | None = None
    ) -> Steps[Snapshot]:
        last_revision = LastRevision(file.path, self._root, self._scan, sync=self._sync)
        return Commit(site, file, author, plan, prepared, last_revision, self.put_blob).run()

    def _guarded(self, site: LockSite, plan: Plan) -> Plan:
        def guarded(current: Snapshot) -> Change | None:
            began = time.monotonic()
            try:
                _planning.file = site.shown
                return plan(current)
            finally:
                _planning.file = None
                if (taken := time.monotonic() - began) > _SLOW_COMMIT:
                    self._resting_until[site.file] = time.monotonic() + taken / 10

        return guarded

    def _prepare(self, file: StateFile, content: bytes | None) -> Prepared | None:
        if content is None or len(content) < _LARGE_BYTES:
            return None
        digest = content_hash(content)
        if file.keeps_values and file.format != "json":
            self.put_blob(content, digest)
        return Prepared(content, digest, write_temporary(self._temporary_folder(), content, sync=self._sync))

    def _scan(self, file: str | None) -> LogScan:
        return LogScan(self._log_file, self._root.locate(layout.ARCHIVE_FOLDER), file)

    def _temporary_folder(self) -> str:
        return self._root.locate(layout.TEMPORARY_FOLDER)


class _LiveFile:
    def __init__(self, path: str, content: bytes, temporary_folder: str) -> None:
        self._path = path
        self._write = partial(replace_file, path, content, temporary_folder, sync=False)
        self._is_withdrawn = False
        self._write()

    def beat(self) -> None:
        # The file is missing too if another thread has just withdrawn it, and then it must stay away.
        if succeeds(GONE_CODES, os.utime, self._path) or self._is_withdrawn:
            return
        # A root that was removed is not brought back for a heartbeat.
        if os.path.exists(os.path.dirname(self._path)):
            self._write()
            if self._is_withdrawn:
                self.withdraw()

    def withdraw(self) -> None:
        self._is_withdrawn = True
        remove_if_there(self._path)


def _describing_head(found: Found) -> Head | None:
    """The head, if it describes the content. A file that is absent and has none was never written."""
    if found.head:
        return found.head if found.head.hash == found.hash else None
    return Head(0, None, {}) if found.hash is None else None
