"""The commit protocol, which docs/formats.md describes step by step."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

from .content_hash import file_hash
from .errors import FleetError
from .event import Author
from .file_calls import GONE, read_whole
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


def read_found(site: LockSite) -> Found:
    """The file comes first: a commit changes it before the head, so new content never gets an old status."""
    content, mode = read_whole(site.file, site.shown, MAX_FILE_BYTES) or (None, None)
    saved = read_whole(site.head, site.head, MAX_FILE_BYTES)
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
        outcome = self._read_and_commit(lock)
        lock.release()
        return outcome

    def _read_and_commit(self, lock: HeldLock) -> _Done | _Retry:
        found = read_found(self.site)
        head = found.head or self.last_revision.known()
        if head is None:
            return _Retry.AFTER_SEARCHING_THE_LOG

        if head.hash != found.hash or (found.head is None and head.rev > 0):
            outside = outside_revision(self.file, head, found.content, found.hash, self.author.run)
            if self._apply(lock, outside, found) != "published":
                return _Retry.AFTER_BEING_FENCED
            head = outside.head

        lock.renew_if_due()
        change = self.plan(Snapshot(found.content, head))
        if change is None:
            return _Done(Snapshot(found.content, head), is_published=True)
        prepared = self._prepared_as(change.content)
        digest = prepared.hash if prepared else file_hash(change.content)
        revision = change_revision(self.file, head, change, digest, self.author)
        reached = self._apply(lock, revision, found)
        if reached == "fenced":
            return _Retry.AFTER_BEING_FENCED
        return _Done(Snapshot(found.content, revision.head), is_published=reached == "published")

    def _apply(self, lock: HeldLock, revision: Revision, found: Found) -> Literal["fenced", "committed", "published"]:
        """Stages, commits and publishes one revision."""
        content, head = revision.content, revision.head
        effect: Effect = "keep" if head.hash == found.hash else "delete" if content is None else "replace"
        transaction: Transaction = "tx-delete" if effect == "delete" else "tx"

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
            return "fenced"

        try:
            return "published" if lock.publish(transaction, revision.event_line) else "committed"
        except (OSError, FleetError):
            self._publish_again(lock)
            return "committed"

    def _publish_again(self, lock: HeldLock) -> None:
        """If this fails too, the token stays, and whoever takes it over publishes the commit."""
        try:
            lock.settle()
        except (OSError, FleetError) as cause:
            raise self._unpublished(cause) from cause

    def _see_published(self) -> None:
        """The change stands, so this wait is part of its step, where a cancellation cannot drop it."""
        try:
            finish(LockWaiter(self.site, self.author.agent, time.monotonic()).when_held(HeldLock.release))
        except (OSError, FleetError) as cause:
            raise self._unpublished(cause) from cause

    def _prepared_as(self, content: bytes | None) -> Prepared | None:
        return self.prepared if self.prepared and self.prepared.content is content else None

    def _unpublished(self, cause: OSError | FleetError) -> FleetError:
        error = FleetError(
            f"The change is in {self.site.shown}, so do not repeat it, but it could not be recorded yet: {cause}"
        )
        error.committed, error.errno = True, cause.errno
        return error
