"""The commit protocol, which docs/formats.md describes step by step."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from .content_hash import file_hash
from .errors import FleetError, unrecorded
from .event import Author
from .file_calls import GONE, read_whole, worked
from .head import Head, encode_head, parse_head
from .held_lock import Effect, HeldLock, LockSite, Transaction
from .last_revision import LastRevision
from .limits import MAX_FILE_BYTES
from .lock_waiter import LockWaiter
from .revision import Revision, change_revision, outside_revision
from .steps import Steps, finish, waiting_since
from .store import Plan, Snapshot, StateFile

_FENCED = (
    "was taken over by other writers each time that this one held it. Make the change quicker, or raise locks.leaseMs."
)


class Found(NamedTuple):
    """A file and its head as they were found, which need not belong together."""

    content: bytes | None
    mode: int | None
    hash: str | None
    head: Head | None


def read_found(site: LockSite, pins: list[int] | None = None) -> Found:
    """The file comes first: a commit changes it before the head, so new content never gets an old status."""
    content, mode, _ = read_whole(site.file, site.shown, MAX_FILE_BYTES, pins) or (None, None, None)
    saved = read_whole(site.head, site.head, MAX_FILE_BYTES, pins)
    return Found(content, mode, file_hash(content), parse_head(saved.content, site.head) if saved else None)


class Prepared(NamedTuple):
    """Large content that was written out before the lock was taken."""

    content: bytes
    hash: str
    path: str


class _Retry(Enum):
    AFTER_SEARCHING_THE_LOG = auto()
    AFTER_BEING_FENCED = auto()


class _Done(NamedTuple):
    snapshot: Snapshot
    is_published: bool


@dataclass
class Commit:
    site: LockSite
    file: StateFile
    author: Author
    plan: Plan
    prepared: Prepared | None
    last_revision: LastRevision
    put_blob: Callable[[bytes, str], object]

    def run(self) -> Steps[Snapshot]:
        """Gives the snapshot that `plan` saw, with the head that the commit left."""
        waiter = LockWaiter(self.site, self.author.agent, waiting_since())
        while True:
            outcome = yield from waiter.when_held(self._attempt)
            if isinstance(outcome, _Done):
                if not outcome.is_published:
                    self._see_published()
                return outcome.snapshot
            if outcome is _Retry.AFTER_BEING_FENCED:
                yield waiter.back_off(_FENCED)
            else:
                waiter.apart(self.last_revision.search)

    def _attempt(self, lock: HeldLock) -> _Done | _Retry:
        # Freeing a replaced file's blocks is the dearest part of a rename, and it waits for the last descriptor. So
        # keeping these open moves that work out of the lock.
        pins: list[int] = []
        try:
            outcome = self._read_and_commit(lock, read_found(self.site, pins))
            lock.release()
            return outcome
        finally:
            for fd in pins:
                worked(os.close, fd)

    def _read_and_commit(self, lock: HeldLock, found: Found) -> _Done | _Retry:
        head = found.head or self.last_revision.known()
        if head is None:
            return _Retry.AFTER_SEARCHING_THE_LOG

        if head.hash != found.hash or (found.head is None and head.rev > 0):
            outside = outside_revision(self.file, head, found.content, found.hash, self.author.run)
            if not (self._commit(lock, outside, found) and _publish(lock, outside, found)):
                return _Retry.AFTER_BEING_FENCED
            head = outside.head

        lock.renew_if_due()
        change = self.plan(Snapshot(found.content, head))
        if change is None:
            return _Done(Snapshot(found.content, head), is_published=True)
        prepared = self._prepared_as(change.content)
        digest = prepared.hash if prepared else file_hash(change.content)
        revision = change_revision(self.file, head, change, digest, self.author)
        if not self._commit(lock, revision, found):
            return _Retry.AFTER_BEING_FENCED
        try:
            return _Done(Snapshot(found.content, revision.head), is_published=_publish(lock, revision, found))
        except (OSError, FleetError) as cause:
            raise unrecorded(self.site.shown, cause) from cause

    def _commit(self, lock: HeldLock, revision: Revision, found: Found) -> bool:
        """Stages and commits one revision. False if this writer was fenced."""
        content, head = revision.content, revision.head
        effect, transaction = _steps_of(revision, found)

        if found.head is None:
            self.last_revision.mark_written()
        if revision.needs_blob and content is not None and head.hash:
            self.put_blob(content, head.hash)
        lock.renew_if_due()
        try:
            if effect == "delete":
                lock.stage_deletion()
            elif effect == "keep" or content is None:
                lock.stage_content(b"", None)
            else:
                prepared = self._prepared_as(content)
                lock.stage_content(content, found.mode, prepared.path if prepared else None)
            lock.stage_head(transaction, encode_head(head, revision.event_line))
            lock.commit(effect)
        except GONE:
            lock.settle()
            return False
        return True

    def _see_published(self) -> None:
        """The change stands, so this wait is part of its step, where a cancellation cannot drop it."""
        try:
            finish(LockWaiter(self.site, self.author.agent, time.monotonic()).when_held(HeldLock.release))
        except (OSError, FleetError) as cause:
            raise unrecorded(self.site.shown, cause) from cause

    def _prepared_as(self, content: bytes | None) -> Prepared | None:
        return self.prepared if self.prepared and self.prepared.content is content else None


def _steps_of(revision: Revision, found: Found) -> tuple[Effect, Transaction]:
    if revision.head.hash == found.hash:
        return "keep", "tx"
    return ("delete", "tx-delete") if revision.content is None else ("replace", "tx")


def _publish(lock: HeldLock, revision: Revision, found: Found) -> bool:
    """False if the lock is no longer held. If this raises, the token stays, and whoever takes it over publishes."""
    try:
        return lock.publish(_steps_of(revision, found)[1], revision.event_line)
    except (OSError, FleetError):
        lock.settle()
        return False
